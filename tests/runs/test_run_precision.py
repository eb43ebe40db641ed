"""`precision` in place of `games`."""

import pytest
from run_folders import QUICK_RULES, chunk_files, config, contents

import ludosim


def margin(rows):
    return max(
        max(row["win_rate_high"] - row["win_rate"], row["win_rate"] - row["win_rate_low"]) for row in rows
    )


def test_it_stops_at_the_first_chunk_that_is_precise_enough(run):
    result = run(config("precision = 0.005"))
    before = int(chunk_files("out")[-1].stem.partition("-")[0])
    earlier = ludosim.match(["mixed", "random"], ludosim.Rules(players=2, pieces=2), before, seed=1)
    assert margin(result["standings"]) <= 0.005 < margin(earlier.standings.to_dict("records"))
    assert before < result["stats"][0]["games"] <= before * 1.125


@pytest.mark.slow
def test_each_variant_stops_at_its_own_game_for_any_jobs(run):
    study = config(
        "precision = 0.01\nkeep_games = true", QUICK_RULES + "[sweep]\nplayers = [2, 4]", ["random"] * 2
    )
    two, four = run(study, "one", "--jobs", 1)["stats"]
    run(study, "four", "--jobs", 4)
    assert contents("one") == contents("four")
    assert four["games"] < two["games"]


@pytest.mark.slow
def test_a_finer_precision_plays_only_the_new_games_and_a_coarser_none(run):
    study = config("precision = 0.005")
    whole = run(study, "unbroken")["new_games"]
    coarse = run(study, "out", "--precision", 0.01)
    assert run(study)["new_games"] == whole - coarse["new_games"]
    assert contents("out") == contents("unbroken")
    again = run(study, "out", "--precision", 0.01)
    assert (again["new_games"], again["standings"]) == (0, coarse["standings"])


def test_an_agent_that_plays_itself_is_measured_by_order_of_play(run):
    assert margin(run(config("precision = 0.01", agents=["random"]))["by_order"]) <= 0.01


def test_a_tournament_reaches_it_at_every_table(run):
    result = run(config('kind = "tournament"\nprecision = 0.02', agents=["mixed", "fast", "random"]))
    assert 0.015 < margin(result["standings"]) <= 0.02
    assert len({row["games"] for row in result["stats"]}) == 1


@pytest.mark.parametrize("top", ["precision = 0.001\ngames = 5000", "precision = 0.05\nmax_rolls = 3"])
def test_a_precision_out_of_reach_ends_with_a_warning(run, top):
    result = run(config(top))
    assert result["stats"][0]["games"] <= 5000
    assert "was not reached" in result["warnings"][-1]
