"""What a design is asked for."""

import math

import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.studies.design.space import Space, values_to_try
from ludosim.studies.design.wishes import Want


@pytest.mark.parametrize(
    ("name", "given", "low", "high"),
    [
        ("minutes", "7..9", 7, 9),
        ("minutes", [7, 9.5], 7, 9.5),
        ("minutes", " ..1e1", -math.inf, 10),
        ("comebacks", "10%..", 0.1, math.inf),
        ("comebacks", "0.1..", 0.1, math.inf),
        ("comebacks", "10 to 20", 0.1, 0.2),
        ("first_edge", "-1..1", -0.01, 0.01),
        ("first_edge", "-0.01..0.01", -0.01, 0.01),
    ],
)
def test_a_range_is_read(name, given, low, high):
    assert Want.read(name, given) == (name, pytest.approx(low), pytest.approx(high))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"want": {"minutes": "8"}}, "must be a range"),
        ({"want": {"minutes": "9..7"}}, "put the lower first"),
        ({"want": {"minuets": "7..9"}}, "did you mean 'minutes'"),
        ({"want": {"first_edge": "..0.5"}}, "fraction or points"),
        ({"want": {"minutes": "7%.."}}, "no rate"),
        ({"maximise": "skill", "minimise": "minutes"}, "one goal"),
        ({"vary": {"pieces": [1, 9]}}, "pieces"),
        ({"vary": {"pieces": []}}, "empty"),
        ({"pace": 3, "throw_seconds": 1}, "drop one"),
    ],
)
def test_a_bad_wish_is_refused(keys, words):
    with pytest.raises(InputError, match=words):
        ludosim.run({"kind": "design", **keys}, dry_run=True)


def test_values_come_from_lists_and_ranges():
    assert values_to_try("turn_limit", "10..12, off") == [10, 11, 12, "off"]
    assert values_to_try("entry", "6/1,6") == [(6,), (1, 6)]


def test_a_neighbour_differs_in_one_field_and_a_number_by_one_step():
    space = Space(Rules(), {"start_out": [0, 1, 2, 3, 4], "finish": ["exact", "any", "bounce"]}, 1)
    assert list(map(space.label, space.neighbours(Rules(start_out=2)))) == [
        *("start_out=1", "start_out=3", "start_out=2, finish=any", "start_out=2, finish=bounce")
    ]


def test_refused_and_idle_combinations_are_no_candidates():
    space = Space(
        Rules(), {"players": [2, 4], "teams": [False, True], "seating": ["opposite", "adjacent"]}, 1
    )
    found, is_whole = space.first(100, 10)
    assert is_whole
    assert sorted((each.players, each.teams) for each in found) == [
        (2, False),
        (2, False),
        (4, False),
        (4, True),
    ]


def test_a_ranking_that_decides_no_win_makes_no_new_candidate():
    space = Space(Rules(play_on=False), {"ranking": ["distance", "points"], "turn_limit": ["off", 9]}, 1)
    assert len(space.first(100, 10)[0]) == 3
