"""`ludosim play`."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated

from ludosim.arena.options import LINEUP, AnyRules, checked_rules
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, Options, Purpose, switch, whole


@dataclass
class PlayFlags(Options):
    """Play, and set up positions, in a browser."""

    purpose = Purpose.GAMES

    agents: Annotated[
        Sequence[str], LINEUP._replace(meaning="Agents to offer besides the built-ins, such as my/bot.py.")
    ] = ()
    rules: AnyRules = "classic"
    port: Annotated[
        int, Option("The port on 127.0.0.1. With 0, a free one is taken.", "N", whole(0, 65535))
    ] = 8657
    browser: Annotated[bool, switch("Open the board in your browser.")] = True


def play(flags: PlayFlags) -> None:
    import webbrowser

    from ludosim.agents.loading.entries import load_entries

    if not (find_spec("flask") and find_spec("waitress")):
        raise InputError(
            'play needs the extra ludosim[web]; in a checkout of ludosim, run: pip install ".[web]"'
        )
    from ludosim.web.server import serve

    def announce(address: str) -> None:
        print(f"The board is at {address} (Ctrl-C stops it).", flush=True)
        if flags.browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(checked_rules(flags.rules), dict(load_entries(flags.agents)), flags.port, announce)
