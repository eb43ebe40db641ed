"""The guide's sentences must agree with its tables, under any rules."""

import random
import re
from pathlib import Path

import pandas as pd
import pytest

import ludosim
from ludosim import Rules
from ludosim.features.move_arrays import longest_throw
from ludosim.game.landmarks import landmark_words
from ludosim.report.templating import template
from ludosim.rules.geometry import Geometry
from ludosim.studies.guide import text
from ludosim.studies.guide.exact import capture_risk
from ludosim.studies.guide.writing import _facts
from rule_strategies import random_rarer_rules

STORED = Path(__file__).parents[2] / "release" / "folders" / "guide-0.2.0"
PARCHIS = Rules.preset("parchis")


def context(rules, **tables):
    run = ludosim.load(STORED)
    return vars(text) | _facts(rules, run._manifest, run.tables | tables) | {"warnings": []}


def part(name, rules, **tables):
    module = template("ludosim.studies.guide", "parts.md").make_module(context(rules, **tables))
    return getattr(module, name)()


def distances(words):
    runs = (list(map(int, run.split(" to "))) for run in words.split(" or "))
    return [distance for run in runs for distance in range(run[0], run[-1] + 1)]


@pytest.mark.slow
@pytest.mark.parametrize("rules", [PARCHIS, *(random_rarer_rules(random.Random(seed)) for seed in range(8))])
def test_each_distance_has_the_risk_that_the_guide_gives_it(rules):
    table = capture_risk(rules)
    risks = 100 * table.set_index("distance")["risk_alone" if rules.pieces == 1 else "risk_with_spare"]
    words = part("risk_of_capture", rules, capture_risk=table)
    hit, span = re.search("that is (.+) squares behind can .* turn (.+) of the time", words).groups()
    ends = [float(end) for end in re.findall(r"[\d.]+", span)]
    assert risks[distances(hit)].between(ends[0] - 0.051, ends[-1] + 0.051).all()
    missed = [each for run in re.findall("From (.+) behind it cannot", words) for each in distances(run)]
    assert not risks[missed].any()
    assert sorted(distances(hit) + missed) == list(risks.loc[: longest_throw(rules)].index)
    assert rules != PARCHIS or missed == [6]


@pytest.mark.parametrize(
    ("furthest", "named"),
    [(57, ["halfway", "just inside", "at home"]), (30, ["halfway"]), (22, ["on the second star"])],
)
def test_no_worth_is_given_for_a_place_that_pieces_all_but_never_reach(furthest, named):
    places = pd.Series(range(2, 58))
    squares = pd.DataFrame({"progress": places, "landings": (places <= furthest) * 0.3 + 0.001})
    worth = pd.DataFrame({"progress": places, "gain": 0.5, "gain_low": 0.4, "gain_high": 0.6})
    words = part("worth_of_pieces", Rules.preset("points"), squares=squares, piece_worth=worth)
    listed = re.findall("- A piece (.+) is worth", words)
    assert all(line.startswith(name) for line, name in zip(listed, named, strict=True))
    assert ("such as home" in words) == (furthest < 57)


def test_naming_the_colours_changes_only_the_words_for_a_start():
    for place in Geometry.of(PARCHIS).places:
        in_a_picture = re.sub(r"\w+'s start", "a start", landmark_words(PARCHIS, place, 0))
        assert in_a_picture == re.sub(
            "the (next|opposite|last) start", "a start", landmark_words(PARCHIS, place)
        )


def test_the_guide_says_whom_its_players_meet_and_where_their_changes_start():
    run = ludosim.load(STORED)
    facts = context(Rules(**run.manifest["matches"][0]["rules"]))
    facts |= dict.fromkeys(["picture", "drawing"], lambda name, _: name)
    guide = template("ludosim.studies.guide", "guide.md").render(facts)
    own = run.standings.query("match == 'advice: strong, left to itself'").iloc[0]
    assert f"of those games, and the strong player {100 * own['win_rate']:.1f}%" in guide
    assert "The rivals were simple bots" in guide
    assert "best of the bots" not in guide


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (
            Rules.preset("points"),
            ["24 turns", "the player with the most points wins", "scores 56 points on top"],
        ),
        (
            Rules.preset("points", teams=True),
            ["the team with the most points wins", "its two players' totals"],
        ),
        (Rules.preset("points", turn_limit="off"), ["do not decide who wins", "one point for each square"]),
        (Rules(turn_limit=30), ["30 turns", "the greatest distance wins", "start square counts 1"]),
        (Rules(turn_limit=30, ranking="score"), ["the highest score wins", "at home scores 100"]),
    ],
    ids=str,
)
def test_the_scoring_is_explained_where_the_game_keeps_a_score(rules, said):
    assert [words for words in said if words not in part("scoring", rules)] == []
    assert not part("scoring", PARCHIS).strip()


@pytest.mark.parametrize("name", ["guide.md", "appendix.md"])
def test_a_chance_of_winning_is_never_given_in_plain_points(name):
    run = ludosim.load(STORED)
    facts = context(Rules(**run.manifest["matches"][0]["rules"]))
    facts |= dict.fromkeys(["picture", "drawing"], lambda name, _: name)
    words = template("ludosim.studies.guide", name).render(facts)
    assert set(re.findall(r"(\S+) \W*points?\b", words, re.IGNORECASE)) == {"percentage"}
