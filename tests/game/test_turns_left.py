"""A position in mid-game is not judged unless it says how many turns are left."""

import pickle

import pytest

import ludosim
from ludosim import InputError, Positions, Record, Rules, State
from ludosim.web.views import editor_view, rules_view

POINTS = Rules.preset("points")
UNDER_WAY = "points: 9,20,29,29/15,22,26,57/1,1,41,57/1,2,2,19 turn=3"
WORDS = "the position needs turns_left=N; add the turns that all seats together have left, .* 1 to 96"


@pytest.mark.parametrize(
    "judge",
    [
        ludosim.analyse,
        lambda text: ludosim.analyse(State.parse(text).roll(3)),
        lambda text: ludosim.analyse(State.of(POINTS, State.parse(text).pieces)),
        lambda text: ludosim.agent("fast").choose(State.parse(text).roll(3)),
        lambda text: Positions.of([text]),
    ],
)
def test_it_is_refused(judge):
    with pytest.raises(InputError, match=WORDS):
        judge(UNDER_WAY)


def test_the_command_refuses_it(command):
    done = command("analyse", UNDER_WAY, "--throw", 3)
    assert (done.code, done.out) == (2, "")
    assert "needs turns_left=N" in done.err


def test_the_editor_draws_it_and_says_what_to_add():
    assert "turns_left" not in rules_view(POINTS, [], {})["position"]
    assert editor_view(UNDER_WAY, [])["words"].endswith("add turns_left to the details.")


@pytest.mark.parametrize(
    "position",
    [
        f"{UNDER_WAY} turns_left=96",
        "points: 1,1,1,1/1,1,1,1/1,1,1,1/1,1,1,1 turn=2 dice=3",
        "points: 1,1,1,7/1,1,1,1/1,1,1,1/1,1,1,1 sixes=1",
        State.of(POINTS, [[9, 9, 9, 9]] * 4, turns_left=96),
    ],
)
def test_a_first_turn_is_judged(position):
    assert ludosim.analyse(position).position.endswith("turns_left=96")


def test_games_begin_in_it_with_all_their_turns_and_their_records_open():
    record = ludosim.match(["fast"], start=UNDER_WAY, games=1, seed=1).replay(0)
    assert " turns_left=96" in record.to_text()
    assert ludosim.analyse(record.start).position == f"{UNDER_WAY} turns_left=96"
    assert Record.from_text(record.to_text()) == record


def test_it_still_has_its_moves_and_equals_the_position_with_all_turns():
    state, in_full = State.parse(UNDER_WAY).roll(3), State.parse(f"{UNDER_WAY} turns_left=96").roll(3)
    assert state.moves == in_full.moves
    assert state == in_full == pickle.loads(pickle.dumps(state))
