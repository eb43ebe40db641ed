"""What `device` does where there is no GPU, and how chunks are put together for one."""

import pytest

import ludosim
from ludosim import InputError, Rules
from ludosim.arena import device_choice, gpu_runner
from ludosim.arena.match import plan_match
from ludosim.arena.options import MatchOptions
from ludosim.arena.workers import chunks_of
from ludosim.gpu import driver


class FirstMove:
    def choose(self, state, rng):
        return state.moves[0]


@pytest.fixture
def no_driver(monkeypatch):
    def fail():
        raise RuntimeError("libcuda was not found.")

    monkeypatch.setattr(driver, "Gpu", fail)
    monkeypatch.setattr(driver, "_opened", driver._opened.__wrapped__)
    for module in (driver, device_choice):
        monkeypatch.setattr(module, "is_installed", lambda: True)
    monkeypatch.setattr(device_choice, "_faults", [])
    monkeypatch.setattr(gpu_runner, "_checked", set())


@pytest.mark.parametrize(
    ("agent", "options", "words"),
    [
        (FirstMove(), {}, "FirstMove is a plug-in"),
        ("rollout", {}, "rollout chooses by code that only the CPU can run"),
        ("thumb", {}, "thumb chooses by code that only the CPU can run"),
        ("expectimax:depth=5", {}, "the limit with dice=1 is depth 4"),
        ("random", {"luck_adjusted": True}, "only the CPU can adjust for luck"),
    ],
)
def test_what_a_gpu_cannot_play_is_refused_by_name(agent, options, words):
    with pytest.raises(InputError, match=f"^device: .*{words}"):
        ludosim.match([agent, "fast"], games=4, device="gpu", **options)


def test_a_missing_extra_is_named(no_driver, monkeypatch):
    monkeypatch.setattr(driver, "is_installed", lambda: False)
    with pytest.raises(InputError, match=r'pip install "\.\[gpu\]"'):
        ludosim.match(["random"], games=4, device="gpu")


@pytest.mark.parametrize(
    "arguments", ["match random", "run quickstart", "compare fast random", "skill", "tune"]
)
def test_a_missing_driver_is_named_and_nothing_is_written(
    no_driver, command, tmp_path, monkeypatch, arguments
):
    monkeypatch.chdir(tmp_path)
    code, out, err = command(*arguments.split(), "--seed", 1, "--device", "gpu")
    assert (code, out, list(tmp_path.iterdir())) == (2, "", [])
    assert "no NVIDIA GPU answers" in err


def test_auto_plays_on_the_cpu_without_a_word_if_no_gpu_answers(no_driver, monkeypatch, caplog):
    monkeypatch.setattr(device_choice, "_is_worth_it", lambda jobs, cores: True)
    assert ludosim.match(["random"], games=4, seed=1).stats["device"] == "cpu"
    assert (len(device_choice._faults), caplog.text) == (1, "")


def test_an_unknown_device_is_refused():
    with pytest.raises(InputError, match=r"device: .*auto, cpu.* gpu"):
        ludosim.match(["random"], device="cuda")


@pytest.mark.slow
def test_a_short_match_does_not_start_the_driver(new_python):
    code = "import ludosim, sys; ludosim.match(['random'], games=1000); print('cuda.core' in sys.modules)"
    assert new_python(code) == "False"


def test_a_batch_joins_only_chunks_that_follow_each_other_and_are_wanted(monkeypatch):
    def sizes(*chunks):
        return [sum(chunk.games for chunk in batch) for batch in gpu_runner.batches_that_fit(chunks)]

    monkeypatch.setattr(gpu_runner, "batch_games", lambda fixture, keep_summaries: 50)
    one, other = (plan_match(MatchOptions(["random"], Rules(), seed=seed)).fixture for seed in (1, 2))
    assert sizes(*chunks_of(one, 0, 120, 10)) == [50, 50, 20]
    assert sizes(*chunks_of(one, 0, 20, 10), *chunks_of(other, 20, 40, 10), *chunks_of(other, 50, 60)) == [
        20,
        20,
        10,
    ]
    may_stop = [chunk._replace(games_to_come=0) for chunk in chunks_of(one, 0, 150, 10)]
    assert sizes(*may_stop) == [10, 10, 20, 40, 50, 20]
    assert len(list(gpu_runner.batches_of(may_stop, lambda chunk: 50, may_waste=False))) == 15
