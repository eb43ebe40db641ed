"""`ludosim.tune`, `ludosim.ladder` and `ludosim.train`."""

import shlex
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import Feature, InputError, Rules, ladder, train, tune
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.learn.candidates import Opponents
from ludosim.learn.options import TuneOptions

SHORT_RULES = Rules(players=2, pieces=2, entry=[1, 6])
TUNE = {"rules": SHORT_RULES, "games": 20, "generations": 2, "population": 4, "final_games": 50}
LADDER = {"rules": SHORT_RULES, "against": "random", "targets": [0.5], "games": 2000}
TRAIN = {"rules": SHORT_RULES, "games": 100}


class CountingBot:
    decisions = 0

    def choose(self, state, rng):
        self.decisions += 1
        return state.moves[0]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def arguments_in(made_by):
    program, *arguments = shlex.split(made_by.partition(": ")[2])
    assert program == "ludosim"
    return arguments


def first_line(path):
    return path.read_text(encoding="utf-8").splitlines()[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": [2, 3], "features": ("capture", Feature.ENTERS), "max_rolls": 5e3},
        {"players": range(2, 4), "features": {"Capture"}, "against": ("fast", {"my bot": Path("My.toml")})},
        {"players": 3, "features": "capture enters", "start": "My.toml", "against": Path("My.toml")},
        {"rules": Rules.preset("parchis", players=2, pieces=2, play_on=False, turn_seconds=0.5)},
    ],
)
def test_the_command_in_a_tuned_file_makes_it_again(command, capsys, recwarn, options):
    Path("My.toml").write_text("[weights]\ncapture = 1\n")
    tuned = tune(**TUNE | options)
    assert capsys.readouterr() == ("", "")
    assert command(*arguments_in(first_line(tuned.path)), "--out", "again").code == 0
    assert Path("again/tuned.toml").read_bytes() == tuned.path.read_bytes()


def test_the_tuned_file_plays_as_the_result_says():
    tuned = tune(**TUNE, against="random", seed=1, out="folder")
    assert tuned.path == Path("folder/tuned.toml")
    played = ludosim.match([tuned.path, "random"], SHORT_RULES, games=50, seed=tuned.seed)
    assert tuned.win_rates.set_index("weights").win_rate["tuned"] == played.standings.win_rate[0]
    assert f"capture = {tuned.weights['capture']:.3f}" in tuned.path.read_text()
    assert "candidate against random" in repr(tuned)


@pytest.mark.slow
def test_the_callers_own_object_plays_and_the_file_claims_no_command():
    bot = CountingBot()
    assert Opponents.of(TuneOptions(against=bot, rules=SHORT_RULES)).executor.jobs == 1
    tuned = tune(**TUNE, against=bot, seed=1)
    assert bot.decisions > 0
    assert "no command can name" in first_line(tuned.path)
    assert "ludosim tune" not in first_line(tuned.path)


@pytest.mark.slow
@pytest.mark.parametrize("targets", [[0.6, "45%"], np.array([0.45, 0.6]), "45 %, 0.6"])
def test_the_command_in_a_level_makes_the_ladder_again(command, capsys, targets):
    made = ladder(**LADDER | {"targets": targets}, seed=1)
    assert capsys.readouterr() == ("", "")
    assert made.paths == {0.45: Path("ladder/level-45.toml"), 0.6: Path("ladder/level-60.toml")}
    assert command(*arguments_in(first_line(made.paths[0.6])), "--out", "again").code == 0
    for path, win_rate in zip(made.paths.values(), made.levels.win_rate, strict=True):
        assert Path("again", path.name).read_bytes() == path.read_bytes()
        assert ludosim.match([path, "random"], SHORT_RULES, 2000, seed=1).standings.win_rate[0] == win_rate


def test_a_target_out_of_reach_has_a_warning_and_no_path():
    with pytest.warns(UserWarning, match="99.00% is out of reach"):
        made = ladder(**LADDER | {"targets": 0.99})
    assert (made.paths, list(made.levels.in_reach), len(made.warnings)) == ({}, [False], 1)
    assert "Warning: 99.00% is out of reach" in made._repr_html_()


@pytest.mark.slow
def test_the_command_in_an_evaluator_makes_it_again(command, capsys):
    first = train(**TRAIN, out="first")
    trained = train(**TRAIN, start=first.path, rate=0.001)
    assert capsys.readouterr() == ("", "")
    assert (trained.path, len(trained.curve)) == (Path("trained/evaluator.npz"), 10)
    assert command(*arguments_in(Evaluator.read(trained.path).command), "--out", "again").code == 0
    for name in ("evaluator.npz", "curve.csv", "curve.png"):
        assert Path("again", name).read_bytes() == Path("trained", name).read_bytes()
    assert ludosim.match([trained.path, "random"], SHORT_RULES, games=10).stats["games"] == 10
    assert train(**TRAIN, out="first").seed == first.seed


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (tune, TUNE | {"out": "mine.toml"}, "exists"),
        (tune, TUNE | {"out": "mine.toml", "force": "no"}, "exists"),
        (tune, TUNE | {"out": 5}, "out: "),
        (tune, TUNE | {"against": []}, "at least one opponent"),
        (tune, TUNE | {"players": [2, 5]}, "players"),
        (tune, TUNE | {"features": []}, "name at least one"),
        (tune, TUNE | {"features": ["captur"]}, "did you mean 'capture'"),
        (tune, TUNE | {"start": {"capture": 1}}, "start: "),
        (tune, TUNE | {"seed": -1}, "seed: must be a whole number"),
        (ladder, LADDER | {"targets": [30]}, "30%"),
        (ladder, LADDER | {"targets": None}, "not None"),
        (ladder, LADDER | {"rules": 2}, "rules must be"),
        (train, TRAIN | {"out": "."}, "holds other files"),
        (train, TRAIN | {"start": "mine.toml"}, "not an .npz file"),
        (train, TRAIN | {"rate": 1}, "rate: must be a number"),
    ],
)
def test_bad_input_is_refused_with_the_cause_and_loses_nothing(function, options, cause):
    Path("mine.toml").write_text("# mine")
    with pytest.raises(InputError, match=cause):
        function(**options)
    assert [path.read_text() for path in Path().iterdir()] == ["# mine"]
