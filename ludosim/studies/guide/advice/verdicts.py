"""From the matches' tallies to changes in win rate, and verdicts on them."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ludosim.agents.builtin.habit_files import Habit
from ludosim.agents.builtin.habits import Habits
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import Outcomes, as_arrays
from ludosim.errors import InputError
from ludosim.features.move_arrays import Numbers
from ludosim.loop.games import PLACE_VALUES
from ludosim.rules.board import CORNERS
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate
from ludosim.stats.ratios import Ratio
from ludosim.studies.config.variants import BASE
from ludosim.studies.guide.advice.observation import HabitCounts, Observer
from ludosim.studies.guide.advice.plan import PLAYERS, PREFIX
from ludosim.studies.plan import Key

HELPS, HURTS, NO_DIFFERENCE, NOT_KNOWN = "helps", "hurts", "no difference", "not known yet"
NEVER_APPLIES = "never applies"
MARGIN = 0.0025  # a change in win rate of no more than this is no difference

AGAINST = {"never": "never doing so", "itself": "its own judgement"}
_WATCHED_GAMES, _MOST_WATCHED_ROLLS = 4_000, 2_000_000


def advice_table(results: Mapping[Key, MatchResult]) -> pd.DataFrame:
    """A row for each claim, player and comparison. Other matches are passed over."""
    own = [result for key, result in results.items() if key.match.startswith(PREFIX)]
    return pd.DataFrame({"variant": BASE} | row for row in _rows(own))


def _rows(results: list[MatchResult]) -> Iterator[dict[str, Any]]:
    played: dict[tuple[str, str, bool], MatchResult] = {}  # by player, claim, and whether it is followed
    habits: dict[str, Habit] = {}
    observers: dict[str, Observer] = {}
    for result in results:
        player, agent = result._fixture.lineup.entries[0]
        assert isinstance(agent, Habits)
        for habit, is_followed in agent.habits():
            habits[habit.name], played[player, habit.name, is_followed] = habit, result
        if not agent.follow:
            played[player, "", True], observers[player] = result, _observer(result)
    comparisons = len(habits) * len(PLAYERS) * len(AGAINST)
    for name, habit in habits.items():
        counts = {player: observer.habit_counts(habit) for player, observer in observers.items()}
        for player in PLAYERS:
            always, never = played[player, name, True], played[player, name, False]
            applies = always._tally.signature != never._tally.signature  # else every game went alike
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
                    **_count_columns(counts[player], counts["strong"]),
                    "definition": habit.definition,
                }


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


def paired_change(one: MatchResult, other: MatchResult, comparisons: int) -> Estimate:
    """In the first entry's win rate. Of so many such intervals, all hold together 19 times in 20."""
    (wins, games), (other_wins, other_games) = _by_batch(one), _by_batch(other)
    if not np.array_equal(games, other_games):
        raise InputError("advice needs the same games in every match; give games, and no precision")
    return Ratio.of_counts(wins - other_wins, games).count_interval(lowest=-1, tail=TAIL / comparisons)


def _by_batch(result: MatchResult) -> tuple[Numbers, Numbers]:
    """Wins and games, by the number of the seating and the first seat, on which play has no bearing."""
    outcomes = Outcomes.of(result._tally, result._fixture.lineup)
    batches = np.unique(as_arrays(result._tally.outcomes)[0] // PLACE_VALUES**CORNERS, return_inverse=True)[1]
    won = outcomes.won_by(0)
    wins, games = (
        np.bincount(batches, each).astype(np.int64) for each in (outcomes.games * won, outcomes.games)
    )
    return wins, games


def _share(parts: Numbers, wholes: Numbers) -> Estimate:
    return Ratio.of_counts(parts, wholes).count_interval(lowest=0)
