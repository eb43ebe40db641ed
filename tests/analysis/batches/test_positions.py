"""A batch of positions gives what each of its states gives."""

import pickle
import random
from functools import partial

import numpy as np
import pytest

import ludosim
from lively_games import any_throw, lively_game
from ludosim import AgentError, Encoding, InputError, Positions, Rules, State
from ludosim.arena.fixture import Fixture
from rule_strategies import random_rarer_rules, random_rules

TWO = Rules(players=2)
START = State.start(TWO)
CHOICE = State.parse("classic players=2: 0,0,10,30/0,0,0,42 dice=6 again=yes sixes=1")
WON = State.parse("classic players=2: 57,57,57,57/0,0,0,42")


def sample(seed):
    rng = random.Random(seed)
    rules = (random_rarer_rules if seed % 2 else random_rules)(rng)
    states = lively_game(rules, rng)
    return rules, [*rng.sample(states, min(len(states), 70)), states[-1]]


@pytest.mark.parametrize("seed", range(8))
def test_arrays_and_successors_are_those_of_the_states(seed):
    rules, states = sample(seed)
    batch, encoding = Positions.of(states), Encoding(rules)
    assert list(batch) == states
    observations, masks = zip(*map(encoding.encode, states), strict=True)
    assert np.array_equal(batch.observations, observations)
    assert np.array_equal(batch.mask, masks)
    assert not batch.features[~batch.mask].any()
    assert batch.turn.tolist() == [state.turn for state in states]
    assert batch.over.tolist() == [state.over for state in states]
    assert batch.places.tolist() == [list(state.places or [0] * rules.players) for state in states]
    children, parents, actions = batch.successors()
    assert list(zip(parents, actions, children, strict=True)) == [
        (row, action, state.play(move))
        for row, state in enumerate(states)
        for action, move in encoding.moves(state).items()
    ]


@pytest.mark.parametrize("seed", range(8))
def test_a_mixed_batch_throws_and_moves_only_where_that_is_due(seed):
    (rules, states), rng = sample(seed), np.random.default_rng(seed)
    batch, encoding = Positions.of(states), Encoding(rules)
    moves = batch.mask.any(axis=1)
    faces = np.array([any_throw(each, rng) if each.face_chances else [0] * rules.dice for each in states])
    assert batch.face_chances.tolist() == [list(each.face_chances or [0] * 6) for each in states]
    assert list(batch.roll(faces)) == [
        state.roll(*own) if any(own) else state for state, own in zip(states, faces.tolist(), strict=True)
    ]
    actions = np.where(moves, (rng.random(batch.mask.shape) * batch.mask).argmax(axis=1), -1)
    assert list(batch.play(actions)) == [
        state.play(encoding.moves(state)[action]) if state.moves else state
        for state, action in zip(states, actions, strict=True)
    ]


def test_rows_can_be_picked_joined_and_pickled():
    batch = Positions.of([START, str(CHOICE), Positions.of(WON)])
    assert (len(batch), batch[-1], batch[np.int64(1)]) == (3, WON, CHOICE)
    assert list(batch[::-2]) == list(batch[[2, 0]]) == [WON, START]
    assert list(batch[batch.over]) == [WON]
    assert list(pickle.loads(pickle.dumps(batch))) == list(batch)
    with pytest.raises(IndexError):
        batch[3]
    with pytest.raises(ValueError, match="read-only"):
        batch.mask[0, 0] = True


