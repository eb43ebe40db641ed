"""For each rule of thumb, a position from the strong player's games in which that rule decides the move."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.rules_of_thumb import LAST_RESORT, merits_of
from ludosim.analysis.rollouts import roll_out
from ludosim.arena.luck.estimator import UNIT, WinEstimator, positions_of
from ludosim.engine.packed import TURN, PackedPositions, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.merits import Slots, first_choices
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.progress import no_progress
from ludosim.rules.rules import Rules, corners
from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, mean
from ludosim.studies.guide.self_play import Choices, SelfPlay

_MOST_GAMES, _MOST_ROLLOUTS = 500, 1000  # with one die
_GAMES_FOR_A_ROLLOUT = 10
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
    rules: Rules, names: Sequence[str], player: Expectimax, games: int, seed: int
) -> pd.DataFrame:
    """The evaluator picks each position, and rollouts cost the other move, so the pick flatters nothing."""
    effort, rng = rules.dice**2, np.random.default_rng([seed, 2])
    play = SelfPlay(rules, max(min(games, _MOST_GAMES) // effort, 1), rng, player)
    rollouts = max(min(games // _GAMES_FOR_A_ROLLOUT, _MOST_ROLLOUTS) // effort, FEWEST_FOR_A_MEAN)
    estimator, rows = WinEstimator(play.rules, player), []
    for order, state, move, other in _clear_cases(play.rules, play.choices(), names):
        starts = positions_of([state.play(move), state.play(other)])
        results, _ = roll_out(player, estimator, starts, rollouts, seed ^ order, no_progress)
        cost = mean((results[0] - results[1])[:, state.turn] / UNIT, np.ones(rollouts))
        rows.append(_Example(order, str(state), str(move), str(other), *cost, rollouts))
    return pd.DataFrame(rows, columns=_Example._fields)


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
