"""What people type, in Python and to `ludosim match` and `ludosim rules`."""

import json
import re
import shlex

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.rules.presets import PRESETS


@pytest.fixture
def no_games(monkeypatch):
    monkeypatch.setattr("ludosim.loop.game_loop.advance", lambda *_: pytest.fail("a game was played"))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        *[({"entry": faces}, {"entry": [1, 6]}) for faces in ("1,6", "[1, 6]", "6 1", {6, 1}, [6, 1, 6])],
        ({"entry": "ANY"}, {"entry": range(1, 7)}),
        ({"entry": 5}, {"entry": [5]}),
        ({"PAIRS": " Walls "}, {"pairs": "walls"}),
        ({"board": "Parchís"}, {"board": "parchis"}),
        ({"Three-Sixes": "send back"}, {"three_sixes": "send_back"}),
        ({"three_sixes": False}, {"three_sixes": "off"}),
        ({"teams": "YES", "play_on": "off"}, {"teams": True, "play_on": False}),
        ({"players": "2", "pieces": np.int64(3), "dice": 2.0}, {"players": 2, "pieces": 3, "dice": 2}),
        ({"pieces_to_win": "All", "turn_seconds": None}, {}),
    ],
)
def test_rules_take_any_spelling(typed, clean):
    assert Rules(**typed) == Rules(**clean)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pair": "walls"}, "did you mean 'pairs'"),
        ({"pairs": "wall"}, "pairs: .*did you mean 'walls'"),
        ({"players": 5}, "players: .*from 2 to 4"),
        ({"players": True}, "players"),
        ({"players": float("nan")}, "players"),
        ({"teams": "maybe"}, "teams: must be true or false"),
        ({"entry": [7]}, "entry: .*from 1 to 6"),
        ({"capture_bonus": 31}, "from 0 to 30"),
        ({"turn_seconds": 0}, "turn_seconds"),
        ({"dice": 1, "DICE": 2}, "given twice"),
        ({"entry": []}, "entry is empty"),
        ({"teams": True, "players": 3}, "teams needs four players"),
        ({"pieces": 2, "pieces_to_win": 3}, "pieces_to_win=3 is more"),
        ({"pieces": 2, "start_out": 3}, "start_out=3 is more"),
        ({"dice": 2, "must_enter": True}, "cannot go with must_enter"),
        ({"dice": 2, "six_counts_seven": True}, "cannot go with six_counts_seven"),
        ({"dice": 2, "pairs": "barriers"}, "cannot go with pairs=barriers"),
        ({"pairs": "barriers", "captured_to": "start"}, "set captured_to=yard"),
        ({"pairs": "barriers", "start_out": 3}, "start_out=3"),
    ],
)
def test_bad_rules_raise_value_error_with_the_cause(changes, cause):
    with pytest.raises(ValueError, match=cause):
        Rules(**changes)


@pytest.mark.usefixtures("no_games")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agents": []}, "0 agents cannot fill 4 seats"),
        ({"agents": ["random"] * 3}, "3 agents cannot fill 4 seats"),
        ({"agents": [42]}, "42 is no agent"),
        ({"rules": {"players": 2}}, "rules must be"),
        ({"games": 0}, "games: "),
        ({"games": 2.5}, "games: "),
        ({"games": 10**9, "keep_games": True}, "`keep_games` holds at most"),
        ({"seed": -1}, "seed: "),
        ({"seed": 2**63}, "seed: "),
        ({"jobs": 0}, "jobs: "),
        ({"max_rolls": 0}, "max_rolls: "),
        ({"rotate": "sometimes"}, "rotate: "),
    ],
)
def test_a_bad_match_is_refused_before_any_game(arguments, cause):
    with pytest.raises(InputError, match=cause):
        ludosim.match(**{"agents": ["random"]} | arguments)


def test_a_match_takes_any_spelling():
    clean = ludosim.match(["fast:epsilon=0.5"], Rules.preset("parchis"), games=100, seed=1)
    typed = ludosim.match(" FAST@1: Epsilon = .5", "Parchís", games=1e2, seed=np.int64(1), jobs="1")
    assert typed.stats["signature"] == clean.stats["signature"]


