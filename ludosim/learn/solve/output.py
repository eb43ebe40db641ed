"""A solved game, in words and a table."""

from collections.abc import Iterator, Mapping
from typing import Any

from ludosim.report.display import Part, TextTable
from ludosim.report.wording import number, percent
from ludosim.rules.rules import Rules


def solution_parts(rules: Rules, data: Mapping[str, Any]) -> Iterator[Part]:
    yield f"Solved {rules}: {data['positions']:,} placings of the pieces."
    yield f"With perfect play, whoever throws first wins with the chance {data['first_player_win_rate']:.6f}."
    if rules.seating == "adjacent":
        yield "That is {:.6f} from seat 0 and {:.6f} from seat 1.".format(*data["by_first_seat"])
    if data["against_perfect"]:
        rates = ("throwing_first", "throwing_second", "win_rate")
        rows = [
            (row["agent"], *(percent(row[name], 4) for name in rates), number(100 * row["gives_up"], 4))
            for row in data["against_perfect"]
        ]
        headings = ["throwing first", "second", "on average", "points given up"]
        yield TextTable(["against perfect"], headings, rows)
        yield "These figures are exact, not sampled."
