"""The evaluator's view of positions, seat by seat, and the luck of each throw by that view."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.search.races import races_run
from ludosim.agents.search.search import Search
from ludosim.agents.solver.endgame import PartlyExact
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves
from ludosim.engine.throws import after_every_throw, drawn_faces, mean_over_throws, throw_numbers, throw_ways
from ludosim.game.layout import openings
from ludosim.game.state import State
from ludosim.loop.game_loop import Decide, GameLoop
from ludosim.loop.games import Games, coming_draws
from ludosim.loop.policy import Policies
from ludosim.rules.rules import Rules, corners
from ludosim.rules.values import FACES, MAX_DICE

BySeat = NDArray[np.int64]  # a row for each position

# The unit is fine enough to hold exactly the mean over all fair throws, or over two to four first seats.
UNIT = CERTAIN * len(FACES) ** MAX_DICE


def place_at_stake(state: State) -> int:
    """Return 1, or a lower place once the win is gone and the others play on. The game must not be over."""
    return int(races_run(state.rules, state._position)[0]) + 1


class Judge(Protocol):
    """What a `WinEstimator` has in common with the search of a game's last turns."""

    rules: Rules
    place: int

    def chances(self, positions: PackedPositions) -> BySeat: ...

    def luck(self, positions: PackedPositions, faces: NDArray[Any]) -> BySeat: ...


class WinEstimator:
    """Each seat's chance of one place, in whole numbers of which UNIT is a certainty."""

    def __init__(
        self, rules: Rules, searcher: AnyExpectimax, place: int = 1, endgame: PartlyExact | None = None
    ) -> None:
        searcher.check_suits(rules)
        evaluator = endgame or searcher.evaluator_for(rules, place - 1)
        self.rules, self.searcher, self.place, self._endgame = rules, searcher, place, endgame
        self.evaluator = searcher.describe_evaluator(rules, place - 1).name
        self.depth = searcher.depth_for(rules)
        self.warnings = searcher.doubts(rules, place - 1)
        self.search = Search(rules, evaluator, place - 1)

    def chances(self, positions: PackedPositions) -> BySeat:
        return self.by_seat(self.search.values(positions, self.depth - 1))

    def by_seat(self, values: Chances) -> BySeat:
        """Turn the search's values by corner into chances by seat, in units of UNIT."""
        by_seat: BySeat = values.take(corners(self.rules), axis=1).astype(np.int64) * (UNIT // CERTAIN)
        return by_seat

    def is_decided(self, positions: PackedPositions) -> NDArray[np.bool_]:
        return self.search.is_won(positions)

    def is_known(self, positions: PackedPositions) -> NDArray[np.bool_]:
        """Say where the chances are exact: the race is decided, or the endgame holds the position."""
        is_decided = self.is_decided(positions)
        return is_decided | self._endgame.holds(positions) if self._endgame else is_decided

    def luck(self, positions: PackedPositions, faces: NDArray[Any]) -> BySeat:
        """Return the chances after each position's throw, less their mean over all throws."""
        ways = throw_ways(self.rules, positions)
        chances = self.chances(after_every_throw(self.rules, positions))
        chances = chances.reshape(*ways.shape, self.rules.players)
        return chances[np.arange(len(positions)), throw_numbers(faces)] - mean_over_throws(ways, chances)


def opening_luck(judge: Judge) -> BySeat:
    """Return the luck of the opening draw, by the seat that begins. Both kinds of draw are fair."""
    chances = judge.chances(openings(judge.rules))
    if judge.rules.first_player == "host":
        return np.zeros_like(chances)
    return chances - chances.sum(axis=0) // judge.rules.players  # type: ignore[no-any-return]


def positions_of(states: list[State]) -> PackedPositions:
    return np.frombuffer(bytearray().join(state._bytes for state in states), POSITION)


def play_for_luck(
    estimator: WinEstimator, policies: Policies, games: Games, deciders: Mapping[int, Decide], max_rolls: int
) -> BySeat:
    """Play until the estimator's place is decided, and return the luck of each game's throws."""
    loop, positions = GameLoop(compiled_rules(estimator.rules), policies, games), games["position"]
    luck, live = np.zeros((len(games), estimator.rules.players), np.int64), np.arange(len(games))
    loop.play(live[has_moves(positions)], 0, deciders)
    for throws in range(1, max_rolls + 1):
        if not len(live := live[~estimator.is_decided(positions.take(live))]):
            break
        dice, before = estimator.rules.dice, positions.take(live)
        faces = drawn_faces(estimator.rules, before, coming_draws(games, live, np.ones_like(live), dice))
        luck[live] += estimator.luck(before, faces[:, :dice])
        loop.play(live, throws, deciders)
    return luck
