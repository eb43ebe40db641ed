"""The words for a step."""

import pytest

from ludosim import State
from ludosim.game.narration import step_words

VOID = "a third six in a row is void and ends the turn"
ENTRY, EXACT, BLOCKED = "entering takes a 6", "getting home takes the exact count", "the way is blocked"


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
