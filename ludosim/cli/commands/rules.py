"""`ludosim rules`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Json, Preset, Settings, rules_from
from ludosim.cli.output import print_json, print_parts
from ludosim.report.parts import Heading, Paragraph, Table

_USAGE = "Choose a preset with --rules PRESET, and change a field with --set FIELD=VALUE."


def rules(
    name: Annotated[str | None, Argument(metavar="[PRESET]", help="The preset whose values to show.")] = None,
    preset: Preset = "",
    settings: Settings = None,
    json: Json = False,
) -> None:
    """List the presets and explain each rule."""
    from ludosim.rules.presets import PRESETS
    from ludosim.rules.rules import Rules, changes_between, spelled

    chosen = rules_from(name or preset or "classic", settings)
    if json:
        print_json(dict(chosen))
        return
    if not (name or preset):
        summaries = [{"name": key, "summary": each.summary} for key, each in PRESETS.items()]
        print_parts([Table(summaries, {"Preset": "name", "What it is": "summary"}), ""])
    changed, rows = changes_between(Rules(), chosen), []
    for field, value in chosen:
        mark = " *" if field in changed else ""
        rows.append(
            {"field": field, "value": spelled(value) + mark, "meaning": Rules.model_fields[field].description}
        )
    heading = f"Rules: {chosen} (* marks a change from classic)" if changed else f"Rules: {chosen}"
    print_parts(
        [
            Heading(heading),
            Table(rows, {"Field": "field", "Value": "value", "Meaning": "meaning"}),
            Paragraph(_USAGE),
        ]
    )
