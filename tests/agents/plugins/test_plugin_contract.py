"""The contract suite, what bots are shown, and the examples in the gallery and the manual."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import numba
import pytest

import ludosim
from ludosim import Feature, Move, Rules, State
from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.rules.presets import PRESETS

ROOT = Path(__file__).parents[3]
GALLERY = ROOT / "agents"
VARIANTS = [Rules(dice=3, teams=True), Rules(players=2, pieces=3, capture_to_unlock=True), "parchis"]


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [f"{name}@{kind.version}" for name, versions in BUILT_INS.items() for kind in versions]
)
def test_every_built_in_keeps_the_contract(command, name):
    solvable = ["players=2", "pieces=1", "pieces_to_win=all", "start_out=0", "turn_limit=off"]
    small = [f"--set={setting}" for setting in solvable if name.startswith("perfect")]
    code, out, err = command("check", name, *small, "--games", 1, "--json")
    assert code == 0, err
    checks = json.loads(out)["checks"]
    assert [each["result"] for each in checks] == ["passed"] * 3 * len(PRESETS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "failed"),
    [
        ("return state.moves[next(count) % 7 == 0]", "same seed, same play"),
        ("return state.moves[0] if state.rules.board == 'ludo' else None", "legal moves"),
    ],
)
def test_check_finds_a_broken_contract(command, tmp_path, body, failed):
    path = tmp_path / "bot.py"
    path.write_text(f"import itertools\ncount = itertools.count()\ndef choose(state, rng): {body}")
    code, _, err = command("check", path, "--games", 2)
    assert code == 1
    assert f"bot failed '{failed}'" in err


def test_a_bot_that_raises_under_one_preset_fails_unless_another_is_named(command, tmp_path):
    path = tmp_path / "bot.py"
    path.write_text(
        "def choose(state, rng): return state.moves[{'ludo': 0, 'parchis': 1}[state.rules.board]]"
    )
    code, _, err = command("check", path, "--games", 1)
    assert (code, "failed 'legal moves' under german" in err) == (1, True)
    assert command("check", path, "--games", 1, "--rules", "parchis").code == 0


def test_check_skips_a_preset_that_refuses_the_settings(command):
    code, out, err = command("check", "fast", "--games", 1, "--set", "pieces=1")
    assert (code, "fast passed" in out, "skipped playgridia-quick" in err) == (0, True, True)
    assert command("check", "fast", "--set", "pieces=9").code == 2


def test_check_finds_a_slow_bot(command, tmp_path):
    path = tmp_path / "bot.py"
    path.write_text("import time\ndef choose(state, rng): time.sleep(5)")
    code, _, err = command("check", path, "--games", 1, "--set", "turn_seconds=0.001", "--set", "pieces=2")
    assert code == 1
    assert "failed 'time for a decision'" in err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cautious.toml", "scorer.py", "hunter.py"])
def test_the_gallery_beats_random(name):
    result = ludosim.match([GALLERY / name, "random"], games=100, seed=1)
    assert result.standings.win_rate_low[0] > 0.25
    assert result.replay(3).places


@pytest.mark.slow
@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_program_plays_as_its_python_twin(rules):
    program, twin = (
        ludosim.match([GALLERY / name], rules, games=2, seed=1) for name in ("program.py", "hunter.py")
    )
    assert program.stats["signature"] == twin.stats["signature"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_program_that_draws_from_its_seeds_keeps_the_contract(command):
    assert command("check", GALLERY / "program.js", "--games", 2, "--rules", "parchis").code == 0


@pytest.mark.slow
@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_a_bot_is_shown_the_moves_that_state_lists(rules):
    class Auditor:
        def choose(self, state, rng):
            plain = State.parse(str(state))
            assert repr(state.moves) == repr(plain.moves)
            move = state.moves[rng.integers(len(state.moves))]
            assert state.play(move).moves == plain.play(move).moves
            return Move(move.source, move.target, move.dice)

    assert ludosim.match([Auditor()], rules, games=2, seed=1).stats["games"] == 2


@numba.njit
def linear(features, position):
    return (
        40 * features[ludosim.Feature.CAPTURE] - features[Feature.RISK_AFTER] - features[Feature.CHASERS_LEFT]
    )


@pytest.mark.slow
def test_a_scorer_plays_as_the_same_weights_do(tmp_path):
    weights = tmp_path / "linear.toml"
    weights.write_text("capture = 40\nrisk_after = -1\nchasers_left = -1")
    for rules in VARIANTS:
        scored, weighed = (
            ludosim.match([entry, "random"], rules, games=300, seed=1, keep_games=True).games
            for entry in (linear, weights)
        )
        assert scored.equals(weighed)


@pytest.mark.slow
def test_a_scorer_sees_the_position_from_the_mover():
    @numba.njit
    def score(features, position, move):
        return (position[0].sum() * 7 + position[1].sum() * 3 + position[3, 3]) * move[1] % 101 * 64 + move[0]

    class Twin:
        def choose(self, state, rng):
            own, following, _, previous = (state.pieces[(state.mover + step) % 4] for step in range(4))
            mix = sum(own) * 7 + sum(following) * 3 + previous[3]
            return max(state.moves, key=lambda move: mix * move.target % 101 * 64 + move.source)

    scored, chosen = (ludosim.match([each, "random"], games=20, seed=1) for each in (score, Twin()))
    assert scored.stats["signature"] == chosen.stats["signature"]


def test_one_game_of_a_match_prints_its_steps(command):
    arguments = "match", "fast", "random", "--seed", 4, "--game", 6
    record = ludosim.match(["fast", "random"], games=7, seed=4).replay(6)
    moves = [str(step) for step in record.steps if isinstance(step, Move)]
    assert re.findall(r"moves (\S+)", command(*arguments).out) == moves
    data = json.loads(command(*arguments, "--json").out)
    assert (tuple(data["places"]), len(data["steps"])) == (record.places, len(record.steps))
    assert command("match", "fast", "--game", 6).code == 2


@pytest.mark.slow
def test_the_examples_of_the_manual_run(command, tmp_path, monkeypatch):
    """A block that begins with a file's name is saved; other Python is run, and so is each command."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(GALLERY, "agents")
    page = (ROOT / "docs/tasks/write-a-bot.md").read_text("utf-8")
    commands = 0
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if name := re.match(r"# (\w+\.\w+)\n", block):
            Path(name[1]).write_text(block)
        elif language == "python":
            exec(block, {})
        elif language == "sh":
            for line in block.splitlines():
                code, _, err = command(*shlex.split(line, comments=True)[1:])
                assert code == 0, f"{line}: {err}"
                commands += 1
    assert commands >= 5
