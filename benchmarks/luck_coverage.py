"""How often a luck-adjusted interval holds the true win rate, from lopsided and from ordinary starts."""

import numpy as np

import ludosim
from ludosim.stats.intervals import proportion

AGENTS, RATE = ["heuristic", "random"], "luck_adjusted_win_rate"
RUNS, GAMES_FOR_THE_TRUTH = 300, 4_000_000
MERCY = "die_weights=3,1,4,1,5,2 sure_six_after=4 three_sixes=impossible"
# A start, and the games in a run of each column.
CASES = [
    ("classic players=2: 56,57,57,57/10,20,30,40", (5, 200, 2000)),
    ("classic players=2: 56,57,57,57/40,50,57,57", (5, 200, 2000)),
    ("classic players=2: 30,50,57,57/20,45,57,57", (5, 200)),
    ("classic players=2: 0,0,0,0/0,0,0,0", (5, 50)),
    ("classic players=2 die_weights=1,2,3,4,5,6: 30,50,57,57/20,45,57,57", (5, 200)),
    (f"classic players=2 {MERCY}: 0,0,0,0/0,0,0,0", (5, 50)),
]


def coverage(start: str, games: int, truth: float) -> str:
    rows = [
        ludosim.match(
            AGENTS, None, games, seed, jobs=1, rotate=False, luck_adjusted=True, start=start
        ).standings
        for seed in range(1, RUNS + 1)
    ]
    low, high = (np.array([row[f"{RATE}_{end}"][0] for row in rows]) for end in ("low", "high"))
    plain_width = np.mean([row["win_rate_high"][0] - row["win_rate_low"][0] for row in rows])
    held = proportion(int(((low <= truth) & (truth <= high)).sum()), RUNS).scaled(100)
    outside = int(((low < 0) | (high > 1)).sum())
    return "{:.1f}% ({:.1f}-{:.1f})".format(*held) + f" | {np.mean(high - low) / plain_width:.2f} | {outside}"


def main() -> None:
    print("| start | truth | games | held | width over plain | past 0 or 100% |\n" + "|---" * 6 + "|")
    for start, sizes in CASES:
        plain = ludosim.match(AGENTS, games=GAMES_FOR_THE_TRUTH, seed=0, jobs=1, rotate=False, start=start)
        truth = plain.standings["win_rate"][0]
        for games in sizes:
            print(f"| `{start}` | {truth:.2%} | {games} | {coverage(start, games, truth)} |", flush=True)


if __name__ == "__main__":
    main()
