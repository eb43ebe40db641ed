"""The inputs that see what the rules make matter, against plain definitions."""

import random

import numba
import numpy as np
import pytest

from lively_games import any_throw
from ludosim import Rules, State
from ludosim.agents.evaluator import inputs
from ludosim.agents.evaluator.chase import encode_chase
from ludosim.agents.evaluator.encoding import encode_basic, encode_further
from ludosim.engine.batch import Batch
from ludosim.engine.packed import unpack_batch
from ludosim.engine.rulebook import compiled_rules
from rule_strategies import random_rarer_rules

Codes, ROWS = inputs.Codes, inputs.ROWS


@numba.njit
def write_codes(rulebook, positions, out):
    batch, codes = Batch(), Codes()
    count = unpack_batch(rulebook[0], positions, 0, batch)
    encode_basic(rulebook[0], batch, codes)
    encode_further(rulebook[0], positions, count, batch, codes)
    encode_chase(rulebook[0], batch, codes)
    for row in range(ROWS):
        out[row] = codes.rows[row, 0]


def all_codes(state):
    out = np.zeros(ROWS, np.int64)
    write_codes(compiled_rules(state.rules), state._position, out)
    return out


def codes(notation, kind, count):
    first = inputs.first_row(kind)
    return all_codes(State.parse(notation))[first : first + count].tolist()


STAGES = inputs.STAGES


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("classic players=2 safe_starts=false: 0,0,0,27/0,5,6,7", STAGES + 4),  # on the rival's start
        ("classic players=2 starts_protect=owner: 0,0,0,27/0,5,6,7", STAGES + 4),
        ("classic players=2: 0,0,0,27/0,5,6,7", 0),  # where it is safe
        ("classic players=2: 0,0,0,33/0,15,16,17", 5),
        ("classic players=2: 0,0,0,34/0,15,16,17", 0),
        ("classic players=2: 0,0,0,33/14,15,16,17", 0),  # nobody can enter
        ("classic teams=true: 0,0,0,30/0,0,0,0/0,0,0,0/0,0,0,0", 0),  # that is its partner
    ],
)
def test_a_rival_in_the_yard_is_a_threat(notation, expected):
    assert codes(notation, "entrant", 4) == [0, 0, 0, expected]


@pytest.mark.parametrize(("rival", "expected"), [(4, 5), (5, 0), (0, 0)])
def test_a_piece_on_a_jump_square_is_threatened_from_behind_the_one_before(rival, expected):
    """The rival's 5 and 12 are jump squares, and its 12 is the mover's 38."""
    assert codes(f"danish players=2: 0,0,0,38/0,0,0,{rival}", "jump", 4) == [0, 0, 0, expected]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("danish players=2: 0,0,0,33/0,0,0,9", 5),  # a rival on a star, two squares ahead
        ("danish players=2: 0,0,0,29/0,0,0,9", 2 * STAGES + 4),
        ("danish players=2: 0,0,0,28/0,0,0,9", 0),
        ("danish players=2: 0,0,0,33/0,0,0,10", 0),
        ("classic players=2 pairs=walls: 0,0,0,33/0,0,10,10", STAGES + 5),
        ("classic players=2 pairs=walls: 0,0,0,50/0,0,29,29", 0),  # it turns off first
        ("classic players=2: 0,0,0,33/0,0,10,10", 0),
    ],
)
def test_obstacles_ahead(notation, expected):
    assert codes(notation, "obstacle", 4) == [0, 0, 0, expected]


def test_only_the_pieces_that_must_get_home_have_steps_to_go():
    assert codes("classic players=2: 0,0,17,49/0,0,0,0", "to_go", 4) == [42, 0, 59, 0]
    assert codes("classic players=2 pieces_to_win=1: 0,0,17,49/0,0,0,0", "to_go", 4) == [3, 0, 15, 0]


def test_pieces_in_a_goal_are_counted():
    assert codes("german players=2: 0,3,41,44/2,3,4,42", "goal", 4) == [6, 0, 1, 0]


