"""Strength under random rules: `python benchmarks/any_rules.py [COUNT [SEED]] [--agent heuristic]`.

The agent learns each set of rules, and plays one side against each rival, on dice that it did not learn from.
100 take a few minutes.
"""

import argparse
import math
import random
import time
import warnings
from contextlib import suppress
from statistics import median

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS
from ludosim.agents.first_use import learn_all, still_to_learn
from ludosim.agents.loading.entries import load_entries
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, RefusedCombination
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.skill import skill_edge

RIVALS = {
    "expectimax:depth=1": SIMPLE_PLAYERS | {"heuristic": "heuristic", "heuristic@1": "heuristic@1"},
    "heuristic": SIMPLE_PLAYERS | {"the shipped weights": "heuristic@1"},
    "heuristic@1": SIMPLE_PLAYERS,
}
GAMES = {1: 6000, 2: 3000, 3: 1000}  # by the number of dice
MORE_GAMES = {"heuristic": 10, "heuristic@1": 10}  # times as many
MAX_ROLLS = 5000
MORE_VALUES = {"turn_limit": (8, 16, 40, 60), "jumps": ((3,), (2, 7)), "start_out": (3, 4), "dice": (1, 1, 2)}
DICE_AND_BOARDS = {
    "arm": lambda rng: rng.randint(3, 8),
    "stars": lambda rng: rng.sample(range(1, 9), rng.randint(1, 2)),
    "die_weights": lambda rng: [rng.randint(1, 6) for _ in range(6)],
    "sure_six_after": lambda rng: rng.randint(1, 15),
    "sure_six_when": lambda _: "idle",
    "three_sixes": lambda _: "impossible",
    "unplayable_six_rolls_again": lambda _: False,
    "pass_in_lane": lambda _: False,
    "jumps": lambda rng: rng.sample(range(1, 9), rng.randint(1, 2)),
    "jump_length": lambda rng: rng.randint(1, 12),
    "jump_rolls_again": lambda _: True,
}


def random_rules(rng):
    """A preset, with a tenth, a quarter or half of its fields drawn anew, and half of DICE_AND_BOARDS."""
    rules, share = Rules.preset(rng.choice(list(PRESETS))), rng.choice([0.1, 0.25, 0.5])
    for name, field in FIELDS.items():
        if rng.random() < share:
            with suppress(RefusedCombination):
                rules = rules.replace(**{name: rng.choice([*field.surveyed, *MORE_VALUES.get(name, ())])})
    for name, draw in DICE_AND_BOARDS.items():
        if rng.random() < 0.5:
            with suppress(RefusedCombination):
                rules = rules.replace(**{name: draw(rng)})
    return rules


def edge(agent, rival, rules, seed, tail):
    to_the_first, games = rules.replace(play_on=False), GAMES[rules.dice] * MORE_GAMES.get(agent, 1)
    return skill_edge([ludosim.match([agent, rival], to_the_first, games, seed, max_rolls=MAX_ROLLS)], tail)


def seconds_to_learn(agent, rules):
    """By the clock, and of CPU time. None if the cache has it."""
    (entry,) = load_entries([agent])
    if not (recipes := still_to_learn(entry.agent.recipes(rules))):
        return None
    began = time.perf_counter(), time.process_time()
    learn_all(recipes, jobs=None)
    return time.perf_counter() - began[0], time.process_time() - began[1]


def main(agent, count, seed):
    rivals = RIVALS[agent]
    rng, tail = random.Random(seed), TAIL / (count * len(rivals))
    edges, seconds = {name: [] for name in rivals}, {1: [], 2: [], 3: []}
    seconds_to_learn(agent, Rules(pieces=2, players=2, board="mini"))  # it compiles the kernels
    for number in range(count):
        rules = random_rules(rng)
        if taken := seconds_to_learn(agent, rules):
            seconds[rules.dice].append(taken)
        for name, rival in rivals.items():
            edges[name].append(edge(agent, rival, rules, seed + number, tail))
        cells = " ".join(f"{100 * own[-1].value:+5.1f}" for own in edges.values())
        print(f"{cells} {taken[0] if taken else 0:4.1f} s  {rules}", flush=True)
    for name, own in edges.items():
        below, above = sum(each.high < 0 for each in own), sum(each.low > 0 for each in own)
        points = [100 * each.value for each in own if not math.isnan(each.value)]
        edge_words = f"least edge {min(points):+.1f}, median {median(points):+.1f}"
        print(f"against {name}: clearly below even in {below}, clearly above in {above}; {edge_words}")
    lost = sum(any(edges[name][number].high < 0 for name in SIMPLE_PLAYERS) for number in range(count))
    print(f"clearly below even against some simple player in {lost}")
    for dice, own in seconds.items():
        for clock, times in zip(("by the clock", "of CPU time"), zip(*own, strict=True), strict=False):
            words = f"median {median(times):.2f} s, most {max(times):.1f} s {clock}"
            print(f"learning, dice={dice}, {len(times)} times: {words}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=100)
    parser.add_argument("seed", type=int, nargs="?", default=20270101)
    parser.add_argument("--agent", choices=RIVALS, default="expectimax:depth=1")
    main(**vars(parser.parse_args()))
