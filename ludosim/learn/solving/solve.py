"""`ludosim.solve`: perfect play, and how far agents are from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import joblib
import pandas as pd

from ludosim.agents.loading.entries import load_entries
from ludosim.agents.solver.backups import WIN, Memory
from ludosim.agents.solver.iteration import CpuSweeper, Sweeper
from ludosim.agents.solver.layout import Layout
from ludosim.agents.solver.sizes import is_small, solvable_part, too_large
from ludosim.agents.solver.solution import check_at_hand, solution
from ludosim.agents.solver.space import arrangements
from ludosim.arena.device_choice import try_the_gpu
from ludosim.arena.options import GPU, given_or_drawn
from ludosim.game.layout import openings
from ludosim.gpu.sweeper import GpuSweeper
from ludosim.learn.options import SolveOptions
from ludosim.learn.solving.asking import check_deterministic
from ludosim.learn.solving.exact import ExactMeasure
from ludosim.learn.solving.rates import Rates
from ludosim.learn.solving.sampled import sampled_rates
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import counted, number, percent, with_interval
from ludosim.rules.rules import Rules, as_rules


@dataclass(frozen=True, repr=False, eq=False)
class SolveResult(Result):
    """What `ludosim.solve` returns.

    - `first_player_win_rate` is the chance that whoever throws first wins, if both play perfectly.
    - `by_first_seat` has that chance when seat 0 throws first, and when seat 1 does. With four pieces,
      whose start is not solved, all three are NaN.
    - `against_perfect` has a row for each `agent`, with its chance of beating perfect play when
      `throwing_first` and `throwing_second`, their mean `win_rate`, and `gives_up`, which is 0.5 less that.
      `against_best_response` is its mean chance against the rival that exploits it most.
    - `games` is None if those rows are exact. In a large game they come from so many games, with this `seed`.
      `gives_up_low` and `gives_up_high` then bound a 95% interval, and `against_best_response` is NaN.
    """

    first_player_win_rate: float
    by_first_seat: tuple[float, ...]
    against_perfect: pd.DataFrame
    games: int | None
    seed: int | None
    _rules: Rules
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        if math.isnan(chance := self.first_player_win_rate):
            yield Paragraph(
                f"{self._rules} is solved only once each side has a piece home. These games start there, "
                "with three pieces each to go."
            )
        else:
            yield f"Solved {self._rules}: {arrangements(self._rules):,} placings of the pieces."
            yield f"With perfect play, whoever throws first wins with the chance {chance:.6f}."
            if self._rules.seating == "adjacent":
                yield "That is {:.6f} from seat 0 and {:.6f} from seat 1.".format(*self.by_first_seat)
        if len(self.against_perfect):
            yield from self._sampled_parts(self.games) if self.games else self._exact_parts()

    def _exact_parts(self) -> Iterator[Part]:
        figures: dict[str, Column] = {
            "Throwing first": lambda row: percent(row["throwing_first"], 4),
            "Second": lambda row: percent(row["throwing_second"], 4),
            "On average": lambda row: percent(row["win_rate"], 4),
            "Points given up": lambda row: number(100 * row["gives_up"], 4),
            "Against its best response": lambda row: percent(row["against_best_response"], 4),
        }
        yield Table(self.against_perfect, {"Against perfect": "agent"}, figures)
        yield "These figures are exact, not sampled."

    def _sampled_parts(self, games: int) -> Iterator[Part]:
        given_up: Column = partial(with_interval, name="gives_up", scale=100)
        yield Table(self.against_perfect, {"Against perfect": "agent"}, {"Points given up": given_up})
        yield Paragraph(
            f"Each figure is the exact cost of an agent's moves in a game, averaged over "
            f"{counted(games, 'game')} with seed {self.seed}, and has a 95% interval. A best response would "
            "need its move in every position, and this game has too many."
        )

    def _json(self) -> dict[str, Any]:
        return {
            "positions": arrangements(solvable_part(self._rules)),
            "first_player_win_rate": self.first_player_win_rate,
            "by_first_seat": self.by_first_seat,
            "against_perfect": self.against_perfect.to_dict("records"),
            "pieces_in_play": solvable_part(self._rules).pieces,
            "games": self.games,
            "seed": self.seed,
            "rules": dict(self._rules),
            "versions": versions(),
        }


@public_function(SolveOptions)
@noting_on_interrupt("Give the same command again. A large game goes on from its last checkpoint.")
def solve(options: SolveOptions) -> SolveResult:
    """Solve a game of two players, one die and up to three pieces each, and measure agents in it.

    The solution is cached, and the agent `perfect` plays by it.

        solved = ludosim.solve("heuristic", rules=ludosim.Rules(players=2, pieces=2))
        solved.against_perfect.against_best_response
    """
    rules, jobs = as_rules(options.rules), options.jobs or joblib.cpu_count()
    is_whole, entries = solvable_part(rules) == rules, load_entries(options.agents)
    if not is_whole:
        if not entries:
            raise too_large(rules, ", or name agents to measure in its last part")
        check_at_hand(rules)
    is_exact = is_whole and is_small(rules)
    games, seed = (None, None) if is_exact or not entries else (options.games, given_or_drawn(options.seed))
    new_sweeper = partial(_sweeper, rules, options.device, jobs)
    with progress_bar() as on_progress:
        solved = solution(rules, jobs, on_progress, new_sweeper)
        for entry in entries:
            entry.agent.check_suits(rules)
            if is_exact:
                check_deterministic(entry, rules)
        if games and seed is not None:
            rows = [sampled_rates(entry, solved, games, seed, jobs, on_progress) for entry in entries]
        else:
            rows = list(map(ExactMeasure(rules, jobs, on_progress, new_sweeper).rates, entries))
    by_seat = (solved.values(openings(rules)) / WIN).tolist() if is_whole else [math.nan] * 2
    first_player_wins = by_seat[0] if rules.first_player == "host" else sum(by_seat) / len(by_seat)
    table = pd.DataFrame(rows, columns=Rates._fields)
    return SolveResult(first_player_wins, tuple(by_seat), table, games, seed, rules)


def _sweeper(rules: Rules, device: str, jobs: int, layout: Layout, memory: Memory) -> Sweeper:
    """A small game takes the CPU less time than a GPU needs to start."""
    may_pay = device == GPU or not is_small(rules)
    on_the_gpu = try_the_gpu(device, partial(GpuSweeper, rules, layout, memory)) if may_pay else None
    return on_the_gpu or CpuSweeper(jobs, layout, memory)
