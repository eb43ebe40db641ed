"""The drawing of a position, the scores and the replay page's text."""

import json
import math
import re
from dataclasses import replace
from itertools import pairwise, product
from xml.etree import ElementTree

import pytest

import ludosim
from ludosim import Move, Rules, State
from ludosim.analysis.replay_page import replay_page
from ludosim.game.drawing.empty_board import PAPER, Box, cell_box
from ludosim.game.drawing.grid import cell_of, grid_of
from ludosim.game.drawing.marks import trail_mark
from ludosim.game.narration import place_words
from ludosim.game.route import route_of
from ludosim.game.state import scores
from ludosim.rules.geometry import Geometry


def tokens(state):
    """The seat, progress, lettering and place of each token drawn."""
    drawn = [each for each in ElementTree.fromstring(state.svg()).iter() if "data-seat" in each.attrib]
    return [
        (int(each.get("data-seat")), int(each.get("data-progress")), each[-1].text, each.get("transform"))
        for each in drawn
    ]


@pytest.mark.parametrize(
    ("changes", "side", "clockwise"),
    [
        ({"board": "parchis"}, 19, False),
        ({"board": "mini"}, 11, True),
        ({"board": "german", "arm": 8}, 11, True),
        *(({"arm": arm}, 2 * arm + 3, True) for arm in range(3, 9)),
    ],
)
def test_each_loop_runs_its_own_way_round(changes, side, clockwise):
    grid = grid_of(Rules(**changes))
    cells = grid.loop
    assert all(math.dist(*step) < 2 for step in pairwise([*cells, cells[0]]))
    area = sum(x * next_y - next_x * y for (y, x), (next_y, next_x) in pairwise([*cells, cells[0]]))
    assert (grid.side, area > 0) == (side, clockwise)


def test_parchis_has_its_printed_numbers():
    rules = Rules.preset("parchis")
    assert [place_words(rules, seat, 1) for seat in range(4)] == [f"square {n}" for n in (5, 22, 39, 56)]
    assert [place_words(rules, 0, at) for at in (0, 64, 65, 72)] == [
        "the yard",
        "square 68",
        "lane 1",
        "home",
    ]
    assert set(re.findall(r">(\d+)</text>", State.start(rules).svg())) == set(map(str, range(1, 69)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(start_out=4, capture_to_unlock=True),
        Rules.preset("parchis", players=2, home_square="lane_end"),
        Rules.preset("german"),
        Rules.preset("danish", board="mini", jumps=(2, 7)),
        Rules(board="german", start_out=4),
        Rules(arm=3, jumps=(2, 6), jump_length=3),
        Rules(arm=8, stars=(1, 16), sure_six_after=4),
    ],
    ids=str,
)
def test_every_piece_of_a_game_is_drawn_once_and_none_hides_another(rules):
    record = ludosim.match("random", rules, games=1, seed=3, max_rolls=20_000).replay(0)
    for state in list(record.states())[::9]:
        drawn = tokens(state)
        counted = [
            (seat, at) for seat, at, mark, _ in drawn for _ in range(int(mark) if mark.isdigit() else 1)
        ]
        assert sorted(counted) == [(seat, at) for seat, own in enumerate(state.pieces) for at in own]
        assert len({place for *_, place in drawn}) == len(drawn)


def test_colours_differ_in_letter_and_shape():
    state = State.start(Rules())
    assert {letter for _, _, letter, _ in tokens(state)} == set("RGYB")
    shapes = ElementTree.fromstring(state._repr_svg_()).find("{*}defs")
    assert len({token[0].get("d") for token in shapes}) == 4


def test_a_locked_piece_leaves_its_trail_through_the_gap():
    state = State.parse("classic players=2 pieces=1 capture_to_unlock=true: 50/0 dice=4")
    trail = trail_mark(state.rules, route_of(state, Move(50, 2, (4,))))
    assert 'd="M20 340 20 300 20 260 60 260 100 260"' in trail


@pytest.mark.parametrize(
    ("position", "arrows", "last_point"),
    [
        ("3/0 dice=1", 0, "180 260"),
        ("3/0 dice=2", 1, "300 20"),
        ("55/0 dice=5", 1, "140 300"),
        ("7/35 dice=2", 1, "120 120"),
    ],
    ids=["walk", "jump", "bounce", "repulse"],
)
def test_a_flight_has_an_arrow_and_its_trail_ends_with_the_piece(position, arrows, last_point):
    state = State.parse(f"danish players=2 pieces=1: {position}")
    (move,) = state.moves
    trail = trail_mark(state.rules, route_of(state, move))
    assert trail.count('class="flight"') == arrows
    assert f'{last_point}" class="trail" data-mover="0" data-end="{move.end}"' in trail


