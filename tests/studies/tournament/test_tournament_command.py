"""`ludosim tournament`, the kind `tournament` and the function, end to end."""

import json

import pandas as pd
import pytest

from ludosim import Rules, tournament
from ludosim.cli.main import main

AGENTS = ["random", "fast", "mixed"]
COMMAND = ["tournament", *AGENTS, "--rules", "playgridia", "--set", "players=2", "--seed", "1"]


@pytest.fixture
def ludosim(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        out, err = capsys.readouterr()
        return stop.value.code, json.loads(out) if "--json" in arguments else out, err

    return run


@pytest.mark.slow
def test_the_command_a_config_and_the_function_agree(ludosim, tmp_path):
    (tmp_path / "cup.toml").write_text(
        f'kind = "tournament"\nseed = 1\ngames = 3000\nagents = {AGENTS}\n'
        '[rules]\npreset = "playgridia"\nplayers = 2\n[variants.teams]\nplayers = 4\nteams = true\n'
    )
    _, typed, _ = ludosim(*COMMAND, "--games", "3e3", "--jobs", "2", "--json")
    code, out, _ = ludosim("run", "cup.toml", "--jobs", "1")
    called = tournament(AGENTS, Rules.preset("playgridia", players=2), games=3000, seed=1)
    assert code == 0
    assert "The ranking holds across the 2 variants" in out
    assert called.ratings["agent"].tolist() == ["mixed", "fast", "random"]
    for name in ("ratings", "win_matrix"):
        written = pd.read_csv(tmp_path / "runs" / "cup" / f"{name}.csv").query("variant == 'base'")
        pd.testing.assert_frame_equal(written, getattr(called, name))
        pd.testing.assert_frame_equal(pd.DataFrame(typed[name]), getattr(called, name))


@pytest.mark.slow
def test_more_games_add_to_those_in_the_folder(ludosim):
    ludosim(*COMMAND, "--games", "600", "--out", "grown")
    _, grown, _ = ludosim(*COMMAND, "--games", "900", "--out", "grown", "--json")
    _, fresh, _ = ludosim(*COMMAND, "--games", "900", "--out", "fresh", "--json")
    assert (grown["new_games"], fresh["new_games"]) == (300, 900)
    assert grown["ratings"] == fresh["ratings"]


def test_one_agent_is_refused_and_nothing_is_written(ludosim, tmp_path):
    code, _, err = ludosim("tournament", "fast")
    assert (code, list(tmp_path.iterdir())) == (2, [])
    assert "two agents or more" in err


def test_the_result_of_a_sweep_says_whether_the_ranking_holds():
    result = tournament(["fast", "random"], sweep={"players": [2, 4]}, games=400, seed=1, jobs=1)
    assert result.rank_changes.empty
    assert "The ranking holds across the 2 variants" in str(result)


def test_the_result_shows_in_jupyter_with_names_as_text():
    result = tournament({"<b>$x$": "fast", "other": "random"}, games=200, seed=7, jobs=1)
    ratings, seed = result.ratings, result.seed
    page = result._repr_html_()
    row = ratings.set_index("agent").loc["<b>$x$"]
    assert f">&lt;b&gt;$x$</td><td>{row['rank']}</td><td>{row['rating']:.0f}</td>" in page
    assert "mathjax_ignore" in page
    assert f"Seed {seed}." in page


def test_a_fault_of_many_line_ups_is_told_once_at_the_callers_line():
    with pytest.warns(UserWarning, match="unfinished|no winner") as caught:
        tournament([{name: "random"} for name in "abcde"], games=10, seed=1, jobs=1, max_rolls=5)
    assert sum("were unfinished" in str(each.message) for each in caught) == 1
    assert {each.filename for each in caught} == {__file__}
