"""A GPU beside one core and all cores of the same machine: `python benchmarks/gpu.py [SECONDS]`.

Each figure is the median of three whole calls of `ludosim.match`, after compiling. Each call is given enough
games to take about SECONDS, by default 4. It stops if the GPU's games are not the CPU's.
"""

import sys
import time
from statistics import median

import joblib

import ludosim
from ludosim import Rules
from ludosim.gpu.driver import NoGpu, the_gpu

CASES = {
    "classic, random": ("random", Rules()),
    "the same, play_on=false": ("random", Rules(play_on=False)),
    "parchis, random": ("random", Rules.preset("parchis")),
    "classic, heuristic": ("heuristic", Rules()),
    "expectimax, depth 1": ("expectimax:depth=1", Rules()),
    "expectimax, depth 2": ("expectimax:depth=2", Rules()),
}
PLACES = {"one core": {"device": "cpu", "jobs": 1}, "all cores": {"device": "cpu"}, "GPU": {"device": "gpu"}}
ROUNDS, FIRST_GAMES = 3, 64


def timed(agent, rules, games, place):
    began = time.perf_counter()
    signature = ludosim.match([agent], rules, games, seed=1, **PLACES[place]).stats["signature"]
    return time.perf_counter() - began, signature


def games_for(seconds, agent, rules, place):
    """The trials on the way give the CPU a kernel of its own for the rules, as any long match does."""
    games = FIRST_GAMES
    timed(agent, rules, games, place)
    while (taken := min(timed(agent, rules, games, place)[0] for _ in range(2))) < seconds / 2:
        games = int(games * min(seconds / taken, 10))
    return games


def main(seconds=4.0):
    print(f"{the_gpu().name}, {joblib.cpu_count()} cores. Games a second, then the GPU as a multiple:")
    print(f"{'':26}{''.join(f'{place:>14}' for place in PLACES)}{'of one core':>14}{'of all':>10}")
    for name, case in CASES.items():
        games = {place: games_for(seconds, *case, place) for place in PLACES}
        if len({timed(*case, min(games.values()), place)[1] for place in PLACES}) > 1:
            sys.exit(f"{name}: the GPU played other games than the CPU")
        rounds = [
            [games[place] / timed(*case, games[place], place)[0] for place in PLACES] for _ in range(ROUNDS)
        ]
        one, every, gpu = speeds = list(map(median, zip(*rounds, strict=True)))
        print(f"{name:26}{''.join(f'{each:14,.0f}' for each in speeds)}{gpu / one:14.1f}{gpu / every:10.1f}")
    print("For the solver, run `python benchmarks/solver.py large`.")


if __name__ == "__main__":
    try:
        main(*map(float, sys.argv[1:]))
    except NoGpu as absent:
        sys.exit(str(absent))
