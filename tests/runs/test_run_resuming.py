"""Nothing is lost, and a folder ends with the same bytes however its run went."""

import errno
import os
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import pytest
from run_folders import FIRST_MOVE_BOT, QUICK_RULES, chunk_files, config, contents, started, wait_until, write

import ludosim
from compiling_notices import without_compiling_notices
from ludosim.agents.contract import Workers
from ludosim.arena.match import plan_match
from ludosim.arena.options import MatchOptions
from ludosim.arena.workers import Chunk, play_chunks
from ludosim.plumbing.storage import file_hash
from ludosim.runs.store import agent_files
from ludosim.runs.store.chunks import ChunkSizes

WITH_ROWS = "games = 100_000\nkeep_games = true"
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals and limits")


@pytest.mark.slow
def test_jobs_change_no_byte(run):
    study = config(WITH_ROWS)
    run(study, "one", "--jobs", 1)
    run(study, "three", "--jobs", 3)
    assert contents("one") == contents("three")


@pytest.mark.slow
def test_a_plug_in_gives_the_same_bytes_in_processes(run):
    write("bot.py", FIRST_MOVE_BOT)
    study = config("games = 200\nkeep_games = true", agents=["bot.py", "random"])
    run(study, "one", "--jobs", 1)
    run(study, "two", "--jobs", 2)
    assert contents("one") == contents("two")


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_holds_its_folder_until_then_and_resumes_with_its_seed(run, command, stop):
    study = config("games = 1e9\nkeep_games = true", seed=None)
    with started("run", study, "--out", "out") as process:
        wait_until(lambda: len(chunk_files("out")) >= 2, process)
        process.send_signal(signal.SIGSTOP)
        second = command("run", study, "--out", "out")
        process.send_signal(getattr(signal, stop))
        process.send_signal(signal.SIGCONT)
        _, words = process.communicate(timeout=60)
    assert (second.code, "in use by another run" in second.err) == (2, True)
    if stop != "SIGKILL":
        assert process.returncode == 128 + getattr(signal, stop)
        assert without_compiling_notices(words).splitlines()[1:] == [
            "Stopped. Finished chunks are saved: give the same command again to resume."
        ]
    with pytest.raises(ludosim.InputError, match="unfinished"):
        ludosim.load("out")
    saved = int(chunk_files("out")[-1].stem.partition("-")[2])
    resumed = run(study, "out", "--games", saved + 40_000)
    assert resumed["new_games"] == 40_000
    assert f"Drew the seed {resumed['seed']}." in words
    run(study, "unbroken", "--games", saved + 40_000, "--seed", resumed["seed"])
    assert contents("out") | {"manifest.json": ""} == contents("unbroken") | {"manifest.json": ""}


@pytest.mark.slow
@pytest.mark.parametrize("failing", [0, 2, 3, 8, 9, 13])
def test_a_full_disk_at_any_write_loses_nothing(run, command, monkeypatch, failing):
    study = config(WITH_ROWS)
    run(study, "unbroken")
    replace, writes = Path.replace, iter(range(99))

    def replace_until_full(path, target):
        if next(writes) >= failing:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_until_full)
        done = command("run", study, "--out", "out")
    assert (done.code, "the disk is full" in done.err) == (2, True)
    saved = min(32_768 * len(chunk_files("out")), 100_000)
    assert run(study)["new_games"] == 100_000 - saved
    assert contents("out") == contents("unbroken")


@pytest.mark.slow
@posix_only
def test_a_write_that_fails_inside_a_parquet_file_is_explained(run, command):
    import resource

    study, usual = config(WITH_ROWS), resource.getrlimit(resource.RLIMIT_FSIZE)
    run(study, "unbroken")
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        done = command("run", study, "--out", "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (done.code, "the disk is full" in done.err) == (2, True)
    run(study)
    assert contents("out") == contents("unbroken")


@pytest.mark.slow
def test_raising_games_plays_only_the_new_ones(run, real_report):
    study = config(WITH_ROWS)
    run(study, "unbroken")
    counts = [run(study, "out", "--games", games)["new_games"] for games in (40_000, 100_000)]
    assert counts == [40_000, 60_000]
    assert contents("out") == contents("unbroken")


def interrupt(*_):
    raise KeyboardInterrupt


def fill_the_disk(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "fault"),
    [("ludosim.runs.run._finish", interrupt), ("ludosim.plumbing.storage.os.fsync", fill_the_disk)],
)
def test_earlier_results_stay_whole_until_more_games_replace_them(run, command, monkeypatch, step, fault):
    study = config("games = 1000\nkeep_games = true")
    run(study)
    before = contents("out")
    with monkeypatch.context() as patch:
        patch.setattr(step, fault)
        assert command("run", study, "--out", "out", "--games", 40_000).code
    assert before.items() <= contents("out").items()
    assert len(ludosim.load("out").games) == len(pd.read_parquet("out/games")) == 1000
    assert ludosim.reproduce("out").identical
    assert run(study, "out", "--games", 40_000)["new_games"] == 0
    run(study, "unbroken", "--games", 40_000)
    assert contents("out") == contents("unbroken")


