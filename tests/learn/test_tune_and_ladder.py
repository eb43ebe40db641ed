"""`ludosim tune` and `ludosim ladder`, on short games."""

import json
import shlex
import tomllib
from pathlib import Path

import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.weights_files import (
    SHIPPED_WEIGHTS,
    preset_of_weights,
    shipped_weights,
    shipped_weights_for,
)
from ludosim.learn.candidates import Opponents
from ludosim.learn.options import TuneOptions
from ludosim.rules.presets import PRESETS

SHORT = ["--set", "players=2", "--set", "pieces=2"]
SHORT_RULES = Rules(players=2, pieces=2)
TUNE = ["tune", *SHORT, "--games", 200, "--generations", 2, "--population", 4, "--final-games", 500]
LADDER = ["ladder", *SHORT, "--against", "random", "--games", 10_000, "--jobs", 1]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def weights_in(path):
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))["weights"]


def win_rate(path, games, seed):
    return ludosim.match([path, "random"], SHORT_RULES, games, seed, jobs=1).standings["win_rate"][0]


@pytest.mark.slow
def test_tuning_mends_bad_weights_and_the_file_plays_as_reported(command):
    Path("bad.toml").write_text("[weights]\nprogress = -1\ncapture = -5\n")
    search = ["--games", 500, "--generations", 12, "--population", 12, "--final-games", 5000]
    done = command(
        "tune", *SHORT, *search, "--against", "random", "--start", "bad.toml", "--seed", 3, "--json"
    )
    (row,) = json.loads(done.out)["tables"]
    assert row["tuned"]["win_rate_low"] > row["start"]["win_rate_high"] + 0.1
    assert win_rate("bad.toml", 5000, seed=3) == row["start"]["win_rate"]
    assert win_rate("tuned.toml", 5000, seed=3) == row["tuned"]["win_rate"]


@pytest.mark.parametrize("seed", range(6))
def test_a_search_too_short_to_gain_keeps_its_start(seed):
    """Such a search wanders off from good weights, and 300 games often flatter what it finds."""
    short = {"games": 20, "generations": 6, "population": 4, "final_games": 300}
    tuned = ludosim.tune(rules=Rules(players=2), seed=seed, jobs=1, **short)
    assert not tuned.improved
    assert tuned.weights == weights_in(tuned.path) == shipped_weights_for(Rules())
    assert tuned.win_rates["win_rate"].nunique() == 1
    assert "the file has the starting weights" in " ".join(repr(tuned).split())


def test_a_generation_shares_its_dice_and_the_report_has_fresh_ones(command, monkeypatch):
    calls, play = [], Opponents.play

    def spy(self, candidates, games, seed):
        calls.append((len(candidates), seed))
        return play(self, candidates, games, seed)

    monkeypatch.setattr(Opponents, "play", spy)
    command(*TUNE, "--seed", 1)
    assert [count for count, _ in calls] == [4, 4, 2]
    assert len({seed for _, seed in calls}) == 3


def test_the_command_in_the_file_makes_the_same_file_with_any_jobs(command):
    command(*TUNE, "--against", "an odd 'label'=fast", "--jobs", 1)
    text = Path("tuned.toml").read_text()
    _, *arguments = shlex.split(text.splitlines()[0].partition(": ")[2])
    assert command(*arguments, "--jobs", 2, "--out", "again").code == 0
    assert Path("again/tuned.toml").read_text() == text


def test_a_line_break_in_a_name_stays_inside_the_comment(command):
    Path("a\nb.toml").write_text("[weights]\ncapture = 1\n")
    assert command(*TUNE, "--start", "a\nb.toml").code == 0
    assert weights_in("tuned.toml")


def test_idle_and_slow_features_are_left_out_unless_named(command, monkeypatch):
    monkeypatch.setattr("ludosim.learn.tune._is_a_clear_gain", lambda before, after: True)
    command(*TUNE)
    assert not {"steps", "dice_spent", "goes_round", "chasers_left"} & set(weights_in("tuned.toml"))
    Path("start.toml").write_text("[weights]\ncapture = 100\nenters = 40\n")
    command(*TUNE, "--start", "start.toml", "--features", "Chasers-Left", "--force", "--seed", 1)
    weights = weights_in("tuned.toml")
    assert weights.pop("chasers_left")
    assert weights == {"capture": 100, "enters": 40}


def test_opponents_fill_the_other_seats_in_turn():
    matchups = Opponents.of(TuneOptions(against=["random", "fast"]), players=[2, 4]).matchups
    assert [[entry.label for entry in each.opponents] for each in matchups] == [
        ["random"],
        ["fast"],
        ["random", "random", "fast"],
        ["random", "fast", "fast"],
    ]
    assert len(Opponents.of(TuneOptions(against=["random", "fast", "mixed"])).matchups) == 1


