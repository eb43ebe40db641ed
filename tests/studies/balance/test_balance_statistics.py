"""Verdicts on effects that are known: none, planted, or hidden by unfinished games."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import ludosim
from ludosim import Rules
from ludosim.arena.executor import Executor
from ludosim.arena.match import play_matches
from ludosim.runs.common_tables import folder_tables
from ludosim.runs.config.files import config_from
from ludosim.runs.kind import plan_experiment
from ludosim.studies.balance import plots
from ludosim.studies.balance.findings import base_findings
from ludosim.studies.balance.measures import games_to_tell
from ludosim.studies.balance.verdicts import rule_verdicts
from ludosim.studies.balance.wording import change

SHORT = {"players": 2, "pieces": 2}
UNFITTED = ["heuristic@1"]  # It spends no time on fitting itself to unusual rules.


def planned(**fields):
    """With `heuristic` alone, which is fast. test_players.py has the usual players."""
    usual = {"kind": "balance", "seed": 1, "rules": SHORT, "agents": ["heuristic"]}
    return plan_experiment(config_from(usual | fields), Path())


def study(**fields):
    config, _, matches, *_ = planned(**fields)
    return folder_tables(
        dict(zip(matches, play_matches(list(matches.values()), Executor(jobs=1)), strict=True)), config
    )


def differences(**fields):
    return study(**fields)["differences"].set_index("measure")


@pytest.fixture(scope="module")
def copies():
    """The base sixty times over, each on dice of its own."""
    return study(games=1_000, variants={f"copy {number}": {} for number in range(60)})


@pytest.mark.slow
def test_no_effect_is_found_in_copies_of_the_base_on_other_dice(copies):
    assert copies["stats"]["signature"].is_unique
    assert copies["differences"].query("measure == 'throws'")["difference"].all()
    assert not copies["differences"]["real"].any()


@pytest.mark.slow
def test_intervals_are_as_wide_as_the_copies_scatter(copies):
    for name, rows in copies["measures"].query("measure != 'unfinished'").groupby("measure"):
        claimed = (rows["value_high"] - rows["value_low"]).mean() / 2 / 1.96
        # The bounds of a quantile are whole numbers, and err on the safe side.
        assert (0.55 if name.endswith("_throws") else 0.72) < rows["value"].std() / claimed < 1.28, name


@pytest.mark.slow
def test_the_intervals_of_differences_widen_with_their_number(copies):
    throws = copies["measures"].query("measure == 'throws'")
    errors = (throws["value_high"] - throws["value"]).to_numpy()[:2] / stats.t.isf(0.025, 999)
    row, tail = copies["differences"].query("measure == 'throws'").iloc[0], 0.025 / len(copies["differences"])
    margin = stats.t.isf(tail, 999) * np.hypot(*errors)
    assert row["difference_high"] - row["difference"] == pytest.approx(margin, rel=0.005)
    assert row["detectable"] == pytest.approx(margin + stats.norm.ppf(0.8) * np.hypot(*errors), rel=0.01)


def test_a_planted_unfairness_is_found_in_the_seats_alone():
    """When the host always begins, the first player's edge becomes seat 0's, and nothing else changes."""
    race = {"players": 2, "pieces": 1, "start_out": 1, "entry": "any"}
    found = differences(games=60_000, rules=race, variants={"host": {"first_player": "host"}})
    assert set(found.index[found["real"]]) == {"seat_0_edge", "seat_1_edge"}
    seat = found.loc["seat_0_edge"]
    assert seat["verdict"] == "matters"
    assert seat["difference_low"] < found.loc["order_1_edge", "base_value"] < seat["difference_high"]


def test_the_threshold_parts_what_matters_from_what_is_small():
    fields = {"games": 3_000, "variants": {"any": {"finish": "any"}}}
    throws = differences(**fields).loc["throws"]
    percent = -100 * throws["difference"] / throws["base_value"]
    for threshold, verdict in ((percent - 0.01, "matters"), (percent + 0.01, "small")):
        assert differences(**fields, threshold_percent=threshold).loc["throws", "verdict"] == verdict


def test_measures_are_those_of_the_games():
    tables = study(games=2_000, pace=30, rules={"teams": True, "pieces": 1}, variants={"copy": {}})
    rules, (own_seed, other_seed) = Rules(teams=True, pieces=1), tables["stats"]["seed"][:2]
    games = ludosim.match(["heuristic"], rules, 2_000, own_seed, keep_games=True).games
    skill = ludosim.match(["heuristic", "random"], rules, 2_000, other_seed).standings["win_share"][0]
    expected = {
        "throws": games["rolls"].mean(),
        "minutes": games["rolls"].mean() / 2,
        "median_throws": games["rolls"].quantile(0.5, "lower"),
        "long_throws": games["rolls"].sort_values().iloc[1_899],
        "captures": games["captures"].mean(),
        "seat_1_edge": (games["place_1"] == 1).mean() - 0.5,
        "strong_wins": skill,
        "choices": 0,
        "forced_share": 1,
    }
    base = tables["measures"].query("variant == 'base'").set_index("measure")["value"]
    assert dict(base[list(expected)]) == pytest.approx(expected)


def test_the_games_to_tell_give_a_test_its_power():
    games = round(games_to_tell(0.27, 0.25))
    assert stats.binom.sf(stats.binom.isf(0.05, games, 0.25), games, 0.27) == pytest.approx(0.8, abs=0.015)


def test_rates_that_depend_on_the_number_of_sides_get_no_verdict():
    found = differences(games=3_000, variants={"four": {"players": 4}})
    assert set(found.loc[["skill_edge", "strong_wins", "comebacks"], "verdict"]) == {"not comparable"}
    assert abs(found.loc["seat_0_edge", "difference"]) < 0.05


def test_unfinished_games_leave_lengths_unknown():
    found = differences(games=3_000, max_rolls=40, variants={"slow": {"pieces": 4}})
    assert set(found.loc[["throws", "median_throws", "captures", "order_1_edge"], "verdict"]) == {
        "not known yet"
    }


def test_a_variant_that_is_cut_short_is_still_known_to_be_longer():
    found = differences(games=1_000, max_rolls=400, variants={"slow": {"players": 4, "pieces": 4}})
    assert found.loc[["throws", "unfinished"], "matters"].all()
    assert np.isnan(found.loc["throws", "difference_high"])
    assert set(found.loc[["no_move_share", "forced_share"], "verdict"]) == {"not known yet"}


def test_a_verdict_begins_with_the_games_that_did_not_end():
    tables = study(games=1_000, max_rolls=400, variants={"slow": {"players": 4, "pieces": 4}})
    (found,) = rule_verdicts(tables)
    assert found.verdict.startswith(
        f"Within max_rolls, {tables['stats']['unfinished'][6]} of 1,000 games did not"
    )
    assert "Matters: longer" in found.verdict
    assert "max_rolls" not in " ".join(base_findings(tables))


def test_a_rule_under_which_no_game_ends_is_not_judged(tmp_path):
    rules, variants = {"players": 2, "start_out": 4, "dice": 2}, {"locked": {"capture_to_unlock": True}}
    (pacifist := tmp_path / "pacifist.toml").write_text("[weights]\ncapture = -250\nenters = 50\n")
    tables = study(games=64, max_rolls=300, agents=[str(pacifist)], rules=rules, variants=variants)
    (found,) = rule_verdicts(tables)
    assert found.verdict.startswith("Within max_rolls, no game ended with this rule. So the rule cannot be")
    assert [row["measure"] for row in found.main] == ["unfinished"]


def test_a_player_that_loses_to_the_weak_one_measures_no_skill():
    tables = study(games=2_000, agents=["random", "heuristic"], variants={"four": {"pieces": 4}})
    skill = tables["differences"].query("topic == 'skill'")
    assert skill["difference_high"].iloc[0] < 0
    assert set(skill["verdict"]) == {"player too weak"}
    assert "the player loses to a simpler one." in rule_verdicts(tables)[0].verdict


def test_a_real_change_of_unknown_size_is_neither_small_nor_large():
    fields = {"games": 3_000, "max_rolls": 130, "variants": {"four": {"pieces": 4}}, "threshold_percent": 500}
    rules = SHORT | {"entry": "any", "finish": "any", "pieces": 1}
    throws = differences(**fields, rules=rules).loc["throws"]
    assert throws["difference_low"] > 0
    assert throws["verdict"] == "not known yet"


def test_a_lopsided_change_is_given_with_both_its_bounds():
    row = {
        "measure": "throws",
        "base_value": 100,
        "difference": 20,
        "difference_low": 5,
        "difference_high": 150,
    }
    assert change(row) == "+20.0% (+5.0 to +150.0)"
    assert change(row | {"difference_high": 35}) == "+20.0% ±15.0"
    assert change(row | {"difference_low": np.nan, "difference_high": np.nan}) == "+20.0% ±?"
    assert change(row | {"base_value": 10}) == "+20.0 (+5.0 to +150.0)"
    assert change(row | {"difference_low": -101, "difference_high": 30}) == "+20.0 (-101.0 to +30.0)"


def test_an_interaction_is_found_only_where_there_is_one():
    """The seat that begins changes no length; doubles shorten a game's turns only with two dice."""
    sweep = {"dice": [2], "doubles_roll_again": [False, True], "first_player": ["random", "host"]}
    found = study(games=4_000, sweep=sweep)["interactions"].query("topic == 'length' and real")
    assert set(found["variant"]) == {
        "dice=2, doubles_roll_again=true",
        "first_player=host, dice=2, doubles_roll_again=true",
    }


