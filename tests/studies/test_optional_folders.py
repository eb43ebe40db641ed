"""`skill`, `handicap`, `compare` and `tournament` give the same figures with a folder, and resume it."""

import json
import logging
from pathlib import Path

import pandas as pd
import pytest

import ludosim
from ludosim.runs.store.chunks import ChunkStore

pytestmark = pytest.mark.slow

RULES = ludosim.Rules(players=2, pieces=2)
SHARED_WINS = ludosim.Rules(players=3, pieces=2, turn_limit=5)
CLOSE = {"new": "heuristic", "old": "heuristic:epsilon=0.15", "rules": RULES, "margin": 0.002}
UNFITTED = {"new": "heuristic@1", "old": "heuristic@1:epsilon=0.15"}  # Fitting would outlast the games.
STUDIES = {
    "skill": ("skill", {"rules": RULES, "games": 200}),
    "handicap": ("handicap", {"strong": "heuristic", "weak": "random", "rules": RULES, "games": 3000}),
    "tournament": ("tournament", {"agents": ["fast", "mixed", "random"], "rules": RULES, "games": 600}),
    "compare": ("compare", CLOSE | {"old": "heuristic:epsilon=0.02", "max_games": 300_000}),
    "paired": (
        "compare",
        CLOSE | {"against": "mixed", "old": "heuristic:epsilon=0.05", "max_games": 150_000},
    ),
    "adjusted": (
        "compare",
        CLOSE | {"old": "heuristic:epsilon=0.02", "luck_adjusted": True, "max_games": 9000},
    ),
    "shared": (
        "compare",
        CLOSE
        | UNFITTED
        | {"rules": SHARED_WINS, "against": "fast", "luck_adjusted": True, "max_games": 7000},
    ),
}
each_study = pytest.mark.parametrize("study", STUDIES)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda chart: "")


def play(study, **more):
    name, options = STUDIES[study]
    return getattr(ludosim, name)(**{"seed": 1} | options | more)


def figures(result):
    own = {name: value for name, value in vars(result).items() if name[0] != "_" and name != "folder"}
    return {
        name: value.to_csv(float_format="%.9g")
        if isinstance(value, pd.DataFrame)
        else f"{value:.9g}"
        if isinstance(value, float)
        else value
        for name, value in own.items()
    }


def tables_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}


@each_study
def test_a_folder_has_the_same_figures_and_a_page_and_reproduces(study):
    in_memory = play(study)
    assert (in_memory.folder, list(Path().iterdir())) == (None, [])
    saved = play(study, out="out", jobs=1)
    assert figures(saved) == figures(in_memory)
    title, *shown = str(ludosim.load("out")).splitlines()
    assert set(str(in_memory).splitlines()[:-1]) <= {title, *shown}
    assert title in Path("out/report.html").read_text(encoding="utf-8")
    assert ludosim.reproduce("out").identical
    assert ludosim.reproduce("out", sample=1).identical
    assert ludosim.run(ludosim.load("out").manifest["config"], out="out")._new_play.games == 0


@each_study
@pytest.mark.parametrize("chunks", [1, 2])
def test_an_interrupted_study_keeps_its_games_and_its_drawn_seed(study, chunks, monkeypatch, caplog):
    save, saved = ChunkStore.write, []

    def save_and_stop(*arguments):
        saved.append(save(*arguments))
        if len(saved) == chunks:
            raise KeyboardInterrupt

    monkeypatch.setattr("ludosim.runs.kind.draw_seed", lambda: 1)
    with monkeypatch.context() as patch, caplog.at_level(logging.INFO, "ludosim"):
        patch.setattr(ChunkStore, "write", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            play(study, out="stopped", seed=None)
    assert "Drew the seed 1." in caplog.messages
    monkeypatch.setattr("ludosim.runs.kind.draw_seed", lambda: 2)
    with caplog.at_level(logging.INFO, "ludosim"):
        resumed = play(study, out="stopped", seed=None)
    assert any(words.startswith("Resuming") and "with 0 saved" not in words for words in caplog.messages)
    assert figures(resumed) == figures(play(study, out="whole"))
    assert tables_in("stopped") == tables_in("whole")


@pytest.mark.parametrize("study", ["compare", "paired", "adjusted"])
def test_an_undecided_comparison_goes_on_with_more_games(study):
    assert play(study, out="out", max_games=100).verdict == "undecided"
    longer = play(study, out="out")
    assert figures(longer) == figures(play(study))
    assert ludosim.load("out").stats.games.sum() == longer.games
    assert figures(play(study, out="out", max_games=100)) == figures(play(study, max_games=100))


@pytest.mark.parametrize(("study", "change"), [("compare", {"margin": 0.1}), ("handicap", {"games": 50})])
def test_a_study_that_decides_as_it_plays_refuses_other_settings(study, change):
    play(study, out="out")
    before = tables_in("out")
    with pytest.raises(ludosim.InputError, match=f"other settings .`{next(iter(change))}`"):
        play(study, out="out", **change)
    assert tables_in("out") == before


def test_an_object_plays_only_without_a_folder():
    class First:
        def choose(self, state, rng):
            return state.moves[0]

    assert ludosim.compare(First(), "random", rules=RULES, max_games=20, seed=1).games == 20
    with pytest.raises(ludosim.InputError, match="new: a run folder cannot keep a First object"):
        ludosim.compare(First(), "random", rules=RULES, max_games=20, out="out")
    assert not Path("out").exists()


def test_the_command_keeps_its_verdict_as_its_exit_status(command):
    done = command("compare", "random", "heuristic", "--seed", 1, "--out", "out", "--json")
    assert (done.code, Path(json.loads(done.out)["folder"])) == (3, Path("out").absolute())
