"""`run`, `balance`, `guide` and `reproduce`, called from Python."""

import json
from pathlib import Path

import numpy as np
import pytest
from run_folders import FIRST_MOVE_BOT, chunk_files, config, contents, write

from ludosim import InputError, Rules, balance, guide, load, reproduce, run
from ludosim.plumbing.notices import ResultWarning
from ludosim.runs.store.chunks import ChunkStore

QUICK = Rules(players=2, pieces=2)
STUDY = {"agents": ["mixed", "random"], "rules": QUICK, "seed": 1}


class FirstMove:
    def choose(self, state, rng):
        return state.moves[0]


@pytest.mark.slow
def test_a_dict_a_file_and_the_command_give_one_run_and_only_the_command_prints(command, capsys):
    from_dict = run(STUDY, games=1e3, keep_games=True)
    run(Path(config()), out="file", games="1000", keep_games=True)
    assert capsys.readouterr() == ("", "")
    command("run", "study.toml", "--out", "command", "--games", 1000, "--keep-games")
    assert from_dict.folder == Path("runs/match").absolute()
    assert len(from_dict.games) == 1000
    assert contents("file") == contents("command")
    assert contents("file", "*.csv") == contents("runs/match", "*.csv")


@pytest.mark.slow
def test_a_variant_that_is_a_rules_object_is_played_exactly():
    variants = {"usual": Rules(), "parchis": Rules.preset("parchis"), "walls": {"pairs": "walls"}}
    played = run(STUDY | {"variants": variants}, games=4).manifest["matches"]
    expected = [QUICK, Rules(), Rules.preset("parchis"), QUICK.replace(pairs="walls")]
    assert [Rules(**match["rules"]) for match in played] == expected


@pytest.mark.slow
def test_paths_and_arrays_make_a_run_that_resumes_and_reproduces():
    study = STUDY | {
        "agents": (Path(write("bot.py", FIRST_MOVE_BOT)), "random"),
        "sweep": {"dice": np.arange(1, 3)},
    }
    first = run(study, games=np.int64(6), jobs=1)
    again = run(first.manifest["config"], games=10, jobs=1)
    assert (again.folder, again._new_play.games) == (first.folder, 8)
    assert reproduce(again, jobs=1).identical


def nested_in_itself():
    table = {}
    table["again"] = table
    return table


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: run(STUDY | {"agents": [FirstMove(), "random"]}), "agents: .*FirstMove object.*a .py file"),
        (lambda: run(STUDY | {"agents": {"mine": FirstMove().choose}}), "agents: .*choose.* is no agent"),
        (lambda: run(STUDY | {"agents": [Path("fast")]}), "fast: there is no such file"),
        (lambda: run(STUDY | {"gams": 5}), "did you mean 'games'"),
        (lambda: run(STUDY | {"Seed": 2}), "given twice"),
        (lambda: run(STUDY | {"sweep": nested_in_itself()}), "nested deeper"),
        (lambda: run(["mixed", "random"]), "config, if not a dict: must be a path"),
        (lambda: run("leaderbord"), "did you mean 'leaderboard'"),
        (lambda: run(STUDY, games=0), "games: must be a whole number"),
        (lambda: run(STUDY, out=5), "out: must be a path"),
        (lambda: balance(agent=FirstMove()), "FirstMove object"),
        (lambda: balance(set=QUICK), "must be a table or a dict, such as"),
        (lambda: balance(set={"pair": "walls"}), "did you mean 'pairs'"),
        (lambda: balance(sweep={"dice": []}), "the list is empty"),
        (lambda: guide(2), "rules must be ludosim.Rules"),
        (lambda: reproduce("nowhere"), "there is no folder"),
        (lambda: reproduce("nowhere", sample=0), "sample: must be a whole number"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(call, words):
    with pytest.raises(InputError, match=words):
        call()
    assert list(Path().iterdir()) == []


def test_warnings_name_the_callers_line_and_are_the_same_after_loading():
    with pytest.warns(ResultWarning) as caught:
        result = run(STUDY | {"max_rolls": 60}, games=200, precision=0.001)
    assert {each.filename for each in caught} == {__file__}
    assert tuple(str(each.message) for each in caught) == result.warnings == load(result.folder).warnings
    for words in ("were unfinished", "had no winner", "was not reached"):
        assert any(words in warning for warning in result.warnings)


@pytest.mark.slow
def test_a_dry_run_is_an_estimate_and_writes_nothing():
    estimate = run("quickstart", games=100, dry_run=True)
    assert estimate.games_to_play == estimate.matches.games.sum() == 100 * len(estimate.matches)
    assert (estimate.folder, estimate.estimated_seconds > 0) == (Path("runs/quickstart"), True)
    assert "Nothing was written" in repr(estimate)
    assert "<table " in estimate._repr_html_()
    assert not Path("runs").exists()


def test_a_dry_run_says_that_a_comparison_may_stop_early():
    assert "That is the limit" in repr(run({"kind": "compare", "new": "fast", "old": "random"}, dry_run=True))


def test_a_result_as_text_has_no_escape_codes_in_jupyter(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" not in str(run({"agents": ["fast"]}, games=10, dry_run=True))


def interrupt_as_numba_wraps_it():
    raise SystemError("returned a result with an exception set") from KeyboardInterrupt()


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.slow
@pytest.mark.parametrize("stop", [interrupt, interrupt_as_numba_wraps_it])
def test_ctrl_c_reaches_the_caller_and_the_command_exits_with_130(command, monkeypatch, stop):
    save = ChunkStore.write
    with monkeypatch.context() as patch:
        patch.setattr(ChunkStore, "write", lambda *arguments: (save(*arguments), stop()))
        with pytest.raises(KeyboardInterrupt, match="Finished chunks are saved"):
            run(config(), out="out", games=70_000, jobs=1)
        done = command("run", "study.toml", "--out", "out", "--games", 70_000, "--jobs", 1)
    assert (done.code, "Stopped. Finished chunks are saved" in done.err) == (130, True)
    assert run("study.toml", out="out", games=70_000)._new_play.games == 70_000 - 2 * 32_768


@pytest.mark.slow
def test_reproduce_says_what_differs():
    result = run(STUDY, games=100)
    assert repr(reproduce(result)) == "The run is identical: 100 of its 100 games were played again."
    chunk_files(result.folder)[0].write_text("{}")
    damaged = reproduce(str(result.folder))
    assert (damaged.identical, bool(damaged)) == (False, False)
    assert "is damaged" in damaged._repr_html_()


@pytest.mark.slow
def test_balance_takes_dicts_and_plays_what_its_command_plays(command):
    changes = {"base": {"pieces": 2}, "set": {"entry": (1, 6)}, "sweep": {"dice": range(1, 3)}}
    result = balance(Rules(players=2), **changes, agent="fast", games=40, seed=1)
    flags = (
        "--base players=2 --base pieces=2 --set entry=1,6 --sweep dice=1,2 --agent fast --games 40 --seed 1"
    )
    printed = json.loads(command("balance", *flags.split(), "--out", "command", "--json").out)
    assert printed["matches"] == result.manifest["matches"]
    assert contents("command", "*.csv") == contents("runs/balance", "*.csv")
    assert "entry=1,6, dice=2" in set(result.differences.variant)


@pytest.mark.slow
def test_guide_writes_the_guide(real_report):
    result = guide(Rules(players=2, pieces=2), games=20, seed=1)
    assert result.folder == Path("runs/guide").absolute()
    assert (result.folder / "guide.html").is_file()
    assert len(result.advice)
