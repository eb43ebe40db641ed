"""The points, distance or score at a game's end, as text. Tables have them only under some rules."""

import math
from collections.abc import Iterator, Sequence

from ludosim.report.page_tables import text_table
from ludosim.report.parts import Table
from ludosim.report.wording import Row, with_margin
from ludosim.rules.rules import FIELDS

RANKINGS: tuple[str, ...] = FIELDS["ranking"].values


def rankings_in(rows: Sequence[Row]) -> list[str]:
    return [ranking for ranking in RANKINGS if any(figure_text(row, ranking) for row in rows)]


def figure_text(row: Row, ranking: str) -> str:
    """Such as "84.2 ±0.3", or nothing if the row has no such figure."""
    name = f"mean_{ranking}"
    return "" if math.isnan(row.get(name, math.nan)) else with_margin(row, name, 1)


def figure_tables(agents: Sequence[Row]) -> Iterator[Table]:
    """For rows under one set of rules, so there is one table or none."""
    for ranking in rankings_in(agents):
        rows = [(row["agent"], figure_text(row, ranking)) for row in agents]
        yield text_table(["agent"], [f"mean final {ranking} of a seat (95%)"], rows)
