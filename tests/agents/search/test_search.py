"""The search, against the same thing done one State at a time."""

import copy
import random

import numpy as np
import pytest

import ludosim
from lively_games import any_throw, throws_with_chances
from ludosim import Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.agents.search.tree import new_tree
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.rules.rules import corners
from rule_strategies import random_rules


def random_states(rules, rng, steps=400):
    state = State.start(rules)
    while steps and not state.over:
        yield state
        state = state.play(rng.choice(state.moves)) if state.moves else state.roll(*any_throw(state, rng))
        steps -= 1


def packed(states):
    return np.concatenate([state._position for state in states])


def nearest_shipped(rules):
    return Expectimax(learning=0).evaluator_for(rules)


def plain_values(state, throws):
    """Each seat's chance: a mean over every ordered throw, with the move that looks best to its decider."""
    rules = state.rules
    if state.over:
        return np.array([float(place == 1) for place in state.places])
    if state.moves:
        children = [state.play(move) for move in sorted(state.moves, key=state._slot_of, reverse=True)]
        return plain_values(max(children, key=lambda child: plain_values(child, 0)[state.turn]), throws)
    if not throws:
        chances = nearest_shipped(rules).chances(compiled_rules(rules), state._position)
        return chances[0, list(corners(rules))] / CERTAIN
    every_throw = throws_with_chances(state).items()
    return sum(chance * plain_values(state.roll(*faces), throws - 1) for faces, chance in every_throw)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_successors_are_the_states_after_each_move(seed):
    rng = random.Random(seed)
    rules = random_rules(rng)
    states = list(random_states(rules, rng))
    assert has_moves(packed(states)).tolist() == [bool(state.moves) for state in states]
    moves = successors(compiled_rules(rules), packed(states))
    expected = [
        (parent, state._slot_of(move), state.play(move)._position.tobytes())
        for parent, state in enumerate(states)
        for move in sorted(state.moves, key=state._slot_of)
    ]
    found = zip(moves.parents, moves.slots, (each.tobytes() for each in moves.positions), strict=True)
    assert list(found) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "throws"),
    [
        (Rules(play_on=False), 3),
        (Rules.preset("parchis", players=3), 2),
        (Rules(players=2, seating="adjacent", dice=2), 1),
        (Rules(teams=True, pieces=2), 2),
        (Rules(players=2, die_weights="3,1,4,1,5,9", sure_six_after=2, three_sixes="impossible"), 3),
        (Rules(players=2, die_weights="3,1,4,1,5,9", dice=2), 1),
    ],
    ids=str,
)
def test_the_search_equals_plain_expectimax(rules, throws):
    states = list(random_states(rules, random.Random(1), steps=3000))
    states = states[:: len(states) // 6] + states[-3:]
    found = Search(rules, nearest_shipped(rules)).values(packed(states), throws)
    expected = [plain_values(state, throws) for state in states]
    np.testing.assert_allclose(found[:, corners(rules)] / CERTAIN, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_chances_add_up_to_one_under_any_rules(seed):
    rng = random.Random(seed)
    rules = random_rules(rng).replace(play_on=False)
    positions = packed(state for state in random_states(rules, rng) if not state.moves)
    chances = nearest_shipped(rules).chances(compiled_rules(rules), positions) / CERTAIN
    np.testing.assert_allclose(chances[:, corners(rules)].sum(axis=1), 2 if rules.teams else 1, atol=1e-5)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_winning_move_is_taken_over_a_capture(depth):
    rules = Rules(players=2, pieces_to_win=1)
    state = State.of(rules, [[0, 0, 20, 54], [0, 0, 0, 49]]).roll(3)
    (winning,) = (move for move in state.moves if not move.captured)
    (slot,) = Search(rules, nearest_shipped(rules)).best_slots(state._position, depth)
    assert slot == state._slot_of(winning)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [Rules(players=2), Rules(play_on=False), Rules(teams=True), Rules.preset("parchis", players=2)],
    ids=str,
)
def test_expectimax_beats_the_heuristic(rules):
    row = ludosim.match(["expectimax", "heuristic"], rules, games=2000, seed=101).standings.iloc[0]
    assert row.win_rate_low > row.even_rate


def test_expectimax_plays_on_for_the_lower_places():
    games = ludosim.match(
        ["expectimax:depth=1", "random"], games=600, seed=102, rotate=False, keep_games=True
    ).games
    lost = games[games.place_0 > 1]
    assert (lost.place_0 == 2).mean() > 0.55  # a third, if it had stopped trying


def test_expectimax_gives_the_same_games_in_any_chunks():
    def games(count):
        return ludosim.match(["expectimax:depth=3", "random"], games=count, seed=103, keep_games=True).games

    assert games(3).equals(games(12).head(3))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.filterwarnings("ignore:.*may play badly")
def test_expectimax_plays_legal_moves_under_any_rules(seed):
    rules = random_rules(random.Random(seed))
    result = ludosim.match(
        ["expectimax", "random"], rules.replace(capture_to_unlock=False), games=2, seed=seed
    )
    assert list(result.replay(1).states())[-1].over


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["expectimax:depth=0"], "from 1 to 7"),
        (["expectimax:depth=8"], "from 1 to 7"),
        (["expectimax:depth=4", "--set", "dice=3"], "at most 2"),
    ],
)
def test_a_depth_past_the_limit_is_refused(command, arguments, message):
    done = command("match", *arguments)
    assert done.code == 2
    assert message in done.err


def test_the_output_names_the_evaluator(command):
    done = command(
        "match", "expectimax:learning=0", "random", "--set", "pairs=walls", "--set", "players=3", "--games", 2
    )
    assert "evaluator classic-3" in done.out


class InPython:
    """A network that compiled code cannot call."""

    def __init__(self, evaluator):
        self.chances = evaluator.chances


@pytest.mark.parametrize("kind", [lambda network: network, InPython], ids=["compiled", "in Python"])
@pytest.mark.parametrize("rules", [Rules(play_on=False), Rules(players=2, dice=2)], ids=str)
def test_a_tree_that_is_too_small_gives_the_same_answers(rules, kind):
    positions = packed(state for state in random_states(rules, random.Random(2), 120) if len(state.moves) > 1)
    network = nearest_shipped(rules)
    roomy, cramped = Search(rules, network), Search(rules, kind(network))
    cramped._spare_trees.append(new_tree(64))
    assert cramped.best_slots(positions, 3).tolist() == roomy.best_slots(positions, 3).tolist()
    assert cramped.values(positions, 1).tolist() == roomy.values(positions, 1).tolist()
    assert len(cramped._spare_trees[0].nodes) > 64


def test_a_copy_of_a_search_uses_its_own_network():
    rules = Rules(players=2)
    search = Search(rules, copy.deepcopy(nearest_shipped(rules)))
    positions = packed(random_states(rules, random.Random(4), 20))
    expected = search.values(positions, 1).tolist()
    copied = copy.deepcopy(search)
    search.evaluator.network["output"] = 0
    assert copied.values(positions, 1).tolist() == expected != search.values(positions, 1).tolist()


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_positions_get_the_same_moves_alone_as_together(depth):
    rules = Rules.preset("parchis")
    positions = packed(state for state in random_states(rules, random.Random(3)) if len(state.moves) > 1)
    search = Search(rules, nearest_shipped(rules))
    alone = [search.best_slots(positions[row : row + 1], depth).item() for row in range(len(positions))]
    assert alone == search.best_slots(positions, depth).tolist()
