"""How far stated chances are from those of playouts, by the turns that are left under a turn limit."""

import time

import numpy as np
from numpy.typing import NDArray

import ludosim
from ludosim.analysis.batches.chances import strong_estimator
from ludosim.arena.luck.estimator import UNIT, positions_of
from ludosim.rules.rules import read_rules
from ludosim.stats.intervals import mean, proportion

SEED, PLAYER, FAR_OUT = 2027, "expectimax:depth=1", 0.05
# Rules, the positions and the playouts of each for a row, and the turns left in each row.
CASES = [
    ("points", 200, 10_000, (1, 2, 3, 4, 8, 12)),
    ("points", 50, 10_000, (24, 48, 72)),
    ("points players=2", 50, 10_000, (2, 4, 6)),
    ("points teams=true", 50, 10_000, (4, 8, 12)),
    ("points dice=2 turn_limit=8", 50, 5_000, (4, 8, 12)),
    ("points dice=3 turn_limit=5", 30, 2_000, (4, 8)),
]


def errors_in_words(chances: NDArray[np.float64], played: NDArray[np.float64]) -> str:
    """A position's error is that of the seat that is furthest out."""
    errors = np.abs(chances - played).max(axis=1)
    average = mean(errors, np.ones(len(errors))).scaled(100)
    far_out = proportion(int((errors > FAR_OUT).sum()), len(errors)).scaled(100)
    return "{:.1f} ({:.1f}-{:.1f}) | {:.0f}% ({:.0f}-{:.0f})".format(*average, *far_out)


def row(states: list[ludosim.State], playouts: int) -> str:
    played = ludosim.Positions.of(states).playouts(playouts, PLAYER, SEED)
    searcher = strong_estimator(states[0].rules, depth=2 if states[0].rules.dice < 3 else 1)
    began = time.process_time()
    analyses = list(map(ludosim.analyse, states))
    seconds = (time.process_time() - began) / len(states)
    stated = np.array([[seat.chance for seat in each.seats] for each in analyses])
    exact = sum(each.exact for each in analyses)
    by_evaluator = searcher.chances(positions_of(states)) / UNIT
    errors = " | ".join(errors_in_words(chances, played) for chances in (by_evaluator, stated))
    return f"{errors} | {exact} of {len(states)} | {1000 * seconds:.0f}"


def main() -> None:
    print("| rules | turns left | evaluator | over 5 | analyse | over 5 | exact | ms |\n" + "|---" * 8 + "|")
    for text, positions, playouts, all_turns_left in CASES:
        match = ludosim.match([PLAYER], read_rules(text), positions, SEED, jobs=1)
        games = [list(match.replay(game).states()) for game in range(positions)]
        for turns_left in all_turns_left:
            firsts = (next((each for each in game if each.turns_left == turns_left), None) for game in games)
            states = [state for state in firsts if state and not state.over]
            print(f"| `{text}` | {turns_left} | {row(states, playouts)} |", flush=True)


if __name__ == "__main__":
    main()
