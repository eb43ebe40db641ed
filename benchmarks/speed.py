"""Speed beside the first release, plain C and other engines: `python benchmarks/speed.py [PART ...]`.

It needs a clone with its history, and `cc`. All parts together take about a quarter of an hour. Other work on
a machine slows a run, so the two versions take turns, and each ratio is the median over the rounds.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from peers import PEERS
from speed_cases import CASES, LONG_MATCHES, SEARCHES

import ludosim
from ludosim.engine.vector.compiling import WIDTH
from ludosim.loop.specialising import WORTH_COMPILING_WITH_SCORES

BENCHMARKS = Path(__file__).parent
RELEASE = "ab9cfbc"
ROUNDS, COMMAND_ROUNDS = 9, 3
BASELINE_GAMES = 40_000
THREADED_GAMES = 2**22
PEER_SECONDS = 0.5


class Version:
    """A copy of ludosim's source, with a cache of its own unless one is given."""

    def __init__(self, source, scratch, cache=None):
        self._source, self._scratch, self.cache = (
            source,
            scratch,
            cache or Path(tempfile.mkdtemp(dir=scratch)),
        )

    def start(self, *arguments, lanes=WIDTH, **options):
        settings = {"PYTHONPATH": self._source, "LUDOSIM_CACHE_DIR": self.cache, "LUDOSIM_LANES": lanes}
        environment = os.environ | {name: str(value) for name, value in settings.items()}
        command, folder = [sys.executable, *map(str, arguments)], tempfile.mkdtemp(dir=self._scratch)
        return subprocess.Popen(command, cwd=folder, env=environment, text=True, **options)

    def seconds(self, command):
        """By the wall clock, from the start of the process to its exit."""
        began = time.perf_counter()
        process = self.start(
            "-m", "ludosim", *command.split(), stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        _, errors = process.communicate()
        if process.returncode:
            sys.exit(f"ludosim {command} failed: {errors}")
        return time.perf_counter() - began


def both_versions(scratch, release=RELEASE, cache=None):
    """The release and this checkout."""
    archive = subprocess.check_output(["git", "archive", release, "ludosim", "agents"], cwd=BENCHMARKS.parent)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(scratch / "release", filter="data")
    return Version(scratch / "release", scratch, cache), Version(BENCHMARKS.parent, scratch, cache)


def run_case(worker, name):
    """How many games or steps, the seconds and the outcome."""
    print(name, file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def compare_case(workers, name):
    """The median speeds of the two, and the median of their ratios."""
    if run_case(workers[0], name)[2] != run_case(workers[1], name)[2] and name not in SEARCHES:
        sys.exit(f"{name}: the two versions played different games")
    played = 0
    while name in LONG_MATCHES and played < 1.5 * WORTH_COMPILING_WITH_SCORES:  # until it has its own kernel
        played += run_case(workers[1], name)[1]
    rounds = [
        [count / seconds for count, seconds, _ in map(partial(run_case, name=name), workers)]
        for _ in range(ROUNDS)
    ]
    return *map(median, zip(*rounds, strict=True)), median(new / old for old, new in rounds)


def baseline_speed(scratch):
    program, source = scratch / "baseline", BENCHMARKS / "baseline.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program], check=True)
    outputs = (subprocess.check_output([program, str(BASELINE_GAMES)]) for _ in range(ROUNDS))
    return median(json.loads(output)["games_per_second"] for output in outputs)


def peer_speed(play_a_game):
    began, games = time.process_time(), 0
    while (seconds := time.process_time() - began) < PEER_SECONDS:
        play_a_game()
        games += 1
    return games / seconds


def matches(versions, scratch, cases=CASES):
    for lanes in (64, 32) if WIDTH == 64 else (WIDTH,):
        print(f"\n{f'One core, {lanes} lanes, a second':38}{'the release':>12}{'now':>12}{'ratio':>8}")
        with ExitStack() as stack:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            started = (each.start(BENCHMARKS / "speed_cases.py", lanes=lanes, **pipes) for each in versions)
            workers = list(map(stack.enter_context, started))
            for name in cases:
                old, new, ratio = compare_case(workers, name)
                print(f"{name:38}{old:12,.1f}{new:12,.1f}{ratio:8.2f}", flush=True)


def search(versions, scratch):
    matches(versions, scratch, [name for name in CASES if "depth 1" in name])


def others(versions, scratch):
    print(f"\nOthers, to the first finisher\n{'baseline.c':38}{baseline_speed(scratch):24,.1f}")
    for name, (module, game) in PEERS.items():
        if find_spec(module):
            print(f"{name:38}{median(peer_speed(game) for _ in range(ROUNDS)):24,.1f}")
        else:
            print(f"{name} is not installed")


def threads(versions, scratch):
    def seconds(jobs):
        began = time.perf_counter()
        ludosim.match(["random"], games=THREADED_GAMES, seed=1, jobs=jobs)
        return time.perf_counter() - began

    for _ in range(2):
        seconds(None)  # compiling is not timed
    ratio = median(seconds(1) / seconds(2) for _ in range(ROUNDS))
    print(f"\nClassic, all random: two threads are {ratio:.2f} times as fast as one", flush=True)


def compare_commands(title, runs, rounds):
    """`runs` has a function for each column, which returns seconds. Each is compared with the one before."""
    times = [[run() for run in runs.values()] for _ in range(rounds)]
    print(f"\n{title}")
    for column, name in enumerate(runs):
        ratio = f"{median(row[column - 1] / row[column] for row in times):8.2f}" if column else ""
        print(f"{name:38}{median(row[column] for row in times):10.1f} s{ratio}", flush=True)


def train(versions, scratch):
    release, now = versions
    for each in versions:
        each.seconds("train --games 100")
    command = "train --seed 1"
    runs = {
        "the release": partial(release.seconds, command),
        "one core": partial(now.seconds, f"{command} --jobs 1"),
        "two cores": partial(now.seconds, f"{command} --jobs 2"),
    }
    compare_commands(f"ludosim {command}", runs, COMMAND_ROUNDS)


def solve(versions, scratch):
    def seconds(version, pieces):
        shutil.rmtree(version.cache / "solved", ignore_errors=True)
        return version.seconds(f"solve --set players=2 --set pieces={pieces} --jobs 1")

    for each in versions:
        seconds(each, pieces=1)
    runs = {
        name: partial(seconds, each, 2) for name, each in zip(("the release", "now"), versions, strict=True)
    }
    compare_commands("ludosim solve with two pieces, on one core", runs, COMMAND_ROUNDS)


def first_run(versions, scratch):
    command = "match heuristic random --games 1000"

    def seconds(version):
        shutil.rmtree(version.cache, ignore_errors=True)
        return version.seconds(command)

    for each in versions:
        each.seconds(command)  # Python's own bytecode is not what is timed
    runs = {name: partial(seconds, each) for name, each in zip(("the release", "now"), versions, strict=True)}
    compare_commands(f"ludosim {command}, with an empty cache", runs, 2 * COMMAND_ROUNDS - 1)


PARTS = {part.__name__: part for part in (matches, search, others, threads, train, solve, first_run)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as folder:
        the_versions = both_versions(Path(folder))
        for chosen in sys.argv[1:] or PARTS:
            PARTS[chosen](the_versions, Path(folder))
