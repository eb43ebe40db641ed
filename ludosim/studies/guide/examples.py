"""For each rule of thumb, a position from the strong player's games in which that rule decides the move."""

import math
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.rules_of_thumb import LAST_RESORT, merits_of
from ludosim.analysis.rollouts import roll_out
from ludosim.arena.luck.estimator import UNIT, BySeat, WinEstimator, positions_of
from ludosim.arena.workers import on_threads
from ludosim.engine.packed import TURN, PackedPositions, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.merits import Slots, first_choices
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.loop.game_loop import Cancelled
from ludosim.rules.rules import Rules, corners
from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, mean
from ludosim.studies.guide.self_play import Choices, SelfPlay

_MOST_GAMES, _MOST_ROLLOUTS = 500, 1000  # with one die
_GAMES_FOR_A_ROLLOUT = 10
_FEWEST_STARTS_TOGETHER = 4
_CLEARER_THAN = 0.95  # of the positions that would do: a clear case, and yet no freak


class _Example(NamedTuple):
    """A row of `examples`."""

    order: int
    position: str
    move: str
    other_move: str
    cost: float
    cost_low: float
    cost_high: float
    rollouts: int


def examples_table(
    rules: Rules, names: Sequence[str], player: Expectimax, games: int, seed: int, cores: int = 1
) -> pd.DataFrame:
    """The evaluator picks each position, and rollouts cost the other move, so the pick flatters nothing."""
    effort, rng = rules.dice**2, np.random.default_rng([seed, 2])
    play = SelfPlay(rules, max(min(games, _MOST_GAMES) // effort, 1), rng, player)
    rollouts = max(min(games // _GAMES_FOR_A_ROLLOUT, _MOST_ROLLOUTS) // effort, FEWEST_FOR_A_MEAN)
    cases = list(_clear_cases(play.rules, play.choices(), names))
    starts = [(state.play(move), seed ^ order) for order, state, *moves in cases for move in moves]
    results, rows = _rolled_out(play.rules, player, starts, rollouts, cores), []
    for (order, state, move, other), with_move, with_other in zip(
        cases, results[::2], results[1::2], strict=True
    ):
        cost = mean((with_move - with_other)[:, state.turn] / UNIT, np.ones(rollouts))
        rows.append(_Example(order, str(state), str(move), str(other), *cost, rollouts))
    return pd.DataFrame(rows, columns=_Example._fields)


def _rolled_out(
    rules: Rules, player: Expectimax, starts: Sequence[tuple[State, int]], rollouts: int, cores: int
) -> list[BySeat]:
    """The results from each start, which comes with its seed. Many go together, so that arrays are large."""

    def roll_out_together(group: Sequence[tuple[State, int]], cancel: threading.Event) -> NDArray[np.int64]:
        def stop_if_cancelled(*_: object) -> None:
            if cancel.is_set():
                raise Cancelled

        states, seeds = zip(*group, strict=True)
        positions, estimator = positions_of(list(states)), WinEstimator(rules, player)
        return roll_out(player, estimator, positions, rollouts, seeds, stop_if_cancelled)[0]

    size = max(math.ceil(len(starts) / cores), _FEWEST_STARTS_TOGETHER)
    groups = [starts[first : first + size] for first in range(0, len(starts), size)]
    return [results for group in on_threads(roll_out_together, groups, cores) for results in group]


def _clear_cases(
    rules: Rules, choices: Choices, names: Sequence[str]
) -> Iterator[tuple[int, State, Move, Move]]:
    """Seat 0 is to move in each, and the strong player agrees with the list."""
    rows, chances = np.arange(len(choices.games)), choices.chances
    chosen, *others = _slots_with_and_without(rules, choices.positions, names)
    fits = flag(choices.positions["flags"], TURN) == corners(rules)[0]
    fits &= chances[rows, chosen] == chances.max(axis=1)
    for order, other in enumerate(others, 1):
        gains = chances[rows, chosen] - chances[rows, other]
        if len(found := np.flatnonzero(fits & (gains > 0))):
            row = found[np.argsort(gains[found], kind="stable")[int(_CLEARER_THAN * len(found))]]
            state = State._at(rules, choices.positions[row : row + 1])
            by_slot = {slot: move for move, slot in state._slots_by_move().items()}
            yield order, state, by_slot[chosen[row]], by_slot[other[row]]


def _slots_with_and_without(rules: Rules, positions: PackedPositions, names: Sequence[str]) -> list[Slots]:
    """Those of the whole list; of the list less each rule; and of the list with its last resort reversed."""
    shortened = (merits_of(name for name in names if name != left_out) for left_out in names)
    backwards = merits_of(names, LAST_RESORT.merit._replace(is_reversed=True))
    lists = (merits_of(names), *shortened, backwards)
    return [first_choices(compiled_rules(rules), merits, positions) for merits in lists]
