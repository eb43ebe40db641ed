"""`ludosim.load` and `ludosim reproduce`."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from run_folders import FIRST_MOVE_BOT, QUICK_RULES, chunk_files, config, contents, started, write

import ludosim
from ludosim.agents.builtin.registry import BUILT_INS


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


@pytest.mark.slow
@pytest.mark.parametrize("label", ["NA", "007", "1e3", "=1+1", "-2", "@x", "'quoted", 'a,"b"\nc', "../é<b>"])
def test_labels_come_back_as_typed_and_are_no_formulas(run, label):
    quoted = json.dumps(label)
    top = f'seed = 1\ngames = 4\nkeep_games = true\nagents = [{{{quoted} = "fast"}}]\n'
    run(write("study.toml", f"{top}[variants.{quoted}]\nplayers = 2"))
    loaded = ludosim.load("out")
    assert loaded.standings.iloc[1][["variant", "match", "agent"]].tolist() == [label] * 3
    assert loaded.games.iloc[-1][["variant", "agent_0"]].tolist() == [label] * 2
    cells = pd.read_csv("out/standings.csv", dtype=str, keep_default_na=False).agent
    assert not cells.str.match("[=+@-]").any()


@pytest.mark.slow
def test_rows_are_the_games_of_the_match(run):
    run(config("games = 40_000\nkeep_games = true", "[rules]\npieces = 1\n[sweep]\nplayers = [2, 3]"))
    rows = ludosim.load("out").games.query("variant == 'base, players=2'")
    rules = ludosim.Rules(players=2, pieces=1)
    expected = ludosim.match(["mixed", "random"], rules, 40_000, seed=1, keep_games=True).games
    assert rows[expected.columns].to_dict("list") == expected.to_dict("list")
    assert rows[["agent_2", "place_2"]].isna().all(axis=None)
    assert len(pd.read_parquet("out/games")) == 80_000


def test_rates_that_are_undefined_load_as_missing_numbers(run):
    assert run(config("games = 5\nmax_rolls = 2"))["standings"][0]["win_rate"] is None
    assert ludosim.load("out").standings.win_rate.isna().all()


def test_results_show_in_a_notebook_with_names_as_text(run):
    run(config("games = 5", agents=["<i>=fast", "random"]))
    for result in (ludosim.load("out"), ludosim.match(["<i>=fast", "random"], games=5)):
        assert "&lt;i&gt;" in result._repr_html_()
        assert "<i>" not in result._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda: shutil.rmtree("out"), "there is no folder"),
        (lambda: Path("out/manifest.json").unlink(), "is not a run folder"),
        (lambda: write("out/manifest.json", '{"format": 1'), "manifest.json is damaged"),
        (lambda: write("out/manifest.json", '{"format": 1}'), "manifest.json is damaged"),
        (lambda: edit("out/manifest.json", '"chunk_games"', '"x"'), "manifest.json is damaged"),
        (lambda: edit("out/manifest.json", '"format": 2', '"format": 3'), "upgrade ludosim"),
        (lambda: edit("out/standings.csv", "mixed", "fast"), "standings.csv is missing, damaged or edited"),
        (lambda: shutil.rmtree("out/games"), "parquet is missing or damaged"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_refused(run, damage, words):
    run(config("games = 5\nkeep_games = true"))
    damage()
    with pytest.raises(ludosim.InputError, match=words):
        _ = ludosim.load("out").games


@pytest.mark.slow
def test_reproduce_plays_all_or_a_sample_and_writes_nothing(run, command):
    run(config("games = 65_536", QUICK_RULES + "[sweep]\ndice = [1, 2]"))
    before = contents("out")
    assert command("reproduce", "out")[:2] == (
        0,
        "The run is identical: 131,072 of its 131,072 games were played again.\n",
    )
    sampled = json.loads(command("reproduce", "out", "--sample", 1, "--json").out)
    assert (sampled["identical"], sampled["games"]) == (True, 32_768)
    assert contents("out") == before


def test_a_run_that_was_published_without_its_chunks_reproduces(run, command):
    run(config("precision = 0.02\nkeep_games = true", seed=None))
    shutil.rmtree("out/chunks")
    shutil.rmtree("out/games")
    assert command("reproduce", "out").code == 0
    assert "leave out --sample" in command("reproduce", "out", "--sample", 1).err


def test_reproduce_names_an_edited_cell_and_a_damaged_chunk(run, command):
    wins = run(config("games = 1000"))["standings"][0]["wins"]
    edit("out/standings.csv", f",{wins},", ",999,")
    chunk_files("out")[0].write_text("{}")
    done = command("reproduce", "out")
    assert done.code == 1
    assert f"wins on line 2, which has 999 and is now {wins}" in done.out
    assert f"{chunk_files('out')[0]} is damaged" in done.out


def test_reproduce_names_the_file_that_changed_and_can_play_its_copy(run, command):
    write("helper_of_bot.py", "PICK = 0\n")
    write("bot.py", "from helper_of_bot import PICK\n" + FIRST_MOVE_BOT.replace("0", "PICK"))
    run(config("games = 30", agents=["bot.py", "random"]))
    write("helper_of_bot.py", "PICK = -1\n")
    done = command("reproduce", "out")
    assert done.code == 1
    assert "1 of 1 chunks went otherwise, first that of games 0 to 29" in done.out
    assert "helper_of_bot.py has changed since the run" in done.out
    assert command("reproduce", "out", "--kept-files").code == 0


def test_a_moved_folder_reproduces_without_the_original_files(run, command, monkeypatch):
    write("project/my bot.py", FIRST_MOVE_BOT)
    write("project/weights/greedy.toml", "[weights]\ncapture = 20")
    run(
        config(
            "games = 30", agents=["my bot.py", "weights/greedy.toml:epsilon=0.1"], name="project/study.toml"
        )
    )
    shutil.move("out", "archive")
    shutil.rmtree("project")
    monkeypatch.chdir("archive")
    done = command("reproduce", ".")
    assert (done.code, "the run's copy played" in done.out) == (0, True)


def test_reproduce_plays_the_version_of_a_built_in_that_the_run_had(run, command, monkeypatch):
    run(config("games = 100"))

    class Newer(BUILT_INS["fast"][0]):
        version = 2

    monkeypatch.setitem(BUILT_INS, "mixed", (*BUILT_INS["mixed"], Newer))
    assert command("reproduce", "out").code == 0


def test_reproduce_names_other_game_behaviour(run, command, monkeypatch):
    run(config("games = 100"))
    monkeypatch.setattr("ludosim.plumbing.version.BEHAVIOUR_VERSION", 99)
    monkeypatch.setitem(BUILT_INS, "mixed", BUILT_INS["fast"])
    assert "this ludosim has 99" in command("reproduce", "out").out
    assert "game behaviour" in command("run", "study.toml", "--out", "out").err


def test_reproduce_suspects_a_plug_in_when_nothing_has_changed(run, command):
    write("bot.py", "import random\ndef choose(state, rng):\n    return random.choice(state.moves)\n")
    run(config("games = 30", agents=["bot.py", "random"]))
    done = command("reproduce", "out")
    assert (done.code, "a global generator" in done.out) == (1, True)


@pytest.mark.slow
def test_a_label_with_a_carriage_return_comes_back(run):
    run(config("games = 10", QUICK_RULES + '[variants."a\\rb"]\ndice = 2\n'))
    assert list(ludosim.load("out").stats["variant"]) == ["base", "a\rb"]


@pytest.mark.slow
def test_tables_print_where_the_locale_is_ascii():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    with started("match", "random", "--games", 10_000, env=ascii_only, encoding="utf-8") as process:
        printed, _ = process.communicate()
    assert (process.returncode, "±" in printed) == (0, True)
