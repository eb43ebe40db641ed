"""Strength under random rules: `python benchmarks/any_rules.py [COUNT [SEED]]`. 100 take half an hour.

`expectimax:depth=1` learns each set of rules, and plays one side against each rival. No network was trained,
and no setting chosen, on the default seed. It also counts the losses that `heuristic` warns of.
"""

import math
import random
import sys
import time
import warnings
from collections import Counter
from contextlib import suppress
from statistics import median

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax2
from ludosim.agents.builtin.heuristic import unsuited_fields
from ludosim.agents.builtin.simple_players import SIMPLE_PLAYERS
from ludosim.agents.first_use import learn_all, still_to_learn
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, RefusedCombination
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.measures import skill_edge

RIVALS = {name: SIMPLE_PLAYERS[name] for name in ("fast", "mixed", "racer")}
RIVALS |= {"heuristic": "heuristic", "version 1": "expectimax@1:depth=1"}
GAMES = {1: 6000, 2: 3000, 3: 1000}  # by the number of dice
MAX_ROLLS = 5000
MORE_VALUES = {"turn_limit": (8, 16, 40, 60), "jumps": ((3,), (2, 7)), "start_out": (3, 4), "dice": (1, 1, 2)}


def random_rules(rng):
    """A preset, in which a tenth, a quarter or half of the fields are drawn anew."""
    rules, share = Rules.preset(rng.choice(list(PRESETS))), rng.choice([0.1, 0.25, 0.5])
    for name, field in FIELDS.items():
        if rng.random() < share:
            with suppress(RefusedCombination):
                rules = rules.replace(**{name: rng.choice([*field.surveyed, *MORE_VALUES.get(name, ())])})
    return rules


def edge(agent, rivals, rules, seed, tail):
    """Over the best of the rivals."""
    to_the_first, games = rules.replace(play_on=False), GAMES[rules.dice]
    results = [
        ludosim.match([agent, each], to_the_first, games, seed, max_rolls=MAX_ROLLS) for each in rivals
    ]
    return skill_edge(results, tail)


def seconds_to_learn(rules):
    """None if the cache has it."""
    if not (recipes := still_to_learn(Expectimax2().recipes(rules))):
        return None
    began = time.perf_counter()
    learn_all(recipes, jobs=None)
    return time.perf_counter() - began


def main(count=100, seed=20270101):
    rng, tail = random.Random(seed), TAIL / (count * len(RIVALS))
    edges, seconds, foreseen = {name: [] for name in RIVALS}, {1: [], 2: [], 3: []}, Counter()
    seconds_to_learn(Rules(pieces=1, players=2, board="mini"))  # it compiles the kernels
    for number in range(count):
        rules = random_rules(rng)
        if taken := seconds_to_learn(rules):
            seconds[rules.dice].append(taken)
        for name, rival in RIVALS.items():
            edges[name].append(edge("expectimax:depth=1", [rival], rules, seed + number, tail))
        loses = edge("heuristic", SIMPLE_PLAYERS.values(), rules, seed + number, TAIL).high < 0
        foreseen["loses" if loses else "holds", "warned" if any(unsuited_fields(rules)) else "silent"] += 1
        cells = " ".join(f"{100 * own[-1].value:+5.1f}" for own in edges.values())
        print(f"{cells} {taken or 0:4.1f} s {'!' if loses else ' '} {rules}", flush=True)
    for name, own in edges.items():
        below, above = sum(each.high < 0 for each in own), sum(each.low > 0 for each in own)
        points = [100 * each.value for each in own if not math.isnan(each.value)]
        edge_words = f"least edge {min(points):+.1f}, median {median(points):+.1f}"
        print(f"against {name}: clearly below even in {below}, clearly above in {above}; {edge_words}")
    for dice, own in seconds.items():
        if own:
            print(
                f"learning, dice={dice}, {len(own)} times: median {median(own):.1f} s, most {max(own):.1f} s"
            )
    print(f"heuristic against the simple players: {dict(foreseen)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    main(*map(int, sys.argv[1:]))