@pytest.mark.slow
@posix_only
def test_a_folder_may_have_a_colon_in_its_name(run):
    study, out = config("keep_games = true"), "run-2026-12-26T10:00:00"
    for games in (10, 20):
        run(study, out, "--games", games)
    assert ludosim.load(out).games.game.tolist() == list(range(20))


@pytest.mark.slow
def test_a_clone_with_other_line_ends_is_the_same_ludosim(run, monkeypatch, tmp_path):
    study, shipped = config(agents=["heuristic", "random"]), agent_files._SHIPPED_FOLDERS
    cloned = shutil.copytree(shipped["weights"], tmp_path / "weights")
    for path in cloned.glob("*.toml"):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    recorded = run(study, "out", "--games", 10)["shipped_weights"]
    monkeypatch.setitem(shipped, "weights", cloned)
    assert run(study, "out", "--games", 20)["shipped_weights"] == recorded
    as_first_release_wrote_it = {"weights/classic.toml": file_hash(cloned / "classic.toml")}
    assert agent_files.changed_shipped_weights(as_first_release_wrote_it) == []
    write(cloned / "classic.toml", "capture = 1")
    assert agent_files.changed_shipped_weights(recorded) == ["weights/classic.toml"]


@pytest.mark.slow
def test_rows_have_the_same_bytes_when_a_large_chunk_is_extended(run, monkeypatch):
    monkeypatch.setattr("ludosim.runs.store.rows._GROUP_ROWS", 700)
    study = config("games = 3000\nkeep_games = true", "[sweep]\nplayers = [2, 3]")
    run(study, "unbroken")
    for games in (1, 700, 1500, 3000):
        run(study, "out", "--games", games)
    assert contents("out") == contents("unbroken")


@pytest.mark.slow
def test_lowering_games_loses_nothing(run):
    study = config(WITH_ROWS)
    run(study)
    before = contents("out")
    run(study, "out", "--games", 40_000)
    run(study, "fewer", "--games", 40_000)
    assert contents("out", "*.csv") == contents("fewer", "*.csv")
    assert pd.read_parquet("out/games").game.tolist() == list(range(40_000))
    assert run(study)["new_games"] == 0
    assert before.items() <= contents("out").items()


def cut_short(path):
    path.write_bytes(path.read_bytes()[:100])


def change_a_count(path):
    path.write_bytes(path.read_bytes().replace(b"],[", b"1],[", 1))


def swap_for_its_neighbour(path):
    shutil.copy(chunk_files("out")[0], path)


def swap_for_another_seeds(path):
    shutil.copy(Path("other", *path.parts[1:]), path)


def spoil_its_rows(path):
    cut_short(Path(f"out/games/00000-{path.stem}.parquet"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage", [cut_short, change_a_count, swap_for_its_neighbour, swap_for_another_seeds, spoil_its_rows]
)
def test_a_damaged_chunk_is_noticed_and_played_again(run, command, damage):
    study = config("games = 70_000\nkeep_games = true")
    run(study)
    run(study, "other", "--seed", 2)
    before = contents("out")
    damage(chunk_files("out")[1])
    done = command("run", study, "--out", "out")
    assert "is damaged; its games are played again" in done.err
    assert "Played 32,768 games" in done.out
    assert contents("out") == before


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"seed": 2}, "another seed"),
        ({"seed": None}, "another seed"),
        ({"tables": ""}, "other rules"),
        ({"agents": ["mixed=fast", "random"]}, "other agents"),
        ({"top": "max_rolls = 50"}, "another max_rolls"),
        ({"tables": QUICK_RULES + "[variants.more]\ndice = 2"}, "other variants"),
    ],
)
def test_another_experiments_folder_is_left_alone(run, command, changes, words):
    run(config("games = 10"), "runs/study")
    before = contents("runs/study")
    done = command("run", config(**changes), "--games", 10, "--out", "runs/study")
    assert (done.code, words in done.err) == (2, True)
    assert "Written to runs/study-2" in command("run", "study.toml", "--games", 10).out
    assert contents("runs/study") == before


