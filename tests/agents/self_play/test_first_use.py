"""`expectimax` learns rules on first use: once, and to the same bits everywhere."""

import hashlib
import json
import logging
import signal
import threading
from pathlib import Path

import filelock
import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.agents import first_use
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import SHAPES
from ludosim.agents.evaluator.older_formats import OLDER_SHAPES
from ludosim.agents.first_use import as_learned
from ludosim.agents.self_play.recipe import (
    SHIPPED_RULES,
    evaluator_of,
    recipe_for,
    shipped_folder,
    shipped_network,
)
from ludosim.rules.presets import PRESETS

# Between them, they use every kind of input.
SHORT_RECIPES = [
    recipe_for(rules, 0, 1, version)._replace(throws=100_000)
    for version in (2, 3)
    for rules in (
        Rules.preset("danish", players=2, seating="adjacent", turn_limit=20, three_sixes="send_back"),
        Rules.preset("german", teams=True, dice=2, must_enter=False),
        Rules(players=2, arm=3, sure_six_after=4, die_weights="2,2,2,2,2,3"),
    )
]
LEARNED_BITS = "467a846b5a0c1c0f 07325e0a6675e25d 37826276c23c905c"


def bits_learned(jobs):
    first_use.learn_all(SHORT_RECIPES, jobs)
    learned = [evaluator_of(recipe).layers for recipe in SHORT_RECIPES]

    def as_in(version, networks):
        shapes = OLDER_SHAPES.get(version, SHAPES)
        return [
            layer[tuple(map(slice, shapes[name]))]
            for each in networks
            for name, layer in each._asdict().items()
        ]

    return " ".join(
        hashlib.sha256(b"".join(layer.tobytes() for layer in layers)).hexdigest()[:16]
        for layers in (as_in(2, learned[:2]), as_in(3, learned[2:3]), as_in(4, learned[3:]))
    )


@pytest.fixture
def forgetful(monkeypatch, tmp_path):
    """No network has been learned, though the kernels stay compiled."""
    monkeypatch.setattr(first_use, "_in_memory", {})
    monkeypatch.setattr(first_use, "cache_root", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.parametrize("name", SHIPPED_RULES)
def test_a_shipped_network_plays_the_rules_that_it_learned(name):
    learned = shipped_network(name).rules
    assert (recipe_for(learned, 0, 1).name, as_learned(learned)) == (name, SHIPPED_RULES[name])


def test_every_shipped_file_is_listed_and_no_preset_needs_learning():
    assert {path.stem for path in shipped_folder(3).iterdir()} == SHIPPED_RULES.keys()
    assert not any(recipe.throws for name in PRESETS for recipe in Expectimax().recipes(Rules.preset(name)))


@pytest.mark.parametrize(
    ("changes", "is_shared"),
    [
        ({"play_on": False, "first_player": "host", "turn_seconds": 5, "ranking": "score"}, True),
        ({"pieces_to_win": 4, "seating": "adjacent", "combine_dice": False, "partner_moves": False}, True),
        ({"ranking": "points", "home_points": 3}, True),
        ({"start_out": 1}, False),
        ({"safe_stars": False}, False),
    ],
)
def test_rules_that_play_alike_share_a_network(changes, is_shared):
    rules = Rules(pairs="walls")
    assert (recipe_for(rules.replace(**changes), 0, 1) == recipe_for(rules, 0, 1)) == is_shared


def test_under_a_limit_the_ranking_bears_on_play():
    rules = Rules.preset("points")
    assert all(
        recipe_for(rules.replace(**each), 0, 1).throws for each in ({"ranking": "score"}, {"home_points": 0})
    )


def test_a_long_cross_starts_from_the_network_that_knows_a_long_path():
    assert [recipe_for(Rules(arm=arm), 0, 1).start for arm in (5, 7, 8)] == ["classic-4", *["parchis-4"] * 2]


def test_the_option_buys_longer_learning():
    usual, longer, none = (Expectimax(learning=each).recipes(Rules(dice=2))[0].throws for each in (1, 3, 0))
    assert (longer, none) == (3 * usual, 0)
    with pytest.raises(InputError, match="learning"):
        ludosim.match(["expectimax:learning=1e6"])


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_learning_gives_the_released_bits_with_any_number_of_cores(forgetful, jobs):
    assert bits_learned(jobs) == LEARNED_BITS


@pytest.mark.slow
def test_learning_gives_the_same_bits_on_the_plainest_cpu(new_python, tmp_path):
    """It has narrow vectors, and no fused multiply-add."""
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "LUDOSIM_LANES": 16}
    code = "from test_first_use import bits_learned; print(bits_learned(2))"
    assert new_python(code, Path(__file__).parent, LUDOSIM_CACHE_DIR=tmp_path, **plain) == LEARNED_BITS


