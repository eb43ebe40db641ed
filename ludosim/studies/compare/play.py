"""Playing a comparison until its sequential test has a verdict."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from ludosim.arena.device_choice import Job
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.adjustment import add_luck
from ludosim.arena.scheduler import Work
from ludosim.arena.tally import Tally
from ludosim.arena.workers import Chunk, Played
from ludosim.plumbing.progress import OnProgress
from ludosim.report.wording import percent
from ludosim.stats.sequential import Verdict
from ludosim.studies.compare.judge import Judge
from ludosim.studies.compare.options import CompareOptions

_CHUNK_GROWTH = 8  # A chunk is an eighth of the games before it, so few are played in vain.
_FEWEST_ON_A_GPU = 1024  # On a GPU chunks double, since many games take it no longer than a few.


def play_to_a_verdict(
    options: CompareOptions, matches: Sequence[Work], executor: Executor, on_progress: OnProgress
) -> None:
    """The matches get the games up to the verdict and no others, so chunks and workers cannot sway it."""
    fixtures = [each.fixture for each in matches]
    judge = Judge(fixtures, options)
    judge.read([each.tally_so_far() for each in matches], is_counted=True)
    if judge.verdict is Verdict.UNDECIDED:
        executor.learn(fixtures)
        with closing(_results(fixtures, judge.games, matches[0].expected_games, executor)) as results:
            for played in results:
                start = judge.games
                judge.read([each.tally for each in played])
                for match, own in zip(matches, played, strict=True):
                    while (stop := min(match.next_stop, judge.games)) > match.games:
                        match.add(_part(match.fixture, own, match.games - start, stop - start))
                if judge.verdict is not Verdict.UNDECIDED:
                    break
                games = judge.games * len(matches)
                shares = (percent(judge.score(each).wins / judge.games, 1) for each in range(len(matches)))
                on_progress(games, None, f"{games:,} games, {' and '.join(shares)} won")
    for match in matches:
        match.stop()


def _part(fixture: Fixture, played: Played, start: int, stop: int) -> Played:
    """Cut some games out of a chunk. The chunk's time-outs count in its first part."""
    assert played.summaries is not None
    if stop - start == len(played.summaries):
        return played._replace(summaries=None)
    summaries = played.summaries[start:stop]
    tally = Tally.of(fixture, summaries, Counter() if start else played.tally.timeouts, Counter())
    if played.luck is not None:
        add_luck(tally, fixture, summaries, played.luck[start:stop])
    return played._replace(tally=tally, summaries=None)


def _results(
    fixtures: Sequence[Fixture], start: int, end: int, executor: Executor
) -> Generator[tuple[Played, ...], None, None]:
    """Yield a chunk of each fixture at a time. A comparison that goes on for long may move to the GPU."""
    workers = max(fixture.workers for fixture in fixtures)

    def is_for_the_gpu() -> bool:
        to_come = min(start, end - start)  # About as many more are likely as have been played.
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
    """Chunks hold whole rounds and start small, since a lopsided pair needs only tens of games."""
    size = len(fixtures[0].lineup.seatings)
    most = min(executor.task_games(fixture, on_gpu) for fixture in fixtures)
    while start < end:
        wanted = max(start, _FEWEST_ON_A_GPU) if on_gpu else start // _CHUNK_GROWTH
        games = min(max(min(wanted, most) // size, 1) * size, end - start)
        yield from (Chunk(each, start, games, keep_summaries=True, for_the_gpu=on_gpu) for each in fixtures)
        start += games
