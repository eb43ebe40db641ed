"""Input past a limit is refused, and a model cannot skip its checks."""

import pytest

import ludosim
from ludosim import InputError, Rules, State
from ludosim.plumbing.inputs import read_toml

DEEP_KEYS = [".".join([part] * 20_000) for part in ("a", ' "a.\\"" ', "'#'")]


@pytest.mark.parametrize("key", DEEP_KEYS, ids=["bare", "quoted", "literal"])
@pytest.mark.parametrize("line", ["KEY = 1", "[KEY]", "a = {KEY = 1}"])
def test_a_key_of_very_many_parts_is_refused(tmp_path, key, line):
    (tmp_path / "a.toml").write_text(line.replace("KEY", key))
    with pytest.raises(InputError, match="dotted keys are nested deeper than the limit"):
        read_toml(tmp_path / "a.toml")


@pytest.mark.parametrize("number", ["9" * 5000, "-" + "1_" * 5000 + "1", "0x" + "F" * 5000], ids=len)
def test_a_number_of_very_many_digits_is_refused(tmp_path, number):
    (tmp_path / "a.toml").write_text(f"games = {number}")
    with pytest.raises(InputError, match="limit of 1,000 digits"):
        read_toml(tmp_path / "a.toml")


def test_many_dots_that_are_no_key_are_read(tmp_path):
    (tmp_path / "a.toml").write_text(f"# {'.' * 200}\nshares = {[0.5] * 2000}")
    assert read_toml(tmp_path / "a.toml") == {"shares": [0.5] * 2000}


@pytest.mark.parametrize("number", [10**5000, "9" * 5000], ids=["int", "text"])
@pytest.mark.parametrize(
    "call",
    [
        lambda number: ludosim.match("random", games=number),
        lambda number: Rules(turn_seconds=number),
        lambda number: Rules(entry=number),
        lambda number: Rules(pairs=number),
        lambda number: Rules(teams=number),
    ],
)
def test_a_huge_argument_gets_a_short_message(call, number):
    with pytest.raises(InputError) as refusal:
        call(number)
    assert len(str(refusal.value)) < 250


def test_pydantics_ways_round_the_checks_do_not_reach_the_engine():
    assert Rules().model_copy(update={"entry": "1,6"}) == Rules(entry=(1, 6))
    with pytest.raises(InputError, match="pieces"):
        Rules().model_copy(update={"pieces": 9})
    with pytest.raises(InputError, match="teams needs four"):
        Rules(teams=True).model_copy(update={"players": 3})
    for play in (State.start, lambda rules: ludosim.match("random", rules, games=1)):
        with pytest.raises(InputError, match="dice"):
            play(Rules.model_construct(dice=5))
