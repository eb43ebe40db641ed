"""Boards, seats and safe squares. tests/positions.py explains the numbers."""

import pytest

import ludosim
from ludosim import Rules, State
from positions import options, position, throw_and_move


def captures_on_landing(progress, *, half_lap, **changes):
    """Whether seat 0, stepping onto this progress, captures a lone rival from the opposite corner."""
    rival = (progress - 1 + half_lap) % (2 * half_lap) + 1
    state = position([progress - 1], [rival], entry=[1], **changes)
    return bool(state.roll(1).moves[0].captured)


def test_pieces_begin_in_the_yard():
    state = State.start(Rules(players=3, pieces=2), first=1)
    assert state.pieces == ((0, 0), (0, 0), (0, 0))
    assert (state.turn, state.moves, state.over, state.places) == (1, (), False, None)


def test_start_out_puts_pieces_on_the_start_square():
    assert State.start(Rules(players=2, start_out=1), first=0).pieces == ((0, 0, 0, 1), (0, 0, 0, 1))


@pytest.mark.parametrize(
    ("changes", "rival"),
    [
        ({}, 4),
        ({"seating": "adjacent"}, 17),
        ({"board": "parchis"}, 64),
        ({"board": "parchis", "seating": "adjacent"}, 13),
    ],
)
def test_seating_sets_the_corners_of_two_players(changes, rival):
    state = position([28], [rival], safe_stars=False, **changes).roll(2)
    assert state.moves[0].captured == ((1, rival),)


@pytest.mark.parametrize("seating", ["opposite", "adjacent"])
def test_three_players_take_the_first_three_corners(seating):
    start = position([28], [17], [5], seating=seating)
    assert start.roll(2).moves[0].captured == ((1, 17),)
    assert start.roll(3).moves[0].captured == ((2, 5),)


@pytest.mark.parametrize(
    ("changes", "safe"),
    [
        ({}, [1, 9, 14, 22, 27, 35, 40, 48]),
        ({"safe_starts": False}, [9, 22, 35, 48]),
        ({"safe_stars": False}, [1, 14, 27, 40]),
        ({"safe_starts": False, "safe_stars": False}, []),
    ],
)
def test_starts_and_stars_are_safe_in_empty_corners_too(changes, safe):
    loop = [*range(1, 26), *range(27, 52)]  # 26 is the rival's gap
    assert [p for p in loop if not captures_on_landing(p, half_lap=26, **changes)] == safe


def test_the_parchis_board_has_two_stars_in_each_quarter():
    loop = [*range(1, 31), *range(35, 65)]  # 31 to 34 are the rival's gap
    safe = [p for p in loop if not captures_on_landing(p, half_lap=34, board="parchis")]
    assert safe == [1, 8, 13, 18, 25, 30, 35, 42, 47, 52, 59, 64]


@pytest.mark.parametrize("rival", [27, 53])
def test_lanes_are_private(rival):
    state = throw_and_move(position([50], [rival], safe_starts=False), 3)
    assert state.pieces == ((53,), (rival,))


@pytest.mark.parametrize(
    ("board", "lane_end", "home"),
    [("ludo", 56, 57), ("parchis", 71, 72), ("mini", 38, 39), ("german", 44, 45)],
)
def test_home_is_one_step_past_the_lane(board, lane_end, home):
    start = position([lane_end - 1], [0], board=board)
    assert not throw_and_move(start, 1).over
    assert throw_and_move(start, 1).pieces[0] == (lane_end,)
    assert throw_and_move(start, 2).pieces[0] == (home,)


@pytest.mark.parametrize(("board", "source", "home"), [("ludo", 54, 57), ("parchis", 69, 72)])
def test_lane_end_makes_the_last_lane_square_home_with_the_number_of_home(board, source, home):
    start = position([source], [0], board=board, home_square="lane_end")
    assert options(start.roll(2)) == [(source, home)]
    assert options(start.roll(3)) == []


@pytest.mark.parametrize(
    ("board", "half_lap", "loop", "safe"),
    [
        ("mini", 18, [*range(1, 18), *range(19, 36)], [1, 5, 10, 14, 19, 23, 28, 32]),
        ("german", 20, range(1, 41), [1, 11, 21, 31]),
    ],
)
def test_the_mini_board_has_one_star_in_each_quarter_and_the_german_none(board, half_lap, loop, safe):
    assert [p for p in loop if not captures_on_landing(p, half_lap=half_lap, board=board)] == safe


@pytest.mark.parametrize(("board", "turn_off", "lap"), [("mini", 35, [40, 1, 2]), ("german", 40, [1, 2, 3])])
def test_the_mini_board_has_one_gap_square_and_the_german_none(board, turn_off, lap):
    start = position([turn_off], [0], board=board, capture_to_unlock=True)
    assert [start.roll(face).moves[0].target for face in (1, 2, 3)] == lap


@pytest.mark.parametrize("arm", range(3, 9))
def test_the_arm_sets_the_loop_the_star_and_home(arm):
    rules, star = Rules(arm=arm), 1 + arm + 2
    assert [rules.square(1, 1), rules.square(0, 8 * arm + 3), rules.square(0, 8 * arm + 4)] == [
        2 * arm + 1,
        8 * arm + 2,
        None,
    ]
    assert throw_and_move(position([9 * arm + 2], [0], arm=arm), 1).over
    for prey, captured in ((star, False), (star + 1, True)):
        (move,) = position([prey - 1], [prey + 4 * arm + 2], arm=arm).roll(1).moves
        assert bool(move.captured) == captured


def test_mini_plays_as_an_arm_of_4_with_a_star_on_4():
    signatures = {
        ludosim.match(["mixed", "random"], rules, games=300, seed=1).stats["signature"]
        for rules in (Rules(board="mini"), Rules(arm=4, stars=4), Rules(board="mini", arm=8))
    }
    assert len(signatures) == 1


@pytest.mark.parametrize(
    ("pieces", "face", "changes", "moves"),
    [
        ([50, 53], 4, {}, [(53, 57)]),
        ([50, 53], 3, {}, [(50, 53), (53, 56)]),
        ([52, 55], 6, {"finish": "any"}, [(55, 57)]),
        ([54, 57], 2, {"home_square": "lane_end"}, [(54, 57)]),
        ([50, 52], 1, {"jumps": 11, "jump_length": 3}, [(50, 51), (52, 53)]),
    ],
)
def test_a_piece_may_be_forbidden_to_pass_in_its_lane(pieces, face, changes, moves):
    assert options(position(pieces, [0, 0], pass_in_lane=False, **changes).roll(face)) == moves
