"""The audit of dice: its error rates, and files as people save them."""

import json

import numpy as np
import pytest
from scipy import stats

import ludosim
from ludosim import InputError, audit_dice

LOADED = [0.15] * 5 + [0.25]


def thrown(rng, count, chances=None):
    return rng.choice(np.arange(1, 7), count, p=chances).tolist()


def suspicious(audits):
    return sum(audit_dice(each).verdict == "suspicious" for each in audits)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "throws"), [(1, 20), (1, 100), (2, 400), (1, 2500)])
def test_fair_dice_are_seldom_suspicious(players, throws):
    rng = np.random.default_rng(throws)
    alarms = suspicious({str(name): thrown(rng, throws) for name in range(players)} for _ in range(500))
    assert alarms <= 25


@pytest.mark.slow
def test_one_loaded_die_among_four_is_caught_and_named():
    rng = np.random.default_rng(1)
    tables = [
        {**{name: thrown(rng, 1000) for name in "ABC"}, "D": thrown(rng, 1000, LOADED)} for _ in range(100)
    ]
    assert suspicious(tables) >= 95
    assert audit_dice(tables[0]).worst.startswith("for D, ")


@pytest.mark.slow
def test_the_hidden_rate_is_caught_about_nine_times_in_ten():
    rng = np.random.default_rng(2)
    rate = audit_dice(thrown(rng, 200)).faces["hidden_rate"][0]
    assert 345 <= suspicious(thrown(rng, 200, [(1 - rate) / 5] * 5 + [rate]) for _ in range(400)) <= 390


def test_order_shows_where_the_faces_are_even():
    rng = np.random.default_rng(3)
    never_twice = (np.cumsum(rng.integers(1, 6, 600)) % 6 + 1).tolist()
    assert audit_dice(never_twice).tests["topic"][0] == "dependence"
    drought = [*thrown(rng, 3000), *thrown(rng, 80, [0.2] * 5 + [0])]
    assert (audit_dice(drought).verdict, audit_dice(drought).tests["topic"][0]) == ("suspicious", "waits")


def test_the_chi_squared_test_is_scipys():
    faces = thrown(np.random.default_rng(4), 300)
    (found,) = audit_dice(faces).tests.query("finding.str.startswith('the faces')")["p_value"]
    assert found == pytest.approx(stats.chisquare(np.bincount(faces)[1:]).pvalue)


def test_few_throws_prove_nothing_unless_they_are_wild():
    assert (audit_dice([1, 2, 3]).verdict, audit_dice([6] * 12).verdict) == ("too few", "suspicious")
    assert "would have passed" in str(audit_dice([1]))


@pytest.mark.parametrize(
    "text",
    [
        "Evening of 24 December;\r\nPlayer;Roll\r\nAna;3\r\nBen;1\r\n\r\nAna;6\r\nBen;2\r\n",
        "\ufeffturn,name,die\n1,Ana,3\n2,Ben,1\n3,ana,6.0\n4,Ben,2\n",
        "Roll\tPlayer\n3\tAna\n1\tBen\n6\tAna\n2\tBen\n",
        'Ana,3\n"Ben",1\nAna,6\nBen,2',
        "Player,Roll\nAna,3E+00\nBen,1\n\uff21na,6\nBen,2",
        "Ana,Ben\n3,1\n6,2\n",
        "Ana: 3 6\nBen: 1 2\n",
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
    "text", ["3 1 6 2", "3,1,\n6, 2\n", "3162", "# mine\n[3, 1, 6, 2]", "Roll\n3\n1\n6\n2"]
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
        ("3 4\n7 1", "line 2: '7' is not the face"),
        ("3 12 4", "line 1: '12' is not the face"),
        ("Player,Roll\nAna,3\nBen,x\nAna,2", "line 3"),
        ("Player,Roll\nAna,3\n,4", "line 3: the player is missing"),
        ("", "no throws"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, words, tmp_path):
    (path := tmp_path / "throws.csv").write_text(text)
    with pytest.raises(InputError, match=words):
        audit_dice(path)
