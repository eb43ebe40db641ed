"""The positions that show the rules of thumb: what they illustrate, and what the reader is told of them."""

import math
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import ludosim
from lively_games import any_throw
from ludosim import Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.rules_of_thumb import RULES_OF_THUMB, Thumb
from ludosim.features.move_arrays import (
    Moves,
    decisions_and_slots,
    ends_in_danger,
    longest_throw,
    starts_in_danger,
)
from ludosim.rules.geometry import Geometry
from ludosim.stats.intervals import Estimate
from ludosim.studies.guide.diagrams import Diagram, situation
from ludosim.studies.guide.examples import examples_table, typical_cases
from ludosim.studies.guide.self_play import SelfPlay
from rule_strategies import random_rarer_rules

PLAYER = Expectimax(depth=1, learning=0)
NAMES = ["enter", "capture", "escape"]


def thumb(names, reach=6):
    return Thumb(order="+".join(names), reach=reach)


@pytest.mark.slow
def test_each_rule_decides_its_example_and_the_other_move_costs():
    table = examples_table(Rules(players=2), thumb(NAMES), PLAYER, 2000, seed=1)
    assert table["order"].tolist()[:3] == [1, 2, 3]
    for row, name in zip(table.to_dict("records"), NAMES, strict=False):
        state, move, other = diagram = Diagram.of(row)
        without = [each for each in NAMES if each != name]
        played = [
            ludosim.agent(f"thumb:order={'+'.join(each)}").choose(state, None) for each in (NAMES, without)
        ]
        assert played == [move, other]
        costs = {each.move: each.cost for each in ludosim.analyse(state, depth=1).moves}
        assert costs[move] == 0 < row["cost_low"]
        assert row["cost"] == pytest.approx(costs[other], abs=0.04)
        assert diagram.svg().count('class="advised"') == diagram.svg().count('class="trail"') == 1


@pytest.mark.slow
def test_under_a_turn_limit_examples_come_from_mid_game_and_cost_a_few_points():
    table = examples_table(Rules.preset("points"), thumb(["home", "capture", "avoid"]), PLAYER, 600, seed=1)
    assert len(table) >= 2
    assert all(State.parse(position).turns_left > 8 for position in table["position"])
    assert table["cost"].median() < 0.1
    assert table["cost"].max() < 0.25


@pytest.mark.slow
def test_few_rollouts_show_no_small_gain_which_only_luck_could_confirm():
    table = examples_table(Rules(), thumb(NAMES), PLAYER, 60, seed=1)
    assert len(NAMES) + 1 not in table["order"].tolist()  # the last resort gains under 2 points


@pytest.mark.slow
def test_an_example_that_the_rollouts_do_not_confirm_is_left_out(monkeypatch):
    monkeypatch.setattr("ludosim.studies.guide.examples._cost", lambda *_: Estimate(0.01, -0.001, 0.021))
    assert examples_table(Rules(players=2), thumb(NAMES), PLAYER, 500, seed=1).empty


# For each rule, how well each move follows it.
FOLLOWING = {
    "capture": lambda moves: moves.capture_worth,
    "home": lambda moves: moves.reaches_home,
    "enter": lambda moves: moves.enters,
    "escape": lambda moves: starts_in_danger(moves) & ~ends_in_danger(moves),
    "avoid": lambda moves: ~ends_in_danger(moves),
    "stay": lambda moves: ~(moves.safe_before | moves.in_lane),
}


def rules_with_choices(seed):
    rng = random.Random(seed)
    while (rules := random_rarer_rules(rng)).pieces < 3 or rules.dice > 2 or rules.turn_limit in (1, 5):
        pass
    return rules


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_an_example_does_just_what_its_rule_says_under_any_rules(seed):
    rules, names = rules_with_choices(seed), random.Random(seed).sample(list(FOLLOWING), 4)
    play, geometry = (
        SelfPlay(rules, 200 // rules.dice**2, np.random.default_rng(seed), PLAYER),
        Geometry.of(rules),
    )
    *by_rule, last_resort = typical_cases(play.rules, play.choices(), thumb(names, longest_throw(rules)))
    assert any(by_rule)
    for name, cases in zip(names, by_rule, strict=True):
        for state, move, *_ in cases:
            moves = Moves.of(state.rules, state._position)
            merits = dict(zip(decisions_and_slots(moves)[1], FOLLOWING[name](moves), strict=True))
            assert merits[state._slot_of(move)] == max(merits.values()) > 0, RULES_OF_THUMB[name].words
    for state, move, other, _ in last_resort:
        on_their_way = [
            geometry.distance[each] for each in state.pieces[state.mover] if each not in geometry.homes
        ]
        assert geometry.distance[move.source] == max(on_their_way) > geometry.distance[other.source]


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("classic players=2: 0,0,3,9/0,0,0,4 dice=2", "You are Red, with a 2 to play."),
        (
            "points: 14,15,15,53/1,4,5,14/5,16,16,57/6,7,27,53 dice=4 turns_left=2",
            "You are Red, with a 4 to play. Turns left, counting this one: Red 1, Green 1, Yellow 0 and "
            "Blue 0. Standing by points: Red 93, Green 20, Yellow 146 and Blue 89.",
        ),
        (
            "parchis players=2: 2,3,9,20/0,0,0,4 dice=6 again=yes sixes=2 last=9",
            "You are Yellow, with a 6 to play. The 6 moves seven, since the yard is empty. You have "
            "earned another throw. You have thrown two 6s in a row, and a third would send back "
            "the piece last moved.",
        ),
        (
            "classic players=2 dice=2 capture_bonus=20 capture_to_unlock=true: 0,0,3,9/0,0,0,4 "
            "dice=3 bonus=20 unlocked=0",
            "You are Red, with a bonus of 20 and then a 3 to play. "
            "Yellow must still capture to open the lane.",
        ),
        (
            "classic teams=true pieces=2: 57,57/0,4/3,9/0,0 dice=2",
            "You are Red, with a 2 to play. Your partner is Yellow, whose pieces you now move. "
            "Red has finished.",
        ),
    ],
)
def test_the_situation_in_words(position, words):
    assert situation(State.parse(position)) == words


