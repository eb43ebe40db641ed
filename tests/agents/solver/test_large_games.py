"""Three pieces, on a board so small that the tests can call the game large."""

import json
import math
import shutil
from dataclasses import asdict
from functools import partial

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Positions, Rules, State
from ludosim.agents.solver import edges, iteration, sizes
from ludosim.agents.solver import solution as solutions
from ludosim.agents.solver.files import table_path
from ludosim.agents.solver.iteration import CpuSweeper
from ludosim.agents.solver.solution import solution
from ludosim.agents.solver.space import Space
from ludosim.plumbing.progress import no_progress

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("small_board")]

THREE, FOUR = Rules(players=2, pieces=3), Rules(players=2)
ONE_HOME_EACH = "classic players=2: 0,2,6,15/0,1,4,15 dice=2"


@pytest.fixture(autouse=True)
def three_pieces_are_large(monkeypatch):
    monkeypatch.setattr(sizes, "_MOST_POSITIONS_OF_A_SMALL_GAME", 100_000)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"pairs": "shielded", "repel": True, "finish": "bounce", "captures_per_landing": "one"},
        {"captor_goes_home": True, "safe_starts": False, "stacking": "never", "seating": "adjacent"},
        {"capture_rolls_again": False, "captured_to": "start", "entry": "1,6", "three_sixes": "off"},
    ],
)
def test_a_few_rival_sides_bring_out_the_same_edges_as_all(monkeypatch, changes):
    space = Space(THREE.replace(**changes))
    assert len(edges._telling_rivals(space)) < space.sides / 10
    found = [edges.edges_of(space, 0, 1, no_progress)]
    monkeypatch.setattr(edges, "_telling_rivals", lambda _: np.arange(space.sides))
    found.append(edges.edges_of(space, 0, 1, no_progress))
    for by_few, by_all in zip(
        *((*each[:4], each.effects[each.effect_numbers]) for each in found), strict=True
    ):
        assert np.array_equal(by_few, by_all)


def test_a_killed_solving_goes_on_to_the_same_table_with_any_threads(monkeypatch):
    solution(THREE, jobs=1)
    path = table_path(THREE)
    whole, sweeps = path.read_bytes(), []
    path.unlink()
    solutions._in_memory.clear()

    class Killed(CpuSweeper):
        def sweep(self):
            sweeps.append(None)
            if len(sweeps) == 4:
                raise KeyboardInterrupt
            return super().sweep()

    monkeypatch.setattr(iteration, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    monkeypatch.setattr(iteration, "_POSITIONS_FOR_A_THREAD", 10_000)
    with pytest.raises(KeyboardInterrupt):
        solution(THREE, 2, new_sweeper=partial(Killed, 2))
    checkpoint, words = path.with_suffix(".checkpoint"), []
    saved = checkpoint.read_bytes()
    solution(THREE, 2, lambda *told: words.append(told[-1]))
    assert next(each for each in words if each.startswith("Sweep")).startswith("Sweep 4:")
    assert path.read_bytes() == whole
    assert not checkpoint.exists()

    path.unlink()
    solutions._in_memory.clear()
    checkpoint.write_bytes(saved[:999] + bytes(8) + saved[1007:])
    solution(THREE)
    assert path.read_bytes() == whole


def test_only_solve_starts_a_large_game(command):
    for rules in (THREE, FOUR):
        with pytest.raises(InputError, match="ludosim solve --rules classic --set players=2 --set pieces=3"):
            ludosim.match(["perfect", "random"], rules, games=2)
    with pytest.raises(InputError, match="needs a table that is not in the cache"):
        ludosim.solve("fast", rules=FOUR)
    assert not table_path(THREE).parent.exists()


def test_a_full_disk_is_found_before_the_work(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(InputError, match="make room, or set LUDOSIM_CACHE_DIR"):
        ludosim.solve(rules=THREE)


def test_values_that_are_wrong_are_not_kept(monkeypatch):
    monkeypatch.setattr(iteration, "_SETTLED_BITS", 25)
    with pytest.raises(InputError, match="fail their check against the engine"):
        ludosim.solve(rules=THREE)
    assert not table_path(THREE).exists()


def test_a_damaged_row_is_found_when_it_is_read():
    ludosim.solve(rules=THREE)
    solutions._in_memory.clear()
    path = table_path(THREE)
    path.write_bytes(bytes(4) + path.read_bytes()[4:])
    with pytest.raises(InputError, match="was damaged; make it again with `ludosim solve"):
        ludosim.solve(rules=THREE)
    assert 0.5 < ludosim.solve(rules=THREE).first_player_win_rate < 0.55


def test_sampled_figures_agree_with_exact_ones_and_with_wins(command, monkeypatch):
    flags = ["fast", "perfect", "--set", "players=2", "--seed", 1, "--games", 3000, "--json"]
    sampled, with_four = (json.loads(command("solve", *flags, "--set", f"pieces={n}").out) for n in (3, 4))
    fast, perfect = sampled["against_perfect"]
    assert (perfect["gives_up"], fast["against_best_response"], sampled["games"]) == (0, None, 3000)
    assert with_four["first_player_win_rate"] is None
    assert with_four["against_perfect"] == sampled["against_perfect"]
    played = ludosim.match("perfect", THREE.replace(first_player="host"), 20_000, seed=1).by_seat.iloc[0]
    assert played.win_rate_low < sampled["first_player_win_rate"] < played.win_rate_high
    monkeypatch.setattr(sizes, "_MOST_POSITIONS_OF_A_SMALL_GAME", math.inf)
    exact = ludosim.solve("fast", rules=THREE).against_perfect.iloc[0]
    assert 0.01 < fast["gives_up_low"] < exact.gives_up < fast["gives_up_high"]
    assert fast["throwing_first"] == pytest.approx(exact.throwing_first, abs=0.01)


def test_a_review_of_many_games_charges_perfect_play_nothing():
    ludosim.solve(rules=THREE)
    review = ludosim.review_games(ludosim.match(["perfect", "fast"], THREE, 20, seed=1))
    losses = review.players.set_index("player").loss
    assert losses["perfect"] == 0 < losses["fast"]
    assert "Each move's cost is exact" in str(review)


def test_with_one_piece_home_each_the_table_serves_four_pieces():
    ludosim.solve(rules=THREE)
    with_three = ludosim.analyse("classic players=2 pieces=3: 0,2,6/0,1,4 dice=2")
    found = ludosim.analyse(state := State.parse(ONE_HOME_EACH))
    assert found.exact
    assert list(map(asdict, found.seats)) == list(map(asdict, with_three.seats))
    assert ludosim.agent("perfect").choose(state) == found.moves[0].move
    with pytest.raises(InputError, match="only once each side has a piece home"):
        Positions.of([State.parse("classic players=2: 0,2,6,9/0,1,4,15 dice=2")]).choose("perfect")
    record = ludosim.match("perfect", start=ONE_HOME_EACH, games=1, seed=1).replay(0)
    review = ludosim.review(record)
    assert (review.exact_from, review.errors) == (1, ())