def test_the_lead_goes_by_the_ranking_and_by_a_seats_own_turns():
    level, classes = inputs.LEAD_CLASSES // 2 + 1, inputs.LEAD_CLASSES
    last_turn = "points players=2: 1,1,1,13/1,1,1,10 turns_left=1"
    assert codes(last_turn, "lead", 4) == [classes + level + 3, 0, level - 3, 0]
    assert codes(last_turn, "turns", 1) == [1]
    at_home = "points players=2{}: 1,1,1,57/1,1,10,51 turns_left=2"
    assert codes(at_home.format(""), "lead", 1) == [classes + level + 11]
    assert codes(at_home.format(" home_points=0"), "lead", 1) == [classes + level - 3]


def test_two_players_know_where_the_rival_sits():
    adjacent = "classic players=2 seating=adjacent: 0,0,0,1/0,0,0,1 turn="
    assert [codes(f"{adjacent}{turn}", "seating", 1) for turn in (0, 1)] == [[1], [2]]


@pytest.mark.parametrize(
    ("notation", "kind", "gap_class", "is_safe"),
    [
        ("classic players=2: 0,0,0,30/0,0,0,3", "late_chaser", 0, False),  # the rival's 4 is the mover's 30
        ("classic players=2: 0,0,0,35/0,0,1,3", "late_chaser", 5, True),
        ("classic players=2: 0,0,0,44/0,0,0,3", "late_chaser", 12, False),
        ("classic players=2: 0,0,0,51/0,0,0,3", "late_chaser", 13, False),
        ("classic: 0,0,0,30/0,0,0,15/0,0,0,0/0,0,0,0", "late_chaser", 1, False),
    ],
)
def test_the_nearest_chaser_is_known_to_the_square(notation, kind, gap_class, is_safe):
    stage = State.parse(notation).pieces[0][-1] // 8 + 1
    assert codes(notation, kind, 4) == [0, 0, 0, (2 * gap_class + is_safe) * STAGES + stage]


def test_a_chaser_is_early_if_it_throws_before_the_owner_does():
    notation = "classic players=2: 0,0,0,3/0,0,0,30"
    assert codes(notation, "early_chaser", 16) == [0] * 11 + [4] + [0] * 4
    assert not any(codes(notation, "late_chaser", 16)[4:])
    assert not any(codes("classic teams=true: 0,0,0,30/0,0,0,0/0,0,0,3/0,0,0,0", "late_chaser", 4))


def test_followers_are_the_rivals_that_have_yet_to_pass_a_piece():
    fine = inputs.FINE_STAGES
    assert codes("classic players=2: 0,26,30,53/0,3,5,57", "followers", 4) == [0, 0, fine + 30 // 4 + 1, 0]


def test_only_in_a_race_of_two_are_neighbours_seen_by_their_zones():
    def code(low, high):
        return high * (high + 1) // 2 + low + 1

    assert codes("classic players=2: 0,9,10,14/0,0,0,0", "neighbours", 3) == [
        code(0, 3),
        code(3, 4),
        code(4, 5),
    ]
    assert codes("classic players=2: 2,51,52,57/0,0,0,0", "neighbours", 3) == [
        code(2, 16),
        code(16, 17),
        code(17, 18),
    ]
    assert not any(codes("classic players=3: 0,9,10,14/0,0,0,0/0,0,0,0", "neighbours", 12))


def test_no_code_is_beyond_its_table_under_any_rules():
    rng, sizes = random.Random(3), [len(inputs.TABLE_INPUTS[table]) for table in inputs._TABLES_BY_ROW]
    for rules in [Rules.preset("points", turn_limit=60), *(random_rarer_rules(rng) for _ in range(60))]:
        state = State.start(rules)
        for _ in range(600):
            if state.over:
                break
            if state.moves:
                state = state.play(rng.choice(state.moves))
            else:
                assert (all_codes(state) <= sizes).all(), state
                state = state.roll(*any_throw(state, rng))