@pytest.mark.slow
@pytest.mark.usefixtures("no_games")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("match", "Missing argument"),
        ("match heurstic random", "did you mean 'heuristic'"),
        ("match random random random", "3 agents cannot fill 4 seats"),
        ("match random@9", "version of random"),
        ("match random:depth=2", "depth"),
        ("match random:epsilon=2", "epsilon: must be a number from 0 to 1"),
        ("match random:epsilon", "NAME=VALUE"),
        ("match random --rules parchisi", "did you mean 'parchis'"),
        ("match random --set pair=walls", "--set: .*did you mean 'pairs'"),
        ("match random --set walls", "NAME=VALUE"),
        ("match random --set players=two", "players: must be a whole number"),
        ("match random --set dice=2 --set dice=3", "given twice"),
        ("match random --rules parchis --set dice=2", "set dice=1"),
        ("match random --games 0", "games: must be a whole number from 1"),
        ("match random --games 1e999999999", "games: "),
        ("match random --games nan", "games: "),
        ("match random --seed x", "seed: "),
        ("match random --jobs 0", "jobs: "),
        ("match random --max-rolls 1e7", "--max-rolls: "),
        ("match random --gmaes 5", "--games"),
        ("rules clasic", "did you mean 'classic'"),
        ("rules --set teams=yes --set players=2", "teams needs four players"),
    ],
)
def test_a_bad_command_exits_2_with_the_cause(command, line, cause):
    code, out, err = command(*line.split(), "--json")
    assert (code, out) == (2, "")
    assert re.search(cause, err)


@pytest.mark.parametrize(
    "line",
    [
        "match fast random --rules parchis --set entry=1,6 --set play_on=true --games 1000",
        "MATCH Fast RANDOM --rules Parchís --set Entry=[1,6] --set PLAY_ON=Yes --games 1e3",
        "match fast random --rules=PARCHIS --set 'entry = 6, 1' --set play-on=on --GAMES 1_000 --jobs 2",
    ],
)
def test_the_command_gives_the_figures_of_the_python_call_as_json(command, line):
    rules = Rules.preset("parchis", entry=[1, 6], play_on=True)
    expected = ludosim.match(["fast", "random"], rules, games=1000, seed=5)
    code, out, _ = command(*shlex.split(line), "--seed", 5, "--json")
    data = json.loads(out)
    assert (code, data["seed"], Rules(**data["rules"])) == (0, 5, rules)
    assert data["standings"] == expected.standings.to_dict("records")
    assert data["stats"]["signature"] == expected.stats["signature"]
    assert data["agents"] == {"fast": "fast@1", "random": "random@1"}
    assert data["versions"]["ludosim"] == ludosim.__version__


def test_the_table_shows_rates_with_intervals_and_labels_as_typed(command):
    expected = ludosim.match(["fast", "random"], games=1000, seed=1, rotate=False).standings.iloc[0]
    code, out, err = command("match", "[bold]x=fast", "random", "--games", 1000, "--seed", 1, "--no-rotate")
    assert (code, err.startswith("Warning: Seats were fixed"), err.count("\n")) == (0, True, 1)
    assert "[bold]x against 3 x random, in fixed seats" in out
    for column in ("win_rate", "win_rate_low", "win_rate_high"):
        assert f"{100 * expected[column]:.2f}" in out


def test_every_interface_says_that_seats_were_fixed(command):
    result = ludosim.match(["fast", "random"], games=10, rotate=False)
    arguments = "match", "fast", "random", "--games", 10, "--no-rotate"
    shown = result.warnings, result, result._repr_html_(), command(*arguments), command(*arguments, "--json")
    assert all("Seats were fixed" in str(each) for each in shown)
    assert ludosim.match(["fast"], games=10, rotate=False).warnings == ()


def test_an_unseeded_command_prints_a_seed_that_gives_the_match_again(command):
    _, out, err = command("match", "random", "--games", 10, "--json")
    (seed,) = re.findall(r"seed (\d+)", err)
    again = command("match", "random", "--games", 10, "--json", "--seed", seed).out
    assert json.loads(again)["stats"]["signature"] == json.loads(out)["stats"]["signature"]


def test_an_undefined_rate_is_null_in_json_and_the_table_still_prints(command):
    line = ["match", "fast", "random", "--games", 10, "--seed", 1, "--max-rolls", 5]
    code, out, err = command(*line, "--json")
    data = json.loads(out, parse_constant=pytest.fail)
    row = data["standings"][0]
    assert (code, data["stats"]["unfinished"], data["stats"]["first_player_win_rate"]) == (0, 10, None)
    assert (row["win_rate"], row["win_rate_low"], row["mean_place"]) == (None, None, None)
    assert (row["win_rate_worst"], row["win_rate_best"]) == (0, 1)
    assert "10 games had no winner" in err
    code, out, _ = command(*line)
    assert code == 0
    assert "nan" not in out.lower()


def test_rules_lists_every_preset_and_explains_every_field(command):
    code, out, _ = command("rules")
    assert code == 0
    assert {*PRESETS, *Rules.model_fields} <= set(out.split())
    assert "A 6 earns another throw." in out


def test_rules_shows_a_preset_with_its_changes(command):
    assert re.search(r"capture_bonus +20 \*", command("rules", "Parchís").out)
    out = command("rules", "playgridia", "--set", "entry=any", "--json").out
    assert Rules(**json.loads(out)) == Rules.preset("playgridia", entry=range(1, 7))
