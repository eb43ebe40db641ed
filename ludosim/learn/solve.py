"""`ludosim.solve`: perfect play, and exactly what a deterministic agent gives up against it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.contract import Questions
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.solver.graph import WIN, Chooser, Values, solve_graph
from ludosim.agents.solver.solution import check_memory, check_small, solution
from ludosim.agents.solver.space import Space, arrangements
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.learn.options import SolveOptions
from ludosim.loop.policy import compiled_policies
from ludosim.loop.scored_slots import scored_slots
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import OnProgress, progress_bar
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
        _check_deterministic(entry, rules)
    with progress_bar() as on_progress:
        by_seat = _opening_chances(rules, solution(rules, jobs, on_progress).values)
        rows = [_against_perfect(entry, rules, jobs, on_progress) for entry in entries]
    first_player_wins = by_seat[0] if rules.first_player == "host" else sum(by_seat) / len(by_seat)
    table = pd.DataFrame(rows, columns=_ExactRates._fields)
    return SolveResult(first_player_wins, tuple(by_seat), table, rules)


class _ExactRates(NamedTuple):
    agent: str
    throwing_first: float
    throwing_second: float
    win_rate: float
    gives_up: float  # how far the win rate lies below a half


def _opening_chances(rules: Rules, values: Values) -> list[float]:
    """Return the first player's chance of winning, for each seat that may throw first."""
    return (values[Space(rules).numbers(openings(rules))] / WIN).tolist()  # type: ignore[no-any-return]


def _check_deterministic(entry: Entry, rules: Rules) -> None:
    policy = entry.agent.policy(rules)
    is_fixed = isinstance(entry.agent, AnyExpectimax | Perfect) if policy.asks else not policy.random_ties
    if policy.epsilon or not is_fixed:
        raise InputError(
            f"{entry.label} may choose at random, so it has no exact figure; use `ludosim match`"
        )


def _against_perfect(entry: Entry, rules: Rules, jobs: int | None, on_progress: OnProgress) -> _ExactRates:
    """Work out the agent's chance of beating `perfect`, averaged over the two seats."""
    check_memory(rules)
    players = [_chooser(entry, rules), _chooser(Entry("perfect", Perfect()), rules)]
    own, perfects = solve_graph(rules, players, jobs or joblib.cpu_count(), on_progress)
    first, second = np.mean(_opening_chances(rules, own)), 1 - np.mean(_opening_chances(rules, perfects))
    mean = float(first + second) / 2
    return _ExactRates(entry.label, float(first), float(second), mean, 0.5 - mean)


def _chooser(entry: Entry, rules: Rules) -> Chooser:
    decider = entry.agent.decider(rules, 0)
    if decider:
        return lambda positions: decider.decide(Questions(positions, np.zeros(len(positions), np.int64)))
    rulebook, policies = compiled_rules(rules), compiled_policies([entry.agent.policy(rules)])
    return lambda positions: scored_slots(rulebook, policies, positions)
