"""`ludosim balance` and its run folder."""

import json

import pytest

import ludosim
from ludosim.runs.config.files import read_config, ready_experiments
from ludosim.runs.config.keys import values_in
from ludosim.runs.kind import plan_experiment

SHORT = ["balance", "--base", "players=2", "--base", "pieces=2", "--seed", "1", "--agent", "heuristic"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_verdict_comes_first_and_fits_the_terminal(command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = command(*SHORT, "--set", "Entry=any", "--games", "2e3", "--confirm-games", 40)
    lines = done.out.splitlines()[2:]  # below the title
    assert lines[0] == "Verdict"
    assert lines[1].startswith("  Matters: fewer throws, ")
    assert "Any throw brings a piece out: entry=any" in lines
    assert "Any throw brings a piece out: entry=any, with expectimax" in lines
    assert "Confirmed:" in done.out
    assert max(len(line) for line in lines if "±" in line) <= 80
    page = (tmp_path / "runs/balance/report.html").read_text(encoding="utf-8")
    assert page.index("<main>") < page.index("Matters: fewer throws, ") < page.index("<h2>")
    assert page.count("<img") == 2
    run = ludosim.load("runs/balance")
    assert set(run.stats["games"]) == {2_000, 40}
    assert "Matters: fewer throws, " in run._repr_html_()


@pytest.mark.slow
def test_a_run_resumes_and_reproduces_with_its_counts(command, tmp_path):
    rule = [*SHORT, "--set", "doubles_roll_again=true", "--json"]
    command(*rule, "--games", 100, "--out", "resumed")
    resumed = json.loads(command(*rule, "--games", 300, "--pace", 3, "--out", "resumed").out)
    whole = json.loads(command(*rule, "--games", 300, "--pace", 3, "--out", "whole", "--jobs", 1).out)
    assert (resumed["new_games"], whole["new_games"]) == (18 * 200, 18 * 300)
    assert resumed["measures"] == whole["measures"]
    assert {(row["variant"], row["compared_with"]) for row in whole["differences"]} == {
        ("doubles_roll_again=true", "dice=2"),
        ("dice=2", "base"),
    }
    assert command("reproduce", "resumed").code == 0


@pytest.mark.parametrize(
    ("field", "text", "values"),
    [
        ("die_weights", "1,1,1,1,1,2", ["1,1,1,1,1,2"]),
        ("stars", "usual/4,8", ["usual", "4,8"]),
        ("jumps", "off/4,11", ["off", "4,11"]),
        ("jumps", "off,4", ["off", "4"]),
    ],
)
def test_a_slash_parts_values_that_have_commas(field, text, values):
    assert values_in(field, text) == values


@pytest.mark.slow
def test_a_sweep_with_no_finished_game_claims_nothing(command):
    done = command(*SHORT, "--sweep", "entry=1,6/any", "--sweep", "dice=2", "--games", 1, "--max-rolls", 1)
    assert done.code == 0
    assert "Matters" not in done.out
    assert "dice=2, entry=1,6" in done.out
    assert "unfinished" in done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--set", "pair=walls"], "--set: unknown field 'pair'; did you mean 'pairs'?"),
        (["--base", "players=9"], "--base: players"),
        (["--sweep", "dice="], "dice has no values"),
        (["--sweep", "dice=1"], "only the base's own values"),
        (["--sweep", "heuristic.epsilon=0.1"], "varies rules alone"),
        (["--rules", "parchis", "--set", "doubles_roll_again=true"], "needs dice=2"),
        (["--agent", "random", "--retune"], "cannot fit random"),
        (["--agent", "random"] * 3, "name one"),
        (["--threshold", "-1"], "threshold: must be a number"),
        (["--games"], "requires an argument"),
    ],
)
def test_bad_input_is_refused_before_any_game(command, tmp_path, arguments, words):
    done = command("balance", *arguments)
    assert done.code == 2
    assert words in " ".join(done.err.split())
    assert not (tmp_path / "runs").exists()


def test_the_ready_experiment_confirms_only_its_chosen_rule():
    path = ready_experiments()["balance"]
    matches = plan_experiment(read_config(path).replace(agent=["heuristic"]), path.parent).matches
    assert [key.variant for key in matches if key.match == "expectimax"] == ["base", "blockades, players=4"]
