"""`ludosim.solve`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.agents.loading.entries import load_entries
from ludosim.agents.solver.solution import check_small, solution
from ludosim.agents.solver.space import arrangements
from ludosim.learn.options import SolveOptions
from ludosim.learn.solve.against_perfect import (
    ExactRates,
    against_perfect,
    check_deterministic,
    opening_chances,
)
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import number, percent
from ludosim.rules.rules import Rules, as_rules


@dataclass(frozen=True, repr=False, eq=False)
class SolveResult(Result):
    """What `ludosim.solve` returns. The figures are exact, not sampled, so they have no intervals.

    - `first_player_win_rate` is the chance that whoever throws first wins, if both play perfectly.
    - `by_first_seat` has that chance when seat 0 throws first, and when seat 1 does.
    - `against_perfect` has a row for each `agent`, with its chance of beating perfect play when
      `throwing_first` and `throwing_second`, their mean `win_rate`, and `gives_up`, which is 0.5 less that.
    """

    first_player_win_rate: float
    by_first_seat: tuple[float, ...]
    against_perfect: pd.DataFrame
    _rules: Rules
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        yield f"Solved {self._rules}: {arrangements(self._rules):,} placings of the pieces."
        chance = self.first_player_win_rate
        yield f"With perfect play, whoever throws first wins with the chance {chance:.6f}."
        if self._rules.seating == "adjacent":
            yield "That is {:.6f} from seat 0 and {:.6f} from seat 1.".format(*self.by_first_seat)
        if len(self.against_perfect):
            figures: dict[str, Column] = {
                "Throwing first": lambda row: percent(row["throwing_first"], 4),
                "Second": lambda row: percent(row["throwing_second"], 4),
                "On average": lambda row: percent(row["win_rate"], 4),
                "Points given up": lambda row: number(100 * row["gives_up"], 4),
            }
            yield Table(self.against_perfect, {"Against perfect": "agent"}, figures)
            yield "These figures are exact, not sampled."

    def _json(self) -> dict[str, Any]:
        return {
            "positions": arrangements(self._rules),
            "first_player_win_rate": self.first_player_win_rate,
            "by_first_seat": self.by_first_seat,
            "against_perfect": self.against_perfect.to_dict("records"),
            "rules": dict(self._rules),
            "versions": versions(),
        }


@public_function(SolveOptions)
def solve(options: SolveOptions) -> SolveResult:
    """Solve a game of two players, one die and one or two pieces each.

    The solution is cached, and the agent `perfect` plays by it.

        solved = ludosim.solve("heuristic", rules=ludosim.Rules(players=2, pieces=2))
        solved.against_perfect.win_rate
    """
    rules, jobs = as_rules(options.rules), options.jobs
    check_small(rules)
    entries = load_entries(options.agents)
    for entry in entries:
        entry.agent.check_suits(rules)
        check_deterministic(entry, rules)
    with progress_bar() as on_progress:
        by_seat = opening_chances(rules, solution(rules, jobs, on_progress).values)
        rows = [against_perfect(entry, rules, jobs, on_progress) for entry in entries]
    first_player_wins = by_seat[0] if rules.first_player == "host" else sum(by_seat) / len(by_seat)
    table = pd.DataFrame(rows, columns=list(ExactRates.__annotations__))
    return SolveResult(first_player_wins, tuple(by_seat), table, rules)
