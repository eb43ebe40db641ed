"""How often the 95% intervals hold the truth where first place is often shared, and `compare`'s errors."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import ludosim
from ludosim.report.wording import Row, rate_with_interval
from ludosim.stats.intervals import proportion

RULES = ludosim.Rules.preset("points", turn_limit=2)
AGENTS, FIELD = ["fast", "random"], ["aggressive", "defensive", "fast", "random"]
TRIALS, TRUE_GAMES, SIZES = 2_000, 24_000_000, (4, 24, 240)

Figures = dict[str, tuple[Row, str]]  # by its words: a figure's row, and its name there


def match_figures(games: int, seed: int) -> Figures:
    is_truth = games == TRUE_GAMES
    rows = ludosim.match(AGENTS, RULES, games, seed, jobs=1, luck_adjusted=not is_truth)._rows
    teams = ludosim.match(AGENTS, RULES.replace(teams=True), games, seed, jobs=1)._rows
    one, three = rows["standings"]
    return {
        "win rate, one seat": (one, "win_rate"),
        "win rate, three seats": (three, "win_rate"),
        "win rate of a team": (teams["standings"][0], "win_rate"),
        "win rate of seat 0": (rows["by_seat"][0], "win_rate"),
        "win rate of the first to play": (rows["by_order"][0], "win_rate"),
        "luck-adjusted win rate": (one, "win_rate" if is_truth else "luck_adjusted_win_rate"),
        "mean place": (one, "mean_place"),
        "mean points, one seat": (one, "mean_points"),
        "mean points, three seats": (three, "mean_points"),
    }


def tournament_figures(field: list[str], rules: ludosim.Rules, games: int, seed: int) -> Figures:
    ratings, pairs, _ = ludosim.tournament(field, rules, games, seed, jobs=1)
    (rating,) = ratings.query("agent == 'fast'").to_dict("records")
    (pair,) = pairs.query("agent == 'fast' and opponent == 'random'").to_dict("records")
    return {
        f"rating, {rules.players} players": (rating, "rating"),
        f"head to head, {rules.players} players": (pair, "win_rate"),
    }


def share(hits: int) -> str:
    return rate_with_interval(proportion(hits, TRIALS).named("share"), "share", 1)


def print_coverage(figures: Callable[[int, int], Figures], sizes: tuple[int, ...] = SIZES) -> None:
    truth = {words: row[name] for words, (row, name) in figures(TRUE_GAMES, 0).items()}
    hits: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for games in sizes:
        for seed in range(1, TRIALS + 1):
            for words, (row, name) in figures(games, seed).items():
                hits[words][games] += row[f"{name}_low"] <= truth[words] <= row[f"{name}_high"]
    for words, by_size in hits.items():
        cells = (share(by_size[games]) if games in sizes else "" for games in SIZES)
        print(f"| {words} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print(f"| figure | {' | '.join(f'{games} games' for games in SIZES)} |\n|---|{'---|' * len(SIZES)}")
    print_coverage(match_figures)
    print_coverage(partial(tournament_figures, AGENTS, RULES.replace(players=2)))
    print_coverage(partial(tournament_figures, FIELD, RULES), SIZES[1:])  # one round has 24
    verdicts = Counter(
        ludosim.compare("fast", "fast", rules=RULES, margin=0.05, seed=seed, jobs=1).verdict
        for seed in range(TRIALS)
    )
    print(f"\nEqual agents called better or worse: {share(verdicts['better'] + verdicts['worse'])}")


if __name__ == "__main__":
    main()
