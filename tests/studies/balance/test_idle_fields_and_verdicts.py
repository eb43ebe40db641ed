"""A field that has no bearing changes no verdict, whether it is the house rule or a part of the base."""

import random
from pathlib import Path

import pandas as pd
import pytest

import ludosim
from ludosim import Rules
from ludosim.arena.executor import Executor
from ludosim.arena.match import play_matches
from ludosim.runs.common_tables import folder_tables
from ludosim.runs.config.files import config_from
from ludosim.runs.kind import plan_experiment
from rule_strategies import idle_changes, random_rarer_rules, random_rules

pytestmark = pytest.mark.slow

RANDOM_RULES = [(random_rarer_rules if seed % 2 else random_rules)(random.Random(seed)) for seed in range(12)]
# Asked to try any other idle field, a study first adds the rule that gives it a bearing.
TRIED_AS_THEY_ARE = {
    "turn_seconds",
    "ranking",
    "pieces_to_win",
    "safe_stars",
    "entry",
    "entry_tries",
    "clear_start",
}


def figures(base, house_rule, agents):
    """The house rule has one label, and so the same dice, in every study."""
    fields = {"rules": dict(base), "variants": {"rule": house_rule}, "agents": agents}
    config, _, matches, *_ = plan_experiment(
        config_from({"kind": "balance", "seed": 1, "games": 60, "max_rolls": 1500, **fields}), Path()
    )
    tables = folder_tables(
        dict(zip(matches, play_matches([*matches.values()], Executor(jobs=1)), strict=True)), config
    )
    names = ("differences", "cross_checks", "modes")
    return pd.concat(tables[name].drop(columns="rules", errors="ignore") for name in names)


def assert_no_figure_changes(rules, agents):
    rules = rules.replace(play_on=False)  # or else `ranking` would be tried with that as well
    copy = figures(rules, {}, agents)
    assert not copy["real"].dropna().any()
    for change in idle_changes(rules):
        pd.testing.assert_frame_equal(figures(rules.replace(**change), {}, agents), copy, obj=str(change))
        if change.keys() <= TRIED_AS_THEY_ARE:
            pd.testing.assert_frame_equal(figures(rules, change, agents), copy, obj=str(change))


@pytest.mark.parametrize("rules", [Rules(safe_starts=False), Rules.preset("points"), *RANDOM_RULES], ids=str)
def test_an_idle_field_changes_no_figure_of_one_player(rules):
    assert_no_figure_changes(rules, ["heuristic@1"])


@pytest.mark.parametrize("rules", [Rules(players=2, pieces=2), Rules.preset("points", players=2)], ids=str)
def test_an_idle_field_changes_no_figure_of_the_usual_players(rules):
    assert_no_figure_changes(rules, [])


def test_a_mere_ranking_does_not_make_games_shorter(tmp_path):
    base, ranking = {"safe_starts": False, "play_on": False}, {"ranking": "points"}
    run = ludosim.balance(base=base, set=ranking, agent="heuristic", games=20_000, seed=1, out=tmp_path)
    assert not run.differences["real"].any()
    assert run.differences.set_index("measure").loc["throws", "verdict"] == "no difference"