@pytest.mark.slow
def test_it_learns_once_and_again_only_if_the_cache_is_damaged(forgetful, caplog):
    caplog.set_level(logging.INFO, "ludosim")

    def times_learned():
        first_use._in_memory.clear()
        assert bits_learned(1) == LEARNED_BITS
        return caplog.text.count("Learning to play")

    assert (times_learned(), times_learned()) == (1, 1)
    for path in (forgetful / "learned").iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    assert times_learned() == 2


@pytest.mark.parametrize("learner", ["process", "thread"])
def test_a_wait_for_anothers_learning_is_called_so_and_ends_on_ctrl_c(forgetful, monkeypatch, learner):
    said, recipe = [], SHORT_RECIPES[0]

    def press_ctrl_c(message):
        said.append(message)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    monkeypatch.setattr(first_use, "explain_wait", press_ctrl_c)
    of_process = filelock.FileLock(first_use._path(recipe).with_suffix(".lock"))
    with of_process if learner == "process" else first_use._locks[recipe], pytest.raises(KeyboardInterrupt):
        first_use.learn_all([recipe], jobs=1)
    assert said == ["Waiting for another run, which is learning the same rules."]


@pytest.mark.slow
def test_it_does_without_a_cache_that_cannot_be_written(forgetful):
    forgetful.write_text("a file, where a folder should be")
    assert bits_learned(2) == LEARNED_BITS


@pytest.mark.slow
def test_a_dry_run_counts_the_learning_and_does_none(forgetful, command, tmp_path):
    def dry_run(agents, rules):
        config = tmp_path / "study.toml"
        config.write_text(f"agents = {agents}\ngames = 10\n[rules]\n{rules}\n")
        return json.loads(command("run", config, "--dry-run", "--json", "--out", tmp_path / "out").out)

    assert dry_run(["expectimax"], 'first_player = "host"')["learning_seconds"] == 0
    estimate = dry_run(["expectimax", "habits:player=expectimax"], 'pairs = "walls"')
    assert estimate["estimated_seconds"] > estimate["learning_seconds"] > 0
    assert not forgetful.exists()


@pytest.mark.slow
def test_it_beats_the_racers_under_rules_that_no_shipped_network_learned():
    rules = Rules(board="parchis", pieces_to_win=2, play_on=False)
    learned = ludosim.match(["expectimax:depth=1", "fast"], rules, 2000, seed=1)
    assert learned.standings.win_rate_low[0] > 0.35


def test_it_sees_how_many_turns_are_left():
    """A lead of 8 points is decisive in the last turn, and not early on."""
    ahead = "points players=2: 1,1,14,22/1,1,14,14 turn=1 turns_left="
    early, late = (
        ludosim.analyse(f"{ahead}{turns}", evaluator=shipped_folder(3) / "points-2.npz", depth=1)
        for turns in (36, 1)
    )
    assert late.seats[0].chance > 0.8 > 0.7 > early.seats[0].chance
