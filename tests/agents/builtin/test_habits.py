"""Each habit on set positions, and the agent that follows habits."""

import pickle
import random

import numpy as np
import pytest

import ludosim
from ludosim import Rules, State
from ludosim.agents.builtin.habit_files import habits_in
from ludosim.agents.builtin.habits import Habits
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.match import plan_match
from ludosim.arena.options import MatchOptions
from ludosim.arena.runner import GameRunner
from ludosim.features.move_arrays import Moves
from ludosim.features.threats import NOBODY
from positions import options, position
from rule_strategies import random_rules

AWAY = [0, 0, 0, 0]


def moves_of(state):
    return Moves.of(state.rules, state._position)


# The habit, the position, the throw, and the sources of the moves that follow it.
CASES = [
    ("always_enter", position([0, 0, 5, 20], AWAY), 6, {0}),
    ("always_enter", position([0, 0, 5, 20], AWAY, entry=[1]), 6, set()),
    ("always_capture", position([0, 0, 5, 28], [0, 0, 0, 5]), 3, {28}),
    ("capture_only_advanced", position([0, 2, 15, 28], [0, 0, 5, 31]), 3, {2, 15}),
    ("capture_only_advanced", position([0, 0, 15, 48], [0, 0, 0, 25]), 3, {15}),
    ("race_one_piece", position([0, 5, 20, 56], AWAY), 6, {20}),
    ("spread_pieces", position([0, 3, 12, 30], AWAY), 2, {12}),
    ("spread_pieces", position([0, 20, 30, 50], AWAY), 6, {0}),
    ("keep_paired", position([0, 5, 8, 20], AWAY), 3, {5}),
    ("keep_paired", position([0, 5, 5, 20], AWAY), 3, {20}),
    ("keep_paired", position([0, 5, 52, 54], AWAY), 2, {5, 52, 54}),
    ("take_safe_square", position([0, 3, 8, 20], AWAY), 6, {3, 8}),
    ("take_safe_square", position([0, 3, 8, 20], AWAY, safe_stars=False), 6, {8}),
    ("take_safe_square", position([0, 6, 19, 30], [0, 0, 0, 48], repel=True), 3, {6}),
    ("stay_ahead", position([0, 0, 5, 33], [0, 0, 0, 3]), 3, {33}),
    ("stay_ahead", position([0, 0, 5, 27], [0, 0, 0, 3]), 4, {5}),
    ("sit_behind", position([0, 5, 23, 24], [0, 0, 0, 6]), 2, {24}),
    ("sit_behind", position([0, 5, 23, 28], [0, 0, 0, 9]), 2, {28}),
    ("sit_behind", position([0, 0, 5, 48], [0, 0, 0, 28]), 2, set()),
    ("stay_out_of_reach", position([2, 5, 8, 36], [0, 0, 0, 3], six_counts_seven=True), 1, {36}),
    ("stay_out_of_reach", position([2, 5, 8, 36], [0, 0, 0, 3]), 1, {2, 5, 8, 36}),
    ("sit_within_reach", position([0, 5, 22, 23], [0, 0, 0, 6], six_counts_seven=True), 2, {23}),
    ("expose_rearmost", position([0, 9, 22, 40], AWAY), 2, {9}),
    ("expose_rearmost", position([0, 9, 23, 40], AWAY), 2, set()),
    ("hold_wall", position([5, 5, 9, 9], AWAY, pairs="walls"), 2, {9}),
    ("hold_wall", position([9, 9, 52, 52], AWAY, pairs="blockades"), 2, {52}),
    ("hold_wall", position([5, 5, 9, 9], AWAY, pairs="protected"), 2, {5, 9}),
    ("delay_lane", position([0, 48, 49, 52], AWAY), 3, {48, 52}),
    ("never_move_in_lane", position([5, 50, 52, 54], AWAY), 3, {5, 50}),
    ("attack_leader", position([0, 5, 15, 28], [0, 0, 4, 40], [0, 0, 0, 4]), 2, {15}),
    ("attack_leader", position([0, 5, 15, 28], [0, 0, 4, 40], [0, 0, 4, 57]), 2, {28}),
    ("attack_leader", position([15, 28], [4, 40], [0, 4]), 2, {15}),
    ("attack_leader", position([0, 5, 15, 28], [0, 0, 4, 40], [0, 0, 0, 5]), 2, set()),
    ("attack_leader", position([15, 41], [4, 40], [50, 57], [0, 4], teams=True), 2, {15}),
]


@pytest.mark.parametrize(("name", "state", "face", "sources"), CASES)
def test_a_habit_picks_these_moves(name, state, face, sources):
    moves = moves_of(state.roll(face))
    assert len(moves) > 1
    assert set(moves.source[habits_in(None)[name].follows(moves)]) == sources


def test_every_habit_has_a_case_and_a_definition():
    assert {case[0] for case in CASES} == habits_in(None).keys()
    assert all(habit.definition for habit in habits_in(None).values())


