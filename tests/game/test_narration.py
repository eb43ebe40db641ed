"""The words for a step."""

import random

import pytest

from lively_games import lively_states
from ludosim import Move, State
from ludosim.game.narration import step_marks, step_words
from ludosim.game.route import route_of
from ludosim.game.unreachable import unreachable_remarks
from rule_strategies import random_rarer_rules

VOID = "a third six in a row is void and ends the turn"
ENTRY, EXACT, BLOCKED = "entering takes a 6", "getting home takes the exact count", "the way is blocked"
IN_THE_LANE = "a piece may not pass another in the lane"


def test_misses_beside_a_run_of_sixes_are_remarked_on():
    (remark,) = unreachable_remarks(
        State.parse("classic players=2 pieces=1 sure_six_after=2: 5/0 misses=2,0 sixes=1")
    )
    assert "its misses are not 0" in remark


def test_a_sure_six_is_called_so():
    before = State.parse("classic players=2 pieces=1 sure_six_after=2: 0/0 misses=2,0")
    assert step_words(before, (6,), before.roll(6)) == "Red throws a sure 6."


def test_a_throw_and_a_move():
    before = State.parse("classic players=2: 0,0,0,25/0,0,0,3")
    thrown = before.roll(4)
    (move,) = thrown.moves
    assert step_words(before, (4,), thrown) == "Red throws 4."
    assert step_words(thrown, move, thrown.play(move)) == "Red moves from 25 to 29 with 4, capturing Yellow."


@pytest.mark.parametrize(
    ("position", "faces", "why"),
    [
        ("classic: 0,5/0,0 sixes=2", (6,), VOID),
        ("classic dice=2: 0,5/0,0 sixes=2", (1, 6), VOID),
        ("parchis: 0,66/0,0 sixes=2", (6,), VOID),
        ("parchis: 0,13/0,0 sixes=2 last=13", (6,), f"{VOID}, and the piece on square 17 goes to the yard"),
        ("classic: 0,0/0,0 sixes=2", (5,), f"no move, because {ENTRY}"),
        ("classic dice=2 entry=1,6: 0,57/0,0", (2, 4), "no move, because entering takes a 1 or 6"),
        ("classic three_sixes=off: 55,57/0,0 sixes=2", (6,), f"no move, because {EXACT}"),
        ("classic: 0,55/0,0", (3,), f"no move, because {ENTRY} and {EXACT}"),
        ("parchis: 66,72/0,0", (6,), f"no move, because {EXACT}"),
        ("classic pairs=walls: 0,28/4,4", (5,), f"no move, because {ENTRY} and {BLOCKED}"),
        ("classic pairs=blockades: 0,0/27,27", (6,), f"no move, because {BLOCKED}"),
        ("danish: 0,57/0,0", (5,), f"no move, because {ENTRY} (try 1 of 3)"),
        ("danish: 0,57/0,0 tries=2", (5,), f"no move, because {ENTRY} (try 3 of 3)"),
        ("german: 0,44/0,0", (5,), f"no move, because {ENTRY} (try 1 of 3)"),
        ("german: 0,43/0,0", (5,), f"no move, because {ENTRY} and no piece can go past the end of the goal"),
        ("classic pass_in_lane=false: 51,54/0,0", (5,), f"no move, because {EXACT} and {IN_THE_LANE}"),
        (
            "classic unplayable_six_rolls_again=false: 55,57/0,0",
            (6,),
            f"no move, because {EXACT}, so it earns no throw",
        ),
        ("german: 40,44/0,0", (4,), "no move, because a piece may not land on its own colour"),
        (
            "classic board=mini finish=bounce: 38,39/0,0",
            (5,),
            "no move, because a bounce may not leave the lane",
        ),
        ("classic jumps=4,11 pairs=walls: 3,57/38,38", (2,), "no move, because the jump would end on a pair"),
    ],
)
def test_a_throw_with_no_move_says_why(position, faces, why):
    before = State.parse(position.replace(":", " players=2 pieces=2:"))
    assert step_words(before, faces, before.roll(*faces)).partition(": ")[2] == f"{why}."


