"""A balance study in the terminal."""

from collections.abc import Iterator

from ludosim.report.page_tables import text_table
from ludosim.report.parts import Heading, Paragraph, Part
from ludosim.runs.plan import Tables
from ludosim.studies.balance.findings import (
    RuleVerdict,
    base_summary,
    how_sure,
    interaction_verdicts,
    rule_verdicts,
)
from ludosim.studies.balance.modes import FIGURES, PLAYERS_HEADINGS
from ludosim.studies.balance.terms import origin_findings
from ludosim.studies.balance.wording import MEASURES, Verdict, change, measure_text, players_range

_MOST_IN_FULL = 2  # variants; of more, only the differences that matter are shown
_IN_THE_TABLE = ("minutes", "first_edge", "skill", "comebacks")


def balance_parts(tables: Tables) -> Iterator[Part]:
    for heading, sentences in origin_findings(tables):
        yield Heading(heading)
        yield from (Paragraph(f"  {sentence}") for sentence in sentences)
        yield ""
    verdicts = rule_verdicts(tables)
    if tables["differences"]["variant"].nunique() <= _MOST_IN_FULL:
        for verdict in verdicts:
            yield from _verdict_parts(verdict, in_full=True)
    else:
        yield from _brief_parts(verdicts)
        yield from _mode_parts(tables)
    if combinations := interaction_verdicts(tables):
        yield Heading("Rules together: from what their effects alone would give, to what was found")
        yield ""
        yield from _brief_parts(combinations)
    yield from (Paragraph(base_summary(tables)), "", Paragraph(" ".join(how_sure(tables))), "")


def _mode_parts(tables: Tables) -> Iterator[Part]:
    modes = tables["modes"]
    own = modes[modes["player"] == modes["player"].iloc[0]].sort_values("minutes", kind="stable")
    names = [name for name in _IN_THE_TABLE if name in own]
    cells = [
        (row["variant"], row["fairness"], *(measure_text(FIGURES[name], row[name]) for name in names))
        for row in own.to_dict("records")
    ]
    yield Heading("Each set of rules by itself, the shortest first. report.html has the intervals.")
    yield text_table(["variant", "fairness"], [PLAYERS_HEADINGS[name].lower() for name in names], cells)


def _brief_parts(verdicts: list[RuleVerdict]) -> Iterator[Part]:
    """Those with nothing that matters come last, gathered under their verdicts."""
    quiet: dict[str, list[str]] = {}
    for each in verdicts:
        if each.main:
            yield from _verdict_parts(each, in_full=False)
        else:
            quiet.setdefault(each.verdict, []).append(each.name)
    for verdict, names in quiet.items():
        yield from map(Heading, names)
        yield Paragraph(f"  {verdict}")
        yield ""


def _verdict_parts(rule_verdict: RuleVerdict, in_full: bool) -> Iterator[Part]:
    yield Heading(rule_verdict.name)
    yield Paragraph(f"  {rule_verdict.verdict}")
    topic = None
    for row in rule_verdict.rows if in_full else rule_verdict.main:
        heading = "" if row["topic"] == topic else row["topic"]
        name, topic = row["measure"], row["topic"]
        before, after = measure_text(name, row["base_value"]), measure_text(name, row["value"])
        line = f"  {heading:9}{MEASURES[name].words:24}{before:>6} to {after:<5} {change(row):>15}"
        if row["verdict"] == Verdict.DEPENDS:
            yield from (line, f"{'':13}{row['verdict']}: {players_range(row)}")
        else:
            yield f"{line} {row['verdict']}" if in_full else line
    yield ""
