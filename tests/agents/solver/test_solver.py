import json
import random

import numpy as np
import pytest

import ludosim
from lively_games import any_throw, throws_with_chances
from ludosim import Rules, State
from ludosim.agents.solver import sizes
from ludosim.agents.solver import solution as solutions
from ludosim.agents.solver.backups import WIN
from ludosim.agents.solver.files import table_path
from ludosim.agents.solver.solution import solution
from ludosim.agents.solver.space import Space, arrangements
from ludosim.rules.presets import PRESETS
from rule_strategies import build_rarer_rules, build_rules

ONE_PIECE = ["--set", "players=2", "--set", "pieces=1"]


def small_rules(rng, pieces, build=build_rules):
    small = {
        "players": 2,
        "teams": False,
        "dice": 1,
        "pieces": pieces,
        "start_out": 0,
        "pieces_to_win": "all",
        "turn_limit": "off",
    }
    return build(rng.choice).replace(**small)


def throwing_states(rules, rng):
    state = State.start(rules, first=rng.randrange(2))
    for _ in range(400):
        if state.over:
            return
        if not state.moves:
            yield state
        state = state.play(rng.choice(state.moves)) if state.moves else state.roll(*any_throw(state, rng))


def test_the_first_player_wins_what_was_found_independently(command):
    found = json.loads(command("solve", *ONE_PIECE, "--json").out)
    assert found["first_player_win_rate"] == pytest.approx(0.519052, abs=5e-7)


def test_two_pieces_each_make_2_9_million_placings():
    assert arrangements(Rules(players=2, pieces=2)) == (58 * 59 // 2 - 1) ** 2


@pytest.mark.parametrize("build", [build_rules, build_rarer_rules])
@pytest.mark.parametrize("seed", range(12))
def test_every_position_of_a_game_has_a_number_that_leads_back_to_it(seed, build):
    rng = random.Random(seed)
    rules = small_rules(rng, 1 + seed % 3, build).replace(seating="adjacent", three_sixes="send_back")
    space = Space(rules)
    positions = np.concatenate([state._position for state in throwing_states(rules, rng)])
    for position, seat, own, phase, rival in zip(positions, *space.locate(positions), strict=True):
        again = space.positions(seat, np.array([own * space.phases + phase]), np.array([rival]))
        assert again.tobytes() == position.tobytes()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 8))
def test_each_value_is_the_mean_over_faces_of_the_best_move(seed, request):
    rng = random.Random(seed)
    rules = small_rules(rng, pieces=2).replace(board="ludo")
    rules = rules.replace(capture_bonus=rules.capture_bonus % 8, home_bonus=rules.home_bonus % 8)
    request.getfixturevalue("small_board")  # only now, since it refuses long bonuses
    assert_best_play(rules, rng)


@pytest.mark.slow
@pytest.mark.usefixtures("small_board")
@pytest.mark.parametrize(
    ("preset", "changes"),
    [
        ("danish", {"jumps": [1]}),
        ("german", {"board": "ludo", "must_capture": True}),
        ("points", {"turn_limit": "off", "start_out": 2, "captor_goes_home": True}),
        ("classic", {"die_weights": "3,1,4,1,5,2", "three_sixes": "impossible", "pass_in_lane": False}),
        ("classic", {"sure_six_after": 2, "unplayable_six_rolls_again": False}),
        ("classic", {"sure_six_after": 3, "sure_six_when": "idle", "entry_tries": 2}),
        ("classic", {"jumps": [1], "jump_length": 5, "jump_rolls_again": True}),
    ],
)
def test_the_rarer_rules_are_solved_too(preset, changes):
    rules = Rules(**PRESETS[preset].changes | {"players": 2, "pieces": 2} | changes)
    assert_best_play(rules, random.Random(1))