@pytest.mark.slow
def test_the_survey_covers_every_field_and_compares_a_rule_with_the_one_it_needs():
    found = (
        study(games=1, rules={}, agents=UNFITTED)["differences"]
        .drop_duplicates("variant")
        .set_index("variant")
    )
    assert {part.partition("=")[0] for label in found.index for part in label.split(", ")} == set(
        Rules.model_fields
    )
    assert dict(found["compared_with"][found["compared_with"] != "base"]) == {
        "players=2, seating=adjacent": "players=2",
        "dice=2, combine_dice=false": "dice=2",
        "dice=2, doubles_roll_again=true": "dice=2",
        "play_on=false, ranking=score": "play_on=false",
        "play_on=false, ranking=points": "play_on=false",
        "stacking=never, home_square=goal": "stacking=never",
        "turn_limit=24, ranking=points, home_points=0": "turn_limit=24, ranking=points",
        "jumps=4,11, jump_rolls_again=true": "jumps=4,11",
        "teams=true, partner_moves=false": "teams=true",
    }
    assert not found["real"].any()


def test_the_whole_survey_fits_its_plots():
    assert len({key.variant for key in planned(rules={}).matches}) <= plots._MOST_ROWS


def test_the_survey_skips_what_its_base_refuses():
    labels = {key.variant for key in planned(rules="parchis").matches}
    assert "pairs=exposed" in labels
    assert not any("dice" in label or "doubles" in label for label in labels)