def test_one_who_moves_for_a_partner_is_told_of_the_partners_pieces():
    before = State.parse("classic teams=true pieces=1: 57/0/55/0")
    assert step_words(before, (4,), before.roll(4)) == f"Red throws 4: no move, because {EXACT}."


def test_the_duty_to_enter_does_not_hide_that_the_others_are_blocked():
    before = State.parse("parchis players=2 pieces=3: 0,1,1/0,37,37")
    assert step_words(before, (5,), before.roll(5)).endswith(f"no move, because {BLOCKED}.")


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ("danish: 3,57/0,38 dice=2", "from 3 to 5 with 2, jumping to 12, capturing Yellow."),
        ("danish: 0,50/0,0 dice=1", "from 50 to 51 with 1, jumping home."),
        ("danish: 0,50/25,25 dice=1", "from 50 to 51 with 1, but repelled to the yard."),
        ("danish: 0,3/38,38 dice=2", "from 3 to 5 with 2, jumping to 12, but repelled to the yard."),
        ("danish captured_to=start: 0,7/0,35 dice=2", "from 7 to 9 with 2, but repelled to the start."),
        ("danish: 0,56/0,0 dice=4", "from lane 5 to lane 3 with 4, bouncing back from home."),
        ("german: 0,40/0,0 dice=2", "from 40 to goal 2 with 2."),
        ("classic captor_goes_home=true: 0,28/0,4 dice=2", "with 2, capturing Yellow, and so going home."),
        ("classic dice=2: 0,54/0,0 dice=2,5", "with 2. No piece can move with the 5."),
        ("parchis: 0,70/0,0 dice=2", "to home with 2. No piece can move with the bonus of 10."),
        ("parchis: 0,36/0,4 dice=2", "with 2, capturing Red."),
        ("parchis: 70,72/0,0 dice=2", "to home with 2."),
        ("classic turn_limit=1: 0,3/0,4 dice=2 turns_left=1", "with 2. No turn is left: Red won."),
        ("classic turn_limit=1: 0,3/0,4 dice=1 turns_left=1", "left: Red and Yellow share first place."),
    ],
)
def test_a_move_says_what_befalls_the_piece(position, words):
    before = State.parse(position.replace(":", " players=2 pieces=2:"))
    (move,) = before.moves
    assert step_words(before, move, before.play(move)).endswith(words)


@pytest.mark.parametrize(
    ("position", "face", "duty"),
    [
        ("german: 0,1,9/0,0,0", 2, ", and must clear the start"),
        ("german: 0,0,1/0,0,0", 2, ""),  # there is no other move
        ("german: 0,0,9/0,0,0", 6, ", and must enter"),
        ("classic must_capture=true: 0,10,28/0,0,4", 2, ", and must capture"),
        ("parchis: 0,0,9/0,0,0", 5, ", and must enter"),
    ],
)
def test_a_throw_names_a_duty_that_takes_a_move_away(position, face, duty):
    before = State.parse(position.replace(":", " players=2 pieces=3:"))
    assert step_words(before, (face,), before.roll(face)).endswith(f" throws {face}{duty}.")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_under_any_rules_a_route_ends_with_its_piece_and_a_lost_throw_has_a_reason(seed):
    rng = random.Random(seed)
    for before, step, after in lively_states(random_rarer_rules(rng), rng):
        words = step_words(before, step, after)
        assert step_marks(before, step, after)
        assert not unreachable_remarks(after)
        if isinstance(step, Move):
            route = route_of(before, step)
            assert (route.walk[0], [*route.walk, *route.flights][-1]) == (step.source, step.end)
        else:
            assert "because " not in words or words.partition("because ")[2][0].isalpha(), before
