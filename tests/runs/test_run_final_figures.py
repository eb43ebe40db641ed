"""Run folders of variants that differ in whether they have final points, and in shared first places."""

from pathlib import Path

import pandas as pd
import pytest
from run_folders import config, contents

import ludosim

VARIANTS = """
[variants.points]
turn_limit = 2
ranking = "points"
start_out = 4
[variants.distance]
turn_limit = 2
players = 3
"""


def test_a_variant_has_only_the_figures_that_decide_it(run):
    run(config("games = 200\nkeep_games = true", VARIANTS))
    saved = ludosim.load("out")
    for column, variant in (("mean_points", "points"), ("mean_distance", "distance")):
        assert set(saved.standings.dropna(subset=column)["variant"]) == {variant}
    shared = saved.stats.set_index("variant")["shared_first"]
    assert shared.dtype == "int64"
    assert shared["base"] == 0 < shared["points"]
    games = pd.read_parquet("out/games")
    filled = games.filter(regex="points_|distance_").notna().groupby(games["variant"], observed=True).all()
    assert filled.sum(axis=1).to_dict() == {"base": 0, "points": 4, "distance": 3}
    own = games.query("variant == 'points'")
    points = own.filter(like="points_").to_numpy()[own.filter(like="agent_").to_numpy() == "mixed"]
    assert saved.standings.set_index(["variant", "agent"])["mean_points"]["points", "mixed"] == pytest.approx(
        points.mean()
    )


def test_the_points_of_saved_chunks_count_when_a_run_goes_on(run):
    run(config("games = 100\nkeep_games = true", VARIANTS))
    for folder in ("out", "whole"):
        run(config("games = 300\nkeep_games = true", VARIANTS), folder)
    assert contents("out") == contents("whole")
    assert ludosim.reproduce("out").identical


@pytest.mark.slow
def test_the_terminal_and_the_report_show_them(command, real_report):
    out = command("run", config("games = 200", VARIANTS), "--out", "out").out
    points = ludosim.load("out").standings["mean_points"].dropna().iloc[0]
    page = Path("out/report.html").read_text(encoding="utf-8")
    for text in (out, page):
        assert f"{points:.1f} " in text
    assert "Shared first" in out
    assert all(words in page for words in ("Final points", "Final distance", "First place was shared in"))
