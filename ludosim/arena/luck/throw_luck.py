"""Playing games a throw at a time, to add up their luck on the way."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.luck.estimator import BySeat, WinEstimator
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS, next_draw
from ludosim.engine.successors import Indices, has_moves
from ludosim.engine.vector.compiling import kernel
from ludosim.loop.advance import STEPS_PER_CALL, Policies, advance
from ludosim.loop.games import PLAYING, WAITING, Games


def play_for_luck(
    estimator: WinEstimator,
    policies: Policies,
    games: Games,
    answer: Callable[[Indices], NDArray[np.uint8]],
    max_rolls: int,
) -> BySeat:
    """Play until the judge's place is decided, and return the luck of each game's throws.

    `answer` gives a slot for each game that waits for a decider.
    """
    rulebook, positions, status = compiled_rules(estimator.rules), games["position"], games["status"]

    def finish_throw(queue: Indices, number: int) -> None:
        status[queue] = PLAYING
        while len(queue):
            advance(rulebook, policies, games, queue, number, STEPS_PER_CALL)
            if len(waiting := queue[status[queue] == WAITING]):
                games["answer"][waiting], status[waiting] = answer(waiting), PLAYING
            queue = queue[status[queue] == PLAYING]

    luck, live = np.zeros((len(games), estimator.rules.players), np.int64), np.arange(len(games))
    finish_throw(live[has_moves(positions)], 0)
    for number in range(1, max_rolls + 1):
        if not len(live := live[~estimator.is_decided(positions[live])]):
            break
        luck[live] += estimator.luck(positions[live], _coming_faces(games, live, estimator.rules.dice))
        finish_throw(live, number)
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
