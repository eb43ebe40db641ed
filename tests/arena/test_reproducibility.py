"""A seed gives the same games however they are spread out or compiled."""

import pytest

import ludosim
from ludosim import Rules
from ludosim.arena.fixture import Fixture
from signature import HEURISTIC, SIGNATURE, signature

TIMINGS = ("seconds", "games_per_second")


def everything(result):
    tables = result.games, result.standings, result.by_seat, result.by_order
    stats = {name: value for name, value in result.stats.items() if name not in TIMINGS}
    return [table.to_dict() for table in tables], stats


def play(games=500, seed=1, jobs=1):
    agents = [HEURISTIC, "random", "defensive:epsilon=0.2", "aggressive"]
    return ludosim.match(agents, Rules(dice=2, pairs="walls"), games, seed, jobs, keep_games=True)


def test_the_signature_is_unchanged():
    assert signature() == SIGNATURE


@pytest.mark.slow
@pytest.mark.parametrize("width", [1, 16, 32, 64])
def test_every_lane_width_gives_the_signature(new_python, width):
    code = "import signature, ludosim.engine.vector.compiling as c; print(c.WIDTH, signature.signature())"
    assert new_python(code, LUDOSIM_LANES=width) == f"{width} {SIGNATURE}"


@pytest.mark.slow
@pytest.mark.parametrize(("jobs", "chunk_games"), [(1, 1), (1, 33), (2, 7), (3, 200), (2, 10_000)])
def test_jobs_and_chunks_change_nothing(monkeypatch, jobs, chunk_games):
    expected = everything(play())
    monkeypatch.setattr(Fixture, "chunk_games", chunk_games)
    assert everything(play(jobs=jobs)) == expected


def test_a_pause_to_look_for_ctrl_c_changes_nothing(monkeypatch):
    expected = everything(play())
    monkeypatch.setattr("ludosim.loop.game_loop.STEPS_PER_CALL", 37)
    assert everything(play()) == expected


def test_a_longer_match_begins_with_the_games_of_a_shorter_one():
    assert play(games=500).games.head(70).equals(play(games=70).games)


def test_another_seed_gives_other_games():
    assert play(seed=0).stats["signature"] != play(seed=1).stats["signature"]


def test_a_drawn_seed_is_new_and_gives_the_match_again():
    drawn = play(seed=None)
    assert drawn.seed != play(seed=None).seed
    assert everything(play(seed=drawn.seed)) == everything(drawn)
