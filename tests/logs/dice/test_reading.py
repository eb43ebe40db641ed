"""Throws as people save them: each file is read rightly, or refused with the choice to make."""

import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from layouts import LAYOUTS, documented, written

import ludosim
from ludosim import InputError, audit_dice
from ludosim.logs.dice.reading import read_throws

FILES = Path(__file__).parent / "files"


def saved(tmp_path, text):
    (path := tmp_path / "throws.csv").write_bytes(text.encode())
    return path


def counted(path, columns):
    counts = read_throws(path, columns).counts
    return Counter({(player, face): n for player in counts for face, n in enumerate(counts[player], 1)})


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_every_throw_is_counted_for_its_player_in_any_layout_that_is_accepted(layout, tmp_path):
    accepted = 0
    for seed in range(400):
        text, throws, columns = written(random.Random(seed), layout)
        path = saved(tmp_path, text)
        with suppress(InputError):
            assert counted(path, None) == Counter(throws), text
            accepted += 1
        if columns:
            assert counted(path, columns) == Counter(throws), text
    assert accepted >= 10


@pytest.mark.slow
def test_the_layouts_of_the_manual_are_accepted(tmp_path):
    for seed in range(60):
        for text, throws, _ in documented(random.Random(seed)):
            assert counted(saved(tmp_path, text), None) == Counter(throws), text


@pytest.mark.parametrize(
    ("name", "flags", "throws", "players", "verdict"),
    [
        ("numbered-players.txt", [], 120, ["Player 1", "Player 2"], "consistent"),
        ("piece-column.csv", ["dice=Number"], 120, ["A", "B"], "consistent"),
        ("other-headings.csv", ["dice=Wurf", "player=Spieler"], 120, ["1", "2", "3", "4"], "consistent"),
        ("throws-of-a-turn.csv", [], 394, ["A", "B"], "suspicious"),
        ("wide.csv", [], 240, ["Ana", "Ben"], "consistent"),
        ("hash-in-a-name.csv", [], 120, ["#1 fan", "Ben"], "consistent"),
        ("commas-after-a-name.txt", [], 240, ["Ana", "Ben"], "consistent"),
        ("title.txt", [], 120, [], "consistent"),
        ("tally.csv", [], 160, [], "suspicious"),
        ("six-after-ten-misses.txt", [], 600, [], "suspicious"),
        ("never-three-sixes.txt", [], 3000, [], "suspicious"),
    ],
)
def test_an_awkward_file_gives_its_right_value(name, flags, throws, players, verdict, command):
    if flags:
        refusal = command("dice", FILES / name)
        assert (refusal.code, "--column dice=HEADING" in " ".join(refusal.err.split())) == (2, True)
    found = json.loads(command("dice", FILES / name, "--json", *(f"--column={each}" for each in flags)).out)
    assert (found["throws"], found["verdict"]) == (throws, verdict)
    assert [row["player"] for row in found["faces"]] == ["all", *players]


def log_with_a_loaded_user():
    """Eight users change seats from game to game, and u3 gets 37% sixes."""
    rng, rows = np.random.default_rng(1), []
    for game in range(12):
        for seat, user in enumerate(rng.permutation(8)[:4]):
            chances = [0.126] * 5 + [0.37] if user == 3 else None
            rows += [(game, f"u{user}", seat, face + 1) for face in rng.choice(6, 40, p=chances)]
    return pd.DataFrame(rows, columns=["game_id", "user_id", "seat", "dice_value"])


def test_users_and_not_seats_are_the_players():
    audit = audit_dice(log_with_a_loaded_user())
    assert (audit.verdict, audit.worst.startswith("for u3, ")) == ("suspicious", True)


def test_seats_are_not_taken_where_another_column_may_name_the_players():
    log = log_with_a_loaded_user().rename(columns={"user_id": "account"})
    with pytest.raises(InputError, match="`columns` player=account"):
        audit_dice(log)
    assert audit_dice(log, columns={"player": "account"}).worst.startswith("for u3, ")
    assert len(audit_dice(log, columns={"player": None}).faces) == 1


