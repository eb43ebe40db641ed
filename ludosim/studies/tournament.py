"""Tournaments: every table that the agents can make up, and the ratings that follow from the games."""

import hashlib
import json
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.agents.entries import Entry, load_entries
from ludosim.arena.intervals import proportion
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, MatchOptions, default_games, draw_seed, play_matches
from ludosim.arena.ratings import Numbers, Ratings, fit_ratings
from ludosim.arena.result import MatchResult
from ludosim.arena.table import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.tally import Outcomes
from ludosim.errors import InputError
from ludosim.inputs import unique_label
from ludosim.progress import progress_bar
from ludosim.rules.rules import Rules
from ludosim.studies.plan import Key
from ludosim.studies.variants import BASE

MAX_AGENTS = {2: 100, 3: 32, 4: 20}  # by the sides at a table: each makes nearly 5,000 tables
MAX_TABLES = 50_000  # in all variants
_FALSE_REVERSAL = 0.05  # the chance that any reversal at all is wrongly called real
_GAP = ("rating_gap", "rating_gap_low", "rating_gap_high")
_CHANGE_COLUMNS = [
    "agent",
    "opponent",
    "variant",
    *_GAP,
    "other_variant",
    *(f"other_{n}" for n in _GAP),
    "real",
]

Row = dict[str, Any]


class Tournament(NamedTuple):
    """What `ludosim.tournament` returns. docs/ranking.md defines every column."""

    ratings: pd.DataFrame
    win_matrix: pd.DataFrame
    seed: int


