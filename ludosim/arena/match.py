"""Matches: so many games of one line-up under one set of rules."""

import math
import secrets
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from ludosim.agents.contract import Workers
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.devices import AUTO, Device
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import Fingerprints
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Work, play_all
from ludosim.arena.workers import Chunk, Played, chunks_of
from ludosim.engine.streams import MAX_SEED
from ludosim.game.state import State, checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import YES_OR_NO, Model, between
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.progress import OnProgress, no_progress, progress_bar
from ludosim.rules.rules import Rules, as_rules

MAX_GAMES = 10**12
MAX_KEPT_GAMES = 50_000_000
MAX_ROLLS = 1_000_000
MAX_JOBS = 1024
DEFAULT_GAMES, DEFAULT_GAMES_IF_SLOW = 100_000, 2_000

GameCount = Annotated[int, between(1, MAX_GAMES)]
Seed = Annotated[int, between(0, MAX_SEED)]
MaxRolls = Annotated[int, between(1, MAX_ROLLS)]
Jobs = Annotated[int, between(1, MAX_JOBS)]


class MatchOptions(Model):
    games: GameCount | None = None
    seed: Seed | None = None
    jobs: Jobs | None = None
    device: Device = AUTO
    keep_games: Annotated[bool, YES_OR_NO] = False
    rotate: Annotated[bool, YES_OR_NO] = True
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    luck_adjusted: Annotated[bool, YES_OR_NO] = False


class Match(NamedTuple):
    """A match that is checked and ready to play."""

    fixture: Fixture
    games: int
    keep_games: bool = False
    precision: float | None = None  # in an experiment: stop at this half-width, or else at `games`
    stops_early: bool = True  # otherwise all `games` are played, and the precision is only checked
    is_screening: bool = False  # it only picks other matches or players, so its faults need no warning


def match(
    agents: Any,
    rules: Rules | str | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    keep_games: bool = False,
    rotate: bool = True,
    max_rolls: int = DEFAULT_MAX_ROLLS,
    luck_adjusted: bool = False,
    start: State | str | None = None,
    device: str = "auto",
) -> MatchResult:
    """Play agents against each other, and return a `MatchResult`.

    `agents` lists one entry for each seat, or one that plays itself, or two, of which the second takes all
    the seats but one (with teams, a side each). An entry is a name such as "expectimax:depth=2", a file, or
    an object with `choose(state, rng)`; "label=entry" or a dict names it. `rules` may be a preset's name,
    and are classic by default.

    `games` is 100,000 by default, or 2,000 with slow agents. `seed` is drawn if none is given, and gives the
    same result for any `jobs`, the number of cores: by default all, but one with Python bots and programs.
    `keep_games` keeps a row for each game. With `rotate`, the agents take turns in the seats. A game is
    unfinished after `max_rolls` throws. `luck_adjusted` adds a win rate with the luck of the dice taken out.

    With `start`, a `State` or its notation, every game begins in that position, under its rules. Add
    `rotate=False` to keep each agent in its seat, which makes it a handicap.

    `device` is "auto", which takes an NVIDIA GPU if the extra `[gpu]` is installed and the work repays it;
    or "cpu" or "gpu", which insist. The result is the same on either.

        ludosim.match(["heuristic", "random"], ludosim.Rules(players=2), games=10_000, seed=1).standings
    """
    options = MatchOptions(
        games=games,
        seed=seed,
        jobs=jobs,
        device=device,
        keep_games=keep_games,
        rotate=rotate,
        max_rolls=max_rolls,
        luck_adjusted=luck_adjusted,
    )
    planned = plan_match(agents, rules, options, start)
    # Processes would play with copies of the caller's object, so they have to be asked for.
    jobs = options.jobs or (1 if planned.fixture.workers is Workers.PROCESSES else None)
    result = play_match(planned, Executor(jobs, options.device))
    warn_caller(result._faults)
    return result


def plan_match(agents: Any, rules: object, options: MatchOptions, start: object = None) -> Match:
    given = None if rules is None else as_rules(rules)
    with located("start"):
        state = None if start is None else checked_start(start, given)
    rules = state.rules if state else given or Rules()
    lineup = Lineup.of(load_entries(agents), rules, options.rotate)
    seed = draw_seed() if options.seed is None else options.seed
    fixture = Fixture(
        rules, lineup, seed, options.max_rolls, luck_adjusted=options.luck_adjusted, start=state
    )
    games = options.games or default_games(fixture)
    if options.keep_games and games > MAX_KEPT_GAMES:
        raise InputError(f"keep_games holds at most {MAX_KEPT_GAMES:,} games in memory; play fewer")
    return Match(fixture, games, options.keep_games)


def draw_seed() -> int:
    """Short enough to type, and exact in JSON and in spreadsheets."""
    return secrets.randbelow(10**12)


def default_games(fixture: Fixture) -> int:
    return DEFAULT_GAMES_IF_SLOW if fixture.is_slow or fixture.luck_adjusted else DEFAULT_GAMES


def play_match(planned: Match, executor: Executor) -> MatchResult:
    with progress_bar() as on_progress:
        return play_matches([planned], executor, on_progress)[0]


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
