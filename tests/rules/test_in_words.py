"""Rules and squares, as a player would say them."""

import pytest

from ludosim import Rules
from ludosim.game.landmarks import landmark_words
from ludosim.rules.geometry import Geometry
from ludosim.rules.in_words import change_in_words, game_in_words
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, as_rules, field_value


@pytest.mark.parametrize("field", FIELDS)
def test_each_value_of_a_field_has_words_of_its_own(field):
    values = {getattr(Rules(), field), *(field_value(field, each) for each in FIELDS[field].surveyed)}
    words = {change_in_words(field, value) for value in values}
    assert len(words) == len(values)
    assert not any("_" in each or "=" in each for each in words)


def test_rules_may_be_given_as_a_design_prints_them(command):
    rules = Rules.preset("playgridia", pieces_to_win=1, entry=(1, 6))
    assert as_rules(str(rules)) == rules
    assert str(rules) in command("rules", "--rules", str(rules)).out


def test_a_game_is_named_by_its_nearest_preset():
    assert game_in_words(Rules(dice=2, safe_stars=False)) == "classic Ludo (two dice, stars are not safe)"


@pytest.mark.parametrize("preset", PRESETS)
def test_no_two_places_have_one_name(preset):
    rules = Rules.preset(preset)
    assert "(" not in game_in_words(rules)
    for corner in (None, 0, 3):
        names = [landmark_words(rules, place, corner) for place in Geometry.of(rules).places]
        assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("place", "words"),
    [
        (1, "your start"),
        (9, "the first star"),
        (11, "the second square past the first star"),
        (27, "Yellow's start"),
    ],
)
def test_a_square_is_counted_from_a_landmark(place, words):
    assert landmark_words(Rules(), place, 0) == words
