"""The speed of the engine, of plain C and of other engines: `python benchmarks/speed.py [PART ...]`.

The part `others` needs `cc`. Other work on a machine slows a run, so each figure is a median over rounds.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from interface_inputs import FirstMove
from peers import PEERS

import ludosim
from ludosim import Rules, State
from ludosim.engine.vector.compiling import WIDTH
from ludosim.loop.specialising import WORTH_COMPILING_WITH_SCORES

ROUNDS, COMMAND_ROUNDS = 9, 3
BASELINE_GAMES = 40_000
THREADED_GAMES = 2**22
PEER_SECONDS = 0.5


def match(agents, rules, games):
    """The whole call is timed, its tables included."""
    ludosim.match(agents, rules, games, seed=1, jobs=1)
    return games


def step_through_games(games):
    rng, steps = random.Random(1), 0
    for _ in range(games):
        state = State.start(Rules())
        while not state.over:
            state = state.play(rng.choice(state.moves)) if state.moves else state.roll(rng.randint(1, 6))
            steps += 1
    return steps


CLASSIC, TO_THE_FIRST = Rules(), Rules(play_on=False)
WALLS = Rules.preset("playgridia", pairs="walls")
LONG_MATCHES = {
    "classic, all random": partial(match, ["random"], CLASSIC, 2**19),
    "the same, play_on=false": partial(match, ["random"], TO_THE_FIRST, 2**19),
    "playgridia with walls, all random": partial(match, ["random"], WALLS, 2**19),
    "parchis, all random": partial(match, ["random"], Rules.preset("parchis"), 2**19),
    "classic, all heuristic": partial(match, ["heuristic"], CLASSIC, 2**16),
    "the same heuristic, play_on=false": partial(match, ["heuristic"], TO_THE_FIRST, 2**16),
}
CASES = {
    **LONG_MATCHES,
    "all expectimax, depth 1": partial(match, ["expectimax:depth=1"], CLASSIC, 8192),
    "all expectimax, depth 2": partial(match, ["expectimax:depth=2"], CLASSIC, 1024),
    "a Python bot and three expectimax": partial(match, [FirstMove(), "expectimax"], CLASSIC, 32),
    "State.roll and State.play (steps)": partial(step_through_games, 50),
}


def timed(work):
    """The games or steps that `work` made, and its CPU seconds."""
    began = time.process_time()
    return work(), time.process_time() - began


def matches(scratch):
    print(f"\nOne core, {WIDTH} lanes, a second")
    for name, work in CASES.items():
        work()  # compiling is not timed
        played = 0
        # A long match is timed once it has a kernel of its own.
        while name in LONG_MATCHES and played < 1.5 * WORTH_COMPILING_WITH_SCORES:
            played += timed(work)[1]
        rounds = (timed(work) for _ in range(ROUNDS))
        print(f"{name:38}{median(count / seconds for count, seconds in rounds):12,.1f}", flush=True)


def baseline_speed(scratch):
    program, source = scratch / "baseline", Path(__file__).with_name("baseline.c")
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program], check=True)
    outputs = (subprocess.check_output([program, str(BASELINE_GAMES)]) for _ in range(ROUNDS))
    return median(json.loads(output)["games_per_second"] for output in outputs)


def peer_speed(play_a_game):
    began, games = time.process_time(), 0
    while (seconds := time.process_time() - began) < PEER_SECONDS:
        play_a_game()
        games += 1
    return games / seconds


def others(scratch):
    print(f"\nOthers, to the first finisher\n{'baseline.c':38}{baseline_speed(scratch):12,.1f}")
    for name, (module, game) in PEERS.items():
        if find_spec(module):
            print(f"{name:38}{median(peer_speed(game) for _ in range(ROUNDS)):12,.1f}")
        else:
            print(f"{name} is not installed")


def threads(scratch):
    def seconds(jobs):
        began = time.perf_counter()
        ludosim.match(["random"], games=THREADED_GAMES, seed=1, jobs=jobs)
        return time.perf_counter() - began

    for _ in range(2):
        seconds(None)  # compiling is not timed
    ratio = median(seconds(1) / seconds(2) for _ in range(ROUNDS))
    print(f"\nClassic, all random: two threads are {ratio:.2f} times as fast as one", flush=True)


def command_seconds(command, scratch):
    """By the wall clock, in a new folder, with the cache in `scratch`."""
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "ludosim", *command.split()],
        cwd=tempfile.mkdtemp(dir=scratch),
        env=os.environ | {"LUDOSIM_CACHE_DIR": str(scratch / "cache")},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"ludosim {command} failed: {done.stderr}")
    return time.perf_counter() - began


def time_command(command, scratch, without=None):
    """`without` names a folder in `scratch` that is removed before each round."""
    rounds = []
    for _ in range(COMMAND_ROUNDS):
        if without:
            shutil.rmtree(scratch / without, ignore_errors=True)
        rounds.append(command_seconds(command, scratch))
    print(
        f"\nludosim {command}{f', without {without}' if without else ''}: {median(rounds):.1f} s", flush=True
    )


def train(scratch):
    command_seconds("train --games 100", scratch)  # compiling is not timed
    for jobs in (1, 2):
        time_command(f"train --seed 1 --jobs {jobs}", scratch)


def first_run(scratch):
    command = "match heuristic random --games 1000"
    command_seconds(command, scratch)  # Python's own bytecode is not what is timed
    time_command(command, scratch, without="cache")


PARTS = {part.__name__: part for part in (matches, others, threads, train, first_run)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as folder:
        for chosen in sys.argv[1:] or PARTS:
            PARTS[chosen](Path(folder))
