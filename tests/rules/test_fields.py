"""What each field says of itself is true."""

import pickle
import random

import pytest

import ludosim
from ludosim import Rules
from ludosim.rules.fields import Bearing
from ludosim.rules.presets import PRESETS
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
    need = FIELDS[name].needs
    unmet = next(
        value
        for value in reversed(FIELDS[need.field].values or FIELDS[need.field].surveyed)
        if value not in need.values
    )
    base = Rules(**{need.field: unmet})
    assert name not in fields_that_bear(base, Bearing.NONE)
    signatures = {
        ludosim.match(["random"], base.replace(**{name: value}), games=200, seed=1, jobs=1).stats["signature"]
        for value in FIELDS[name].surveyed
    }
    assert len(signatures) == 1


@pytest.mark.parametrize("name", ["play_on", "ranking", "turn_seconds"])
def test_a_field_with_no_bearing_changes_no_winner(name):
    assert FIELDS[name].bearing == Bearing.NONE
    base = Rules(play_on=False)
    for value in FIELDS[name].surveyed:
        assert first_winners(base.replace(**{name: value})) == first_winners(base)


def test_with_a_turn_limit_the_ranking_and_its_points_bear_on_the_win():
    base = Rules.preset("points", play_on=True)
    for name, value in (("ranking", "distance"), ("home_points", 0)):
        assert name in fields_that_bear(base, Bearing.PLAY)
        assert name not in fields_that_bear(base.replace(turn_limit="off"), Bearing.PLAY)
        assert first_winners(base.replace(**{name: value})) != first_winners(base)


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("jumps", "11, 4", (4, 11)),
        ("jumps", 4, (4,)),
        ("jumps", [], ()),
        ("jumps", "OFF", ()),
        ("turn_limit", "1", 1),
        ("turn_limit", False, "off"),
    ],
)
def test_a_value_is_read_as_people_type_it(name, typed, value):
    assert getattr(Rules(**{name: typed}), name) == value


GOAL = {"home_square": "goal", "stacking": "never"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"jumps": "1,2,3"}, "at most 2 squares"),
        ({"jumps": 0}, "from 1"),
        ({"turn_limit": 0}, "from 1 to 60"),
        ({"turn_limit": 61}, "from 1 to 60"),
        ({"entry_tries": 5}, "from 1 to 4"),
        ({"home_points": 101}, "from 0 to 100"),
        ({"pairs": "barriers", "repel": True}, "cannot go with repel"),
        ({"pairs": "barriers", "jumps": 4}, "cannot go with jumps"),
        ({"pairs": "barriers", "starts_protect": "owner"}, "cannot go with starts_protect=owner"),
        ({"pairs": "barriers", "finish": "bounce"}, "cannot go with finish=bounce"),
        (GOAL | {"stacking": "safe"}, "needs stacking=never and finish=exact"),
        (GOAL | {"finish": "any"}, "needs stacking=never and finish=exact"),
        (GOAL | {"captor_goes_home": True}, "no centre for captor_goes_home"),
        (GOAL | {"board": "mini"}, "only 3 squares; set pieces_to_win=3"),
        ({"jumps": 4, "capture_to_unlock": True}, "cannot go with capture_to_unlock"),
        ({"jumps": 4, "stacking": "safe"}, "cannot go with stacking=safe"),
        ({"jumps": 13}, "below 13"),
        ({"jumps": (4, 9), "board": "mini"}, "below 9"),
        ({"jumps": 7, "arm": 3}, "below 7"),
        ({"stars": 13}, "stars must be below 13"),
        ({"stars": "off"}, "set safe_stars=false"),
        ({"stars": "4,4"}, "two different ones"),
        ({"stars": "1,2,3"}, "at most 2 squares"),
        ({"arm": 9}, "from 3 to 8"),
        ({"arm": 3, "home_bonus": 28}, "below 28"),
        ({"die_weights": "1,2"}, "each of the six faces"),
        ({"die_weights": "1,1,1,1,1,0"}, "from 1 to 100"),
        ({"sure_six_after": 16}, "from 1 to 15"),
        ({"sure_six_after": 5, "dice": 2}, "cannot go with sure_six_after"),
        ({"three_sixes": "impossible", "dice": 2}, "cannot go with three_sixes=impossible"),
        ({"pass_in_lane": False, "finish": "bounce"}, "cannot go with finish=bounce"),
        ({"jump_length": 13}, "from 1 to 12"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_with_the_cause(changes, cause):
    with pytest.raises(ludosim.InputError, match=cause):
        Rules(**changes)


def test_a_later_preset_names_only_rules_that_use_something_new():
    near_points = Rules(start_out=4, captured_to="start", play_on=False)
    assert str(near_points) == "classic start_out=4 captured_to=start play_on=false"
    assert str(near_points.replace(turn_limit=24)) == "points pairs=exposed ranking=distance"
    assert [str(Rules.preset(name)) for name in PRESETS] == list(PRESETS)


def test_rules_pickled_before_a_field_was_added_get_its_default():
    rules = random_rules(random.Random(1)).replace(turn_seconds="off")
    older = rules.model_copy()
    del vars(older)["turn_seconds"]
    assert pickle.loads(pickle.dumps(older)) == rules