def test_an_empty_batch_has_empty_arrays():
    empty, _, _ = Positions.of([START]).successors()
    assert (empty.observations.shape, empty.places.shape) == ((0, 44), (0, 2))
    assert len(empty.roll([]).play([])) == len(empty[[]]) == 0
    assert empty.playouts().shape == empty.chances().shape == empty.chances(2).shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Positions.of([START, State.start(Rules())]), "mixed rules: state 1 has 'classic'"),
        (lambda: Positions.of([]), "the list is empty"),
        (lambda: Positions.of([START, 3]), "state 1: must be a State"),
        (lambda: Positions.of(None), "must be a list"),
        (lambda: Positions.of([START] * 2).roll([6]), r"faces: must have the shape \(2,\)"),
        (lambda: Positions.of([START] * 2).roll([[6], [1, 2]]), "faces: must have the shape"),
        (lambda: Positions.of([State.start(Rules(dice=2))]).roll([6]), r"the shape \(1, 2\)"),
        (lambda: Positions.of([START]).roll([6.5]), "must be integers"),
        (lambda: Positions.of([START] * 2).roll([6, 262]), "position 1, .* a face is from 1 to 6"),
        (lambda: Positions.of([START]).roll([0]), "a face is from 1 to 6"),
        (lambda: Positions.of([CHOICE]).roll([6]), "no throw is due there"),
        (lambda: Positions.of([WON]).roll([6]), "no throw is due there"),
        (lambda: Positions.of([CHOICE]).play([1]), r"no legal action 1; the mask allows \[0, 2, 3\]"),
        (lambda: Positions.of([CHOICE]).play([-1]), "no legal action -1"),
        (lambda: Positions.of([CHOICE]).play([256]), "no legal action 256"),
        (lambda: Positions.of([START]).play([0]), "no move is due there"),
        (lambda: Positions.of([START]).playouts(0), "games: must be a whole number"),
        (lambda: Positions.of([START]).playouts(agent=["fast", "mixed"]), "give one agent"),
        (lambda: Positions.of([START]).chances(0), "depth: must be a whole number"),
    ],
)
def test_bad_input_is_refused_by_name(call, words):
    with pytest.raises(InputError, match=words):
        call()


class Leader:
    def choose(self, state, rng):
        return state.moves[-1]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*may play badly")
@pytest.mark.parametrize("agent", ["random", "heuristic@1:epsilon=0.1", "expectimax:depth=1", Leader()])
@pytest.mark.parametrize("rules", ["classic players=2", "classic teams=true", "points turn_limit=2"])
def test_playouts_are_the_games_of_a_match_from_that_start(agent, rules):
    start = State.start(Encoding(rules).rules).roll(6)
    first, second = Positions.of([start] * 2).playouts(70, agent, seed=5)
    rates = [
        ludosim.match(agent, start=start, games=games, seed=5).by_seat["win_rate"] for games in (70, 140)
    ]
    assert first == pytest.approx(rates[0])
    assert (first + second) / 2 == pytest.approx(rates[1])


def test_playouts_cross_chunks_and_leave_a_game_that_is_over_alone():
    near = State.parse("classic players=2: 56,57,57,57/56,57,57,57 turn=0")
    shares = Positions.of([near, WON, near]).playouts(30_000, seed=1)
    assert shares[1].tolist() == [1, 0]
    assert shares[[0, 2], 0] == pytest.approx(6 / 11, abs=0.02)


def test_playouts_take_their_dice_from_the_seed_or_generator():
    batch = Positions.of([START] * 20)
    same = [batch.playouts(seed=np.random.default_rng(1)) for _ in range(2)]
    assert np.array_equal(*same)
    assert not np.array_equal(batch.playouts(), batch.playouts())


def test_playouts_with_no_winner_are_left_out_with_a_warning(monkeypatch):
    monkeypatch.setattr("ludosim.analysis.batches.playouts.Fixture", partial(Fixture, max_rolls=1))
    nearly_won = State.parse("classic players=2: 56,57,57,57/0,0,0,0 turn=0")
    with pytest.warns(UserWarning, match="of 200 playouts had no winner"):
        unknown, among_the_decided = Positions.of([START, nearly_won]).playouts(100, seed=1)
    assert np.isnan(unknown).all()
    assert among_the_decided.tolist() == [1, 0]


@pytest.mark.slow
def test_a_fault_in_a_playout_names_the_position_and_offers_no_other_game():
    class Broken:
        def choose(self, state, rng):
            return None

    with pytest.raises(AgentError, match=r"(?s)Broken chose None.*\nAt '.*0,0,10,30/0,0,0,42[^\n]*$"):
        Positions.of([CHOICE]).playouts(2, Broken())


@pytest.mark.slow
@pytest.mark.parametrize("depth", [1, 2])
def test_chances_are_those_of_analyse(depth):
    states = lively_game(Rules(play_on=False), random.Random(1))[40:100:3]
    assert {bool(state.moves) for state in states} == {True, False}
    expected = [[seat.chance for seat in ludosim.analyse(state, depth).seats] for state in states]
    assert Positions.of(states).chances(depth) == pytest.approx(np.array(expected))
    assert Positions.of([WON]).chances(depth).tolist() == [[1, 0]]
