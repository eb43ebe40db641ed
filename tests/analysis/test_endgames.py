"""Small endgames are solved, against the solver's table and a plain recursion."""

import random
from functools import cache

import pytest

import ludosim
from lively_games import throws_with_chances
from ludosim import Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.agents.solver.endgame import MOST_POSITIONS
from ludosim.agents.solver.solution import solution
from ludosim.analysis.endgames import earliest_endgame, solved_endgame
from ludosim.engine.rulebook import compiled_rules
from rule_strategies import random_rarer_rules

RACE = "classic players=2: 52,54,57,57/55,55,57,57"


def test_the_better_move_is_found_and_called_exact(command):
    found = ludosim.analyse(State.parse(RACE).roll(1))
    assert found.exact
    assert [(str(each.move), round(each.chance, 4)) for each in found.moves] == [
        ("52>53(1)", 0.5447),
        ("54>55(1)", 0.5318),
    ]
    assert "These figures are exact" in command("analyse", RACE, "--throw", 1).out


def test_rollouts_and_a_named_evaluator_are_not_replaced():
    assert not ludosim.analyse(RACE, rollouts=10, seed=1).exact
    assert not ludosim.analyse(RACE, evaluator=shipped_folder(3) / "classic-2.npz").exact


@pytest.mark.parametrize(
    "position",
    [
        "classic players=2: 0,0,10,30/0,0,0,42",
        "classic players=3: 55,57,57,57/55,57,57,57/55,57,57,57",
        "classic teams=true: 55,57,57,57/55,57,57,57/57,57,57,57/57,57,57,57",
    ],
)
def test_others_are_estimates(position):
    assert not ludosim.analyse(position).exact


def test_more_than_fifty_thousand_positions_are_solved():
    endgame = solved_endgame(State.parse("classic players=2: 40,50,57,57/44,50,55,57"), Expectimax())
    assert endgame.size > 50_000


@pytest.mark.parametrize(
    "changes", [{}, {"seating": "adjacent", "three_sixes": "send_back", "board": "mini"}]
)
def test_it_agrees_with_the_table_of_a_solved_game(changes):
    rules = Rules(players=2, pieces=1, **changes)
    record = ludosim.match(["random"], rules, games=1, seed=2).replay(0)
    review = ludosim.review(record)
    assert review.exact_from == 1
    for state, chances in zip(record.states(), review.chances, strict=True):
        if not (state.moves or state.over):
            by_table = solution(rules).chances(compiled_rules(rules), state._position)[0, 0] / CERTAIN
            assert chances[0] == pytest.approx(by_table, abs=1e-6)


@cache
def chance_of_seat_0(state):
    if state.over:
        return (state.places[0] == 1) / state.places.count(1)
    if state.moves:
        return (min if state.turn else max)(chance_of_seat_0(state.play(move)) for move in state.moves)
    return sum(
        chance * chance_of_seat_0(state.roll(*faces)) for faces, chance in throws_with_chances(state).items()
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_last_turns_agree_with_a_plain_recursion_under_random_rules(seed):
    rules = random_rarer_rules(random.Random(seed))
    rules = rules.replace(players=2, teams=False, turn_limit=8, dice=min(rules.dice, 2), entry="any")
    rules = rules.replace(six_rolls_again=False, doubles_roll_again=False)
    states = ludosim.match(["random"], rules, games=1, seed=seed).replay(0).states()
    state = [each for each in states if not each.over and each.turns_left >= 3 - rules.dice][-1]
    found = ludosim.analyse(state)
    assert found.exact
    assert found.seats[0].chance == pytest.approx(chance_of_seat_0(state), abs=1e-6)


def test_the_last_two_of_four_race_exactly_for_third_place():
    record = ludosim.match(["heuristic"], games=1, seed=1).replay(0)
    review = ludosim.review(record)
    first_exact = list(record.states())[review.exact_from - 1]
    found = ludosim.analyse(first_exact)
    assert (found.exact, found.place) == (True, 3)
    assert sum(seat.chance for seat in found.seats) == pytest.approx(1)
    assert f"From step {review.exact_from} on" in repr(review)


def test_a_review_finds_the_exact_cost_of_an_error():
    def record_of(seed):
        return ludosim.match(["fast"], start=State.parse(RACE).roll(1), games=1, seed=seed).replay(0)

    error = ludosim.review(record_of(1)).errors[0]
    assert (error.step, str(error.better), round(error.cost, 4)) == (1, "52>53(1)", 0.0129)


def test_values_that_have_not_settled_are_not_called_exact(monkeypatch):
    monkeypatch.setattr("ludosim.agents.solver.endgame._MOST_SWEEPS", 3)
    assert not ludosim.analyse(RACE).exact


@pytest.mark.parametrize(("dice", "most_positions"), [(1, 300), (1, 3000), (2, 300)])
def test_a_review_is_exact_from_the_first_state_that_an_analysis_solves(monkeypatch, dice, most_positions):
    monkeypatch.setitem(MOST_POSITIONS, dice, most_positions)
    race = State.parse(f"classic players=2 dice={dice}: 47,52,54,57/52,53,55,57")
    states = list(ludosim.match(["random"], start=race, games=1, seed=3).replay(0).states())
    first, endgame = earliest_endgame(states, Expectimax())
    assert first > 0
    assert solved_endgame(states[first - 1], Expectimax()) is None
    assert solved_endgame(states[first], Expectimax()).size == endgame.size <= most_positions


def test_it_gives_up_after_too_many_plays(monkeypatch):
    monkeypatch.setattr("ludosim.agents.solver.endgame._MOST_PLAYS", 50)
    states = list(ludosim.match(["random"], start=RACE, games=1, seed=1).replay(0).states())
    first, _ = earliest_endgame(states, Expectimax())
    assert first > 0
    assert solved_endgame(states[first - 1], Expectimax()) is None
