"""A new agent against an old one, until a sequential test has its verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.loading.entries import Entry
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import GameCount, Jobs, MaxRolls, Seed, draw_seed
from ludosim.arena.workers import Chunk, play_chunks
from ludosim.errors import InputError
from ludosim.inputs import Model
from ludosim.loop.games import Summaries
from ludosim.progress import OnProgress, no_progress
from ludosim.report.wording import percent
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.stats.sequential import Score, SequentialTest, Verdict

NEW, OLD = 0, 1
DEFAULT_MAX_GAMES = 1_000_000
_CHUNK_GROWTH = 8  # a chunk is an eighth of the games before it, so few are played in vain


class ComparisonOptions(Model):
    max_games: GameCount = DEFAULT_MAX_GAMES
    seed: Seed | None = None
    jobs: Jobs | None = None
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS


class Comparison(NamedTuple):
    fixture: Fixture
    test: SequentialTest
    verdict: Verdict
    score: Score  # the new agent's
    shared_first: int  # games of the score
    timeouts: Counter[int]  # by entry, in the chunks that were read


def fair_fixture(entries: Sequence[Entry], rules: Rules, options: ComparisonOptions) -> Fixture:
    """Every way to share the seats as evenly as can be, so that equal agents win half of the games each."""
    if len(entries) != 2:
        raise InputError(f"a comparison takes two agents, the new and the old, not {len(entries)}")
    sides = Sides.of(rules)
    orders = [
        order for order in product((NEW, OLD), repeat=sides.count) if abs(2 * sum(order) - sides.count) <= 1
    ]
    if options.max_games < len(orders):
        raise InputError(f"max_games: must be at least {len(orders)}, one round of the seatings")
    lineup = Lineup(tuple(entries), tuple(map(sides.seating, orders)))
    return Fixture(rules, lineup, draw_seed() if options.seed is None else options.seed, options.max_rolls)


def play_comparison(
    fixture: Fixture, test: SequentialTest, options: ComparisonOptions, on_progress: OnProgress = no_progress
) -> Comparison:
    """The test looks after every round, in the order of the games, so chunks and workers cannot sway it."""
    verdict, score, timeouts = Verdict.UNDECIDED, Score(), Counter[int]()
    sides, parts, shared_first = Sides.of(fixture.rules), np.zeros((1, len(Score._fields)), np.int64), 0
    jobs = options.jobs or default_jobs(fixture.lineup.entries)
    with closing(play_chunks(_chunks(fixture, options.max_games), fixture.workers, jobs)) as stream:
        for played in stream:
            assert played.summaries is not None
            parts, games_before = parts[-1] + _parts_by_round(fixture, played.summaries), score.games
            verdict, score = test.first_verdict(sides.in_wins(parts))
            if sides.may_share_a_win:
                places = played.summaries["places"][: score.games - games_before]
                shared_first += int(sides.is_win_shared(places).sum())
            timeouts += played.tally.timeouts
            if verdict is not Verdict.UNDECIDED:
                break
            on_progress(
                score.games, None, f"{score.games:,} games, {percent(score.wins / score.games, 1)} won"
            )
    return Comparison(fixture, test, verdict, score, shared_first, timeouts)


def _chunks(fixture: Fixture, max_games: int) -> Iterator[Chunk]:
    """Whole rounds, in chunks that start small, since a lopsided pair needs only tens of games."""
    size = len(fixture.lineup.seatings)
    start, end, most = 0, max_games // size, fixture.chunk_games // size
    while start < end:
        rounds = max(1, min(start // _CHUNK_GROWTH, most, end - start))
        yield Chunk(fixture, start * size, rounds * size, keep_summaries=True)
        start += rounds


def _parts_by_round(fixture: Fixture, summaries: Summaries) -> NDArray[np.int64]:
    """A chunk's own score after each of its rounds, all in parts of a win so that the sums are exact."""
    sides, seatings = Sides.of(fixture.rules), fixture.lineup.seatings
    entries = np.array(seatings)[summaries["seating"]]
    places = summaries["places"][:, : fixture.rules.players]
    won = (sides.parts_won_by(places, entries == entry) for entry in (NEW, OLD))
    games = np.column_stack([np.full(len(places), sides.win_parts), *won])
    return games.cumsum(axis=0)[len(seatings) - 1 :: len(seatings)]
