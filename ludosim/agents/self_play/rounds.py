"""One round of self-play at depth 1."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import Chances, CompiledNetwork, write_chances
from ludosim.agents.search.races import is_won
from ludosim.agents.search.tree import FIRST_CAPACITY, NO_ROOM, conclude, play_out, tree_arrays, write_ends
from ludosim.agents.self_play.draws import Draws
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.throws import throw_in_place
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.game.layout import openings
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

ROUND_THROWS = 24
LONGEST_GAME = 5000  # throws; a game that drags on is begun again, so that it cannot fill the pool
_GAMES_IN_A_TREE = {1: 256, 2: 64, 3: 32}  # by the number of dice

Ages = NDArray[np.int64]  # throws, by game

Numbers = NDArray[np.int64]


class Round(NamedTuple):
    # By throw and game.
    positions: PackedPositions  # before the throw
    chances: Chances  # after it
    ended: NDArray[np.bool_]
    # By game, after the round.
    pool: PackedPositions
    ages: Ages


def play_round(rules: Rules, evaluator: Evaluator, pool: PackedPositions, ages: Ages, draws: Draws) -> Round:
    shape, capacity = (ROUND_THROWS, len(pool)), FIRST_CAPACITY
    by_throw = np.empty(shape, POSITION), np.empty((*shape, CORNERS), np.int32), np.empty(shape, bool)
    dice = draws.bits((*shape, rules.dice))
    given = compiled_rules(rules), evaluator.network, dice, drawn_openings(rules, len(pool), draws)
    while True:
        played, chances = Round(*by_throw, pool.copy(), ages.copy()), np.empty((capacity, CORNERS), np.int32)
        if _play(*given, _GAMES_IN_A_TREE[rules.dice], tree_arrays(capacity), chances, played):
            return played
        capacity *= 2


def drawn_openings(rules: Rules, count: int, draws: Draws) -> PackedPositions:
    return openings(rules).take(draws.below(rules.players, count))


@quick_kernel
def _play(
    rulebook: CompiledRules,
    network: CompiledNetwork,
    dice: Numbers,
    fresh: PackedPositions,
    at_once: int,
    tree: Any,
    leaf_chances: Chances,
    played: Round,
) -> bool:
    """Play a round in one kernel, so that threads need no GIL. Return False if the tree is too small."""
    nodes, positions, slots, leaves = tree
    zero: Any = np.int64(0)  # a plain 0 is a type of its own, for which the kernels would be compiled again
    for first in range(0, len(played.pool), at_once):
        games = played.pool[first : first + at_once]
        for throw in range(ROUND_THROWS):
            for game in range(len(games)):
                played.positions[throw, first + game] = games[game]
            throw_in_place(rulebook[0], games, dice[throw][first:])
            size, count = play_out(rulebook, nodes, positions, slots, leaves, games, zero, zero)
            if count == NO_ROOM:
                return False
            write_chances(rulebook, network, leaves[:count], leaf_chances)
            conclude(rulebook, nodes, positions, slots, leaf_chances[:count], zero, size, zero)
            write_ends(nodes, positions, games, played.chances[throw][first:])
            for game in range(first, first + len(games)):
                played.ended[throw, game] = _replace_if_ended(rulebook[0].teams, played, game, fresh)
    return True


@inlined
def _replace_if_ended(teams: int, played: Round, game: int, fresh: PackedPositions) -> bool:
    played.ages[game] += 1
    if is_won(played.pool[game]["flags"], teams, 0) or played.ages[game] >= LONGEST_GAME:
        played.pool[game], played.ages[game] = fresh[game], 0
        return True
    return False
