"""Games a second, as multiples of baseline.c in the same run: `python benchmarks/speed.py`. Needs `cc`.

Other work on a machine only ever slows a run, so the cases take turns and each keeps its best round.
"""

import json
import os
import subprocess
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from peers import PEERS

import ludosim
from ludosim import Rules
from ludosim.engine.vector.compiling import WIDTH

ROUNDS = 5
GAMES = 2**18
BASELINE_GAMES = 40_000
THREADED_GAMES = 2**20
PEER_SECONDS = 0.5
THREADS_TARGET = 1.8

CLASSIC = Rules(play_on=False)
# The agent in all four seats, the rules, and the multiple of the baseline to reach at each lane width.
CASES = {
    "classic, all random": ("random", CLASSIC, {64: 10, 32: 6}),
    "playgridia with walls, all random": (
        "random",
        Rules.preset("playgridia", pairs="walls"),
        {64: 6, 32: 4},
    ),
    "parchis, all random": ("random", Rules.preset("parchis"), {64: 4.5, 32: 3}),
    "classic, all heuristic": ("heuristic", CLASSIC, {64: 2, 32: 1.3}),
}


def build_baseline(folder):
    program, source = Path(folder, "baseline"), Path(__file__).with_name("baseline.c")
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program], check=True)
    return program


def baseline_speed(program):
    return json.loads(subprocess.check_output([program, str(BASELINE_GAMES)]))["games_per_second"]


def match_speed(agent, rules, games=GAMES, jobs=1, clock=time.process_time):
    """The whole call, its tables included. One core is timed in CPU time, as the baseline is."""
    began = clock()
    played = ludosim.match([agent], rules, games, seed=1, jobs=jobs).stats["games"]
    return played / (clock() - began)


def peer_speed(play_a_game):
    began, games = time.process_time(), 0
    while (seconds := time.process_time() - began) < PEER_SECONDS:
        play_a_game()
        games += 1
    return games / seconds


def best_speeds(measures):
    rounds = [{name: measure() for name, measure in measures.items()} for _ in range(ROUNDS)]
    return {name: max(speeds[name] for speeds in rounds) for name in measures}


def print_row(name, speed, multiple, target=None):
    verdict = f"{target:7g}x  {'met' if multiple >= target else 'MISSED'}" if target else ""
    print(f"{name:36}{speed:14,.0f}{multiple:10.3g}x{verdict}")


def print_one_core(program):
    peers = {name: game for name, (module, game) in PEERS.items() if find_spec(module)}
    speeds = best_speeds(
        {"baseline.c": partial(baseline_speed, program)}
        | {name: partial(match_speed, agent, rules) for name, (agent, rules, _) in CASES.items()}
        | {name: partial(peer_speed, game) for name, game in peers.items()}
    )
    targets = {name: by_width.get(WIDTH) for name, (*_, by_width) in CASES.items()}
    print(f"{f'One core, {WIDTH} lanes':36}{'games a second':>14}{'multiple':>11}{'target':>8}")
    for name, speed in speeds.items():
        print_row(name, speed, speed / speeds["baseline.c"], targets.get(name))
    if missing := [name for name in PEERS if name not in peers]:
        print(f"For more peers: pip install {' '.join(missing)}")


def print_threads():
    timed = partial(match_speed, "random", CLASSIC, THREADED_GAMES, clock=time.perf_counter)
    speeds = best_speeds({jobs: partial(timed, jobs) for jobs in (1, 2)})
    print("\nClassic, all random, by the wall clock")
    print_row("one thread", speeds[1], 1)
    print_row("two threads", speeds[2], speeds[2] / speeds[1], THREADS_TARGET)


if __name__ == "__main__":
    ludosim.match(["random"], games=1, seed=1)  # compiling is not timed
    with tempfile.TemporaryDirectory() as scratch:
        print_one_core(build_baseline(scratch))
    print_threads()
