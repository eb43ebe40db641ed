"""`ludosim rules`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Json, Preset, Settings, rules_from


def rules(
    name: Annotated[str | None, Argument(metavar="[PRESET]", help="The preset whose values to show.")] = None,
    preset: Preset = "",
    settings: Settings = None,
    json: Json = False,
) -> None:
    """List the presets and explain each rule."""
    from json import dumps

    from ludosim.report.terminal import console, table
    from ludosim.rules.presets import PRESETS
    from ludosim.rules.rules import Rules, spelled

    shown, classic, out = rules_from(name or preset or "classic", settings), Rules(), console()
    if json:
        print(dumps(dict(shown), indent=2))
        return
    if not (name or preset):
        out.print(table(["preset", "what it is"], [], [(key, each.summary) for key, each in PRESETS.items()]))
    out.print(
        f"Rules: {shown}" + ("" if shown == classic else " (* marks a change from classic)"), style="bold"
    )
    rows = [
        (
            field,
            spelled(value) + " *" * (value != getattr(classic, field)),
            Rules.model_fields[field].description,
        )
        for field, value in shown
    ]
    out.print(table(["field", "value", "meaning"], [], rows))
    out.print("Choose a preset with --rules PRESET, and change a field with --set FIELD=VALUE.")
