"""How often the ratings' intervals and the sequential test are right, on games drawn with known chances."""

import math
from collections import Counter
from itertools import combinations

import numpy as np

from ludosim.stats.intervals import proportion
from ludosim.stats.ratings import fit_ratings
from ludosim.stats.sequential import Score, SequentialTest, Verdict

TRIALS = 1000
TRUE_RATINGS = np.array([1350, 1440, 1500, 1510, 1700])
SHARES = 0.5, 0.505, 0.51, 0.52, 0.55, 0.6, 0.75, 0.9


def rate(hits: int) -> str:
    value, low, high = proportion(hits, TRIALS)
    return f"{value:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def coverage(size: int, games: int, rng: np.random.Generator) -> str:
    """Of one agent's interval in each tournament, so that the trials are independent."""
    sides = np.array([np.bincount(table, minlength=5) for table in combinations(range(5), size)])
    strengths = sides * 10 ** (TRUE_RATINGS / 400)
    chances, hits = strengths / strengths.sum(axis=1, keepdims=True), 0
    for trial in range(TRIALS):
        _, low, high = fit_ratings(sides, rng.multinomial(games // len(sides), chances)).of(trial % 5)
        hits += bool(low <= TRUE_RATINGS[trial % 5] <= high)
    return rate(hits)


def comparison(test: SequentialTest, share: float, rng: np.random.Generator) -> tuple[Verdict, Score]:
    """With a look after every six games, as at a table of four."""
    verdict, score = Verdict.UNDECIDED, Score()
    while verdict is Verdict.UNDECIDED:
        wins = rng.binomial(6, share, size=20 + math.isqrt(10 * score.games))
        looks = np.column_stack([np.full_like(wins, 6), wins, 6 - wins]).cumsum(axis=0) + np.array(score)
        verdict, score = test.first_verdict(looks)
    return verdict, score


def main() -> None:
    rng, test = np.random.default_rng(1), SequentialTest(margin=0.01, alpha=0.05, beta=0.05)
    print("| sides at a table | 240 games | 24,000 games |\n|---|---|---|")
    for size in (2, 3, 4):
        print(f"| {size} | {coverage(size, 240, rng)} | {coverage(size, 24_000, rng)} |")
    print("\n| true share | better | worse | within the margin | median games |\n|---|---|---|---|---|")
    for share in SHARES:
        verdicts, scores = zip(*(comparison(test, share, rng) for _ in range(TRIALS)), strict=True)
        counts = Counter(verdicts)
        rates = " | ".join(rate(counts[each]) for each in Verdict if each is not Verdict.UNDECIDED)
        print(f"| {share:.1%} | {rates} | {np.median([score.games for score in scores]):,.0f} |")


if __name__ == "__main__":
    main()
