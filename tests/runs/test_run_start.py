"""Experiments that begin in a given position."""

import pytest

import ludosim
from ludosim import InputError, Rules, State
from ludosim.runs.config.files import config_from
from ludosim.runs.kind import plan_experiment

POSITION = "0,0,20,57/0,0,0,0 turn=1"
START = State.parse(POSITION, Rules(players=2))
CONFIG = {"agents": ["fast", "random"], "seed": 1, "games": 200, "rotate": False}


def starts_of(folder, **keys):
    plan = plan_experiment(config_from(CONFIG | keys), folder)
    return [match.fixture.start and str(match.fixture.start) for match in plan.matches.values()]


def test_the_position_is_read_under_each_variant(tmp_path):
    expected = [f"classic players=2: {POSITION}", f"classic players=2 pairs=walls: {POSITION}"]
    variants = {"walls": {"pairs": "walls"}}
    assert starts_of(tmp_path, start=POSITION, rules={"players": 2}, variants=variants) == expected
    assert starts_of(tmp_path, start=str(START), rules={"players": 2}, variants=variants) == expected
    assert starts_of(tmp_path, start=str(START), variants=variants) == expected


def test_a_lineup_may_have_a_start_of_its_own(tmp_path):
    other = "classic players=2: 0,0,0,9/0,0,0,0 turn=0"
    matches = [{"agents": "random", "start": other}, {"agents": "fast"}]
    assert starts_of(tmp_path, matches=matches) == [None, other, None]
    assert starts_of(tmp_path, matches=matches, start=POSITION) == [str(START), other, str(START)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"rules": "playgridia"},
            "start: the position names the rules 'classic players=2', not 'playgridia'",
        ),
        ({"sweep": {"players": [2, 4]}}, "in the variant 'base, players=4': start: "),
        ({"kind": "tournament"}, "but only for match"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(tmp_path, keys, words):
    with pytest.raises(InputError, match=words):
        starts_of(tmp_path, start=str(START), **keys)


@pytest.mark.slow
def test_a_run_keeps_its_start(tmp_path, command, real_report):
    config = CONFIG | {"rules": START.rules, "matches": [{"agents": "random", "start": START}]}
    run = ludosim.run(config, out=tmp_path)
    direct = ludosim.match(["random"], games=200, seed=1, rotate=False, start=START)
    assert run.stats["start"].tolist() == ["", str(START)]
    assert run.stats["signature"][1] == direct.stats["signature"]
    page = (tmp_path / "report.html").read_text()
    assert (page.count("Throwing first"), page.count(f"Every game began at {POSITION}.")) == (1, 1)
    assert command("reproduce", tmp_path).code == 0
    command("replay", tmp_path, "--match", "random", "--game", 3, "--save", tmp_path / "game.ludo")
    assert ludosim.Record.load(tmp_path / "game.ludo") == direct.replay(3)
    with pytest.raises(InputError, match="holds another experiment, with another start"):
        ludosim.run(config | {"start": START}, out=tmp_path)
