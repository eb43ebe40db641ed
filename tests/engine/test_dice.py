"""The dice are the ones that docs/methods/dice.md derives, and they are fair. So is `random`."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import accumulate, islice, pairwise

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

import ludosim
from ludosim import Move, Rules
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS, next_draw
from ludosim.game.layout import pack_layout, starting_layout
from ludosim.loop.games import deal

UNLIKELY = 1e-4


def splitmix64(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def xoroshiro64_star(first, second):
    def rotated(word, bits):
        return (word << bits | word >> 32 - bits) % 2**32

    while True:
        yield first * 0x9E3779BB % 2**32
        second ^= first
        first, second = rotated(first, 26) ^ second ^ (second << 9) % 2**32, rotated(second, 13)


def derived_outputs(rules, seed, game):
    """The first seat, and the endless outputs that follow."""
    state = next(islice(splitmix64(next(splitmix64(seed))), 2 * game, None))
    outputs = xoroshiro64_star(state % 2**32, state // 2**32)

    def below(limit):
        return (next(outputs) >> 5) * limit >> 27

    seats = list(range(rules.players)) if rules.first_player == "highest_roll" else [0]
    while len(seats) > 1:
        faces = {seat: below(6) for seat in seats}
        seats = [seat for seat in seats if faces[seat] == max(faces.values())]
    first = below(rules.players) if rules.first_player == "random" else seats[0]
    return first, outputs


def derived_dice(rules, seed, game):
    first, outputs = derived_outputs(rules, seed, game)
    return first, (((output >> 5) * 6 >> 27) + 1 for output in outputs)


def throws_of(record):
    return [step for step in record.steps if not isinstance(step, Move)]


def test_the_derivation_uses_the_usual_splitmix64():
    assert list(islice(splitmix64(1234567), 2)) == [6457827717110365317, 3203168211198807973]


@pytest.mark.slow
@pytest.mark.parametrize("first_player", ["random", "highest_roll", "host"])
@pytest.mark.parametrize(("players", "dice", "seed"), [(4, 1, 0), (3, 2, 1), (2, 3, 2**63 - 1)])
def test_the_dice_follow_from_the_seed_and_the_game_number_alone(first_player, players, dice, seed):
    rules = Rules(players=players, pieces=2, dice=dice, first_player=first_player)
    result = ludosim.match(["defensive:epsilon=0.5", "random"], rules, 100, seed, keep_games=True)
    assert list(result.games["first"]) == [derived_dice(rules, seed, game)[0] for game in range(100)]
    for game in (0, 99):
        thrown = [face for throw in throws_of(result.replay(game)) for face in throw]
        assert thrown == list(islice(derived_dice(rules, seed, game)[1], len(thrown)))


UNFAIR = [
    Rules(die_weights="3,1,4,1,5,9", dice=2),
    Rules(die_weights="100,1,50,7,99,20", three_sixes="impossible", first_player="highest_roll"),
    Rules(three_sixes="impossible", sure_six_after=3),
    Rules(die_weights="2,2,2,2,2,6", sure_six_after=2, sure_six_when="idle", teams=True, pieces=2),
]


def throws_with_their_chances(record):
    steps = zip(record.states(), record.steps, strict=False)
    return [(state.face_chances, face) for state, step in steps if not state.moves for face in step]


@pytest.mark.slow
@pytest.mark.parametrize("rules", UNFAIR, ids=str)
def test_unfair_dice_follow_from_the_seed_as_documented(rules):
    record = ludosim.match(["random"], rules, 4, seed=3).replay(3)
    first, outputs = derived_outputs(rules, 3, 3)
    assert record.first == first
    for (chances, face), output in zip(throws_with_their_chances(record), outputs, strict=False):
        weights = [weight if chance else 0 for weight, chance in zip(rules.die_weights, chances, strict=True)]
        weights = [weight // math.gcd(*rules.die_weights) for weight in weights]
        is_loaded = len(set(rules.die_weights)) > 1
        number = (output >> 10) * sum(weights) >> 22 if is_loaded else (output >> 5) * sum(weights) >> 27
        assert face == 1 + bisect_right(list(accumulate(weights)), number)


@pytest.mark.slow
@pytest.mark.parametrize("rules", UNFAIR, ids=str)
def test_throws_in_played_games_have_the_stated_chances(rules):
    result, counts = ludosim.match(["random"], rules, games=60, seed=6), defaultdict(lambda: np.zeros(6))
    for game in range(60):
        for chances, face in throws_with_their_chances(result.replay(game)):
            counts[chances][face - 1] += 1
    assert len(counts) == 1 + (rules.three_sixes == "impossible") + (rules.sure_six_after != "off")
    for chances, seen in counts.items():
        can_come = np.array(chances) > 0
        assert not seen[~can_come].any()
        if can_come.sum() > 1:
            assert chisquare(seen[can_come], seen.sum() * np.array(chances)[can_come]).pvalue > UNLIKELY


def faces(seed, games, draws, stream="dice_stream"):
    """From 0 to 5, by draw and game."""
    rules = Rules(first_player="host")
    opening, seatings = pack_layout(rules, starting_layout(rules, 0)), np.zeros((1, 4), np.uint8)
    low, high = deal(compiled_rules(rules), opening, seatings, seed, 0, games)[stream].T.astype(np.int64)
    rows = []
    for _ in range(draws):
        drawn, low, high = next_draw(low, high)
        rows.append(drawn * 6 >> DRAW_BITS)
    return np.array(rows)


def assert_uniform(*dice):
    """Every combination of these faces is as common as any other."""
    combinations = np.ravel_multi_index([np.ravel(die) for die in dice], [6] * len(dice))
    assert chisquare(np.bincount(combinations, minlength=6 ** len(dice))).pvalue > UNLIKELY


@pytest.mark.parametrize("run", [1, 2, 3, 4])
def test_runs_of_successive_faces_are_uniform(run):
    thrown = faces(seed=1, games=5_000, draws=360)
    assert_uniform(*(thrown[start::run] for start in range(run)))


@pytest.mark.parametrize("draws", [1, 50])
def test_neighbouring_games_throw_independently(draws):
    thrown = faces(seed=2, games=600_000 // draws, draws=draws)
    assert_uniform(thrown[:, 0::3], thrown[:, 1::3], thrown[:, 2::3])


@pytest.mark.parametrize("shift", [0, 1])
def test_neighbouring_seeds_share_no_games(shift):
    assert_uniform(faces(3, 20_000 + shift, 10)[:, shift:], faces(4, 20_000, 10))


@pytest.mark.slow
def test_the_first_throw_is_uniform_over_seeds():
    thrown = np.hstack([faces(seed, games=1, draws=1) for seed in range(3_000)])
    assert_uniform(thrown[:, 0::2], thrown[:, 1::2])


def test_the_stream_of_the_agents_is_apart_from_the_dice():
    assert_uniform(faces(5, 20_000, 10), faces(5, 20_000, 10, "agent_stream"))


@pytest.mark.slow
def test_three_dice_in_played_games_are_uniform():
    result = ludosim.match(["random"], Rules(dice=3), games=15, seed=6)
    assert_uniform(*np.array([throw for game in range(15) for throw in throws_of(result.replay(game))]).T - 1)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("first_player", ["random", "highest_roll"])
def test_every_seat_is_as_likely_to_begin(first_player, players):
    rules = Rules(players=players, pieces=1, first_player=first_player)
    first = ludosim.match(["random"], rules, games=30_000, seed=7, keep_games=True).games["first"]
    assert chisquare(np.bincount(first, minlength=players)).pvalue > UNLIKELY


def test_the_host_always_begins():
    result = ludosim.match(["fast", "random"], Rules(first_player="host"), games=100, seed=8, keep_games=True)
    assert set(result.games["first"]) == {0}


@pytest.mark.slow
@pytest.mark.parametrize("dice", [1, 2])
def test_random_is_uniform_over_distinct_moves_and_not_over_pieces(dice):
    result = ludosim.match(["random"], Rules(dice=dice), games=20, seed=9)
    chosen, entered = Counter(), []
    for record in map(result.replay, range(20)):
        for (state, _), step in zip(pairwise(record.states()), record.steps, strict=True):
            if len(state.moves) > 1:
                chosen[len(state.moves), state.moves.index(step)] += 1
            crowded_yard = state.pieces[state.mover].count(0) > 1
            if len(state.moves) == 2 and state.moves[0].source == 0 and crowded_yard:
                entered.append(step.source == 0)
    for options in (2, 3, 4):
        assert chisquare([chosen[options, index] for index in range(options)]).pvalue > UNLIKELY
    if dice == 1:
        assert len(entered) > 100
        assert binomtest(sum(entered), len(entered)).pvalue > UNLIKELY
