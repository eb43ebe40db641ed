"""Where the rules name other dice than fair ones, the audit tests against those."""

import numpy as np
import pytest

import ludosim
from fair_games import fair_game
from ludosim import InputError, Rules, audit_dice, read_games
from ludosim.logs.dice.checks import chance_of_none_longer
from ludosim.plumbing.notices import ResultWarning
from simulated_logs import random_pairs, simulated_log

FAIR = Rules(players=2, pieces=2)
LOADED = FAIR.replace(die_weights="2,2,2,2,2,3")
MERCY = FAIR.replace(sure_six_after=5, three_sixes="impossible")


def log_under(rules):
    return simulated_log(rules, random_pairs(5, 150, seed=1), seed=1, agent="random")


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [LOADED, MERCY, LOADED.replace(sure_six_after=3, sure_six_when="idle")], ids=str
)
def test_a_log_is_consistent_with_its_own_dice_alone(rules):
    log = log_under(rules)
    own = audit_dice(log, rules=rules)
    assert (own.verdict, own.dice) == ("consistent", "the rules' dice")
    assert own.six_chance == pytest.approx(ludosim.State.start(rules).face_chances[5])
    assert "fair" not in str(own)
    assert audit_dice(log, rules=FAIR).verdict == "suspicious"
    assert audit_dice(log_under(FAIR), rules=rules).verdict == "suspicious"


@pytest.mark.slow
def test_a_throw_that_cannot_come_is_named_and_its_game_is_skipped():
    log = log_under(FAIR)
    assert "a sure 6 is due" in audit_dice(log, rules=MERCY.replace(three_sixes="lose_turn")).worst


@pytest.mark.slow
@pytest.mark.parametrize(
    ("played", "read", "named"),
    [
        ({}, {"sure_six_after": 5}, "sure_six_after=off"),
        ({"sure_six_after": 6}, {"sure_six_after": 4}, "sure_six_after=6"),
        ({"sure_six_after": 3, "sure_six_when": "idle"}, {"sure_six_after": 3}, "sure_six_when=idle"),
        ({"unplayable_six_rolls_again": False}, {}, "unplayable_six_rolls_again=false"),
        ({"arm": 5}, {}, "arm=5"),
    ],
)
def test_a_log_read_under_other_rules_names_its_own(played, read, named):
    log = log_under(FAIR.replace(**played))
    with pytest.warns(ResultWarning, match=f"They seem to have {named}:"):
        read_games(log, FAIR.replace(**read))


@pytest.mark.slow
def test_rules_are_refused_for_a_record_and_taken_for_a_typed_list(tmp_path):
    fair_game(FAIR).save(tmp_path / "game.ludo")
    with pytest.raises(InputError, match="its own rules"):
        audit_dice(tmp_path / "game.ludo", rules=LOADED)
    (tmp_path / "throws.txt").write_text("Ana: 3 6 1 2\nBen: 4 4 5 6\n")
    for rules, chance in ((FAIR, 1 / 6), (LOADED, 3 / 13)):
        assert audit_dice(tmp_path / "throws.txt", rules=rules).six_chance == pytest.approx(chance)


@pytest.mark.slow
def test_a_record_is_tested_against_its_own_dice():
    rules = Rules(die_weights="1,1,1,1,1,5", sure_six_after=1, first_player="highest_roll")
    audit = audit_dice(fair_game(rules))
    assert (audit.verdict, audit.six_chance) == ("consistent", 0.5)
    assert "leave out" in audit.reading[-1]


@pytest.mark.parametrize("weights", [(2, 2, 2, 2, 2, 3), (9, 1, 1, 30, 1, 2), (100, 100, 100, 100, 100, 1)])
def test_bare_throws_of_a_loaded_die_seldom_raise_an_alarm(weights):
    rng, rules = np.random.default_rng(1), Rules(die_weights=weights)
    lists = rng.choice(np.arange(1, 7), (60, 3000), p=np.divide(weights, sum(weights))).tolist()
    assert sum(audit_dice(faces, rules=rules).verdict == "suspicious" for faces in lists) <= 5
    assert audit_dice(rng.integers(1, 7, 3000).tolist(), rules=rules).verdict == "suspicious"


def test_bare_throws_cannot_be_tested_against_dice_that_depend_on_the_game():
    with pytest.raises(InputError, match="give a log"):
        audit_dice([1, 2, 3], rules=MERCY)


def test_the_bound_for_very_long_runs_is_no_less_than_the_exact_chance():
    exact, bound = (chance_of_none_longer(length, [3000], 0.99) for length in (200, 201))
    assert exact < bound < 0.2
