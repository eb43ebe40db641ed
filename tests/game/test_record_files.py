"""Records as files, and what is said of damaged ones."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import ludosim
from ludosim import InputError, Move, Record, Rules
from ludosim.game.record_text import MAX_RECORD_BYTES

KEPT = Path(__file__).parents[1] / "release" / "format-1.ludo"
TEXT = KEPT.read_text("utf-8")


def simulated(rules="classic", **options):
    return ludosim.match(["fast", "random"], rules, games=4, seed=1, **options).replay(3)


def test_a_record_of_format_1_still_loads_and_is_written_alike():
    record = Record.load(KEPT)
    assert (record.first, record.places, record.agents, record.timeouts) == (1, (2, 1), ("you", "bot"), {2})
    assert record.opening == ((0, 2), (1, 2), (0, 2), (1, 4))
    assert record.steps[18:21] == ((4, 6), Move(36, 42, (6,)), Move(42, 52, ()))
    assert record.steps[19].captured == ((0, 16),)
    assert record.to_text() == TEXT


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["parchis", Rules(teams=True), Rules(players=3, dice=3, turn_seconds=1e-5)])
def test_a_game_comes_back_from_its_file(rules, tmp_path):
    record = simulated(rules)
    record.save(tmp_path / "game")
    assert Record.load(tmp_path / "game") == record


def test_an_unfinished_game_comes_back():
    with pytest.warns(UserWarning, match="unfinished|no winner"):
        record = simulated(max_rolls=30)
    assert Record.from_text(record.to_text()).places == (0, 0, 0, 0)


@pytest.mark.slow
def test_names_stay_text(command, tmp_path):
    record = replace(simulated(), agents=('a"\nplaces: 1', "Zoë\u2028", "\x1b[2J[bold]", "\ud800"))
    record.save(tmp_path / "game")
    assert Record.load(tmp_path / "game") == record
    assert "\x1b" not in command("replay", tmp_path / "game").out


def test_a_bom_crlf_spacing_and_case_do_not_matter(tmp_path):
    untidy = TEXT.replace("seat", "  Seat ").replace("first:", "FIRST:").replace("\n", " \r\n\r\n")
    (tmp_path / "game").write_bytes(untidy.encode("utf-8-sig"))
    assert Record.load(tmp_path / "game") == Record.load(KEPT)


def test_every_cut_is_noticed():
    for length in range(len(TEXT.rstrip())):
        with pytest.raises(InputError, match=r"cut off|not a record"):
            Record.from_text(TEXT[:length])


def test_every_lost_line_but_the_checksum_is_noticed():
    lines = [line for line in TEXT.splitlines() if line]
    for lost in set(range(len(lines))) - {1}:
        with pytest.raises(InputError):
            Record.from_text("\n".join(lines[:lost] + lines[lost + 1 :]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("record 1", "record 2", "line 1: this ludosim reads format 1, not 2"),
        ("6>14(2+6)", "6>15(2+6)", r"line 17, step 8: the move 6>15\(2\+6\) is illegal"),
        ("6>14(2+6)", "6 to 14", "line 17: 'seat 1 moves 6 to 14' is not a step"),
        ("seat 0 throws 4,3", "seat 1 throws 4,3", "line 13, step 4: it is the turn of seat 0"),
        ("seat 0 throws 4,3", "seat 0 throws 4,7", "line 13, step 4: the throw 4,7 is impossible"),
        ("seat 1 moves 1>6(5)\n", "", "line 12, step 3: seat 1 is due to move"),
        ("\nplaces", "seat 0 throws 1,1\nplaces", "line 54, step 45: the game is already over"),
        ("places: 2,1", "places: 1,2", "the places are 1,2, but the steps lead to 2,1"),
        ("pieces=2", "peices=2", "line 3: rules: unknown field 'peices'"),
        ('"bot"', "bot", "line 4: agents: must be a list of names"),
        ('"you", ', "[" * 10_000, "line 4: agents: must be a list of names"),
        ('"you", ', "", "line 4: agents: needs one for each of the 2 seats"),
        ('"you"', '"me"', "the checksum does not match"),
    ],
    ids=lambda text: text[:20],
)
def test_an_edit_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        Record.from_text(TEXT.replace(old, new, 1))


def test_an_edit_that_is_meant_needs_the_checksum_deleted():
    lines = TEXT.replace('"you"', '"me"').splitlines()
    assert Record.from_text("\n".join(lines[:1] + lines[2:])).agents == ("me", "bot")


@pytest.mark.parametrize("name", ["replay", "review", "verify"])
def test_unreadable_files_exit_2(name, command, tmp_path):
    contents = {"limit": b"\n" * (MAX_RECORD_BYTES + 1), "UTF-8": TEXT.encode("utf-16"), "not a record": b""}
    for words, content in contents.items():
        (tmp_path / "game").write_bytes(content)
        done = command(name, tmp_path / "game")
        assert (done.code, words in done.err, done.out) == (2, True, "")
    assert "check the path" in command(name, tmp_path / "absent").err


def test_replay_prints_steps_boards_and_json(command):
    lines = command("replay", KEPT).out.splitlines()
    assert lines[2] == "   2 seat 1 (bot)   moves 0>1(5) at 0,0/0,0, at random, being late"
    assert lines[-1] == "Places: you 2, bot 1"
    *_, last = Record.load(KEPT).states()
    assert last.picture() in command("replay", KEPT, "--boards").out
    assert json.loads(command("replay", KEPT, "--json").out)["steps"][0] == {"throw": [5, 5]}


@pytest.mark.parametrize("flag", ["--save", "--html"])
def test_no_file_is_replaced_unasked(flag, command, tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    assert (command("replay", KEPT, flag, path).code, path.read_text()) == (2, "mine")
    assert command("replay", KEPT, flag, path, "--overwrite").code == 0
    assert "you" in path.read_text("utf-8")
    assert "cannot write" in command("replay", KEPT, flag, path / "below").err


BOT = """
class Bot:
    def choose(self, state, rng):
        return state.moves[{}]
"""
CONFIG = """
seed = 5
games = 12
agents = ["bot.py", "random"]
[rules]
players = 2
pieces = 2
[variants.walls]
pairs = "walls"
[[matches]]
agents = ["fast", "random"]
"""


@pytest.mark.slow
def test_a_game_of_a_run_is_the_one_that_was_counted(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT.format(0))
    Path("run.toml").write_text(CONFIG)
    assert command("run", "run.toml", "--out", "run", "--jobs", 1).code == 0
    rules = Rules(players=2, pieces=2, pairs="walls")
    expected = {
        label: ludosim.match([agent, "random"], rules, games=12, seed=5).replay(7)
        for label, agent in zip(ludosim.load("run").stats["match"].unique(), ["bot.py", "fast"], strict=True)
    }
    Path("bot.py").write_text(BOT.format(-1))  # so the folder's copy must play
    for label, record in expected.items():
        arguments = "run", "--game", 7, "--variant", "Walls", "--match", label, "--save", "game", "--force"
        assert command("replay", *arguments).code == 0
        assert Record.load("game") == record
    assert "from 0 to 11" in command("replay", "run", "--game", 12).err
    assert "did you mean 'walls'" in command("replay", "run", "--game", 0, "--variant", "wall").err
    assert "--game 0" in command("replay", "run").err
    next(Path("run").rglob("bot.py")).write_text(BOT.format(-1))
    done = command("replay", "run", "--game", 7)
    assert (done.code, "has changed since the run" in done.err) == (1, True)
