"""How well commands use the cores: their time on one and on all, with a warm cache.

    python benchmarks/cores.py                     # every row, in about eight minutes on two cores
    python benchmarks/cores.py guide skill         # only these
    python benchmarks/cores.py --scale 5 guide     # five times the games, for a machine with many cores

Each row is timed as a whole command, and as a function in a process that has already called it once.
The serial share is what Amdahl's law makes of the ratio, so it includes any loss to the GIL or to shared
caches. "Busy" is the CPU time over the wall time. Only the CPU plays.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib

import ludosim

SEED = 1


class Case(NamedTuple):
    """The same work as a command and as a function."""

    command: str
    function: Callable[..., object]
    games: int
    output: str | None = None  # the name of the folder or file that it writes


def expectimax_match(depth: int, games: int) -> Case:
    agent = f"expectimax:depth={depth}"
    return Case(f"match {agent}", partial(ludosim.match, agent), games)


VARIED = {"pieces_to_win": "1..2", "start_out": "0..4"}
CASES = {
    "guide": Case("guide", ludosim.guide, 4_000, "guide"),
    "survey": Case("balance", ludosim.balance, 10_000, "balance"),
    "balance": Case(
        "balance --set pairs=blockades",
        partial(ludosim.balance, set={"pairs": "blockades"}),
        16_000,
        "balance",
    ),
    "design": Case(
        "design --rules playgridia --vary pieces_to_win=1..2 --vary start_out=0..4 --want minutes=7..20 "
        "--trials 5",
        partial(ludosim.design, "playgridia", vary=VARIED, want={"minutes": "7..20"}, trials=5),
        16_000,
        "design",
    ),
    "skill": Case("skill", ludosim.skill, 40_000),
    "tune": Case("tune --generations 15", partial(ludosim.tune, generations=15), 10_000, "tuned.toml"),
    "depth1": expectimax_match(1, 131_072),
    "depth2": expectimax_match(2, 16_384),
}


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float


def run_command(case: Case, options: dict[str, Any]) -> None:
    flags = [f"--{name}={value}" for name, value in options.items()]
    done = subprocess.run(
        [sys.executable, "-m", "ludosim", *case.command.split(), *flags], capture_output=True
    )
    if done.returncode:
        sys.exit(done.stderr.decode())


def call_function(case: Case, options: dict[str, Any]) -> None:
    with warnings.catch_warnings(action="ignore"):
        case.function(**options)


def timed(run: Callable[[Case, dict[str, Any]], None], case: Case, jobs: int) -> Timing:
    """Each run has a new folder, or it would only resume the last."""
    with tempfile.TemporaryDirectory() as folder:
        options = {"games": case.games, "seed": SEED, "jobs": jobs, "device": "cpu"}
        if case.output:
            options["out"] = Path(folder, case.output)
        began, cpu_before = time.perf_counter(), sum(os.times()[:4])
        run(case, options)
        return Timing(time.perf_counter() - began, sum(os.times()[:4]) - cpu_before)


def serial_share(ratio: float, cores: int) -> float:
    """Amdahl's law says that the ratio is s + (1 - s) / cores."""
    return (ratio * cores - 1) / (cores - 1)


def measure(name: str, case: Case, cores: int, rounds: int) -> None:
    timed(call_function, case, cores)  # it compiles, learns and imports
    for form, run in (("command", run_command), ("function", call_function)):
        timings = [(timed(run, case, 1), timed(run, case, cores)) for _ in range(rounds)]
        one, every = map(min, zip(*timings, strict=True))
        ratio = every.seconds / one.seconds
        print(
            f"| {name} | {case.games:,} | {form} | {one.seconds:.2f} s | {every.seconds:.2f} s | {ratio:.3f} "
            f"| {serial_share(ratio, cores):.1%} "
            f"| {one.cpu_seconds / one.seconds:.2f} | {every.cpu_seconds / every.seconds:.2f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(CASES)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="multiply every count of games by this")
    parser.add_argument("--cores", type=int, default=joblib.cpu_count(), help="to compare with one")
    parser.add_argument("--rounds", type=int, default=1, help="take the least time of so many")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in CASES]:
        parser.error(f"there is no row {unknown[0]}")
    if options.cores < 2:
        parser.error("it needs two cores or more")
    cores = options.cores
    print(
        f"| row | games | as | 1 core | {cores} cores | ratio | serial share | busy of 1 | busy of {cores} |"
    )
    print("|---" * 9 + "|")
    for name in options.rows or CASES:
        case = CASES[name]
        measure(name, case._replace(games=round(case.games * options.scale)), cores, options.rounds)


if __name__ == "__main__":
    main()
