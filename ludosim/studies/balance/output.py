"""What a balance study shows."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ludosim.arena.result_tables import by_order_table, by_seat_table, stats_table
from ludosim.report.parts import Chart, Column, Detail, Excerpt, Findings, Heading, Part, Table
from ludosim.report.wording import Row, counted
from ludosim.runs.store.tables import Tables
from ludosim.studies.balance.findings import (
    balance_title,
    base_summary,
    how_sure,
    interaction_verdicts,
    rule_verdicts,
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
    is_survey = differences["variant"].nunique() > _MOST_IN_FULL
    yield Heading(balance_title(tables))
    yield from origin_findings(tables)
    yield from _verdicts(tables, is_survey)
    if is_survey:
        own = modes[modes["player"] == modes["player"].iloc[0]].sort_values("minutes", kind="stable")
        title = "Each set of rules by itself, the shortest first"
        yield Excerpt(_modes_table(own, ("minutes", "first_edge", "skill", "comebacks"), title))
    yield Findings("The base", [base_summary(tables)])
    yield Findings("How sure", list(how_sure(tables)))
    yield Detail(_differences_table(differences, "differences", "Differences"))
    figures = (name for name in HEADINGS if name != "largest_edge")
    yield Detail(_modes_table(modes, figures, "Each set of rules by itself"))
    title = "The same changes with other players"
    yield Detail(_differences_table(tables["cross_checks"], "cross_checks", title))
    yield Detail(stats_table(tables["stats"]))
    yield Detail(by_order_table(tables["by_order"]))
    yield Detail(by_seat_table(tables["by_seat"]))
    caption = "A change is real if its interval misses 0, and matters beyond the shaded band."
    yield Chart("Edges and comebacks", caption, f"{_PLOTS}:rate_changes", [differences])
    caption = "Each change is a percentage of the figure in the base."
    yield Chart("Length, choices and captures", caption, f"{_PLOTS}:amount_changes", [differences])


def _verdicts(tables: Tables, is_survey: bool) -> Iterator[Part]:
    """The page has only the main differences beside a verdict, since a table of them all follows."""
    verdicts = [(each, each.main if is_survey else each.rows) for each in rule_verdicts(tables)]
    verdicts += [(each, each.main) for each in interaction_verdicts(tables)]
    for each, rows in verdicts[:_MOST_VERDICTS]:
        yield Findings(each.name, [each.verdict])
        if rows:
            yield Excerpt(Table(rows, _MEASURE | {"Verdict": _verdict}, _CHANGE))
        if each.main:
            figures = _CHANGE | {"Over all the players": players_range}
            yield Detail(Table(each.main, _MEASURE | {"Verdict": "verdict"}, figures))
    if left := len(verdicts[_MOST_VERDICTS:]):
        yield Findings(counted(left, "more verdict"), ["See the CSV files."])


def _verdict(row: Row) -> str:
    return f"{row['verdict']}: {players_range(row)}" if row["verdict"] == Verdict.DEPENDS else row["verdict"]


def _differences_table(rows: pd.DataFrame, name: str, title: str) -> Table:
    groups = {"Variant": "variant", "Against": "compared_with", "Player": "player"}
    return Table(rows, _MEASURE, _CHANGE | {"Verdict": _verdict}, groups, name, title)


def _modes_table(rows: pd.DataFrame, figures: Iterable[str], title: str) -> Table:
    columns = {"Fairness": "fairness", **figure_columns(figures, _HEADINGS)}
    return Table(rows, {}, columns, {"Variant": "variant", "Player": "player"}, "modes", title, sortable=True)
