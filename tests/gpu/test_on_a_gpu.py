"""A GPU gives the CPU's results, to the bit. Where there is none, test_simulated.py runs these tests."""

import logging
from dataclasses import replace

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Positions, Rules
from ludosim.agents.solver.files import table_path
from ludosim.arena import device_choice, gpu_runner
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import HOPE, SQUARES
from ludosim.arena.match import plan_match, play_matches
from ludosim.arena.options import MatchOptions
from ludosim.gpu import games as gpu_games
from ludosim.gpu import search
from ludosim.gpu.driver import NoGpu, the_gpu
from ludosim.gpu.game_kernels import ROLLS
from small_games import TINY_BOARD, ludo_played_on, own_tables

try:
    GPU_NAME = the_gpu().name
except NoGpu as absent:
    pytest.skip(str(absent), allow_module_level=True)

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")]

CLASSIC = Rules()
# Several dice, bonus moves, teams and a turn limit, in one set of kernels.
ODD = Rules(dice=2, capture_bonus=10, teams=True, turn_limit=12, ranking="points", start_out=2, pairs="walls")


@pytest.fixture(autouse=True)
def no_past(monkeypatch):
    monkeypatch.setattr(device_choice, "_faults", [])
    device_choice._games_on_the_cpu.clear()


def on_both(function, *arguments, **options):
    return [function(*arguments, device=device, seed=5, **options) for device in ("gpu", "cpu")]


def assert_same_match(*arguments, **options):
    gpu, cpu = on_both(ludosim.match, *arguments, **options)
    assert (gpu.stats["device"], cpu.stats["device"]) == (GPU_NAME, "cpu")
    assert gpu._tally == cpu._tally
    return gpu, cpu


@pytest.mark.parametrize(
    "agents",
    [
        ["random"],
        ["heuristic", "random:draw=piece", "mixed", "defensive:epsilon=0.2"],
        ["expectimax:depth=1", "expectimax:depth=2,epsilon=0.1", "fast", "aggressive"],
    ],
)
def test_the_games_are_the_same(agents):
    assert_same_match(agents, CLASSIC, games=60)


def test_so_are_they_with_several_dice_and_final_figures():
    gpu, _ = assert_same_match(["expectimax:depth=1,learning=0", "heuristic"], ODD, games=30)
    assert gpu._tally.figures


def test_so_are_they_with_unfair_dice_arrows_and_another_board():
    dice = {"die_weights": "3,1,4,1,5,2", "sure_six_after": 3, "three_sixes": "impossible"}
    rules = Rules(arm=4, jumps=2, jump_length=5, jump_rolls_again=True, pass_in_lane=False, **dice)
    assert_same_match(["expectimax:depth=2,learning=0", "heuristic:learning=0"], rules, games=30)


def test_kept_games_a_start_and_unfinished_games_are_the_same():
    start = "classic: 5,20,40,57/0,0,30,50/1,1,2,3/0,0,0,56 turn=2"
    gpu, cpu = assert_same_match(
        ["heuristic", "random"], games=99, start=start, max_rolls=250, keep_games=True
    )
    assert 0 < gpu.stats["unfinished"] < 99
    assert gpu.games.equals(cpu.games)


def test_a_match_longer_than_a_batch_and_a_launch_is_the_same(monkeypatch):
    monkeypatch.setattr(gpu_runner, "most_games", lambda gpu: 70)
    monkeypatch.setattr(gpu_runner, "_MOST_COPIED_BACK", 30)
    monkeypatch.setattr(gpu_games, "_STEPS_PER_LAUNCH", 200)
    assert_same_match(["heuristic", "random"], games=200)
    gpu, cpu = assert_same_match(["heuristic", "random"], games=200, keep_games=True)
    assert gpu.games.equals(cpu.games)


def test_games_too_long_for_the_table_of_counts_are_counted_from_their_records(monkeypatch):
    counts = gpu_games.GpuGames.counts

    def with_one_too_long(*arguments):
        counted = counts(*arguments)
        counted.table[ROLLS, -1] = 1
        return counted

    monkeypatch.setattr(gpu_games.GpuGames, "counts", with_one_too_long)
    assert_same_match(["random"], games=20)


def test_the_counters_and_the_hope_of_a_balance_study_are_the_same():
    plain = plan_match(MatchOptions(["expectimax:depth=1"], CLASSIC, games=20, seed=1))
    counted = plain._replace(fixture=replace(plain.fixture, counted=True, further_counts=(SQUARES, HOPE)))
    gpu, cpu = (play_matches([counted], Executor(1, device))[0]._tally for device in ("gpu", "cpu"))
    assert gpu == cpu
    assert {"squares*squares", "watched*watched"} <= set(gpu.counter_sums)


def test_trees_that_outgrow_their_share_are_searched_again(monkeypatch):
    monkeypatch.setattr(search, "_NODES_FOR_A_GAME", 100)
    assert_same_match(["expectimax:depth=3", "random"], games=10, max_rolls=120)


def test_a_search_that_cannot_fit_says_so(monkeypatch):
    monkeypatch.setattr(search, "_NODES_FOR_A_GAME", 8)
    with pytest.raises(InputError, match="too little free memory for this search"):
        ludosim.match(["expectimax"], games=2, seed=1, device="gpu")


def test_positions_get_the_same_chances_and_playouts():
    record = ludosim.match(["random"], games=1, seed=3, device="cpu").replay(0)
    batch = Positions.of(list(record.states())[::-40])
    for depth in (1, 2):
        assert np.array_equal(batch.chances(depth, device="gpu"), batch.chances(depth, device="cpu"))
    assert np.array_equal(*on_both(batch.playouts, 5, "heuristic"))


