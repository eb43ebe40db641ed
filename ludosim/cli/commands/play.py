"""`ludosim play`."""

from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Preset, Settings, option, rules_from
from ludosim.plumbing.errors import InputError, located


def play(
    agents: Annotated[
        list[str] | None, Argument(help="Agents to offer besides the built-ins, such as my/bot.py.")
    ] = None,
    preset: Preset = "classic",
    settings: Settings = None,
    port: str = option("N", "The port on 127.0.0.1; 0 takes a free one.", "8657"),
    browser: Annotated[bool, Option(help="Open the board in your browser.")] = True,
) -> None:
    """Play, and set up positions, in a browser."""
    import threading
    import webbrowser
    from importlib.util import find_spec

    from ludosim.agents.loading.entries import load_entries
    from ludosim.plumbing.inputs import whole_number

    if not (find_spec("flask") and find_spec("waitress")):
        raise InputError(
            'play needs the extra ludosim[web]; in a checkout of ludosim, run: pip install ".[web]"'
        )
    from ludosim.web.server import serve

    def announce(address: str) -> None:
        print(f"The board is at {address} (Ctrl-C stops it).", flush=True)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with located("--port"):
        number = whole_number(port, 0, 65535)
    serve(rules_from(preset, settings), dict(load_entries(agents or [])), number, announce)
