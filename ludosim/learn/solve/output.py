"""A solved game, for the terminal."""

from collections.abc import Mapping
from typing import Any

from ludosim.report.terminal import console, table
from ludosim.rules.rules import Rules


def print_solution(rules: Rules, found: Mapping[str, Any]) -> None:
    out = console()
    out.print(f"Solved {rules}: {found['positions']:,} placings of the pieces.")
    out.print(
        f"With perfect play, whoever throws first wins with the chance {found['first_player_win_rate']:.6f}."
    )
    if rules.seating == "adjacent":
        out.print("That is {:.6f} from seat 0 and {:.6f} from seat 1.".format(*found["by_first_seat"]))
    if found["against_perfect"]:
        names = ("throwing_first", "throwing_second", "win_rate")
        rows = [
            (row["agent"], *(f"{row[name]:.4%}" for name in names), f"{100 * row['gives_up']:z.4f}")
            for row in found["against_perfect"]
        ]
        out.print(
            table(["against perfect"], ["throwing first", "second", "on average", "points given up"], rows)
        )
        out.print("These figures are exact, not sampled.")
