"""The ratings, and the other tables that follow from a tournament's games."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.arena.fixture import Fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.standings import mean_figure
from ludosim.arena.tally import Outcomes, Tally
from ludosim.report.wording import Row
from ludosim.rules.sides import Sides
from ludosim.runs.plan import Key
from ludosim.stats.intervals import Trials
from ludosim.stats.ratings import Numbers, Ratings, fit_ratings

_FALSE_REVERSAL = 0.05  # This is the chance that any reversal at all is wrongly called real.


class _RankChange(NamedTuple):
    agent: str
    opponent: str
    variant: str  # The agent is ahead in this one.
    rating_gap: float
    rating_gap_low: float
    rating_gap_high: float
    other_variant: str  # The agent is behind in this one.
    other_rating_gap: float
    other_rating_gap_low: float
    other_rating_gap_high: float
    real: bool


class _Scores(NamedTuple):
    """One variant's games. `sides`, `parts` and `shared` go by line-up and agent."""

    results: Sequence[MatchResult]
    agents: list[str]
    games: Numbers
    no_winner: Numbers
    sides: Numbers
    parts: Numbers  # These are parts of wins.
    shared: Numbers  # `Trials` defines this.
    shared_by_pair: Numbers  # `fit_ratings` defines this.
    ratings: Ratings

    def in_wins(self, parts: Any) -> float:
        return Sides.of(self.results[0].rules).in_wins(int(parts))  # type: ignore[no-any-return]

    @property
    def best_first(self) -> list[int]:
        return [int(agent) for agent in np.argsort(-self.ratings.points, kind="stable")]


def tournament_tables(results: Mapping[Key, MatchResult]) -> dict[str, pd.DataFrame]:
    """Make the tables `ratings`, `win_matrix` and `rank_changes`. See docs/tasks/benchmark-a-bot.md."""
    by_variant: dict[str, list[MatchResult]] = {key.variant: [] for key in results}
    for key in sorted(results):
        by_variant[key.variant].append(results[key])
    scores = {variant: _scores(own) for variant, own in by_variant.items()}
    stacked = {
        name: pd.DataFrame({"variant": variant, **row} for variant in scores for row in rows(scores[variant]))
        for name, rows in (("ratings", _rating_rows), ("win_matrix", _matrix_rows))
    }
    return stacked | {"rank_changes": pd.DataFrame(_reversals(scores), columns=_RankChange._fields)}


def _scores(results: Sequence[MatchResult]) -> _Scores:
    agents = sorted({entry.label for result in results for entry in result._fixture.lineup.entries})
    table = Sides.of(results[0].rules)
    sides, parts = np.zeros((2, len(results), len(agents)), np.int64)
    shared, shared_by_pair = np.zeros(parts.shape), np.zeros((len(agents), len(agents)))
    for row, result in enumerate(results):
        lineup, outcomes = result._fixture.lineup, Outcomes.of(result._tally, result._fixture)
        entries, columns = range(len(lineup.entries)), [agents.index(label) for label, _ in lineup.entries]
        won = np.array([outcomes.won_by(entry) for entry in entries])
        sides[row, columns] = [lineup.seats_held(entry) // table.size for entry in entries]
        parts[row, columns] = won @ outcomes.games
        products = (won * outcomes.games) @ won.T / table.win_parts**2
        np.fill_diagonal(products, 0)
        shared[row, columns] = products.sum(axis=1)
        shared_by_pair[np.ix_(columns, columns)] += products
    games = np.array([result._tally.games for result in results])
    no_winner = games - parts.sum(axis=1) // table.win_parts
    ratings = fit_ratings(sides, table.in_wins(parts), no_winner, shared_by_pair)
    return _Scores(results, agents, games, no_winner, sides, parts, shared, shared_by_pair, ratings)


def _rating_rows(scores: _Scores) -> Iterator[Row]:
    points = scores.ratings.points
    for agent in scores.best_first:
        seated = scores.sides[:, agent] > 0
        games, no_winner = int(scores.games[seated].sum()), int(scores.no_winner[seated].sum())
        wins, shared = scores.in_wins(scores.parts[:, agent].sum()), float(scores.shared[:, agent].sum())
        yield {
            "agent": scores.agents[agent],
            "rank": 1 + int((points > points[agent]).sum()),
            **scores.ratings.of(agent).named("rating"),
            "games": games,
            "wins": wins,
            **Trials(wins, no_winner, games, shared).rate().named("win_share"),
            "even_share": 1 / int(np.count_nonzero(scores.sides[0])),
            "no_winner": no_winner,
            "win_share_worst": wins / games,
            "win_share_best": (wins + no_winner) / games,
            **mean_figure(_entries_of(scores.agents[agent], scores.results)),
        }


def _entries_of(agent: str, results: Sequence[MatchResult]) -> list[tuple[Fixture, Tally, int]]:
    return [
        (result._fixture, result._tally, entry)
        for result in results
        for entry, (label, _) in enumerate(result._fixture.lineup.entries)
        if label == agent
    ]


def _matrix_rows(scores: _Scores) -> Iterator[Row]:
    seated = scores.sides > 0
    parts_against, shared_against = scores.parts.T @ seated, scores.shared.T @ seated
    undecided = (seated.T * scores.no_winner) @ seated
    for agent, opponent in permutations(scores.best_first, 2):
        both_ways = [agent, opponent], [opponent, agent]
        won, lost = parts_against[both_ways]
        wins, games = scores.in_wins(won), scores.in_wins(won + lost)
        no_winner = int(undecided[agent, opponent])
        # The ratio's variance, by the delta method, falls short of that of whole wins by so much.
        rate, (own, other) = wins / games if games else 0, shared_against[both_ways]
        together = scores.shared_by_pair[agent, opponent]
        shared = float((1 - rate) ** 2 * own + rate**2 * other + 2 * rate * (1 - rate) * together)
        yield {
            "agent": scores.agents[agent],
            "opponent": scores.agents[opponent],
            "games": games,
            "wins": wins,
            **Trials(wins, no_winner, games + no_winner, shared).rate().named("win_rate"),
            **scores.ratings.gap(agent, opponent).named("rating_gap"),
        }


def _reversals(scores: Mapping[str, _Scores]) -> Iterator[_RankChange]:
    """Find each pair whose order differs between variants, and the variant in which each order is surest."""
    first = next(iter(scores.values()))
    pairs = list(combinations(first.best_first, 2))
    tail = _FALSE_REVERSAL / (len(pairs) * len(scores))  # This is Bonferroni's correction.
    for agent, opponent in pairs:
        gaps = {variant: each.ratings.gap(agent, opponent, tail) for variant, each in scores.items()}
        leads = [variant for variant, gap in gaps.items() if gap.value > 0]
        trails = [variant for variant, gap in gaps.items() if gap.value < 0]
        if leads and trails:
            ahead = max(leads, key=lambda variant: gaps[variant].low)
            behind = min(trails, key=lambda variant: gaps[variant].high)
            real = gaps[ahead].low > 0 > gaps[behind].high
            names = first.agents[agent], first.agents[opponent]
            yield _RankChange(*names, ahead, *gaps[ahead], behind, *gaps[behind], real)
