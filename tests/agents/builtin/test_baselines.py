"""The field's agents on set positions, and `epsilon`. Seat 1's p is seat 0's p + 26 or p - 26."""

from collections import Counter

import numpy as np
import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.engine.batch import NO_SLOT
from ludosim.loop.advance import advance
from ludosim.loop.games import GAME
from ludosim.loop.policy import compiled_policies
from ludosim.loop.scoring import scoring_address
from positions import position

FIELD = ["fast", "aggressive", "defensive", "mixed", "heuristic"]


def chosen(entry, state, times=200):
    """How often the compiled loop plays each move, by source and target."""
    ((_, agent),) = load_entries(entry)
    games = np.zeros(times, GAME)
    games["position"], games["answer"] = state._position, NO_SLOT
    games["agent_stream"] = np.random.default_rng(1).integers(1, 2**32, (times, 2))
    policies = compiled_policies([agent.policy(state.rules)])
    for game in range(times):
        advance(
            state._stepper.rulebook,
            policies,
            scoring_address(policies),
            games,
            None,
            None,
            np.array([game]),
            100,
            1,
        )
    moves = {state._slot_of(move): (move.source, move.target) for move in state.moves}
    return Counter(moves[slot] for slot in games["slot"].tolist())


def sources(entry, state):
    return {source for source, _ in chosen(entry, state)}


def test_fast_moves_the_leading_piece_even_past_an_entry_and_a_capture():
    assert sources("fast", position([0, 4, 30], [0, 0, 36]).roll(6)) == {30}


def test_fast_moves_the_next_piece_when_the_leader_cannot_move():
    assert sources("fast", position([4, 30, 55], [0, 0, 0]).roll(5)) == {30}


def test_fast_spends_both_dice_on_the_leader():
    assert set(chosen("fast", position([4, 30], [0, 0], dice=2).roll(2, 5))) == {(30, 37)}


def test_aggressive_captures_when_it_can_and_picks_among_captures_at_random():
    assert sources("aggressive", position([4, 20, 30], [0, 0, 33]).roll(3)) == {4}
    assert sources("aggressive", position([4, 20, 30], [0, 7, 33]).roll(3)) == {4, 30}


def test_aggressive_moves_at_random_without_a_capture():
    assert sources("aggressive", position([6, 20, 30], [0, 0, 35]).roll(3)) == {6, 20, 30}  # 9 is safe


@pytest.mark.parametrize(("chaser", "expected"), [(38, {18}), (37, {18, 30})], ids=["six behind", "seven"])
def test_defensive_flees_from_rivals_up_to_six_squares_behind(chaser, expected):
    assert sources("defensive", position([18, 30], [0, chaser]).roll(1)) == expected


def test_defensive_counts_pieces_and_not_colours():
    # Two rivals are behind the piece on 18 and one behind that on 33; a five saves either.
    assert sources("defensive", position([18, 33, 57], [4, 41, 42]).roll(5)) == {18}


def test_defensive_does_not_count_a_piece_on_a_safe_square():
    assert sources("defensive", position([22, 30], [0, 46]).roll(1)) == {30}


def test_defensive_counts_a_pair_only_where_it_can_be_captured():
    pieces = [16, 18, 30], [0, 0, 41]
    assert sources("defensive", position(*pieces, pairs="protected").roll(2)) == {16}
    assert sources("defensive", position(*pieces).roll(2)) == {16, 18, 30}


def test_defensive_captures_the_chaser():
    assert sources("defensive", position([13, 18, 30], [0, 0, 41]).roll(2)) == {13}


def test_mixed_puts_safety_before_a_capture():
    state = position([4, 18, 30], [0, 32, 39]).roll(2)  # 4 can capture; 18 can get out of reach
    assert any(move.captured for move in state.moves)
    assert sources("mixed", state) == {18}


def test_mixed_puts_a_capture_before_speed_and_is_otherwise_fast():
    assert sources("mixed", position([4, 45], [0, 33]).roll(3)) == {4}
    assert sources("mixed", position([4, 45], [0, 0]).roll(3)) == {45}


@pytest.mark.slow
@pytest.mark.parametrize("name", FIELD)
@pytest.mark.parametrize("epsilon", [0, 0.3, 1])
def test_epsilon_is_the_chance_of_a_uniformly_random_move(name, epsilon):
    state, times = position([2, 13, 45], [0, 0, 16]).roll(3), 3000
    if name == "aggressive":
        state = position([2, 13, 45], [0, 0, 31]).roll(3)
    (favourite,) = chosen(name, state)
    counts = chosen(f"{name}:epsilon={epsilon}", state, times)
    for move in state.moves:
        squares = move.source, move.target
        chance = epsilon / 3 + (1 - epsilon) * (squares == favourite)
        assert counts[squares] / times == pytest.approx(
            chance, abs=4 * (chance * (1 - chance) / times) ** 0.5
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", [*FIELD, "random", "rollout"])
def test_with_epsilon_one_an_agent_is_no_better_than_random(name):
    result = ludosim.match([f"{name}:epsilon=1", "random"], Rules(players=2), games=5_000, seed=1, jobs=1)
    assert result.standings["win_rate"][0] == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize(
    ("entry", "state", "shares"),
    [
        ("random", position([0, 0, 0, 9], [0, 0, 0, 0]).roll(6), {(0, 1): 1 / 2, (9, 15): 1 / 2}),
        ("random:draw=piece", position([0, 0, 0, 9], [0, 0, 0, 0]).roll(6), {(0, 1): 3 / 4, (9, 15): 1 / 4}),
        ("random:draw=piece", position([0, 5, 5, 9], [0, 0, 0, 0]).roll(1), {(5, 6): 2 / 3, (9, 10): 1 / 3}),
        (
            "random:draw=piece,epsilon=1",
            position([0, 0, 0, 9], [0, 0, 0, 0]).roll(6),
            {(0, 1): 1 / 2, (9, 15): 1 / 2},
        ),
        (
            "random:draw=piece",
            position([0, 0, 55], [0, 0, 0], dice=2).roll(1, 6),
            {(0, 1): 2 / 3, (55, 56): 1 / 3},
        ),
    ],
)
def test_random_draws_a_move_or_a_piece(entry, state, shares):
    counts = chosen(entry, state, 4000)
    assert {move: count / 4000 for move, count in counts.items()} == pytest.approx(shares, abs=0.025)
