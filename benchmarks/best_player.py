"""Whether a built-in agent shows more skill than `ludosim skill` reports: `python benchmarks/best_player.py`.

Each agent meets the simple players on other dice than those of the report. It takes five minutes.
"""

import random
import warnings

from any_rules import random_rules

import ludosim
from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS
from ludosim.rules.rules import read_rules
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.skill import SEARCHING, UNLEARNED, skill_edge
from ludosim.studies.balance.wording import LEARNED

SEED, RANDOM_SETS = 20270202, 6
GAMES = {1: 10_000, 2: 2_000, 3: 2_000}  # by the number of dice
MAX_ROLLS = 5000
CHOSEN = (
    *(f"points turn_limit={turns}" for turns in (8, 12, 16, 20, 24)),
    "points turn_limit=16 players=2",
    "classic turn_limit=24",
    "classic",
)
AGENTS = (
    LEARNED,
    SEARCHING,
    UNLEARNED,
    "heuristic",
    "expectimax:learning=0",
    "heuristic@1",
    "defensive",
    "thumb",
)


def edge(agent, rules):
    games = GAMES[rules.dice]
    results = [
        ludosim.match({"agent": agent, "rival": rival}, rules, games, SEED + 1 + number, max_rolls=MAX_ROLLS)
        for number, rival in enumerate(SIMPLE_PLAYERS.values())
    ]
    return skill_edge(results, TAIL)


def in_points(value, low, high):
    return f"{100 * value:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def main():
    rng = random.Random(SEED)
    for rules in (*map(read_rules, CHOSEN), *(random_rules(rng) for _ in range(RANDOM_SETS))):
        reported = ludosim.skill(rules, games=GAMES[rules.dice], seed=SEED, max_rolls=MAX_ROLLS)
        figure = in_points(reported.edge, reported.edge_low, reported.edge_high)
        print(f"{rules}: {figure}, by {reported.best_player}")
        for agent in AGENTS:
            shown = edge(agent, rules.replace(play_on=False))
            above = " is clearly above" if shown.low > reported.edge_high else ""
            print(f"  {agent:30} {in_points(*shown)}{above}", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    main()