def test_an_edited_plug_in_is_another_experiment(run, command):
    write("bot.py", FIRST_MOVE_BOT)
    study = config("games = 5", agents=["bot.py", "random"])
    run(study)
    write("bot.py", FIRST_MOVE_BOT.replace("0", "-1"))
    assert "another version of bot.py" in command("run", study, "--out", "out").err


@pytest.mark.parametrize("out", ["mine", "mine/notes.txt", "mine/notes.txt/below"])
def test_a_folder_of_other_files_is_left_alone(command, out):
    write("mine/notes.txt", "precious")
    assert command("run", config(), "--out", out).code == 2
    assert [path.name for path in Path("mine").iterdir()] == ["notes.txt"]
    assert Path("mine/notes.txt").read_text() == "precious"


def test_chunks_tile_the_games_in_few_files_whatever_the_count():
    sizes = ChunkSizes(32_768, 256 * 32_768)
    spans = list(sizes.spans(10**9))
    assert [span.start for span in spans] == [0, *(span.stop for span in spans[:-1])]
    assert spans[-1].stop == 10**9
    assert len(spans) < 200
    assert all(span.games <= max(32_768, span.start / 8) for span in spans)
    fewer = list(sizes.spans(12_345_678))[:-1]
    assert fewer == spans[: len(fewer)]


def test_a_stream_of_chunks_waits_for_its_reader_and_closes_quietly():
    fixture, handed_out = plan_match(MatchOptions("random", "classic", seed=1)).fixture, []

    def chunks():
        for start in range(1000):
            handed_out.append(start)
            yield Chunk(fixture, start, 1)

    stream = play_chunks(chunks(), Workers.THREADS, 2)
    for _ in range(50):
        next(stream)
    time.sleep(0.2)
    stream.close()
    assert len(handed_out) < 100


@pytest.mark.slow
def test_a_plug_in_whose_data_changed_is_not_resumed(run, command):
    write(
        "bot.py",
        "from pathlib import Path\nPICK = int(Path('model').read_text())\n"
        + FIRST_MOVE_BOT.replace("0", "PICK"),
    )
    write("model", "0")
    study = config("games = 100", agents=["bot.py", "random"])
    run(study)
    before = contents("out")
    write("model", "-1")
    refused = command("run", study, "--out", "out", "--games", 200)
    assert (refused.code, "bot no longer plays as in out" in refused.err) == (2, True)
    assert contents("out") == before
    write("model", "0")
    assert run(study, "out", "--games", 200)["new_games"] == 100


@pytest.mark.slow
def test_a_plug_in_that_never_repeats_itself_resumes_with_a_warning(run, command):
    write("bot.py", "import random\ndef choose(state, rng):\n    return random.choice(state.moves)\n")
    study = config("games = 100", agents=["bot.py", "random"])
    run(study)
    resumed = command("run", study, "--out", "out", "--games", 200)
    assert (resumed.code, "bot does not repeat its play" in resumed.err) == (0, True)


@pytest.mark.slow
def test_each_model_of_a_sweep_is_checked_before_resuming(run, command):
    write(
        "bot.py",
        "from pathlib import Path\ndef choose(state, rng, model=''):\n"
        "    return state.moves[int(Path(model).read_text())]\n",
    )
    for model in ("one", "two"):
        write(model, "0")
    study = config("games = 20", QUICK_RULES + '[sweep]\n"bot.model" = ["one", "two"]', ["bot.py", "random"])
    run(study, "out", "--jobs", 1)
    write("two", "-1")
    refused = command("run", study, "--out", "out", "--games", 40, "--jobs", 1)
    assert (refused.code, "bot no longer plays as in out" in refused.err) == (2, True)