def test_a_comparison_and_a_tournament_are_the_same():
    gpu, cpu = on_both(ludosim.compare, "heuristic", "mixed", against="random", max_games=400)
    assert repr(gpu) == repr(cpu)
    gpu, cpu = on_both(ludosim.tournament, ["heuristic", "mixed", "fast", "random"], games=48)
    assert gpu.ratings.equals(cpu.ratings)


@pytest.mark.parametrize("devices", [("gpu", "cpu"), ("cpu", "gpu")])
def test_a_run_begun_on_one_device_resumes_on_the_other(tmp_path, monkeypatch, command, devices):
    monkeypatch.setattr("ludosim.agents.contract.VECTOR_CHUNK", 16)
    config = {"agents": ["heuristic", "random"], "seed": 1}
    whole = ludosim.run(config, games=300, out=tmp_path / "whole", device="cpu")
    for device, games in zip(devices, (100, 300), strict=True):
        resumed = ludosim.run(config, games=games, out=tmp_path / "resumed", device=device)
        assert bool(resumed._new_play.gpu_games) == (device == "gpu")
    assert resumed.manifest["tables"] == whole.manifest["tables"]
    assert command("reproduce", whole.folder, "--device", "gpu").code == 0


def test_the_output_names_the_gpu(command):
    code, out, err = command("match", "random", "--games", 10, "--seed", 1, "--device", "GPU")
    assert (code, err) == (0, f"Playing on the GPU ({GPU_NAME}).\n")
    assert f" s on the {GPU_NAME}\n" in out


def test_auto_takes_the_gpu_only_for_work_that_repays_it(monkeypatch):
    def takes(games):
        monkeypatch.setattr(device_choice, "_timed", lambda fixture: 1e-6)
        fixture = plan_match(MatchOptions(["random"], CLASSIC, seed=1)).fixture
        return device_choice.choose_the_gpu([device_choice.Job(fixture, games)], "auto", cores=4)[0]

    monkeypatch.setattr(the_gpu(), "processors", 100)
    monkeypatch.setattr(gpu_runner, "_checked", set())
    assert [takes(10**3), takes(10**6), takes(10**8)] == [False, False, True]
    assert [takes(10**3), takes(10**6)] == [False, True]  # its kernels are loaded now
    monkeypatch.setattr(the_gpu(), "processors", 2)
    assert not takes(10**8)


def test_auto_times_the_cpu_to_choose(monkeypatch):
    monkeypatch.setattr(the_gpu(), "processors", 10_000)
    fixture = plan_match(MatchOptions(["random"], CLASSIC, seed=1)).fixture
    assert device_choice.choose_the_gpu([device_choice.Job(fixture, 10**10)], "auto", cores=4) == [True]


def break_the_dice(monkeypatch):
    deal = gpu_games.GpuGames.deal
    monkeypatch.setattr(gpu_runner, "_checked", set())
    monkeypatch.setattr(
        gpu_games.GpuGames, "deal", lambda self, one, two, seed, *rest: deal(self, one, two, seed + 1, *rest)
    )


def fill_the_memory_after_the_check(monkeypatch):
    ludosim.match(["random"], games=1, device="gpu")
    empty = the_gpu().empty
    monkeypatch.setattr(the_gpu(), "empty", lambda length, like: empty(1 << 38, like))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (break_the_dice, "gave other results than the CPU"),
        (fill_the_memory_after_the_check, "too little free memory"),
    ],
)
def test_a_faulty_gpu_is_an_error_if_insisted_on_and_else_is_left_alone(monkeypatch, caplog, spoil, words):
    spoil(monkeypatch)
    with pytest.raises(InputError, match=words):
        ludosim.match(["random"], games=50, seed=1, device="gpu")
    monkeypatch.setattr(device_choice, "_is_worth_it", lambda jobs, cores: True)
    with caplog.at_level(logging.WARNING):
        auto, cpu = (ludosim.match(["random"], games=50, seed=1, device=each) for each in ("auto", "cpu"))
    assert (auto._tally, auto.stats["device"]) == (cpu._tally, "cpu")
    assert words in caplog.text


def test_a_comparison_that_moves_to_the_gpu_has_the_same_verdict(monkeypatch, caplog):
    monkeypatch.setattr(device_choice, "_is_worth_it", lambda jobs, cores: jobs[0].games > 50)
    with caplog.at_level(logging.INFO):
        auto, cpu = (
            ludosim.compare("random", "random", max_games=400, seed=1, device=each)
            for each in ("auto", "cpu")
        )
    assert repr(auto) == repr(cpu)
    assert caplog.text.count("Playing on the GPU") == 1


def test_a_cluster_plays_the_same_on_its_workers_gpus(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("ludosim.agents.contract.VECTOR_CHUNK", 16)
    config = {"agents": ["heuristic", "random"], "seed": 1, "games": 200}
    options = {"n_workers": 1, "processes": False, "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        gpu = ludosim.run(config, out=tmp_path / "gpu", device="gpu", scheduler=cluster.scheduler_address)
    assert gpu._new_play.gpu_games == {GPU_NAME: 200}
    assert (
        gpu.manifest["tables"] == ludosim.run(config, out=tmp_path / "cpu", device="cpu").manifest["tables"]
    )


def test_a_solved_table_is_the_same(tmp_path):
    rules, tables = Rules(players=2, pieces=3, die_weights="3,1,4,1,5,2", stacking="never"), []
    for device in ("gpu", "cpu"):
        with ludo_played_on(TINY_BOARD), own_tables(tmp_path / device):
            ludosim.solve(rules=rules, device=device)
            tables.append(table_path(rules).read_bytes())
    assert tables[0] == tables[1]
