"""A game as people note it at a table gives the steps of the tidy record."""

import random
import re
from itertools import pairwise

import pytest

import ludosim
from ludosim import InputError, Record, Rules
from rule_strategies import build_rarer_rules, build_rules

TIDY = """ludosim record 1
rules: classic players=2
agents: ["Ana", "Ben"]
first: 0

seat 0 throws 6
seat 0 moves 0>1(6)
seat 0 throws 6
seat 0 moves 1>7(6)
seat 0 throws 4
seat 0 moves 7>11(4)
seat 1 throws 2
seat 0 throws 6
seat 0 moves 0>1(6)
seat 0 throws 3
seat 0 moves 11>14(3)
places: 0,0
"""
HEAD = "players: Ana, Ben\n"
PLAY = "Ana 6\nAna 6 1>7\nAna 4\nBen 2\nAna 6 0>1\nAna 3 11>14\n"

WAYS = {
    "short": HEAD + PLAY,
    "no heading": PLAY,
    "no title": TIDY.partition("\n")[2],
    "no places": TIDY.replace("places: 0,0\n", ""),
    "no first": TIDY.replace("first: 0\n", ""),
    "first by name": TIDY.replace("first: 0", "first: Ana"),
    "names in the tidy form": TIDY.replace("seat 0", "Ana").replace("seat 1", "Ben"),
    "no dice in moves": re.sub(r"\(\d\)", "", TIDY),
    "no throws before moves": "Ana 0>1\nAna 1>7\nAna 7>11\nBen 2\nAna 0>1\nAna 11>14",
    "no preset": "rules: players = 2\n" + HEAD + PLAY,
    "capitals": (HEAD + PLAY).upper(),
    "bom and crlf": "\ufeff" + (HEAD + PLAY).replace("\n", "\r\n\r\n"),
    "tabs": HEAD + PLAY.replace(" ", "\t "),
    "comments": "# Sunday\ndate: 2026-12-24\n" + HEAD + PLAY.replace("\n", "  # tea\n// more\n"),
    "colours": "rules: players=2\n" + PLAY.replace("Ana", "Red").replace("Ben", "yellow"),
    "own colours": "players: Ana (blue) vs Ben (red)\n" + PLAY.replace("Ana", "blue").replace("Ben", "red"),
    "initials": HEAD + PLAY.replace("Ana", "A").replace("Ben", "B"),
    "player numbers": "players: 2\n" + PLAY.replace("Ana", "Player 1").replace("Ben", "P2"),
    "colons": HEAD + re.sub(r"(Ana|Ben)", r"\1:", PLAY),
    "numbered lines": HEAD + "".join(f"{at}. {line}\n" for at, line in enumerate(PLAY.splitlines(), 1)),
    "bare numbers": HEAD + "".join(f"{at} {line}\n" for at, line in enumerate(PLAY.splitlines(), 1)),
    "numbered turns": "".join(f"Turn {at} - {line}\n" for at, line in enumerate(PLAY.splitlines(), 1)),
    "numbers as names": "players: 1, 2\n" + PLAY.replace("Ana", "1 rolls").replace("Ben", "2 rolls"),
    "distances": HEAD
    + "1 Ana 6 out\n2 Ana rolls 6, moves 6 from 1 to 7\n3 Ana rolls 4, moves 4\n4 Ben 2\n5 Ana 6 out\n"
    + "6 Ana rolls three and moves three squares to 14",
    "moves from a place": HEAD + PLAY.replace("6 1>7", "6, moves 1 to 7"),
    "arrows": HEAD + PLAY.replace(">", " → "),
    "dashes": HEAD + PLAY.replace(">", "-"),
    "one line": HEAD + PLAY.replace("\n", "; "),
    "a line for a turn": HEAD + "Ana 6, 6 1>7, 4\nBen 2 no move\nAna 6 out, 3 11>14",
    "sentences": HEAD
    + "Ana rolls a six and enters.\nAna threw a 6 and moved from 1 to 7.\nAna rolls 4.\n"
    + "Ben rolls a two, cannot move.\nAna rolls 6, moves yard to start\nAna rolls 3, moves to 14",
    "unfinished": HEAD + PLAY + "unfinished\n",
    "resigned": HEAD + PLAY + "Ben resigns\n",
}


