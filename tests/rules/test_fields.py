"""What each field says of itself is true."""

import pickle
import random

import pytest

import ludosim
from ludosim import Rules
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import FIELDS, field_value, fields_that_bear, spelled
from rule_strategies import random_rules


@pytest.mark.parametrize("name", FIELDS)
def test_a_field_reads_its_own_values_and_offers_the_survey_another(name):
    field, default = FIELDS[name], getattr(Rules(), name)
    for value in (default, *field.values, *field.surveyed):
        assert field_value(name, spelled(value)) == value
    assert not field.values or default in field.values
    assert set(field.surveyed) - {default}


def first_winners(rules):
    games = ludosim.match(["fast"], rules, games=40, seed=1, jobs=1, keep_games=True).games
    return (games.filter(like="place_") == 1).to_numpy().tolist()


@pytest.mark.parametrize("name", [name for name, field in FIELDS.items() if field.needs])
def test_a_field_whose_need_is_not_met_changes_no_game(name):
    assert name not in fields_that_bear(Rules(), Bearing.NONE)
    signatures = {
        ludosim.match(["random"], Rules(**{name: value}), games=200, seed=1, jobs=1).stats["signature"]
        for value in FIELDS[name].surveyed
    }
    assert len(signatures) == 1


@pytest.mark.parametrize("name", ["play_on", "ranking", "turn_seconds"])
def test_a_field_with_no_bearing_changes_no_winner(name):
    assert FIELDS[name].bearing == Bearing.NONE
    base = Rules(play_on=False)
    for value in FIELDS[name].surveyed:
        assert first_winners(base.replace(**{name: value})) == first_winners(base)


def test_rules_pickled_before_a_field_was_added_get_its_default():
    rules = random_rules(random.Random(1)).replace(turn_seconds="off")
    older = rules.model_copy()
    del vars(older)["turn_seconds"]
    assert pickle.loads(pickle.dumps(older)) == rules
