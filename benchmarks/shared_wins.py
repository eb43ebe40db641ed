"""How often the 95% intervals hold the truth where first place is often shared, and `compare`'s errors."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import ludosim
from ludosim.report.wording import Row, rate_with_interval
from ludosim.stats.intervals import TAIL, proportion
from ludosim.studies.balance.differences import _excess
from ludosim.studies.balance.skill import strong_wins
from ludosim.studies.guide.advice.verdicts import paired_change

RULES = ludosim.Rules.preset("points", turn_limit=2)
AGENTS, FIELD = ["fast", "random"], ["aggressive", "defensive", "fast", "random"]
AGENTS_COMPARED = ["fast", "aggressive"]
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
        f"gap of two ratings, {rules.players} players": (pair, "rating_gap"),
        f"head to head, {rules.players} players": (pair, "win_rate"),
    }


def difference_figures(games: int, seed: int) -> Figures:
    """As a guide compares two players on the same dice, and a balance study two rules on other dice."""
    fast, aggressive = (
        ludosim.match([agent, "random"], RULES, games, seed, jobs=1) for agent in AGENTS_COMPARED
    )
    longer = ludosim.match(AGENTS, RULES.replace(turn_limit=3), games, TRIALS + 1 + seed, jobs=1)
    base, changed = strong_wins(fast, TAIL), strong_wins(longer, TAIL)
    _, between_rules = _excess([changed, base, base], multiply=False, add_errors=False)
    return {
        "difference of two players": (paired_change(fast, aggressive, 1).named("change"), "change"),
        "difference of two rules": (between_rules.named("change"), "change"),
    }


def print_errors_of_compare() -> None:
    def verdicts(new: str, old: str, margin: float) -> Counter[str]:
        return Counter(
            ludosim.compare(new, old, rules=RULES, margin=margin, seed=seed, jobs=1).verdict
            for seed in range(1, TRIALS + 1)
        )

    equal = verdicts("fast", "fast", 0.05)
    print(f"Equal agents called better or worse: {share(equal['better'] + equal['worse'])}")
    best = ludosim.tournament(["defensive", "fast"], RULES, TRUE_GAMES, 0, jobs=1).win_matrix.iloc[0]
    margin = best["win_rate"] - 0.5
    apart = verdicts(best["agent"], best["opponent"], margin)
    print(
        f"Agents just the margin ({margin:.2%}) apart called within it: {share(apart['within the margin'])}"
    )
    print(f"The better of those called worse: {share(apart['worse'])}")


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
    print_coverage(difference_figures)
    print()
    print_errors_of_compare()


if __name__ == "__main__":
    main()