def test_every_interface_says_what_was_read_as_what(tmp_path, command):
    path = saved(tmp_path, "Sunday\nTurn,Player,Roll\n1,Ana,3\n2,Ben,\n")
    reading = [
        "Read 'Roll' as throws.",
        "Read 'Player' as the players.",
        "Left out 'Turn'.",
        "Passed over 1 row with no throw.",
        "Passed over as titles or comments: line 1 ('Sunday').",
    ]
    assert (
        list(audit_dice(path).reading)
        == json.loads(command("dice", path, "--json").out)["reading"]
        == reading
    )
    assert " ".join(reading) in " ".join(command("dice", path).out.split())
    assert "Left out &#x27;Turn&#x27;." in audit_dice(path)._repr_html_()


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("Roll", "is not ROLE=HEADING"),
        ("die=Roll", "did you mean 'dice'"),
        ("dice=Wurf", "the headings are 'Player', 'Roll'"),
    ],
)
def test_a_bad_choice_of_column_is_refused(flag, words, command):
    code, _, err = command("dice", FILES / "hash-in-a-name.csv", "--column", flag)
    assert (code, words in " ".join(err.split())) == (2, True)


@pytest.mark.parametrize(
    ("text", "columns", "throws"),
    [
        ("Ana,Ben\n3,6", None, [2, 1, 1]),
        ("Ana,Ben\n6,\n3,2", {"dice": ["Ana", "Ben"]}, [3, 2, 1]),
        ("Rolls\nWurf\n3\n6", {"dice": "Wurf"}, [2]),
        ("Player,Roll,Bonus\nAna,6,3\nBen,2,", {"dice": ["Roll", "Bonus"]}, [3, 2, 1]),
    ],
)
def test_a_small_table_is_read(text, columns, throws, tmp_path):
    assert audit_dice(saved(tmp_path, text), columns=columns).faces["throws"].tolist() == throws


def test_the_headings_of_a_dataframe_are_never_throws():
    assert audit_dice(pd.DataFrame({"mine": [3, 6, 1]})).throws == 3
    assert audit_dice(pd.DataFrame({1: [3, 6], 2: [4, 4]})).throws == 4


def test_a_column_for_each_player_needs_no_choice_if_it_can_be_nothing_else(tmp_path):
    audit = audit_dice(saved(tmp_path, "Turn,Ana,Ben,Remarks\n1,3,6,lucky\n2,6,2\n3,5,4\n4,1,\n"))
    assert audit.faces[["player", "throws"]].to_numpy().tolist() == [["all", 7], ["Ana", 4], ["Ben", 3]]


@pytest.mark.parametrize(
    "text",
    [
        "1: 31\n2: 28\n3: 35\n4: 30\n5: 27\n6: 9",
        "Count;Face\n9;6\n35;3\n31;1\n30;4\n28;2\n27;5",
    ],
)
def test_a_tally_is_read(text, tmp_path):
    assert audit_dice(saved(tmp_path, text)).faces.filter(like="face_").iloc[0].tolist() == [
        31,
        28,
        35,
        30,
        27,
        9,
    ]


def test_tallies_by_player_are_not_taken_for_lists_of_their_faces():
    audit = audit_dice({"Ana": Counter([6, 6, 6, 1]), "Ben": {2: 5}})
    assert audit.faces["throws"].tolist() == [9, 4, 5]


@pytest.mark.parametrize("shape", [(1, 600), (300, 2)])
def test_sorting_does_not_make_fair_dice_suspicious(shape, tmp_path):
    rows = np.sort(np.random.default_rng(1).integers(1, 7, shape))
    audit = audit_dice(
        saved(tmp_path, "Player,Dice\n" + "\n".join(f"Ana,{' '.join(map(str, row))}" for row in rows))
    )
    assert (audit.verdict, audit.throws, "sorted" in audit.reading[-1]) == ("consistent", 600, True)


