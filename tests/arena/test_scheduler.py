"""How matches are cut into tasks."""

import pytest

from ludosim.arena.executor import Executor
from ludosim.arena.match import MatchInMemory, plan_match
from ludosim.arena.options import MatchOptions
from ludosim.arena.scheduler import play_all
from ludosim.plumbing.progress import no_progress


class NotingExecutor(Executor):
    """It notes the games in each task, and plays none."""

    def play(self, chunks, workers):
        self.sizes = [chunk.games for chunk in chunks]
        yield from ()


@pytest.mark.parametrize(
    ("matches", "games", "cores", "sizes"),
    [
        (1, 40_000, 1, [32_768, 7_232]),
        (1, 60_000, 2, [10_000] * 6),
        (1, 8 * 32_768, 2, [32_768] * 8),
        (24, 10_000, 2, [10_000] * 24),
        (24, 10_000, 16, [5_000] * 48),
        (1, 1_000, 16, [1_000]),
    ],
)
def test_chunks_are_cut_smaller_only_where_cores_would_idle(matches, games, cores, sizes):
    match, executor = plan_match(MatchOptions("random", None, games=games, seed=1)), NotingExecutor(cores)
    play_all([MatchInMemory(match) for _ in range(matches)], executor, no_progress)
    assert executor.sizes == sizes
