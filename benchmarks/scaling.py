"""How runs scale: time and memory against games, the overhead of a sweep, and the time to start.

    python benchmarks/scaling.py              # the full figures, in a few minutes
    python benchmarks/scaling.py --scale 0.1  # a tenth of the games

Every figure is of a whole `ludosim` process, from its start to its exit. It needs Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from ludosim.plumbing.cache import cache_root

MATCH = 'seed = 1\nagents = ["random"]\n[rules]\nplay_on = false\n'
SWEEP = """
seed = 1
agents = ["heuristic", "random"]
[rules]
play_on = false
[sweep]
players = [3, 4]
pairs = ["exposed", "walls"]
pieces_to_win = [3, 4]
start_out = [0, 1, 2, 3, 4]
entry = [[6], [5], [1, 6], [5, 6], "any"]
"""
MAXRSS_UNITS_IN_A_MB = 2**20 if sys.platform == "darwin" else 2**10


class Measured(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def ludosim(*arguments: object) -> Measured:
    command, began = [sys.executable, "-m", "ludosim", *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Measured(time.perf_counter() - began, cpu_seconds, usage.ru_maxrss / MAXRSS_UNITS_IN_A_MB, output)


def run(config: str, games: int, *options: str) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.toml")
        path.write_text(config)
        return ludosim("run", path, "--out", Path(folder, "out"), "--games", games, "--json", *options)


def playing_seconds(measured: Measured) -> float:
    """From the first game to the last, saving chunks included."""
    return json.loads(measured.output)["seconds"]


def compiled_files() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in cache_root().rglob("*.kernel")}


def start_up() -> None:
    for words, arguments in (
        ("ludosim --help", ["--help"]),
        ("a match of 1,000 games", ["match", "heuristic", "random", "--games", 1000, "--seed", 1]),
    ):
        times = [ludosim(*arguments) for _ in range(4)][1:]  # the first warms the cache
        best = min(times)
        print(f"{words}: {best.seconds:.2f} s ({best.cpu_seconds:.2f} s of CPU)")


def growth(games: int, *options: str) -> None:
    few, many = run(MATCH, games // 10, *options), run(MATCH, games, *options)
    print(f"\nFour random agents {' '.join(options)}")
    for count, each in ((games // 10, few), (games, many)):
        print(
            f"{count:>13,} games: {each.seconds:6.1f} s in all, {playing_seconds(each):6.1f} s playing, "
            f"{each.cpu_seconds:6.1f} s of CPU, {each.megabytes:4.0f} MB"
        )
    in_all, playing = many.seconds / few.seconds, playing_seconds(many) / playing_seconds(few)
    memory = many.megabytes / few.megabytes
    print(f"ratios: {in_all:.1f} in all, {playing:.1f} playing, {memory:.2f} in memory")


def sweep(games: int) -> None:
    before, measured = compiled_files(), run(SWEEP, games)
    variants, playing = len(json.loads(measured.output)["matches"]), playing_seconds(measured)
    print(f"\nA sweep of {variants} variants, {games:,} games each: {measured.seconds:.1f} s")
    print(f"playing: {playing:.1f} s, which is {playing / measured.seconds:.1%}")
    print(f"kernels compiled: {len(compiled_files().items() - before.items())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scale", type=float, default=1, help="multiply every count of games by this")
    scale = parser.parse_args().scale
    start_up()
    run(MATCH, 1)  # lets matplotlib build its font cache
    growth(round(100_000_000 * scale))
    growth(round(100_000_000 * scale), "--keep-games")
    sweep(round(500_000 * scale))


if __name__ == "__main__":
    main()