@pytest.mark.slow
@pytest.mark.usefixtures("small_board")
@pytest.mark.parametrize(
    "changes",
    [
        {"pieces": 3},
        {"pieces": 3, "pairs": "walls", "must_enter": True, "finish": "bounce", "capture_bonus": 4},
        {"pieces": 4, "pieces_to_win": 3, "entry_tries": 2},
    ],
)
def test_three_pieces_are_solved_without_keeping_the_runs_of_sixes(changes):
    assert_best_play(Rules(players=2, **changes), random.Random(2), tolerance=3e-7)


@pytest.mark.slow
def test_two_pieces_have_their_released_value():
    assert ludosim.solve(rules=Rules(players=2, pieces=2)).first_player_win_rate == pytest.approx(
        0.510571, abs=5e-7
    )


def assert_best_play(rules, rng, tolerance=1e-7):
    solved = solution(rules)

    def chance(state, seat):
        if state.over:
            return float(state.places[seat] == 1)
        if state.moves:
            return max(chance(state.play(move), seat) for move in state.moves)
        value = solved.values(state._position)[0] / WIN
        return value if state.turn == seat else 1 - value

    held = [state for state in throwing_states(rules, rng) if solved.holds(state._position)[0]]
    assert held
    for state in held:
        mean = sum(
            each * chance(state.roll(*faces), state.turn)
            for faces, each in throws_with_chances(state).items()
        )
        assert chance(state, state.turn) == pytest.approx(mean, abs=tolerance)


@pytest.mark.slow
@pytest.mark.usefixtures("small_board")
def test_exact_figures_for_two_pieces_agree_with_sampled_ones(command):
    found = json.loads(
        command("solve", "mixed", "perfect", "--set", "players=2", "--set", "pieces=2", "--json").out
    )
    exact, itself = found["against_perfect"]
    sampled = ludosim.match(["mixed", "perfect"], Rules(players=2, pieces=2), 60_000, seed=1).standings.iloc[
        0
    ]
    assert sampled.win_rate_low < exact["win_rate"] < sampled.win_rate_high < 0.49
    assert exact["gives_up"] == pytest.approx(0.5 - exact["win_rate"])
    assert itself["throwing_first"] == pytest.approx(found["first_player_win_rate"], abs=1e-6)


def test_the_table_is_cached_and_a_damaged_one_is_solved_again():
    rules = Rules(players=2, pieces=1)
    space = Space(rules)
    everywhere = space.positions(0, np.arange(space.stances), np.arange(space.sides))
    values, path = solution(rules).values(everywhere), table_path(rules)
    whole, written = path.read_bytes(), path.stat().st_mtime_ns
    solutions._in_memory.clear()
    assert (solution(rules.replace(first_player="host")).values(everywhere) == values).all()
    assert path.stat().st_mtime_ns == written
    for damaged in (whole[:5000], whole[:5000] + bytes(8) + whole[5008:], b""):
        path.write_bytes(damaged)
        solutions._in_memory.clear()
        assert (solution(rules).values(everywhere) == values).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "--set", "players=2"], "positions, which is too large to solve"),
        (["solve", *ONE_PIECE, "--set", "dice=2"], "set dice=1"),
        (["solve", *ONE_PIECE, "--set", "turn_limit=9"], "set turn_limit=off"),
        (["solve", "random", *ONE_PIECE], "may choose at random"),
        (["solve", "heuristic:epsilon=0.1", *ONE_PIECE], "may choose at random"),
        (["match", "perfect", "random"], "too large to solve"),
    ],
)
def test_what_cannot_be_solved_is_refused(command, arguments, message):
    done = command(*arguments)
    assert done.code == 2
    assert message in done.err


def test_a_game_too_large_for_the_free_memory_is_refused_with_its_size(command, monkeypatch):
    memory = sizes.psutil.virtual_memory()._replace(available=10_000_000)
    monkeypatch.setattr(sizes.psutil, "virtual_memory", lambda: memory)
    done = command("solve", "--set", "players=2", "--set", "pieces=2")
    assert done.code == 2
    assert "8,772,300 positions" in done.err
