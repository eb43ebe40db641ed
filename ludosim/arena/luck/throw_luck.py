"""Playing games a throw at a time, to add up their luck on the way."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.luck.estimator import BySeat, WinEstimator
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS, next_draw
from ludosim.engine.successors import Indices, has_moves
from ludosim.engine.vector.compiling import kernel
from ludosim.loop.game_loop import Decide, GameLoop
from ludosim.loop.games import Games
from ludosim.loop.policy import Policies


def play_for_luck(
    estimator: WinEstimator, policies: Policies, games: Games, deciders: Mapping[int, Decide], max_rolls: int
) -> BySeat:
    """Play until the estimator's place is decided, and return the luck of each game's throws."""
    loop, positions = GameLoop(compiled_rules(estimator.rules), policies, games), games["position"]
    luck, live = np.zeros((len(games), estimator.rules.players), np.int64), np.arange(len(games))
    loop.play(live[has_moves(positions)], 0, deciders)
    for throws in range(1, max_rolls + 1):
        if not len(live := live[~estimator.is_decided(positions[live])]):
            break
        luck[live] += estimator.luck(positions[live], _coming_faces(games, live, estimator.rules.dice))
        loop.play(live, throws, deciders)
    return luck


@kernel
def _coming_faces(games: Games, rows: Indices, dice: int) -> NDArray[np.int64]:
    faces = np.empty((len(rows), dice), np.int64)
    for index in range(len(rows)):
        stream = games[rows[index]].dice_stream
        low, high = int(np.int64(stream[0])), int(np.int64(stream[1]))
        for die in range(dice):
            drawn, low, high = next_draw(low, high)
            faces[index, die] = (drawn * 6 >> DRAW_BITS) + 1
    return faces
