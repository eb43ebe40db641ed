"""The ratings, and the other tables that follow from a tournament's games."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.arena.tally import Outcomes
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import Trials
from ludosim.stats.ratings import Numbers, Ratings, fit_ratings
from ludosim.studies.plan import Key

_FALSE_REVERSAL = 0.05  # the chance that any reversal at all is wrongly called real
Row = dict[str, Any]


class _RankChange(NamedTuple):
    agent: str
    opponent: str
    variant: str  # in which the agent is ahead
    rating_gap: float
    rating_gap_low: float
    rating_gap_high: float
    other_variant: str  # in which it is behind
    other_rating_gap: float
    other_rating_gap_low: float
    other_rating_gap_high: float
    real: bool


class _Scores(NamedTuple):
    """One variant's games. `sides` and `wins` have a row for each line-up and a column for each agent."""

    agents: list[str]
    games: Numbers
    no_winner: Numbers
    sides: Numbers
    wins: Numbers
    ratings: Ratings

    @property
    def best_first(self) -> list[int]:
        return [int(agent) for agent in np.argsort(-self.ratings.points, kind="stable")]


def tournament_tables(results: Mapping[Key, MatchResult]) -> dict[str, pd.DataFrame]:
    """The tables `ratings`, `win_matrix` and `rank_changes`. See docs/reference/ranking.md."""
    by_variant: dict[str, list[MatchResult]] = {key.variant: [] for key in results}
    for key in sorted(results):
        by_variant[key.variant].append(results[key])
    scores = {variant: _scores(own) for variant, own in by_variant.items()}
    stacked = {
        name: pd.DataFrame({"variant": variant} | row for variant in scores for row in rows(scores[variant]))
        for name, rows in (("ratings", _rating_rows), ("win_matrix", _matrix_rows))
    }
    return stacked | {"rank_changes": pd.DataFrame(_reversals(scores), columns=_RankChange._fields)}


def _scores(results: Sequence[MatchResult]) -> _Scores:
    agents = sorted({entry.label for result in results for entry in result._fixture.lineup.entries})
    sides, wins = np.zeros((2, len(results), len(agents)), np.int64)
    for row, result in enumerate(results):
        lineup = result._fixture.lineup
        outcomes = Outcomes.of(result._tally, lineup)
        for entry, (label, _) in enumerate(lineup.entries):
            wins[row, agents.index(label)] = outcomes.count(outcomes.won_by(entry))
            sides[row, agents.index(label)] = lineup.seats_held(entry) // Sides.of(result.rules).size
    games = np.array([result._tally.games for result in results])
    no_winner = games - wins.sum(axis=1)
    return _Scores(agents, games, no_winner, sides, wins, fit_ratings(sides, wins, no_winner))


def _rating_rows(scores: _Scores) -> Iterator[Row]:
    points = scores.ratings.points
    for agent in scores.best_first:
        seated = scores.sides[:, agent] > 0
        games, no_winner = int(scores.games[seated].sum()), int(scores.no_winner[seated].sum())
        wins = int(scores.wins[:, agent].sum())
        yield {
            "agent": scores.agents[agent],
            "rank": 1 + int((points > points[agent]).sum()),
            **scores.ratings.of(agent).named("rating"),
            "games": games,
            "wins": wins,
            **Trials(wins, no_winner, games).rate().named("win_share"),
            "even_share": 1 / int(np.count_nonzero(scores.sides[0])),
            "no_winner": no_winner,
            "win_share_worst": wins / games,
            "win_share_best": (wins + no_winner) / games,
        }


def _matrix_rows(scores: _Scores) -> Iterator[Row]:
    seated = scores.sides > 0
    wins_against, undecided = scores.wins.T @ seated, (seated.T * scores.no_winner) @ seated
    for agent, opponent in permutations(scores.best_first, 2):
        wins, losses = int(wins_against[agent, opponent]), int(wins_against[opponent, agent])
        no_winner = int(undecided[agent, opponent])
        yield {
            "agent": scores.agents[agent],
            "opponent": scores.agents[opponent],
            "games": wins + losses,
            "wins": wins,
            **Trials(wins, no_winner, wins + losses + no_winner).rate().named("win_rate"),
            **scores.ratings.gap(agent, opponent).named("rating_gap"),
        }


def _reversals(scores: Mapping[str, _Scores]) -> Iterator[_RankChange]:
    """Each pair that is in both orders, with the variant in which each order is surest."""
    first = next(iter(scores.values()))
    pairs = list(combinations(first.best_first, 2))
    tail = _FALSE_REVERSAL / (len(pairs) * len(scores))  # Bonferroni's correction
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
