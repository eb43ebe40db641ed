"""Hope: how long the losers have next to no chance, and when a game is as good as decided.

The evaluator judges the position before every throw, up to the first winner.
"""

from collections import Counter
from functools import partial

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.contract import Decider, Questions
from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.estimator import UNIT, WinEstimator
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.loop.counters import summed_products
from ludosim.loop.game_loop import GameLoop, Indices, Slots
from ludosim.rules.sides import Sides

NEXT_TO_NO_CHANCE, AS_GOOD_AS_WON = 0.05, 0.9
WATCHED_GAMES = 16_384  # with one die. They are a match's first, and are played a second time


def hope_sums(fixture: Fixture, start: int, count: int) -> Counter[str]:
    """Of those among these games that are watched and have a winner. One expectimax has every seat."""
    rules, ((_, player),) = fixture.rules, fixture.lineup.entries
    assert isinstance(player, AnyExpectimax)
    count = min(count, WATCHED_GAMES // rules.dice**2 - start)
    if count <= 0:
        return Counter()
    games, sides = fixture.deal(start, count), Sides.of(rules).count
    estimator = WinEstimator(rules, player.replace(depth=1))
    loop = GameLoop(compiled_rules(rules), fixture.compiled_policies(), games, start)
    deciders = {entry: partial(_ask, decider) for entry, decider in fixture.new_deciders().items()}
    hopeless, last_in_doubt = np.zeros((2, count, sides), np.int64)
    live = np.arange(count)
    for throws in range(1, fixture.max_rolls + 1):
        chances = estimator.chances(loop.positions(live))[:, :sides]
        hopeless[live] += chances < NEXT_TO_NO_CHANCE * UNIT
        last_in_doubt[live] = np.where(chances < AS_GOOD_AS_WON * UNIT, throws, last_in_doubt[live])
        loop.play(live, throws, deciders)
        if not len(live := live[~estimator.is_decided(loop.positions(live))]):
            break
    ended = np.setdiff1d(np.arange(count), live)
    won = estimator.chances(loop.positions(ended))[:, :sides] > 0
    length = games["rolls"][ended].astype(np.int64)
    return summed_products(
        {
            "watched": np.ones(len(ended), np.int64),
            "watched_throws": length,
            "losers_throws": length * (~won).sum(axis=1),
            "hopeless_throws": (hopeless[ended] * ~won).sum(axis=1),
            "throws_in_doubt": (last_in_doubt[ended] * won).max(axis=1),
        }
    )


def _ask(decider: Decider, positions: PackedPositions, games: Indices) -> Slots:
    return decider.decide(Questions(positions, games))
