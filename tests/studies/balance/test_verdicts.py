"""The words of a balance study, for changes that are planted in the tables of a stored folder."""

import re
from pathlib import Path

import pandas as pd
import pytest

import ludosim
from ludosim.report.parts import Findings, Lead, Table, in_full
from ludosim.stats.intervals import Estimate
from ludosim.studies.balance.differences import Difference, _verdict, cross_checked
from ludosim.studies.balance.output import parts
from ludosim.studies.balance.wording import MEASURES, TOPICS

STORED = Path(__file__).parents[2] / "release" / "folders" / "balance-0.2.0"
BASE_VALUE, THRESHOLD = 100, 5


@pytest.fixture(scope="module")
def stored():
    return {name: table for name, table in ludosim.load(STORED).tables.items() if name != "terms"}


def difference(variant, player, measure, change, margin):
    estimate = Estimate(change, change - margin, change + margin)
    verdict = _verdict(estimate, THRESHOLD, by_bounds=False)
    names = variant, player, "base", MEASURES[measure].topic, measure
    judged = verdict in ("matters", "small"), THRESHOLD, verdict == "matters", margin, verdict
    return Difference(*names, BASE_VALUE + change, BASE_VALUE, *estimate, *judged)


def planted(stored, rules, margin=1, confirmed=None):
    """By rule and measure, `rules` has the change that each player finds. Nothing else changes."""
    player, rows, checks = stored["modes"]["player"][0], [], []
    for rule, changes in rules.items():
        for measure in stored["differences"]["measure"]:
            own, *others = changes.get(measure, [0])
            checked = [difference(rule, f"bot {at}", measure, each, margin) for at, each in enumerate(others)]
            rows.append(cross_checked(difference(rule, player, measure, own, margin), checked))
            rows += (
                [difference(rule, "deep", measure, confirmed.get(measure, 0), margin)] if confirmed else []
            )
            checks += checked

    def for_each_rule(table):
        base, own = (table[is_own] for is_own in (table["variant"] == "base", table["variant"] != "base"))
        return pd.concat([base, *(own.assign(variant=rule) for rule in rules)])

    modes = for_each_rule(stored["modes"])
    return stored | {
        "differences": pd.DataFrame(rows),
        "cross_checks": pd.DataFrame(checks, columns=Difference._fields),
        "measures": for_each_rule(stored["measures"]),
        "modes": pd.concat([modes, modes.assign(player="deep")]) if confirmed else modes,
    }


def lead_of(tables):
    _, lead, *_ = parts(tables)
    assert isinstance(lead, Lead)
    return lead.sentences


def all_words(tables):
    shown = in_full(parts(tables))
    sentences = [words for part in shown if isinstance(part, Findings) for words in part.sentences]
    cells = [cell for part in shown if isinstance(part, Table) for row in part.cells().rows for cell in row]
    return " ".join([*sentences, *cells])


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"minutes": [9, 20, 7]}, "Matters: longer games."),
        ({"minutes": [9, 2, 24]}, "Matters for some players: longer games."),
        ({"minutes": [-0.5, 0, 24]}, "Matters for some players: longer games."),
        ({"minutes": [9, 20, 7], "throws": [14, 2, 32]}, "Matters: longer games."),
        ({"minutes": [-9, -2, -24], "throws": [-14, -9, -32]}, "Matters: fewer throws."),
    ],
)
def test_a_direction_that_no_player_disputes_does_not_depend_on_the_players(stored, changes, verdict):
    tables = planted(stored, {"rule": changes})
    assert lead_of(tables) == [verdict, "As fair as before."]
    assert not re.search("depend(s|ing) on the players", all_words(tables))


def test_a_change_that_every_player_finds_is_not_told_as_that_of_some(stored):
    words = all_words(planted(stored, {"rule": {"minutes": [9, 2, 24]}}))
    assert "a game takes): longer games, by enough to matter for some players." in words


def test_opposite_changes_depend_on_the_players_and_get_no_direction(stored):
    tables = planted(stored, {"rule": {"minutes": [9, -3, 24]}})
    assert lead_of(tables)[0] == "Up or down, depending on the players: minutes in a game."
    assert "longer" not in all_words(tables)


def test_the_lead_names_one_change_in_a_topic_and_the_topics_line_has_them_all(stored):
    tables = planted(stored, {"rule": {"no_move_share": [9], "choices": [-8], "captures": [2]}})
    assert lead_of(tables) == ["Matters: fewer choices.", "As fair as before."]
    _, _, (_, lines), *_ = parts(tables)
    assert [line.partition(" (")[0].lower() for line in lines] == list(TOPICS)
    assert lines[3].startswith(
        "Agency (how often a player has a choice): fewer choices, more wasted throws. "
    )
    assert lines[4].endswith("only a small change.")


def test_few_games_claim_nothing(stored):
    tables = planted(stored, {"rule": {"minutes": [30], "captures": [-30]}}, margin=40)
    assert lead_of(tables) == [
        "Not known yet. These games show no change, but they could hide one that matters."
    ]


def test_the_lead_says_what_a_stronger_player_does_not_bear_out(stored):
    tables = planted(stored, {"rule": {"minutes": [9], "captures": [9]}}, confirmed={"minutes": 8})
    assert lead_of(tables)[-1] == "Not borne out by deep, which played as well: more captures."


def test_an_unfair_game_is_called_so_though_the_rule_changes_nothing(stored):
    tables = planted(stored, {"rule": {}})
    assert lead_of(tables | {"modes": tables["modes"].assign(fairness="unfair")}) == [
        "No difference.",
        "Judged by itself, the game with this rule is unfair, and so is the game without it.",
    ]


def test_each_of_a_few_rules_has_a_line(stored):
    first, second = lead_of(planted(stored, {"a": {"minutes": [-9]}, "b": {"minutes": [2]}}))
    assert first.endswith("a. Matters: shorter games. As fair as before.")
    assert second.endswith("b. Only small changes.")


def test_many_rules_are_counted_and_the_topics_are_explained_before_them(stored):
    changes = {"a": -9, "b": -30, "c": -20, "d": 8, "e": 2, "f": 0}
    tables = planted(stored, {rule: {"minutes": [change]} for rule, change in changes.items()})
    differences = tables["differences"]
    differences.loc[(differences["variant"] == "f") & (differences["topic"] == "drama"), "verdict"] = (
        "not known yet"
    )
    assert lead_of(tables) == [
        "Of the 6 house rules, 4 showed a change that matters, 1 showed little or no change and 1 could "
        "not be judged yet.",
        "Longer games: “d”.",
        "Shorter games: 3 rules, such as “b” and “c”.",
    ]
    _, _, (_, terms), *_ = parts(tables)
    assert "Agency is how often a player has a choice." in terms


def test_no_finding_is_a_wall_of_figures(stored):
    tables = planted(stored, {"rule": {measure: [9, 2, 24] for measure in MEASURES}})
    findings = [words for part in parts(tables) if isinstance(part, Findings) for words in part.sentences]
    assert max(words.count(". ") + 1 for words in findings) <= 3
