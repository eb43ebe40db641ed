"""Matches: so many games of one line-up under one set of rules."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ludosim.agents.loading.entries import load_entries
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import MatchOptions, given_or_drawn
from ludosim.arena.replay import Fingerprints
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Work, play_all
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.game.state import checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import OnProgress, no_progress, progress_bar
from ludosim.rules.rules import Rules, as_rules

_MAX_KEPT_GAMES = 50_000_000
DEFAULT_GAMES, DEFAULT_GAMES_IF_SLOW = 100_000, 2_000


class Match(NamedTuple):
    """A match that is checked and ready to play."""

    fixture: Fixture
    games: int
    keep_games: bool = False
    precision: float | None = None  # in an experiment: stop at this half-width, or else at `games`
    stops_early: bool = True  # otherwise all `games` are played, and the precision is only checked
    is_screening: bool = False  # it only picks other matches or players, so its faults need no warning


@public_function(MatchOptions)
def match(options: MatchOptions) -> MatchResult:
    """Play agents against each other, and return a `MatchResult`.

    An agent may also be an object with `choose(state, rng)`, and a dict gives agents their labels. With an
    object, `jobs` is 1 by default, since other processes would play with copies of it. `rules` may be a
    `Rules`, and `start` a `State`.

        ludosim.match(["heuristic", "random"], ludosim.Rules(players=2), games=10_000, seed=1).standings
    """
    planned = plan_match(options)
    executor = Executor(options.jobs or default_jobs(planned.fixture.lineup.entries), options.device)
    with progress_bar() as on_progress:
        (result,) = play_matches([planned], executor, on_progress)
    warn_caller(result._faults)
    return result


def plan_match(options: MatchOptions) -> Match:
    given = None if options.rules is None else as_rules(options.rules)
    with located("start"):
        state = None if options.start is None else checked_start(options.start, given)
    rules = state.rules if state else given or Rules()
    lineup = Lineup.of(load_entries(options.agents), rules, options.rotate)
    seed = given_or_drawn(options.seed)
    fixture = Fixture(
        rules, lineup, seed, options.max_rolls, luck_adjusted=options.luck_adjusted, start=state
    )
    games = options.games or default_games(fixture)
    if options.keep_games and games > _MAX_KEPT_GAMES:
        raise InputError(f"`keep_games` holds at most {_MAX_KEPT_GAMES:,} games in memory; play fewer")
    return Match(fixture, games, options.keep_games)


def default_games(fixture: Fixture) -> int:
    return DEFAULT_GAMES_IF_SLOW if fixture.is_slow or fixture.luck_adjusted else DEFAULT_GAMES


def play_matches(
    matches: Sequence[Match], executor: Executor, on_progress: OnProgress = no_progress
) -> list[MatchResult]:
    executor.check_device(each.fixture for each in matches)
    work = [MatchInMemory(each) for each in matches]
    play_all(work, executor, on_progress)
    return [each.result() for each in work]


class MatchInMemory(Work):
    def __init__(self, match: Match) -> None:
        super().__init__(match.fixture, match.games)
        self._keep_games = match.keep_games
        self._kept: list[Any] = []
        self._fingerprints = Fingerprints(match.games) if match.fixture.has_plug_in else None
        self._began, self._ended = math.inf, -math.inf
        self._gpu = ""

    def tasks(self, task_games: int) -> Iterator[Chunk]:
        keep_summaries = self._keep_games or self._fingerprints is not None
        return chunks_of(self.fixture, 0, self.expected_games, task_games, keep_summaries)

    def add(self, played: Played) -> None:
        if self._fingerprints and played.summaries is not None:
            self._fingerprints.add(self.games, played.summaries)
        if self._keep_games:
            self._kept.append(played.summaries)
        self._tally.add(played.tally)
        self._began, self._ended = min(self._began, played.began), max(self._ended, played.ended)
        self.games += played.tally.games
        self._gpu = self._gpu or played.gpu

    def result(self) -> MatchResult:
        kept = np.concatenate(self._kept) if self._kept else None
        return MatchResult(
            self.fixture, self._tally, self._ended - self._began, kept, self._fingerprints, self._gpu
        )
