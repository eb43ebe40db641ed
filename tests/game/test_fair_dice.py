"""Fair dice, and checking them with and without ludosim."""

import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from scipy.special import chdtrc

import ludosim
from fair_games import dice_number, fair_game
from ludosim import Record, Rules
from ludosim.game.fair_dice import FairDice
from ludosim.game.state import State

KEPT = Path(__file__).parents[1] / "release" / "format-1.ludo"
MANUAL = (Path(__file__).parents[2] / "docs/formats/records.md").read_text("utf-8")
EDITS = [
    ("secret: 482d", "secret: 482e", "the commitment is not", "commitment"),
    ("0:2 1:4", "0:2 1:5", "the opening draw is wrong", "opening"),
    (
        "0 throws 4,3",
        "0 throws 4,5",
        "line 13, step 4: the throw is 4,5, but the secret seed gives 4,3",
        "throw 2",
    ),
]


def is_even(outcomes, kinds):
    counts = Counter(outcomes)
    each = counts.total() / kinds
    return (
        len(counts) == kinds
        and chdtrc(kinds - 1, sum((n - each) ** 2 / each for n in counts.values())) > 0.001
    )


def test_each_game_has_a_new_secret_which_its_repr_keeps():
    one, other = FairDice(), FairDice()
    assert one.secret != other.secret
    assert len(bytes.fromhex(one.secret)) == 32
    assert one.secret not in repr(one)


def test_throws_and_draws_favour_nothing():
    rules, dice = Rules(dice=2), dice_number(1)
    assert is_even((dice.throw(State.start(rules), number) for number in range(1, 7200)), 36)
    for draw in ("random", "highest_roll"):
        rules = Rules(players=3, first_player=draw)
        assert is_even((dice_number(number).opening_draw(rules)[0] for number in range(1500)), 3)
    assert dice.opening_draw(Rules(first_player="host")) == (0, ())


def test_loaded_dice_follow_their_weights_and_a_record_of_them_is_verified():
    rules, dice = Rules(die_weights="2,2,2,2,2,10"), dice_number(1)
    faces = [dice.throw(State.start(rules), number)[0] for number in range(1, 2000)]
    assert is_even((face == 6 for face in faces), 2)
    assert is_even((face for face in faces if face < 6), 5)
    record = fair_game(rules.replace(players=2, pieces=1, sure_six_after=1, three_sixes="impossible"))
    Record.from_text(record.to_text()).verify(record.commitment)
    with pytest.raises(ValueError, match=r"the secret seed gives|cannot be thrown"):
        replace(record, rules=record.rules.replace(die_weights="9,1,1,1,1,1")).verify()


def test_only_those_tied_for_the_highest_throw_again():
    for number in range(100):
        first, opening = dice_number(number).opening_draw(Rules(first_player="highest_roll"))
        seats = [0, 1, 2, 3]
        while opening:
            faces, opening = dict(opening[: len(seats)]), opening[len(seats) :]
            assert list(faces) == seats
            seats = [seat for seat in seats if faces[seat] == max(faces.values())]
        assert seats == [first]


def check_without_ludosim(text, folder):
    script = re.findall(r"^```python\n(.*?)^```", MANUAL, re.M | re.S)[-1]
    assert len(script.splitlines()) <= 10
    (folder / "game").write_text(text, "utf-8")
    arguments = [sys.executable, "-I", "-S", "-c", script, folder / "game"]
    return subprocess.run(arguments, capture_output=True, text=True).stderr.strip()


@pytest.mark.parametrize("draw", ["random", "highest_roll", "host"])
def test_an_honest_game_passes_both_checks(draw, command, tmp_path):
    record = fair_game(Rules(players=3, pieces=1, first_player=draw))
    assert check_without_ludosim(record.to_text(), tmp_path) == ""
    done = command("verify", tmp_path / "game", "--commitment", record.commitment.upper())
    assert (done.code, done.out[:8]) == (0, "Verified")


@pytest.mark.parametrize(("old", "new", "named", "asserted"), EDITS)
def test_both_checks_name_the_first_thing_wrong(old, new, named, asserted, command, tmp_path):
    text = KEPT.read_text("utf-8").replace(old, new).replace("throws 6,3", "throws 6,4")
    assert check_without_ludosim(text, tmp_path).endswith(f"AssertionError: {asserted}")
    done = command("verify", tmp_path / "game")
    assert (done.code, named in done.out) == (1, True)


def test_a_wrong_first_seat_is_found(tmp_path):
    record = fair_game(Rules(pieces=1))
    other = (record.first + 1) % 4
    with pytest.raises(ValueError, match=f"seat {record.first} begins"):
        replace(record, first=other).verify()
    text = record.to_text().replace(f"first: {record.first}", f"first: {other}")
    assert check_without_ludosim(text, tmp_path).endswith("AssertionError: first")


def test_the_commitment_must_be_the_one_shown_before(command):
    record = Record.load(KEPT)
    assert record.commitment in command("verify", KEPT).out
    assert command("verify", KEPT, "--commitment", record.commitment).out in MANUAL
    done = command("verify", KEPT, "--commitment", FairDice().commitment, "--json")
    assert (done.code, json.loads(done.out)["verified"]) == (1, False)
    assert command("verify", KEPT, "--commitment", "").code == 2


@pytest.mark.slow
def test_a_simulated_game_is_not_passed_as_fair(command, tmp_path):
    command("match", "random", "--seed", 1, "--game", 2, "--save", tmp_path / "game")
    assert Record.load(tmp_path / "game") == ludosim.match("random", games=3, seed=1).replay(2)
    done = command("verify", tmp_path / "game")
    assert (done.code, "no secret seed" in done.err) == (2, True)
