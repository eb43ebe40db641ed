"""Exact chances against a best response, beside value iteration written plainly over `State`."""

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules, State
from small_games import TINY_BOARD, ludo_played_on

pytestmark = pytest.mark.slow

RULES = Rules(players=2, pieces=2, three_sixes="off", six_rolls_again=False, entry="any")


@pytest.fixture(autouse=True)
def tiny_board():
    with ludo_played_on(TINY_BOARD):
        yield


class BySeat:
    """It races in seat 0 and dawdles in seat 1."""

    def choose(self, state, rng):
        return (min if state.turn else max)(state.moves, key=lambda move: move.source)


def plain_chances(bot, seat):
    """The bot's chance with each first seat, against a rival who leaves it the least."""
    states = [State.start(RULES, first=first) for first in (0, 1)]
    numbers, edges = {(state.pieces, state.turn): at + 2 for at, state in enumerate(states)}, []

    def number_of(state):
        if state.over:
            return int(state.places[seat] == 1)
        if (state.pieces, state.turn) not in numbers:
            states.append(state)
        return numbers.setdefault((state.pieces, state.turn), len(numbers) + 2)

    for state in states:
        for thrown in map(state.roll, range(1, 7)):
            moves = [bot.choose(thrown, None)] if thrown.moves and state.turn == seat else thrown.moves
            reached = [number_of(each) for each in [*map(thrown.play, moves)] or [thrown]]
            edges.append([reached[0], reached[-1]])
    values, edges = np.array([0.0, 1.0, *[0.5] * len(states)]), np.reshape(edges, (-1, 6, 2))
    for _ in range(400):
        values[2:] = values[edges].min(axis=2).mean(axis=1)
    return values[2:4]


def test_a_python_bot_gets_the_rate_that_a_plain_loop_finds():
    row = ludosim.solve(BySeat(), rules=RULES).against_perfect.iloc[0]
    by_seat = [plain_chances(BySeat(), seat).mean() for seat in (0, 1)]
    assert abs(by_seat[0] - by_seat[1]) > 0.001
    assert row.against_best_response == pytest.approx(np.mean(by_seat), abs=1e-7)
    assert row.against_best_response < row.win_rate - 1e-5


def test_perfect_play_cannot_be_exploited():
    rules = RULES.replace(seating="adjacent", capture_bonus=3, three_sixes="lose_turn", six_rolls_again=True)
    row = ludosim.solve("perfect", rules=rules).against_perfect.iloc[0]
    assert (row.win_rate, row.against_best_response) == pytest.approx((0.5, 0.5), abs=1e-6)


class Counting:
    calls = 0

    def choose(self, state, rng):
        self.calls += 1
        return state.moves[self.calls // 7 % 2]


class RarelyRandom:
    def choose(self, state, rng):
        return state.moves[int(rng.random() < 0.02)]


@pytest.mark.parametrize("bot", [Counting, RarelyRandom])
def test_a_bot_that_varies_its_moves_is_refused(bot):
    with pytest.raises(InputError, match="made two different moves at 'classic"):
        ludosim.solve(bot(), rules=RULES)