def tournament(
    agents: Any,
    rules: Rules | str = "classic",
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> Tournament:
    """Rate agents by playing every table that they can make up. The arguments are those of `match`."""
    options = MatchOptions(games=games, seed=seed, jobs=jobs, max_rolls=max_rolls)
    seed = draw_seed() if options.seed is None else options.seed
    variants = {BASE: rules if isinstance(rules, Rules) else Rules.preset(rules)}
    matches = tournament_matches(load_entries(agents), variants, seed, options.games, options.max_rolls)
    with progress_bar() as on_progress:
        results = dict(
            zip(matches, play_matches([*matches.values()], options.jobs, on_progress), strict=True)
        )
    for key, result in results.items():
        for warning in result.warnings:
            warnings.warn(f"{key.match}: {warning}", stacklevel=2)
    tables = tournament_tables(results)
    return Tournament(tables["ratings"], tables["win_matrix"], seed)


def tournament_matches(
    entries: Sequence[Entry],
    variants: Mapping[str, Rules],
    seed: int,
    games: int | None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> dict[Key, Match]:
    """A match for each table of each variant. They share a variant's `games`, rounded up to whole rounds."""
    _check_size(len(entries), variants)
    entries = sorted(entries, key=lambda entry: entry.label)  # the order in which they are named is no input
    matches = {}
    for variant, rules in variants.items():
        fixtures: dict[str, Fixture] = {}
        for sides in _tables(len(entries), _side_count(rules)):
            name = unique_label(" vs ".join(entries[agent].label for agent in sides), fixtures)
            lineup = _lineup(entries, sides, rules)
            fixtures[name] = Fixture(rules, lineup, table_seed(seed, variant, name), max_rolls)
        total = games or min(map(default_games, fixtures.values()))
        for name, fixture in fixtures.items():
            seatings = len(fixture.lineup.seatings)
            rounds = math.ceil(total / (len(fixtures) * seatings))
            matches[Key(variant, name)] = Match(fixture, rounds * seatings)
    return matches


def _side_count(rules: Rules) -> int:
    return 2 if rules.teams else rules.players


def _check_size(agents: int, variants: Mapping[str, Rules]) -> None:
    if agents < 2:
        raise InputError("a tournament needs two agents or more; name others, such as heuristic and random")
    sides = [_side_count(rules) for rules in variants.values()]
    if agents > (limit := MAX_AGENTS[max(sides)]):
        raise InputError(
            f"a tournament with {max(sides)} sides at a table takes at most {limit} agents, not {agents:,}; "
            "split the field"
        )
    tables = sum(math.comb(agents, count) or 1 for count in sides)
    if tables > MAX_TABLES:
        raise InputError(
            f"that makes {tables:,} tables, and the limit is {MAX_TABLES:,}; take fewer agents or variants"
        )


def _tables(agents: int, sides: int) -> Iterator[list[int]]:
    """The agent of each side. With too few agents all sit, and take turns to hold the seats left over."""
    each, left_over = divmod(sides, agents)
    return (sorted([*range(agents)] * each + [*extra]) for extra in combinations(range(agents), left_over))


def _lineup(entries: Sequence[Entry], sides: list[int], rules: Rules) -> Lineup:
    seated = sorted(set(sides))
    orders = sorted(set(permutations(map(seated.index, sides))))
    seatings = tuple(order * 2 if rules.teams else order for order in orders)
    return Lineup(tuple(entries[agent] for agent in seated), seatings)


def table_seed(seed: int, variant: str, table: str) -> int:
    """Dice of its own for each table, since the intervals take games to be independent. Fixed for good."""
    digest = hashlib.sha256(json.dumps([seed, variant, table]).encode()).digest()
    return int.from_bytes(digest[:8]) % 10**12


class _Scores(NamedTuple):
    """One variant's games. `sides` and `wins` have a row for each table and a column for each agent."""

    agents: list[str]
    games: Numbers
    sides: Numbers
    wins: Numbers
    ratings: Ratings

    @property
    def best_first(self) -> list[int]:
        return [int(agent) for agent in np.argsort(-self.ratings.points, kind="stable")]


def tournament_tables(results: Mapping[Key, MatchResult]) -> dict[str, pd.DataFrame]:
    """The tables `ratings`, `win_matrix` and `rank_changes`. docs/ranking.md defines their columns."""
    by_variant: dict[str, list[MatchResult]] = {key.variant: [] for key in results}
    for key in sorted(results):
        by_variant[key.variant].append(results[key])
    scores = {variant: _scores(tables) for variant, tables in by_variant.items()}
    stacked = {
        name: pd.DataFrame({"variant": variant} | row for variant in scores for row in rows(scores[variant]))
        for name, rows in (("ratings", _rating_rows), ("win_matrix", _matrix_rows))
    }
    return stacked | {"rank_changes": pd.DataFrame(_reversals(scores), columns=_CHANGE_COLUMNS)}


def _scores(tables: Sequence[MatchResult]) -> _Scores:
    agents = sorted({entry.label for table in tables for entry in table._fixture.lineup.entries})
    sides, wins = np.zeros((2, len(tables), len(agents)), np.int64)
    for row, table in enumerate(tables):
        lineup = table._fixture.lineup
        outcomes = Outcomes.of(table._tally, lineup)
        for entry, (label, _) in enumerate(lineup.entries):
            won = ((outcomes.entries == entry) & (outcomes.places == 1)).any(axis=1)
            wins[row, agents.index(label)] = outcomes.count(won)
            sides[row, agents.index(label)] = 1 if table.rules.teams else lineup.seats_held(entry)
    games = np.array([table._tally.games for table in tables])
    return _Scores(agents, games, sides, wins, fit_ratings(sides, wins))


def _rating_rows(scores: _Scores) -> Iterator[Row]:
    points = scores.ratings.points
    for agent in scores.best_first:
        seated = scores.sides[:, agent] > 0
        games, decided = int(scores.games[seated].sum()), int(scores.wins[seated].sum())
        wins = int(scores.wins[:, agent].sum())
        yield {
            "agent": scores.agents[agent],
            "rank": 1 + int((points > points[agent]).sum()),
            **scores.ratings.of(agent).named("rating"),
            "games": games,
            "wins": wins,
            **proportion(wins, decided).named("win_share"),
            "even_share": 1 / int(np.count_nonzero(scores.sides[0])),
            "no_winner": games - decided,
            "win_share_worst": wins / games,
            "win_share_best": (wins + games - decided) / games,
        }


def _matrix_rows(scores: _Scores) -> Iterator[Row]:
    wins_against = scores.wins.T @ (scores.sides > 0)
    for agent, opponent in permutations(scores.best_first, 2):
        wins, losses = int(wins_against[agent, opponent]), int(wins_against[opponent, agent])
        yield {
            "agent": scores.agents[agent],
            "opponent": scores.agents[opponent],
            "games": wins + losses,
            "wins": wins,
            **proportion(wins, wins + losses).named("win_rate"),
            **scores.ratings.gap(agent, opponent).named("rating_gap"),
        }


def _reversals(scores: Mapping[str, _Scores]) -> Iterator[tuple[object, ...]]:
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
            yield (
                first.agents[agent],
                first.agents[opponent],
                ahead,
                *gaps[ahead],
                behind,
                *gaps[behind],
                real,
            )