@pytest.mark.slow
def test_retuning_mends_a_player_that_does_not_understand_the_rules():
    fields = {"games": 4_000, "agents": ["heuristic:capture=-60"], "variants": {"three": {"pieces": 3}}}
    before, after = (
        study(**fields, retune=retune)["measures"].query("measure == 'strong_wins'")
        for retune in (False, True)
    )
    assert (after["value"] > before["value"]).all()


@pytest.mark.slow
def test_where_ties_are_common_the_edges_add_up_and_copies_do_not_differ():
    rules = {"preset": "points", "turn_limit": 2}
    copies = {f"copy {number}": {} for number in range(10)}
    tables = study(rules=rules, games=2_000, agents=UNFITTED, variants=copies)
    assert not tables["differences"]["real"].any()
    base = tables["measures"].query("variant == 'base'").set_index("measure")["value"]
    assert base.filter(like="order_").sum() == pytest.approx(0, abs=1e-12)
    assert base["strong_wins"] == pytest.approx(tables["standings"]["win_rate"][1])
    assert 0 < base["comebacks"] < 0.25
    assert set(tables["differences"].query("measure == 'longest_wait'")["verdict"]) == {"no difference"}


def test_a_second_die_halves_the_throws_but_not_the_minutes():
    tables = study(games=2_000, variants={"two dice": {"dice": 2}})
    base, two = tables["modes"].to_dict("records")
    assert two["throws"] < 0.55 * base["throws"]
    assert two["minutes"] > 0.7 * base["minutes"]
    flat = study(games=2_000, variants={"two dice": {"dice": 2}}, pace=3)["modes"]
    assert flat["minutes"].tolist() == pytest.approx((flat["throws"] / 20).tolist())


def test_every_change_that_matters_is_found_in_words_and_an_unfair_base_is_called_so():
    tables = study(games=30_000, rules={"players": 2, "pieces": 1}, variants={"easy": {"entry": "any"}})
    (verdict,) = rule_verdicts(tables)
    assert verdict.name == "Any throw brings a piece out: easy"
    assert len(verdict.main) == tables["differences"]["matters"].sum() > 8
    assert tables["modes"]["fairness"].tolist() == ["unfair", "unfair"]
    (idle,) = (row for row in verdict.main if row["measure"] == "no_move_share")
    assert " pts " in change(idle)
