"""How many times fewer games a luck-adjusted win rate needs, and the time that a game then takes."""

import time

import numpy as np

import ludosim
from ludosim.stats.intervals import mean

MATCHES, GAMES = 8, 250
LINEUPS = [
    ("classic", 2, "expectimax", "heuristic"),
    ("classic", 4, "expectimax", "heuristic"),
    ("playgridia", 4, "expectimax:depth=1", "heuristic"),
    ("parchis", 4, "expectimax:depth=1", "heuristic"),
    ("classic", 2, "heuristic", "heuristic"),
    ("classic", 4, "heuristic", "heuristic"),
    ("classic", 4, "mixed", "heuristic"),
    ("classic", 4, "mixed", "random"),
    ("classic", 4, "heuristic", "random"),
    ("classic", 2, "heuristic", "random"),
]


def measure(rules: ludosim.Rules, agents: list[str]) -> tuple[list[float], float]:
    """The saving in each of several matches, and the CPU seconds of a game with its adjustment."""
    savings, seconds = [], 0.0
    for seed in range(MATCHES):
        began = time.process_time()
        result = ludosim.match(agents, rules, GAMES, seed, jobs=1, luck_adjusted=True)
        savings.append(result.standings["luck_adjusted_saving"][0])
        seconds += time.process_time() - began
    return savings, seconds / (MATCHES * GAMES)


def main() -> None:
    ludosim.match(["expectimax", "heuristic"], games=1, luck_adjusted=True)  # compiles
    print("| rules | players | agent | against | times fewer games (95%) | ms a game |\n" + "|---" * 6 + "|")
    for preset, players, *agents in LINEUPS:
        savings, seconds = measure(ludosim.Rules.preset(preset, players=players, play_on=False), agents)
        saving = "{:.1f} ({:.1f}-{:.1f})".format(*np.exp(mean(np.log(savings), np.ones(MATCHES))))
        print(f"| {preset} | {players} | `{agents[0]}` | `{agents[1]}` | {saving} | {1000 * seconds:.1f} |")


if __name__ == "__main__":
    main()
