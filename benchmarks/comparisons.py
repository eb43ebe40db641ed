"""Error rates and lengths of the paired and the luck-adjusted comparison, on rounds drawn from real games.

For the error rates, the leads of a pool of games are shifted so that their mean is exactly the true lead.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import ludosim
from ludosim.arena.executor import Executor
from ludosim.arena.luck.estimator import UNIT
from ludosim.runs.kind import plan_experiment
from ludosim.stats.intervals import proportion
from ludosim.stats.sequential import EVEN, SequentialTest, Verdict
from ludosim.stats.sequential_lead import Leads, LeadTest, running_leads
from ludosim.studies.compare.options import CompareOptions

POOL, TRIALS, STEP = 24_000, 400, 2_400
TEST = SequentialTest(margin=0.01, alpha=0.05, beta=0.05)
CASES = [
    (2, "heuristic", "heuristic:epsilon=0.02", "heuristic"),
    (4, "heuristic", "heuristic:epsilon=0.02", "heuristic"),
    (2, "expectimax:depth=1", "heuristic", "heuristic"),
    (4, "mixed", "defensive", "random"),
]


def pools(players: int, new: str, old: str, against: str | None) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each fixture: the plain and the adjusted results, by round and seating."""
    rules, found = ludosim.Rules(players=players, play_on=False), []
    options = CompareOptions(new, old, rules=rules, against=against, luck_adjusted=True, seed=1)
    for fixture, *_ in plan_experiment(options, Path()).matches.values():
        tally = Executor(None).tally(fixture, 0, POOL)
        plain = np.array(tally.parts_won, float).clip(0)
        adjusted = plain - np.array(tally.luck_by_game) / UNIT
        found.append(tuple(each.reshape(-1, len(fixture.lineup.seatings)) for each in (plain, adjusted)))
    return found


def drawn(rounds: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield rounds[rng.integers(len(rounds), size=STEP // rounds.shape[1])].ravel()


def lead_trial(leads: np.ndarray, rng: np.random.Generator) -> tuple[Verdict, float]:
    test, sums, size = LeadTest(TEST), Leads(0, 0, 0, 0, 0), leads.shape[1]
    for more in drawn(leads, rng):
        verdict, sums = test.first_verdict(running_leads(sums, more, -more)[size - 1 :: size])
        if verdict is not Verdict.UNDECIDED:
            return verdict, sums.games
    raise AssertionError


def plain_trial(wins: np.ndarray, rng: np.random.Generator) -> tuple[Verdict, float]:
    score, size = (0, 0, 0), wins.shape[1]
    for more in drawn(wins, rng):
        looks = np.column_stack([np.ones(len(more)), more, 1 - more]).cumsum(axis=0) + score
        verdict, score = TEST.first_verdict(looks[size - 1 :: size])
        if verdict is not Verdict.UNDECIDED:
            return verdict, score.games
    raise AssertionError


def rate(hits: int, trials: int) -> str:
    value, low, high = proportion(hits, trials)
    return f"{value:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def main() -> None:
    rng, verdicts = np.random.default_rng(1), Counter()
    print("| players | new | old | opponent | plain | adjusted | own dice | paired | paired, adjusted |")
    for players, new, old, against in CASES:
        ((wins, adjusted),) = pools(players, new, old, None)
        (new_wins, new_adjusted), (old_wins, old_adjusted) = pools(players, new, old, against)
        # Each kind of test meets the same true lead, so that only the noise differs.
        gap = (new_adjusted - old_adjusted).mean()
        kinds = {
            "adjusted": (adjusted, wins.mean() - EVEN, 1),
            "own dice": (new_wins - rng.permutation(old_wins), gap, 2),
            "paired": (new_wins - old_wins, gap, 2),
            "paired, adjusted": (new_adjusted - old_adjusted, gap, 2),
        }
        lengths = [np.median([plain_trial(wins, rng)[1] for _ in range(TRIALS)])]
        for kind, (leads, true_lead, games_each) in kinds.items():
            noise = leads - leads.mean()
            lengths.append(
                games_each * np.median([lead_trial(noise + true_lead, rng)[1] for _ in range(TRIALS)])
            )
            for lead in (0, TEST.margin, -TEST.margin) if kind != "own dice" else ():
                verdicts.update((kind, lead, lead_trial(noise + lead, rng)[0]) for _ in range(TRIALS))
        games = " | ".join(f"{each:,.0f}" for each in lengths)
        print(f"| {players} | `{new}` | `{old}` | `{against}` | {games} |")
    print('\n| test | true lead | "better" | "worse" | "within the margin" |')
    for kind, lead in dict.fromkeys(key[:2] for key in verdicts):
        counts = (verdicts[kind, lead, each] for each in Verdict if each is not Verdict.UNDECIDED)
        print(
            f"| {kind} | {100 * lead:+g} | {' | '.join(rate(each, TRIALS * len(CASES)) for each in counts)} |"
        )


if __name__ == "__main__":
    main()
