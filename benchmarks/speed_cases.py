"""The work that speed.py times. It uses only what every release of ludosim has.

Run as a program, it reads the names of cases, and answers each with its CPU seconds and what it played.
"""

import json
import random
import sys
import time
from functools import partial

import ludosim
from ludosim import Rules, State


class FirstMove:
    def choose(self, state, rng):
        return state.moves[0]


def match(agents, rules, games):
    """The whole call, its tables included."""
    stats = ludosim.match(agents, rules, games, seed=1, jobs=1).stats
    return games, str(stats["signature"])


def step_through_games(games):
    rng, steps, ends = random.Random(1), 0, []
    for _ in range(games):
        state = State.start(Rules())
        while not state.over:
            state = state.play(rng.choice(state.moves)) if state.moves else state.roll(rng.randint(1, 6))
            steps += 1
        ends.append(str(state))
    return steps, ends


CLASSIC, TO_THE_FIRST = Rules(), Rules(play_on=False)
WALLS = Rules.preset("playgridia", pairs="walls")
LONG_MATCHES = {
    "classic, all random": partial(match, ["random"], CLASSIC, 2**19),
    "the same, play_on=false": partial(match, ["random"], TO_THE_FIRST, 2**19),
    "playgridia with walls, all random": partial(match, ["random"], WALLS, 2**19),
    "parchis, all random": partial(match, ["random"], Rules.preset("parchis"), 2**19),
    "classic, all heuristic@1": partial(match, ["heuristic@1"], CLASSIC, 2**16),
    "the same heuristic, play_on=false": partial(match, ["heuristic@1"], TO_THE_FIRST, 2**16),
}
# Each release has its own expectimax, so these games differ.
SEARCHES = {
    "all expectimax, depth 1": partial(match, ["expectimax:depth=1"], CLASSIC, 8192),
    "all expectimax, depth 2": partial(match, ["expectimax:depth=2"], CLASSIC, 1024),
    "a Python bot and three expectimax": partial(match, [FirstMove(), "expectimax"], CLASSIC, 32),
}
CASES = {
    **LONG_MATCHES,
    **SEARCHES,
    "State.roll and State.play (steps)": partial(step_through_games, 50),
}


def answer_names(cases):
    for name in sys.stdin:
        began = time.process_time()
        count, outcome = cases[name.strip()]()
        print(json.dumps([count, time.process_time() - began, outcome]), flush=True)


if __name__ == "__main__":
    answer_names(CASES)