@pytest.mark.slow
def test_levels_win_their_targets_by_path_alone(command):
    done = command(*LADDER, "--targets", "0.35, 50%,0.6", "--seed", 1, "--json")
    levels = json.loads(done.out)["levels"]
    assert [level["file"] for level in levels] == [f"ladder/level-{each}.toml" for each in (35, 50, 60)]
    for level in levels:
        assert win_rate(level["file"], 10_000, seed=1) == level["win_rate"]
        assert win_rate(level["file"], 20_000, seed=2) == pytest.approx(level["target"], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("force", [[], ["--force"]])
def test_a_target_out_of_reach_is_named_and_gets_no_file(command, force):
    if force:
        Path("ladder").mkdir()
        Path("ladder/level-99.toml").write_text("# from an earlier ladder")
    done = command(*LADDER, "--targets", "0.01,0.6,0.99", "--seed", 1, *force)
    assert "1.00% is out of reach" in done.err
    assert "99.00% is out of reach" in done.err
    assert [path.name for path in Path("ladder").iterdir()] == ["level-60.toml"]


def test_json_holds_a_target_out_of_reach(command):
    (level,) = json.loads(command(*LADDER, "--targets", "0.99", "--seed", 1, "--json").out)["levels"]
    assert (level["in_reach"], level["file"]) == (False, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*TUNE, "--out", "mine.toml"], "--force"),
        ([*TUNE, "--out", "mine.toml/inside"], "no writable folder"),
        ([*TUNE, "--features", "captur"], "did you mean 'capture'"),
        ([*TUNE, "--features", "steps"], "nothing to fit in steps"),
        ([*TUNE, "--players", "2,5"], "players"),
        ([*TUNE, "--start", "mine.toml"], "mine.toml: the file has no weights"),
        ([*TUNE, "--against", "randm"], "did you mean 'random'"),
        ([*LADDER, "--targets", "30"], "30%"),
        ([*LADDER, "--targets", ","], "such as 0.3,0.5,0.7"),
        ([*LADDER, "--targets", "0.5", "--against", "fast"], "one line-up"),
    ],
)
def test_bad_input_is_refused_before_any_game_and_loses_nothing(command, monkeypatch, arguments, cause):
    monkeypatch.delattr(Opponents, "play")
    Path("mine.toml").write_text("# mine")
    done = command(*arguments)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert [path.read_text() for path in Path().iterdir()] == ["# mine"]


def test_the_shipped_weights_win_four_games_in_five_against_three_random():
    result = ludosim.match(["heuristic", "random"], Rules(play_on=False), games=40_000, seed=7, jobs=1)
    assert result.standings["win_rate_low"][0] > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["danish", "ludopy", "german", "points"])
def test_the_weights_of_a_preset_beat_those_of_classic_there(preset):
    rules = Rules.preset(preset, players=2)
    result = ludosim.match(["heuristic", SHIPPED_WEIGHTS / "classic.toml"], rules, games=10_000, seed=7)
    assert preset_of_weights(rules) == preset
    assert result.standings["win_rate_low"][0] > 0.51


@pytest.mark.parametrize("preset", PRESETS)
def test_shipped_weights_cover_variants_and_leave_out_the_slow_feature(preset):
    weights = shipped_weights(preset)
    assert {"steps", "dice_spent", "goes_round"} <= set(weights)
    assert "chasers_left" not in weights


@pytest.mark.slow
def test_a_target_above_the_weights_gets_a_level_that_searches():
    rules = Rules(players=2)
    made = ludosim.ladder(against="heuristic", targets=[0.4, 0.58], rules=rules, games=3000, seed=1)
    assert made.levels["depth"].tolist() == [0, 1]
    level, epsilon = made.paths[0.58], made.levels["epsilon"][1]
    stored = {"format": 2, "agent": "expectimax@3", "depth": 1, "epsilon": epsilon}
    assert tomllib.loads(level.read_text()) == stored
    by_file, by_name = (
        ludosim.match([entry, "heuristic"], rules, 3000, seed=1)
        for entry in (level, f"expectimax@3:depth=1,epsilon={epsilon}")
    )
    assert by_file.stats["signature"] == by_name.stats["signature"]
    level.write_text(level.read_text().replace("expectimax@3", "expectimax@2"))
    earlier, as_released = (
        ludosim.match([entry, "heuristic"], rules, 3000, seed=1).stats["signature"]
        for entry in (level, f"expectimax@2:depth=1,epsilon={epsilon}")
    )
    assert earlier == as_released != by_file.stats["signature"]
    assert by_file.standings["win_rate"][0] == made.levels["win_rate"][1] == pytest.approx(0.58, abs=0.03)
    with pytest.raises(ludosim.InputError, match="a level that searches, and has no weights"):
        ludosim.ladder(against="random", targets=0.5, start=level)