@pytest.mark.parametrize("way", WAYS)
def test_a_way_of_typing_gives_the_same_steps(way, tmp_path):
    (path := tmp_path / "game.ludo").write_bytes(WAYS[way].encode())
    record, tidy = Record.load(path), Record.from_text(TIDY)
    assert len(tidy.steps) == 11
    assert (record.rules, record.steps, record.places) == (Rules(players=2), tidy.steps, (0, 0))
    assert Record.from_text(record.to_text()) == record


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "Ana 6\nAna 6\nAna 4", "line 4.*has a choice"),
        (HEAD + "Ana 2\nAna 3", "line 3.*turn of seat 1"),
        (HEAD + "Ana 6 0>2", "line 2.*illegal"),
        (HEAD + "Ana 6\nAna rolls 6, moves 6", r"line 3.*could be 0>1\(6\) or 1>7\(6\)"),
        (HEAD + "Ana 6\nAna rolls 4, moves 5", "line 3.*illegal"),
        (HEAD + "Ana 6\nAna moves 4", "line 3.*throw is missing"),
        ("players: Ana (red), Ben (red)\nAna 6", "two players are red"),
        (HEAD + "Ana 7", "line 2"),
        (HEAD + "Ana 2\nCara 3", "line 3.*no player"),
        (HEAD + "Ana dances 3", "line 2.*not a step"),
        (HEAD + "Ana 6 no move", "line 2.*can move"),
        (HEAD + "Ana 2\nBen resigns\nAna 3", "line 4.*resigned"),
        (HEAD + "Ana 2\nBen 1 wins", "line 3.*winner"),
        ("players: Ana, Alf\nA 6", "line 2.*seat 0 or seat 1"),
        ("rules: entry=1,6\n" + HEAD + "Ana 0>1", "line 3.*could be 1 or 6"),
        ("rules: dice=2\n" + HEAD + "Ana 6", "line 3.*2 dice"),
        ("rules: players=3\n" + HEAD + "Ana 6", "line 2.*3 players"),
        ("Dear diary", "not a record"),
    ],
)
def test_what_is_unclear_or_illegal_is_refused_by_its_line(text, words):
    with pytest.raises(InputError, match=words):
        Record.from_text(text)


@pytest.mark.parametrize(
    ("text", "colours"),
    [
        ("players: Ana (blue), Ben (red)\nAna 2", ("blue", "red")),
        ("players: Ana - blue, Ben: red\nAna 2", ("blue", "red")),
        ("players: Ana [blue], Ben [red]\nAna 2", ("blue", "red")),
        ("players: Blue: Ana, red (Ben)\nAna 2\nBen 2", ("blue", "red")),
        ("players: Ana (yellow), Ben\nAna 2", ("yellow", "red")),
        ("Blue 2\nRed 2\nBlue 2", ("blue", "red")),
        ("Blue 2\nGreen 2", ("blue", "green", "yellow", "red")),
        ("players: Ana (red), Ben (yellow)\nAna 2", ()),
    ],
)
def test_players_keep_the_colours_that_the_notes_give_them(text, colours):
    assert Record.from_text(text).colours == colours


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("Ana rolls 6, moves 7", ["10>17(6)"]),
        ("Ana rolls 6, moves 6", ["10>17(6)"]),
        ("Ana rolls 4, moves 4, captures Ben, moves 20", ["10>14(4)x", "14>34(bonus)"]),
    ],
)
def test_a_distance_may_be_a_bonus_or_the_seven_of_a_six(line, moves):
    record = Record.from_text(f"rules: parchis pieces=1\n{HEAD}start: 10/48\n{line}")
    assert [str(step) for step in record.steps[1:]] == moves


def test_colours_and_a_resignation_are_saved_and_are_read_back_without_the_checksum_too():
    record = Record.from_text("players: Ana (blue), Ben (red)\nAna 2\nAna resigns")
    assert (record.colours, record.resigned) == (("blue", "red"), 0)
    text = record.to_text()
    assert Record.from_text(text) == record == Record.from_text(re.sub(r"checksum.*\n", "", text))


@pytest.mark.slow
@pytest.mark.parametrize("build", [build_rules, build_rarer_rules])
def test_any_game_loads_without_its_checksum_and_its_forced_moves(build):
    rng = random.Random(3)
    for _ in range(25):
        record = ludosim.match(
            ["random"], build(rng.choice), games=1, seed=1, jobs=1, max_rolls=10**5
        ).replay(0)
        text = re.sub(r"checksum.*\n", "", record.to_text())
        assert Record.from_text(text) == record, record.rules
        heading, steps = text[: text.index("\nseat ")], re.findall(r"^seat .*", text, re.M)
        # Before a choice, a forced move must be noted if it could be mistaken for that choice.
        states = pairwise(record.states())
        chosen = [
            step for step, (now, then) in zip(steps, states, strict=True) if len(now.moves) != 1 or then.moves
        ]
        assert Record.from_text("\n".join([heading, *chosen])).steps == record.steps, record.rules
