"""From the matches' tallies to changes in win rate, and verdicts on them."""

import math
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ludosim.agents.builtin.habit_files import Habit, habits_in
from ludosim.agents.builtin.habits import Habits2
from ludosim.agents.plugins.worker_pool import in_a_worker
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import Outcomes, as_arrays
from ludosim.arena.workers import on_threads
from ludosim.features.move_arrays import Numbers
from ludosim.loop.games import PLACE_VALUES
from ludosim.plumbing.errors import InputError
from ludosim.rules.board import CORNERS
from ludosim.rules.sides import has_winner
from ludosim.runs.config.variants import BASE
from ludosim.runs.plan import Key
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, are_many, least_rate
from ludosim.stats.ratios import Ratio
from ludosim.studies.guide.advice.findings import (
    AGAINST,
    HELPS,
    HURTS,
    MARGIN,
    NEVER_APPLIES,
    NO_DIFFERENCE,
    NOT_KNOWN,
)
from ludosim.studies.guide.advice.observation import HabitCounts, Observer
from ludosim.studies.guide.advice.plan import PLAYERS, PREFIX
from ludosim.studies.guide.text import has_no_choice

_WATCHED_GAMES, _MOST_WATCHED_ROLLS = 4_000, 2_000_000


def advice_table(results: Mapping[Key, MatchResult], cores: int = 1) -> pd.DataFrame:
    """Make a row for each claim, player and comparison. Matches that test no advice are passed over."""
    own = [result for key, result in results.items() if key.match.startswith(PREFIX)]
    return pd.DataFrame({"variant": BASE} | row for row in _rows(own, cores))


def _rows(results: list[MatchResult], cores: int) -> Iterator[dict[str, Any]]:
    # The matches go by player, by claim, and by whether the claim is followed.
    played: dict[tuple[str, str, bool], MatchResult] = {}
    habits: dict[str, Habit] = {}
    for result in results:
        player, agent = result._fixture.lineup.entries[0]
        assert isinstance(agent, Habits2)
        for habit, is_followed in agent.habits():
            habits[habit.name], played[player, habit.name, is_followed] = habit, result
        if not agent.follow:
            played[player, "", True] = result
    comparisons = len(habits) * len(PLAYERS) * len(AGAINST)
    counts = _habit_counts({player: played[player, "", True] for player in PLAYERS}, habits, cores)
    for name, habit in habits.items():
        for player in PLAYERS:
            always, never = played[player, name, True], played[player, name, False]
            applies = not _never_applies(always, never, comparisons)
            for against, other in zip(AGAINST, (never, played[player, "", True]), strict=True):
                change = paired_change(always, other, comparisons)
                yield {
                    "claim": name,
                    "advice": habit.advice,
                    "player": player,
                    "against": against,
                    "verdict": verdict(change) if applies else NEVER_APPLIES,
                    **(change if applies else UNDEFINED).named("change"),
                    "games": always._tally.games,
                    **_count_columns(counts[player, name], counts["strong", name]),
                    "definition": habit.definition,
                }


def _habit_counts(
    left_to_itself: Mapping[str, MatchResult], habits: Mapping[str, Habit], cores: int
) -> dict[tuple[str, str], HabitCounts]:
    """Count by player and habit. Users' habits are not written for threads, so they get only one core."""
    watched = on_threads(lambda result, _: _observer(result), left_to_itself.values(), cores)
    observers = dict(zip(left_to_itself, watched, strict=True))
    if habits.keys() <= habits_in(None).keys():
        return _counts(observers, habits, cores)
    return in_a_worker(_counts, observers, habits, 1)


def _counts(
    observers: Mapping[str, Observer], habits: Mapping[str, Habit], cores: int
) -> dict[tuple[str, str], HabitCounts]:
    keys = [(player, name) for name in habits for player in observers]

    def count(key: tuple[str, str], _: threading.Event) -> HabitCounts:
        player, name = key
        return observers[player].habit_counts(habits[name])

    return dict(zip(keys, on_threads(count, keys, cores), strict=True))


def _observer(result: MatchResult) -> Observer:
    fit_in_memory = math.ceil(_MOST_WATCHED_ROLLS / result.stats["mean_rolls"] / result.rules.dice**2)
    return Observer(result._fixture, min(result._tally.games, _WATCHED_GAMES, fit_in_memory))


def _count_columns(own: HabitCounts, strong: HabitCounts) -> dict[str, Any]:
    return {
        **_share(own.applied, own.decisions).named("applies"),
        "applies_per_game": own.applied.mean(),
        **_share(strong.followed, strong.applied).named("strong_agrees"),
        "exceptions": ", ".join(f"{kind} ({share:.0%})" for kind, share in strong.exceptions.items()),
    }


def verdict(change: Estimate) -> str:
    """An effect that is real but surely within the margin is no difference."""
    if change.low >= -MARGIN and change.high <= MARGIN:
        return NO_DIFFERENCE
    return HELPS if change.low > 0 else HURTS if change.high < 0 else NOT_KNOWN


def _never_applies(always: MatchResult, never: MatchResult, comparisons: int) -> bool:
    """Say whether all games went alike, and are enough to show that nearly all others would too."""
    if has_no_choice(always.rules):
        return True
    games, unfinished = always.stats["games"], always.stats["unfinished"]
    if always._tally.signature != never._tally.signature or are_many(unfinished, games):
        return False
    return bool(least_rate(games, games, TAIL / comparisons) >= 1 - MARGIN)


def paired_change(one: MatchResult, other: MatchResult, comparisons: int) -> Estimate:
    """Estimate the change in the first entry's win rate. All `comparisons` intervals hold together at 95%.

    The bounds hold whoever would have won the games that had no winner.
    """
    own, others = _Batches.of(one), _Batches.of(other)
    if not np.array_equal(own.games, others.games):
        raise InputError("advice needs the same games in every match; give games, and no precision")
    gains = own.wins - others.wins
    found, worst, best = (
        Ratio.of_counts(each, own.games).count_interval(lowest=-1, tail=TAIL / comparisons)
        for each in (gains, gains - others.no_winner, gains + own.no_winner)
    )
    return Estimate(found.value, worst.low, best.high)


class _Batches(NamedTuple):
    """Counts of games in batches, by seating and first seat. Play has no bearing on a game's batch."""

    games: Numbers
    wins: Numbers
    no_winner: Numbers

    @classmethod
    def of(cls, result: MatchResult) -> Self:
        outcomes, codes = Outcomes.of(result._tally, result._fixture), as_arrays(result._tally.outcomes)[0]
        batches = np.unique(codes // PLACE_VALUES**CORNERS, return_inverse=True)[1]
        counted = True, outcomes.won_by(0), ~has_winner(outcomes.places)
        games, parts, no_winner = (
            np.bincount(batches, outcomes.games * each).astype(np.int64) for each in counted
        )
        return cls(games, outcomes.sides.in_wins(parts), no_winner)


def _share(parts: Numbers, wholes: Numbers) -> Estimate:
    return Ratio.of_counts(parts, wholes).count_interval(lowest=0)