@pytest.mark.parametrize("between", [" ", ","])
def test_very_long_lines_are_read(between, tmp_path):
    own = np.random.default_rng(2).integers(1, 7, (2, 70_000)).astype(str)
    audit = audit_dice(saved(tmp_path, f"Ana: {between.join(own[0])}\nBen: {between.join(own[1])}"))
    assert audit.faces["face_6"].tolist() == [(own == "6").sum(), *(own == "6").sum(axis=1)]


def test_a_typed_game_is_no_table_though_a_player_is_named_like_a_heading(tmp_path):
    assert audit_dice(saved(tmp_path, "players: Ana, User\nAna 3\nUser 1")).throws == 2


def test_a_records_throws_for_the_right_to_begin_count_too(tmp_path):
    audit = audit_dice(saved(tmp_path, "players: Ana, Ben\nopening: 0:5 1:2\nAna 3\nBen 1"))
    assert audit.faces["throws"].tolist() == [4, 2, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Evening of 24 December;\r\nPlayer;Roll\r\nAna;3\r\nBen;1\r\n\r\nAna;6\r\nBen;2\r\n",
        "\ufeffturn,name,die\n1,Ana,3\n2,Ben,1\n3,ana,6.0\n4,Ben,2\n",
        "Roll\tPlayer\n3\tAna\n1\tBen\n6\tAna\n2\tBen\n",
        "Player,Roll\nAna,3E+00\nBen,1\n\uff21na,6\nBen,2",
        "Ana: 3, 6\nBen: 1, 2\n",
        "Player,Die 1,Die 2,Total\nAna,3,6,9\nBen,1,2,3",
        "Player,Roll,Move\nAna,3,\nBen,1,\nPlayer,Roll,Move\nAna,6,0->1\nAna,,1->4\nBen,2,",
        "Ana: 3 6\nBen: 1 2\n",
        "Ana:3.0 6.0\nBen: 1, 2\n",
        "Ana: [3 6]\nBen: (1, 2)\n",
        "players: Ana, Ben\nAna 3\nBen 1\nAna 6\nAna 2",
    ],
)
def test_a_file_with_players_is_read(text, tmp_path):
    (path := tmp_path / "throws.csv").write_bytes(text.encode())
    faces = audit_dice(path).faces.set_index("player")
    assert faces.loc["all"].filter(like="face_").tolist() == [1, 1, 1, 0, 0, 1]
    assert faces.loc["Ana", ["face_3", "face_6"]].tolist() == [1, 1]
    assert faces.loc["Ben", "face_1"] == 1


@pytest.mark.parametrize(
    "text", ["3 1 6 2", "3,1,6, 2,\n", "3162", "# mine\n[3, 1, 6, 2]", "Roll\n3\n1\n6\n2"]
)
def test_a_bare_list_is_read(text, tmp_path, command):
    (path := tmp_path / "throws.txt").write_text(text)
    found = json.loads(command("dice", path, "--json").out)
    assert (found["verdict"], found["throws"], found["faces"][0]["face_6"]) == ("too few", 4, 1)


