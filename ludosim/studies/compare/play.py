"""Playing a comparison until a sequential test has its verdict."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.device_choice import Job
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.estimator import UNIT
from ludosim.arena.workers import Chunk, Played
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.report.wording import percent
from ludosim.rules.sides import Sides, has_winner
from ludosim.stats.sequential import EVEN, Score, SequentialTest, Verdict
from ludosim.stats.sequential_lead import Leads, LeadTest, running_leads
from ludosim.studies.compare.fixtures import ComparisonOptions

_CHUNK_GROWTH = 8  # a chunk is an eighth of the games before it, so few are played in vain
_FEWEST_ON_A_GPU = 1024  # where chunks double, since many games take it no longer than a few


class PlayedGames(NamedTuple):
    """A chunk's games, as a fixture's first entry fared in each."""

    parts_won: NDArray[np.int64]  # by game and entry
    parts_lost: NDArray[np.int64]
    is_shared: NDArray[np.bool_]
    result: NDArray[np.float64]  # its share of the win, less any luck
    in_doubt: NDArray[np.bool_]  # there was no winner


class Totals:
    """Of the games of one fixture that the test has seen. Parts of a win keep the sums exact."""

    def __init__(self, fixture: Fixture) -> None:
        self.fixture, self._sides = fixture, Sides.of(fixture.rules)
        self.games = self.shared_first = self._parts_lost = 0
        self._parts_won = np.zeros(len(fixture.lineup.entries), np.int64)
        self.results = 0.0
        self.timeouts = Counter[int]()  # by entry, in the chunks that were read

    def wins_of(self, entry: int) -> float:
        return self._sides.in_wins(self._parts_won[entry].item())  # type: ignore[no-any-return]

    @property
    def score(self) -> Score:
        """The first entry's."""
        return Score(self.games, self.wins_of(0), self._sides.in_wins(self._parts_lost))

    def running_scores(self, games: PlayedGames) -> NDArray[np.float64]:
        """A row with the fields of `Score` after each further game."""
        whole = np.full(len(games.result), self._sides.win_parts)
        before = [self.games * self._sides.win_parts, self._parts_won[0], self._parts_lost]
        parts = np.column_stack([whole, games.parts_won[:, 0], games.parts_lost]).cumsum(axis=0) + before
        return self._sides.in_wins(parts)  # type: ignore[no-any-return]

    def add(self, games: PlayedGames, count: int) -> None:
        self.games += count
        self._parts_won += games.parts_won[:count].sum(axis=0)
        self._parts_lost += int(games.parts_lost[:count].sum())
        self.shared_first += int(games.is_shared[:count].sum())
        self.results += float(games.result[:count].sum())


class Comparison(NamedTuple):
    test: SequentialTest
    verdict: Verdict
    totals: tuple[Totals, ...]  # by fixture
    leads: Leads | None  # the new agent's, unless plain wins at one table were counted


def play_comparison(
    fixtures: Sequence[Fixture],
    test: SequentialTest,
    options: ComparisonOptions,
    on_progress: OnProgress = no_progress,
) -> Comparison:
    """The test looks after every round, in the order of the games, so chunks and workers cannot sway it."""
    verdict, totals = Verdict.UNDECIDED, tuple(map(Totals, fixtures))
    leads = Leads(0, 0, 0, 0, 0) if len(fixtures) > 1 or options.luck_adjusted else None
    size = len(fixtures[0].lineup.seatings)
    jobs = options.jobs or default_jobs(entry for fixture in fixtures for entry in fixture.lineup.entries)
    executor = Executor(jobs, options.device)
    executor.check_device(fixtures)
    executor.learn(fixtures)
    with closing(_results(fixtures, options.max_games, executor)) as results:
        for played in results:
            games = list(map(games_of, fixtures, played))
            if leads:
                looks = running_leads(leads, *_least_leads(games))
                verdict, leads = LeadTest(test).first_verdict(looks[size - 1 :: size])
                seen = int(leads.games)
            else:
                verdict, (seen, _, _) = test.first_verdict(
                    totals[0].running_scores(games[0])[size - 1 :: size]
                )
            for own, own_games, chunk in zip(totals, games, played, strict=True):
                own.add(own_games, seen - own.games)
                own.timeouts += chunk.tally.timeouts
            if verdict is not Verdict.UNDECIDED:
                break
            won = " and ".join(percent(own.wins_of(0) / seen, 1) for own in totals)
            on_progress(seen * len(totals), None, f"{seen * len(totals):,} games, {won} won")
    return Comparison(test, verdict, totals, leads)


def _results(
    fixtures: Sequence[Fixture], max_games: int, executor: Executor
) -> Generator[tuple[Played, ...], None, None]:
    """A chunk of each fixture at a time. A comparison that goes on for long may move to the GPU."""
    size, workers = len(fixtures[0].lineup.seatings), max(fixture.workers for fixture in fixtures)
    start, end = 0, max_games // (size * len(fixtures)) * size

    def is_for_the_gpu() -> bool:
        to_come = min(start, end - start)  # about as many as have been played
        return all(executor.choose_the_gpu([Job(fixture, to_come) for fixture in fixtures]))

    on_gpu, next_choice = is_for_the_gpu(), 0
    while start < end:
        with closing(executor.play(_chunks(fixtures, start, end, executor, on_gpu), workers)) as stream:
            for played in zip(*[stream] * len(fixtures), strict=True):
                yield played
                start += played[0].tally.games
                if not on_gpu and start >= next_choice:
                    next_choice = 2 * start
                    if on_gpu := is_for_the_gpu():
                        break


def _chunks(
    fixtures: Sequence[Fixture], start: int, end: int, executor: Executor, on_gpu: bool
) -> Iterator[Chunk]:
    """Whole rounds, in chunks that start small, since a lopsided pair needs only tens of games."""
    size = len(fixtures[0].lineup.seatings)
    most = min(executor.task_games(fixture, on_gpu) for fixture in fixtures)
    while start < end:
        wanted = max(start, _FEWEST_ON_A_GPU) if on_gpu else start // _CHUNK_GROWTH
        games = max(min(wanted, most, end - start) // size, 1) * size
        yield from (Chunk(each, start, games, keep_summaries=True, for_the_gpu=on_gpu) for each in fixtures)
        start += games


def games_of(fixture: Fixture, played: Played) -> PlayedGames:
    assert played.summaries is not None
    sides, entries = Sides.of(fixture.rules), np.array(fixture.lineup.seatings)[played.summaries["seating"]]
    places = played.summaries["places"][:, : fixture.rules.players]
    won = [sides.parts_won_by(places, entries == entry) for entry in range(len(fixture.lineup.entries))]
    luck = 0 if played.luck is None else sides.sum_over_sides(played.luck, entries == 0) / UNIT
    decided = has_winner(places)
    lost, result = decided * sides.win_parts - won[0], won[0] / sides.win_parts - luck
    return PlayedGames(np.column_stack(won), lost, sides.is_win_shared(places), result, ~decided)


def _least_leads(games: Sequence[PlayedGames]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In each game, the least that the new agent led by, and the least that the old one did."""
    new, old = games[0], games[-1]
    if len(games) == 1:
        return new.result - EVEN, EVEN - new.result - new.in_doubt
    return new.result - old.result - old.in_doubt, old.result - new.result - new.in_doubt
