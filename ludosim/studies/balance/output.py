"""What a balance study shows."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from ludosim.arena.result_tables import by_order_table, by_seat_table, stats_table
from ludosim.report.parts import Chart, Column, Detail, Excerpt, Findings, Heading, Lead, Part, Table
from ludosim.report.wording import Row, counted
from ludosim.runs.store.tables import Tables
from ludosim.studies.balance.findings import balance_title, base_findings, how_sure, terms, topic_findings
from ludosim.studies.balance.lead import MOST_NAMED, lead
from ludosim.studies.balance.verdicts import (
    FOR_SOME,
    RuleVerdict,
    interaction_verdicts,
    rule_verdicts,
    told_rows,
)
from ludosim.studies.balance.wording import (
    HEADINGS,
    MEASURES,
    Verdict,
    change,
    figure_columns,
    measure_text,
    origin_findings,
    players_range,
)

NAMES_ITS_VARIANTS = True

_PLOTS = "ludosim.studies.balance.plots"
_MOST_VERDICTS = 400
_MOST_IN_FULL = 2  # Of more variants, the summary has only the differences that matter.
# In a balance study the edge may be that of one player, which can be far below the skill of the mode.
_HEADINGS = HEADINGS | {"skill": "Edge over simple play, pts"}
_MEASURE: dict[str, Column] = {"Measure": lambda row: MEASURES[row["measure"]].words}
_CHANGE: dict[str, Column] = {
    "Base": lambda row: measure_text(row["measure"], row["base_value"]),
    "Value": lambda row: measure_text(row["measure"], row["value"]),
    "Change": change,
}


def parts(tables: Tables) -> Iterator[Part]:
    differences, modes = tables["differences"], tables["modes"]
    count = differences["variant"].nunique()
    verdicts, interactions = rule_verdicts(tables), interaction_verdicts(tables)
    yield Heading(balance_title(tables))
    yield from origin_findings(tables)
    yield Lead("Verdict", list(lead(verdicts, interactions)))
    is_survey = count > MOST_NAMED
    glossary = Findings("What the terms mean", list(terms(tables, with_topics=is_survey)))
    if is_survey:  # Its many verdicts have no room to explain the topics.
        yield glossary
    yield from _rule_by_rule(tables, verdicts[:_MOST_VERDICTS], count)
    for each in interactions[:_MOST_VERDICTS]:
        yield Findings(each.name, [each.verdict])
        yield from _changes(each.main, each.main)
    if left := len(verdicts[_MOST_VERDICTS:]) + len(interactions[_MOST_VERDICTS:]):
        yield Findings(counted(left, "more verdict"), ["See the CSV files."])
    if count > _MOST_IN_FULL:
        own = modes[modes["player"] == modes["player"].iloc[0]].sort_values("minutes", kind="stable")
        title = "Each set of rules by itself, the shortest first"
        yield Excerpt(_modes_table(own, ("minutes", "first_edge", "skill", "comebacks"), title))
    if not is_survey:
        yield glossary
    yield Findings("The base", list(base_findings(tables)))
    yield Findings("How sure", list(how_sure(tables)))
    yield Detail(_differences_table(tables, "differences", "Differences"))
    figures = (name for name in HEADINGS if name != "largest_edge")
    yield Detail(_modes_table(modes, figures, "Each set of rules by itself"))
    title = "The same changes with other players"
    yield Detail(_differences_table(tables, "cross_checks", title))
    yield Detail(stats_table(tables["stats"]))
    yield Detail(by_order_table(tables["by_order"]))
    yield Detail(by_seat_table(tables["by_seat"]))
    caption = "A change is real if its interval misses 0, and matters beyond the shaded band."
    yield Chart("Edges and comebacks", caption, f"{_PLOTS}:rate_changes", [differences])
    caption = "Each change is a percentage of the figure in the base."
    yield Chart("Length, choices and captures", caption, f"{_PLOTS}:amount_changes", [differences])


def _rule_by_rule(tables: Tables, verdicts: Sequence[RuleVerdict], count: int) -> Iterator[Part]:
    """The page has only the main differences beside a verdict, since a table of them all follows."""
    player = tables["measures"]["player"].iloc[0]
    for each in verdicts:
        has_topics = count <= MOST_NAMED and each.rows[0]["player"] == player and each.is_judged
        yield Findings(each.name, list(topic_findings(each, tables)) if has_topics else [each.verdict])
        yield from _changes(each.rows if count <= _MOST_IN_FULL else each.main, each.main)


def _changes(in_the_summary: Sequence[Row], on_the_page: Sequence[Row]) -> Iterator[Part]:
    if in_the_summary:
        yield Excerpt(Table(in_the_summary, _MEASURE | {"Verdict": _verdict}, _CHANGE, {"Topic": "topic"}))
    if on_the_page:
        figures = _CHANGE | {"Over all the players": players_range}
        yield Detail(Table(on_the_page, _MEASURE | {"Verdict": "verdict"}, figures))


def _verdict(row: Row) -> str:
    players_differ = row["verdict"] in (FOR_SOME, Verdict.DEPENDS)
    return f"{row['verdict']}: {players_range(row)}" if players_differ else row["verdict"]


def _differences_table(tables: Tables, name: str, title: str) -> Table:
    groups = {"Variant": "variant", "Against": "compared_with", "Player": "player"}
    return Table(told_rows(tables, name), _MEASURE, _CHANGE | {"Verdict": _verdict}, groups, name, title)


def _modes_table(rows: pd.DataFrame, figures: Iterable[str], title: str) -> Table:
    columns = {"Fairness": "fairness", **figure_columns(figures, _HEADINGS)}
    return Table(rows, {}, columns, {"Variant": "variant", "Player": "player"}, "modes", title, sortable=True)
