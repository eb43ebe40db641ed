"""Dealing games that start from given positions, with dice of their own."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import PIECE_ROWS, PackedPositions
from ludosim.engine.streams import AGENT_STREAM, DICE_STREAM, seeded, splitmix
from ludosim.engine.vector.compiling import kernel
from ludosim.loop.games import GAME, Games

MAX_PLAYOUT_ROLLS = 2_000
_PLAYOUT_KEY = 1  # the games' own streams come from output 0 of the match's seed

Numbers = NDArray[np.int64]


@kernel
def playout_seeds(seed: int, games: Numbers, positions: PackedPositions) -> Numbers:
    """A hash of the match's seed, the game's number and the position. The real dice play no part."""
    seeds = np.empty(len(positions), np.int64)
    for index in range(len(positions)):
        key = splitmix(splitmix(np.uint64(seed), _PLAYOUT_KEY), games[index])
        key = splitmix(key, positions[index]["flags"])
        for row in range(PIECE_ROWS):
            key = splitmix(key, np.int64(positions[index].pieces[row]))  # type: ignore[arg-type]
        seeds[index] = key >> np.uint64(1)
    return seeds


@kernel
def deal_playouts(starts: PackedPositions, seeds: Numbers, playouts: int) -> Games:
    """Starts with equal seeds get the same dice, playout by playout."""
    games = np.zeros(len(starts) * playouts, GAME)
    for start in range(len(starts)):
        for playout in range(playouts):
            game = games[start * playouts + playout]
            game.dice_stream[0], game.dice_stream[1] = seeded(seeds[start], playout, DICE_STREAM)
            game.agent_stream[0], game.agent_stream[1] = seeded(seeds[start], playout, AGENT_STREAM)
            game.position, game.answer = starts[start], NO_SLOT
    return games