def test_a_record_gives_each_seats_throws():
    record = ludosim.match(["random"], ludosim.Rules(players=2), games=1, seed=1).replay(0)
    audit = audit_dice(record)
    assert audit.throws == sum(isinstance(step, tuple) for step in record.steps)
    assert len(audit.faces) == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("3\n7\n1", "line 2: '7' is not the face"),
        ("3 12 4", "line 1: '12' is not the face"),
        ("112 125 131 116 124 133", "line 1: '112' is not the face"),
        ("Ana: 3\nBen: six", "line 2: 'six'"),
        ("", "no throws"),
        ("1 3\n2 6\n1 4", "line 1 may have the number of a seat.*put headings on top"),
        ("1 3 6 1 2 5 4 4 2 6 1\n2 5 5 1 3 2 6 4 1 1 3", "line 1 may have the number"),
        ("Ana,3\nPlayer,Roll\nBen,2", "line 1 may have the number"),
        ("Ana: 3\n6 1", "line 2 does not begin with a player's name"),
        ("Game: 1\nAna: 3 6", "line 1 does not begin with a player's name"),
        ("1: 3\n2: 5\n3: 2\n4: 1\n5: 4\n6: 2", "line 1 does not begin with a player's name.*Face,Count"),
        ("Player,Roll\nAna,3\nBen,x\nAna,2", "line 3"),
        ("Player,Roll\nAna,3\n,4", "line 3: the player is missing"),
        ("Player,Roll\n", "no throws"),
        ("Roll,Player\n6,3,Ana\n2,Ben", "line 2 has more cells"),
        ("Player,Roll\nAna,2,3", "line 2 has more cells"),
        ('Player,Roll\n"Ana,3\nBen,2', "line 2: this is not CSV"),
        ("Ana,Ben\n6,\n3,2", "`columns` dice=HEADING, once for each column"),
        ("Ana,Ben\n-,-\n3,6\n6,2\n5,4", "`columns` dice=HEADING"),
        ("Spieler,W1,W2,W3,W4\n1,3,6,2,5\n2,4,4,1,6", "`columns` dice=HEADING"),
        ("Player,Roll,Bonus\nAna,6,3\nBen,2,0", "'Roll', 'Bonus' may have throws"),
        ("Roll,Result\n1,5\n2,3", "'Roll', 'Result' may have throws"),
        ("Player,Roll,Count\nAna,3,1\nAna,3,2", "`columns` count=Count"),
        ("Face,Total\n6,9\n5,27\n4,30\n3,35\n2,28\n1,31", "`columns` count=Total"),
        ("Face,Count\n1,1.200\n2,1.180", "may be thousands"),
        ("player,user_id,dice\n1,a,3\n1,b,2", "'player', 'user_id' may name the players"),
        ("Player,Roll,Player,Roll\nAna,3,Ben,2", "one below the other"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, words, tmp_path):
    (path := tmp_path / "throws.csv").write_text(text)
    with pytest.raises(InputError, match=words):
        audit_dice(path)


FAIR = random.Random(1).choices("123456", k=240)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["turn,player,event,value", *(f"1,Ana,move,{face}" for face in FAIR)], "`columns` dice=HEADING"),
        (["Player,1,2,3,4,5,6", "Ana,9,9,9,9,9,9", "Total,9,9,9,9,9,9"], "count their throws twice"),
        (["Player,Face,Count", "Ana,6,9", "TOTAL,6,9"], "count their throws twice"),
        (["Game,Player,Result", "1,Ana,1", "1,Ben,2"], "`columns` dice=HEADING"),
        (["Player,Die 1,Die 2,Piece", "Ana,3,5,1", "Ana,3,5,2"], "only one row for each throw"),
        (["Date,Roll,Total", *(f"May,{face},12" for face in FAIR)], "`columns` count=Total"),
        ([f"Red: {face} 1" for face in FAIR], "Player,Roll,Piece"),
        ([" ".join([seat, *FAIR[:20]]) for seat in "2143" * 3], "number of a seat"),
        (["Ana - " + "-".join(FAIR[:60]), "Ben: " + " ".join(FAIR[60:])], "line 1 may have throws"),
        (["Ana rolled " + "".join(FAIR[:60]), "Ben: " + " ".join(FAIR[60:])], "line 1 may have throws"),
    ],
)
def test_numbers_that_may_be_something_else_are_refused(tmp_path, lines, words):
    with pytest.raises(InputError, match=words):
        audit_dice(saved(tmp_path, "\n".join(lines)))


def test_a_tally_may_have_the_faces_across_the_top(tmp_path):
    path = saved(tmp_path, "Club night\nPlayer;1;2;3;4;5;6\nAna;10;11;12;13;14;15\nBen;6;5;4;3;2;0\n")
    counts = read_throws(path, None).counts
    assert {name: each.tolist() for name, each in counts.items()} == {
        "Ana": [10, 11, 12, 13, 14, 15],
        "Ben": [6, 5, 4, 3, 2, 0],
    }