def test_arrows_show_their_length_and_leave_the_stars_as_they_are():
    state = State.parse("classic players=2 pieces=1 jumps=2,5 jump_length=3 sure_six_after=4: 0/0 misses=1,4")
    assert state.svg().count(">+3</text>") == 8
    *board, status, key = state.picture().splitlines()
    assert ["".join(board).count(symbol) for symbol in ">*@"] == [8, 4, 0]
    assert (status, "* star, > arrow (jump of 3)" in key) == ("A to throw; misses by seat: 1, 4 (of 4)", True)


def test_the_german_board_has_round_spots_with_its_starts_on_the_outer_corners():
    rules = Rules.preset("german")
    spots = ElementTree.fromstring(State.start(rules).svg()).findall("{*}circle")
    assert len(spots) == 40 + 16 + 16  # the loop, the goals and the yards
    assert [cell_of(rules, seat, 1) for seat in range(4)] == [(4, 0), (0, 6), (6, 10), (10, 4)]


@pytest.mark.parametrize(("safe_starts", "safe_stars"), list(product([True, False], repeat=2)))
@pytest.mark.parametrize(("board", "stars"), [("ludo", 4), ("parchis", 8), ("mini", 4)])
def test_only_safe_squares_are_drawn_as_safe(board, stars, safe_starts, safe_stars):
    state = State.start(Rules(board=board, safe_starts=safe_starts, safe_stars=safe_stars))
    rects = ElementTree.fromstring(state.svg()).findall("{*}rect")
    fills = {tuple(int(each.get(name)) for name in Box._fields): each.get("fill") for each in rects}
    grid = grid_of(state.rules)
    filled = [at for at, cell in enumerate(grid.loop) if fills[cell_box(grid, cell)] != PAPER]
    assert filled == sorted(Geometry.of(state.rules).safe_squares)
    *rows, key = state.picture().splitlines()
    assert "".join(rows).count("*") == stars * safe_stars
    assert ("* star" in key, "not safe" in key) == (safe_stars, not safe_starts)


def test_finishers_and_teams_have_scores_too():
    state = State.parse("classic teams=true: 57,57,57,57/0,0,28,57/0,0,0,0/1,2,3,4 turn=1")
    assert scores(state, "score") == [400, 116, 0, 4]
    assert scores(state, "distance") == [228, 85, 0, 10]


def test_a_replay_page_keeps_names_as_text_and_fetches_nothing():
    record = ludosim.match("random", Rules(players=2, pieces=1), games=1, seed=1).replay(0)
    page = replay_page(replace(record, agents=("</title><script>alert(1)</script>", '"&')))
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert(1)" in page
    assert set(re.findall(r'(?:href|src)="([^#][^"]*)"', page)) == {"data:,"}


def test_a_replay_page_begins_at_a_records_start_and_follows_its_points():
    start = State.parse("points players=2: 1,1,1,28/1,1,4,9 turns_left=1")
    steps = (2,), Move(28, 30, (2,)), (3,), Move(1, 4, (3,))
    page = replay_page(ludosim.Record(start.rules, 0, steps, (1, 2), ("a", "b"), start=start))
    timeline = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert timeline["totals"] == [[27, 11], [27, 11], [29, 8], [29, 8], [32, 8]]
    assert timeline["counts"]["table"] == ["last turn", "no turn left"]
    assert timeline["words"]["table"][0].startswith("From a given position.")


@pytest.mark.slow
def test_a_long_game_costs_few_bytes_a_step():
    rules = Rules(players=2, pieces=1, capture_to_unlock=True, pairs="walls", entry="any")
    state, steps = State.start(rules), []
    while len(steps) < 10_000:  # both throw ones, half a board apart, for ever
        steps += [(1,), (move := state.roll(1).moves[0])]
        state = state.roll(1).play(move)
    page = replay_page(ludosim.Record(rules, 0, tuple(steps), (0, 0), ("a", "b")))
    counter_sums = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    assert len(counter_sums["changes"]) == len(steps) + 1
    assert len(page) < 40 * len(steps)
