"""The audit of dice: its tests and their error rates."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from ludosim import audit_dice
from ludosim.logs.dice.checks import chance_of_none_longer, chance_of_one_so_long, run_lengths

FILES = Path(__file__).parent / "files"
LOADED = [0.15] * 5 + [0.25]


def thrown(rng, count, chances=None):
    return rng.choice(np.arange(1, 7), count, p=chances).tolist()


def suspicious(audits):
    return sum(audit_dice(each).verdict == "suspicious" for each in audits)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "throws"), [(1, 20), (1, 100), (2, 400), (1, 2500)])
def test_fair_dice_are_seldom_suspicious(players, throws):
    rng = np.random.default_rng(throws)
    alarms = suspicious({str(name): thrown(rng, throws) for name in range(players)} for _ in range(500))
    assert alarms <= 25


@pytest.mark.slow
def test_one_loaded_die_among_four_is_caught_and_named():
    rng = np.random.default_rng(1)
    tables = [
        {**{name: thrown(rng, 1000) for name in "ABC"}, "D": thrown(rng, 1000, LOADED)} for _ in range(100)
    ]
    assert suspicious(tables) >= 95
    assert audit_dice(tables[0]).worst.startswith("for D, ")


@pytest.mark.slow
def test_the_hidden_rate_is_caught_about_nine_times_in_ten():
    rng = np.random.default_rng(2)
    rate = audit_dice(thrown(rng, 200)).faces["hidden_rate"][0]
    assert 345 <= suspicious(thrown(rng, 200, [(1 - rate) / 5] * 5 + [rate]) for _ in range(400)) <= 390


def test_order_shows_where_the_faces_are_even():
    rng = np.random.default_rng(3)
    never_twice = (np.cumsum(rng.integers(1, 6, 600)) % 6 + 1).tolist()
    assert audit_dice(never_twice).tests["topic"][0] == "dependence"
    drought = [*thrown(rng, 3000), *thrown(rng, 80, [0.2] * 5 + [0])]
    assert (audit_dice(drought).verdict, audit_dice(drought).tests["topic"][0]) == ("suspicious", "waits")


def test_the_chi_squared_test_is_scipys():
    faces = thrown(np.random.default_rng(4), 300)
    (found,) = audit_dice(faces).tests.query("finding.str.startswith('the faces')")["p_value"]
    assert found == pytest.approx(stats.chisquare(np.bincount(faces)[1:]).pvalue)


def test_few_throws_prove_nothing_unless_they_are_wild():
    assert (audit_dice([1, 2, 3]).verdict, audit_dice([6] * 12).verdict) == ("too few", "suspicious")
    assert "would have passed" in str(audit_dice([1]))


def helped(rng, count):
    """A sure 6 after ten misses."""
    faces = thrown(rng, count)
    for at in range(10, count):
        if 6 not in faces[at - 10 : at]:
            faces[at] = 6
    return faces


@pytest.mark.parametrize("players", [1, 4])
def test_a_sure_six_after_ten_misses_shows_in_600_throws(players):
    rng = np.random.default_rng(5)
    assert suspicious({name: helped(rng, 600 // players) for name in range(players)} for _ in range(20)) == 20


def test_help_that_begins_afresh_in_each_game_shows_too():
    rng = np.random.default_rng(6)
    assert suspicious([face for _ in range(10) for face in helped(rng, 60)] for _ in range(40)) >= 36


def test_dice_that_never_give_one_face_three_times_are_caught():
    faces = []
    for face in thrown(np.random.default_rng(7), 700):
        if faces[-2:] != [face, face]:
            faces.append(face)
    assert (audit_dice(faces).verdict, audit_dice(faces).tests["topic"][0]) == ("suspicious", "runs")


@pytest.mark.parametrize(
    ("name", "finding", "chance"),
    [
        ("six-after-ten-misses.txt", "the longest run without a 6 had only 10 throws", 3.9e-9),
        ("never-three-sixes.txt", "the longest run of sixes had only 2 throws", 8.1e-6),
    ],
)
def test_a_run_that_is_too_short_has_its_exact_chance_doubled(name, finding, chance):
    p_values = audit_dice(FILES / name).tests.set_index("finding")["p_value"]
    assert p_values[finding] == pytest.approx(2 * chance, rel=0.02)


@pytest.mark.parametrize("chance", [1 / 6, 5 / 6])
def test_the_chances_of_runs_hold_over_all_sequences(chance):
    """Two lists, of 6 and 4 trials."""
    longest = np.zeros(7)
    for events in map(np.array, itertools.product([False, True], repeat=10)):
        length = max(run_lengths(events[:6]).max(), run_lengths(events[6:]).max())
        longest[length] += np.where(events, chance, 1 - chance).prod()
    for length in range(7):
        assert chance_of_one_so_long(length, [6, 4], chance) >= longest[length:].sum() - 1e-12
        exact = longest[: length + 1].sum()
        assert chance_of_none_longer(length, [6, 4], chance) in (
            pytest.approx(exact),
            1 if exact > 0.99 else 2,
        )


def test_a_tally_has_the_tests_of_the_faces_alone():
    faces = thrown(np.random.default_rng(8), 300)
    listed, tallied = (
        audit_dice(faces).tests,
        audit_dice({face: faces.count(face) for face in range(1, 7)}).tests,
    )
    assert tallied["p_value"].tolist() == listed.query("topic == 'faces'")["p_value"].tolist()


def test_of_many_players_the_most_unusual_are_shown():
    rng = np.random.default_rng(9)
    audit = audit_dice({f"u{name}": thrown(rng, 60) for name in range(30)} | {"last": [6, 6, 2] * 20})
    assert (len(audit.faces), "\nlast " in str(audit), "most unusual of 31 players" in str(audit)) == (
        32,
        True,
        True,
    )


def test_a_player_named_all_is_not_everyone():
    assert audit_dice({"all": [1, 2], "Ben": [3]}).faces["player"].is_unique
