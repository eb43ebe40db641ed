"""What is said of an evaluator that learned other rules."""

from dataclasses import replace

import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.self_play.recipe import shipped_folder


def test_estimates_warn_of_any_rule_that_was_not_learned(command):
    done = command(
        "analyse",
        "classic entry=1,6: 0,0,0,5/0,0,0,5/0,0,0,5/0,0,0,5",
        "--evaluator",
        shipped_folder(3) / "classic-4.npz",
    )
    assert "classic-4 learned under rules that differ in entry" in " ".join(done.err.split())


ONE_STEP_FROM_WINNING = "classic pieces_to_win=1: 0,0,0,56/0,0,0,5/0,0,0,5/0,0,0,5 turn=0"


def test_an_evaluator_that_is_named_warns_of_rules_that_it_did_not_learn():
    def warnings(name):
        return ludosim.analyse(ONE_STEP_FROM_WINNING, evaluator=shipped_folder(3) / f"{name}.npz").warnings

    assert warnings("three-spare-4") == ()
    assert "classic-4 learned under rules that differ in pieces_to_win," in warnings("classic-4")[0]
    assert "differ in players," in warnings("classic-3")[0]
    assert "teams," in warnings("classic-teams")[0]


def test_a_file_holds_its_rules_and_one_that_does_not_is_doubted(tmp_path):
    path, rules = tmp_path / "mine.npz", Rules(pieces_to_win=1, entry=(1, 6), turn_seconds=0.5)
    evaluator = replace(Evaluator.read(shipped_folder(3) / "three-spare-4.npz"), command="")
    path.write_bytes(replace(evaluator, rules=rules).to_bytes())
    assert Evaluator.read(path).rules == rules
    with pytest.warns(UserWarning, match="mine may play badly.*differ in pieces, pieces_to_win, entry"):
        ludosim.match([path, "random"], Rules(pieces=2), games=1, seed=1)
    path.write_bytes(replace(evaluator, rules=None).to_bytes())
    assert "does not say" in ludosim.analyse(ONE_STEP_FROM_WINNING, evaluator=path).warnings[0]


@pytest.mark.slow
def test_a_run_and_its_report_warn_where_expectimax_may_be_weak(command, tmp_path):
    config = tmp_path / "study.toml"
    config.write_text(
        'agents = ["mine=expectimax:learning=0", "random"]\ngames = 4\n[variants.open]\nsafe_starts = false\n'
    )
    done = command("run", config, "--out", tmp_path / "out", "--seed", 1)
    assert " ".join(done.err.split()).count("mine may play badly") == 1
    assert "differ in safe_starts" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_compare_warns_of_an_unsuited_evaluator(command):
    done = command(
        "compare",
        "new=expectimax:learning=0",
        "random",
        "--set",
        "safe_starts=false",
        "--max-games",
        40,
        "--seed",
        1,
    )
    assert "new may play badly" in " ".join(done.err.split()), done.err