def test_a_decisions_moves_are_compared_by_numbers_of_any_kind():
    first, second = position([0, 5, 20, 30], AWAY).roll(2), position([0, 0, 7, 9], AWAY).roll(1)
    moves = Moves.of(first.rules, np.concatenate([first._position, second._position]))
    for values in (moves.source, moves.source / 100, moves.source.astype(np.uint8)):
        assert moves.source[moves.most(values)].tolist() == [30, 9]
    assert moves.source[moves.least(moves.source / 100)].tolist() == [5, 7]
    assert moves.any(moves.source > 20).tolist() == [True] * 3 + [False] * 2


@pytest.mark.parametrize("method", ["most", "any", "chaser", "prey"])
def test_an_array_of_the_wrong_length_is_refused(method):
    moves = moves_of(position([0, 5, 20, 30], AWAY).roll(2))
    with pytest.raises(ValueError, match="broadcast"):
        getattr(moves, method)(moves.source[:2])


def distances(state, place):
    """To the chaser and the prey, by walking each path."""
    rules, mover, behind, ahead = state.rules, state.mover, [NOBODY], [NOBODY]
    turn_off, square = 51 if rules.board == "ludo" else 64, rules.square(mover, place)
    for seat, pieces in enumerate(state.pieces):
        if square is None or seat == mover or (rules.teams and seat == mover ^ 2):
            continue
        for piece in (piece for piece in pieces if 1 <= piece <= turn_off):
            there = rules.square(seat, piece)
            behind += [
                at - piece for at in range(piece + 1, turn_off + 1) if rules.square(seat, at) == square
            ]
            ahead += [at - place for at in range(place + 1, turn_off + 1) if rules.square(mover, at) == there]
    return min(behind), min(ahead)


@pytest.mark.slow
def test_the_arrays_agree_with_states_under_random_rules():
    rng, near = random.Random(1), 0
    for _ in range(8):
        state = State.start(rules := random_rules(rng))
        for _ in range(250):
            if len(state.moves) > 1:
                moves = moves_of(state)
                assert sorted(zip(moves.source, moves.target, strict=True)) == sorted(options(state))
                found = list(zip(moves.chaser(moves.target), moves.prey(moves.target), strict=True))
                assert found == [distances(state, int(target)) for target in moves.target]
                near += np.sum(np.array(found) < NOBODY)
            if state.over:
                break
            faces = [rng.randint(1, 6) for _ in range(rules.dice)]
            state = state.play(rng.choice(state.moves)) if state.moves else state.roll(*faces)
    assert near > 1000


def counters(agent, rules, start=0, games=40):
    fixture = plan_match(MatchOptions([agent, "heuristic"], rules, seed=1)).fixture
    return GameRunner(fixture, start, games).play()[["rolls", "captures", "outcome"]].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), Rules(dice=2, teams=True), "parchis"])
@pytest.mark.parametrize("player", ["heuristic", "expectimax:depth=1"])
def test_with_no_habit_it_plays_as_its_player_does(rules, player):
    assert counters(f"habits:player={player.partition(':')[0]}", rules) == counters(player, rules)


def decisions(agent, games=6):
    """Each state in which the agent had a choice, with its move."""
    result = ludosim.match(agent, games=games, seed=2, jobs=1)
    for record in map(result.replay, range(games)):
        state = State.start(result.rules, record.first)
        for step in record.steps:
            if len(state.moves) > 1:
                yield state, step
            state = state.roll(*step) if isinstance(step, tuple) else state.play(step)


def test_habits_hold_in_order_even_for_a_player_that_slips():
    clashes = 0
    for state, move in decisions(
        "habits:follow=always_capture+Not-Always-Enter,player=heuristic,epsilon=0.5", 3
    ):
        captures = [each for each in state.moves if each.captured]
        advances = [each for each in captures or state.moves if each.source]
        assert move in (advances or captures)
        clashes += bool(captures) and len(captures) < len(state.moves)
    assert clashes >= 5


def test_slips_are_as_likely_as_the_built_in_ones():
    agents = ["habits:player=heuristic,epsilon=0.3", "heuristic:epsilon=0.3"]
    own = ludosim.match(agents, Rules(players=2), games=4000, seed=3, jobs=1).standings.iloc[0]
    assert own.win_rate == pytest.approx(0.5, abs=0.025)


def test_games_are_the_same_in_any_chunks_and_after_pickling_or_spelling():
    agent = Habits(follow=["stay_ahead", "race_one_piece"], player="heuristic", epsilon=0.25)
    copy, (spelled,) = pickle.loads(pickle.dumps(agent)), load_entries(agent.spelling())
    assert counters(agent, Rules()) == counters(copy, Rules(), 0, 15) + counters(
        spelled.agent, Rules(), 15, 25
    )


def test_an_unknown_habit_gets_a_suggestion(command):
    code, _, err = command("match", "habits:follow=allways_capture", "random")
    assert code == 2
    assert "'always_capture'" in err
