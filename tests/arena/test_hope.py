"""The sums behind the measures of hope, against `analyse` on the same games replayed."""

import pytest

import ludosim
from ludosim import Move, Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.fixture import HOPE, Fixture
from ludosim.arena.hope import hope_sums
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import replay
from ludosim.loop.counters import product_name


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(players=3), Rules(teams=True)], ids=str)
def test_hope_agrees_with_plain_python(rules):
    lineup = Lineup.of(load_entries("expectimax:depth=1"), rules)
    fixture = Fixture(rules, lineup, 1, 20_000, counted=True, further_counts=(HOPE,))
    sides, hopeless, in_doubt = range(2 if rules.teams else 3), 0, 0
    for game in range(2):
        record = replay(fixture, game)
        winner, chances = record.places.index(1), []
        for state, step in zip(record.states(), record.steps, strict=False):
            if not isinstance(step, Move) and (analysis := ludosim.analyse(state, depth=1)).place == 1:
                chances.append([seat.chance for seat in analysis.seats])
        hopeless += sum(each[side] < 0.05 for each in chances for side in sides if side != winner)
        in_doubt += max(throw for throw, each in enumerate(chances, 1) if each[winner] < 0.9)
    sums = hope_sums(fixture, 0, 2)
    assert sums[product_name("hopeless_throws", "watched")] == hopeless > 0
    assert sums[product_name("throws_in_doubt", "watched")] == in_doubt