def decisions(rules, rng, games):
    for _ in range(games):
        state = State.start(rules, rng.randrange(rules.players))
        for _ in range(400):
            if state.over:
                break
            if len(state.moves) > 1:
                yield state
            state = state.play(rng.choice(state.moves)) if state.moves else state.roll(*any_throw(state, rng))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_positions_that_differ_beyond_their_pieces_are_told_apart_under_any_rules(seed):
    rules, told = rules_with_choices(seed).replace(play_on=False), {}
    for state in decisions(rules, random.Random(seed), games=4):
        layout = state._layout()
        # The move that is due replaces `last`, and a run of sixes matters only if it can end badly.
        hidden = layout._replace(pieces=(), last=0, sixes=layout.sixes * (rules.three_sixes != "off"))
        assert told.setdefault(situation(state), hidden) == hidden
    assert len(told) > 5


def test_the_picture_has_a_scoreboard_only_if_the_rules_keep_a_count():
    def texts(position):
        state = State.parse(position)
        picture = ElementTree.fromstring(Diagram(state, *state.moves[:2]).svg())
        return [each.text for each in picture.iter() if each.tag.endswith("text")]

    counted = texts("points players=2 capture_to_unlock=true: 1,1,3,9/1,1,1,4 dice=2 turns_left=3 unlocked=1")
    assert counted[-8:] == [
        *("Red", "points 10", "2 turns left", "lane locked"),
        *("Yellow", "points 3", "1 turn left", "lane open"),
    ]
    assert not re.search("points|turn|lane", " ".join(texts("classic players=2: 0,0,3,9/0,0,0,4 dice=2")))


def drawn(position):
    state = State.parse(position)
    return list(ElementTree.fromstring(Diagram(state, *state.moves[:2]).svg()).find("{*}g[@class='marks']"))


def middle_of(mark):
    return tuple(map(int, re.match(r"translate\((\d+) (\d+)\)", mark.get("transform")).groups()))


def test_both_moves_lie_over_the_pieces_and_run_from_a_ring_to_a_frame():
    marks = drawn("classic players=2: 0,3,4,5/0,0,0,0 dice=1")
    pieces = {each.get("data-progress"): each for each in marks if each.get("data-seat") == "0"}
    for kind, source, target in [("advised", "3", "4"), ("trail", "4", "5")]:
        (move,) = (each for each in marks if each.get("class") == kind)
        ring, frame = move.find(".//{*}circle"), move.find(".//{*}rect")
        assert marks.index(move) > max(map(marks.index, pieces.values()))
        assert (int(ring.get("cx")), int(ring.get("cy"))) == middle_of(pieces[source])
        assert (int(frame.get("x")) + 20, int(frame.get("y")) + 20) == middle_of(pieces[target])


def test_pieces_hide_neither_a_star_nor_a_squares_number():
    marks = drawn("parchis players=2: 0,2,8,8/0,0,0,0 dice=1")
    pair = [middle_of(each) for each in marks if each.get("data-progress") == "8"]
    (star,) = (middle_of(each) for each in marks if each.get("class") == "star")
    board = ElementTree.fromstring(State.start(Rules.preset("parchis")).svg())
    (number,) = (each for each in board.findall("{*}text") if each.text == "12")
    assert len(pair) == 2
    assert all(20 < math.dist(star, piece) < 30 for piece in pair)
    assert all(y - int(number.get("y")) > 15 for _, y in pair)  # The number's foot is above them.


@pytest.mark.parametrize(
    ("position", "places"),
    [
        ("parchis players=2: 0,0,8,66/0,0,0,0 dice=1", ["square 12", "the second square of the lane"]),
        ("parchis players=2: 0,0,0,0/0,0,2,31 turn=1 dice=1", ["square 40", "square 1"]),
        ("classic players=2: 0,0,1,9/0,0,0,0 dice=1", ["your start", "the first star"]),
    ],
)
def test_a_caption_names_a_square_by_its_number_if_the_board_prints_one(position, places):
    state = State.parse(position)
    diagram = Diagram(state, *state.moves)
    assert [diagram.words(move) for move in state.moves] == [f"the piece on {each}" for each in places]
