"""`ludosim rules`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from ludosim.arena.options import RULES
from ludosim.cli.flags import SET, Json, rules_with
from ludosim.cli.output import print_json, print_parts
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Options, Purpose
from ludosim.report.parts import Heading, Paragraph, Table
from ludosim.rules.presets import PRESETS

_USAGE = "Choose a preset with --rules PRESET, and change a field with --set FIELD=VALUE."


@dataclass
class RulesFlags(Options):
    """List the presets and explain each rule."""

    purpose = Purpose.RULES

    preset: Annotated[Any, RULES._replace(meaning="The preset whose values to show.", is_argument=True)] = (
        None
    )
    rules: Annotated[Any, RULES._replace(meaning="Another way to name the preset.")] = None
    set: Annotated[Sequence[str], SET] = ()
    json: Json = False


def rules(flags: RulesFlags) -> None:
    from ludosim.rules.rules import Rules, changes_between, spelled

    if flags.preset and flags.rules and flags.preset != flags.rules:
        raise InputError("`preset` and `rules` name two presets; give one")
    preset = flags.preset or flags.rules
    chosen = rules_with(preset or "classic", flags.set)
    if flags.json:
        print_json(dict(chosen))
        return
    if not preset:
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
