"""Games in the GPU's memory: they are dealt, played and counted there."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import PackedPositions
from ludosim.gpu import game_kernels
from ludosim.gpu.driver import Array, Gpu, row_bytes
from ludosim.gpu.game_kernels import AS_DRAWN, FIGURES, SIGNATURE_PARTS, TABLE
from ludosim.gpu.kernel import COUNT, GAMES, NUMBERS, Kernel
from ludosim.gpu.program import Program
from ludosim.gpu.search import SEARCH_KERNELS, GpuSearch, Searcher
from ludosim.loop.counters import Counters, new_counters
from ludosim.loop.game_loop import cost_of_a_step
from ludosim.loop.games import Games
from ludosim.loop.policy import Policies
from ludosim.rules.board import CORNERS

_DEAL, _LIST, _TALLY = (
    Kernel(game_kernels.deal),
    Kernel(game_kernels.list_playing),
    Kernel(game_kernels.tally),
)

_STEPS_PER_LAUNCH = 65_536  # of the cheapest kind. Ctrl-C waits for the kernel that is running
_SHARE_OF_MEMORY = 1 / 4


def kernels_for(policies: Policies, counted: bool) -> list[Kernel]:
    return [
        _DEAL,
        _LIST,
        _play_kernel(policies, counted),
        _TALLY,
        *(SEARCH_KERNELS if policies["asks"].any() else ()),
    ]


def _play_kernel(policies: Policies, counted: bool) -> Kernel:
    """The policies are data, so agents with other weights share a kernel."""
    wanted = {"scoring": policies["scores"].any(), "counters": counted}
    return Kernel(
        game_kernels.play, without=tuple(name for name, is_wanted in wanted.items() if not is_wanted)
    )


def most_games(gpu: Gpu) -> int:
    """Count the games that fit the GPU's memory at once."""
    return int(gpu.free_bytes * _SHARE_OF_MEMORY) // sum(map(row_bytes, (GAMES, NUMBERS, new_counters(0))))


class Limits(NamedTuple):
    """The limits of a launch. A check makes them small, so that a few games meet all that millions would."""

    threads: int = sys.maxsize
    steps: int = sys.maxsize


NO_LIMITS = Limits()


class Counts(NamedTuple):
    table: NDArray[np.uint32]  # see `game_kernels.tally`
    signature: int


class GpuGames:
    """Games `start` to `start + count`. Call `deal`, then `play`, and then `counts` or `records`."""

    def __init__(self, program: Program, policies: Policies, start: int, count: int, counted: bool) -> None:
        program.load(kernels_for(policies, counted))
        self._program, self._gpu, self._policies, self._start = program, program.gpu, policies, start
        self._games = self._gpu.zeros(count, GAMES)
        self._counters = self._gpu.zeros(count, new_counters(0)) if counted else None

    def deal(
        self,
        openings: PackedPositions,
        seatings: Sequence[Sequence[int]],
        seed: int,
        first_seat: int | None = None,
        starts: PackedPositions | None = None,
    ) -> None:
        """With `starts`, each game begins in a position of its own."""
        self._seating_count = len(seatings)
        padded = np.zeros((len(seatings), CORNERS), np.uint8)
        padded[:, : len(seatings[0])] = seatings
        arrays = map(self._gpu.upload, (openings, padded, openings[:0] if starts is None else starts))
        first_seat = AS_DRAWN if first_seat is None else first_seat
        self._program.launch(_DEAL, self._games.length, self._games, *arrays, seed, self._start, first_seat)

    def play(self, searchers: Sequence[Searcher], max_rolls: int, limits: Limits) -> None:
        """Play in rounds: the games go on until each has ended or waits, and then the searchers answer."""
        gpu, program, games = self._gpu, self._program, self._games
        queue, count = gpu.empty(games.length, NUMBERS), gpu.zeros(1, COUNT)
        search = GpuSearch.of(searchers, program, games, queue) if searchers else None
        advance = self._advancing(count, max_rolls, limits)
        while True:
            program.launch(_LIST, games.length, games, queue, count)
            if not (playing := program.read_count(count)):
                return
            advance(queue._replace(length=playing))
            if search:
                search.answer()

    def _advancing(self, taken: Array, max_rolls: int, limits: Limits) -> Callable[[Array], None]:
        """Return a function that launches the loop on a queue, from which threads take game after game."""
        counted, program = self._counters is not None, self._program
        kernel, scoring = _play_kernel(self._policies, counted), 1 if self._policies["scores"].any() else None
        steps = min(
            _STEPS_PER_LAUNCH // cost_of_a_step(program.rulebook, self._policies, counted), limits.steps
        )
        arguments = self._gpu.upload(self._policies), scoring, self._games, self._counters
        most_threads = min(program.threads_at_once(kernel), limits.threads)

        def advance(queue: Array) -> None:
            program.launch(
                kernel, min(queue.length, most_threads), *arguments, queue, taken, max_rolls, steps
            )
            self._gpu.cleared(taken)

        return advance

    def counts(self, start: int, count: int, entries_with_figures: int) -> Counts:
        """Tally games `start` to `start + count`."""
        table = self._gpu.zeros(FIGURES + entries_with_figures, TABLE)
        signature = self._gpu.zeros(SIGNATURE_PARTS, NUMBERS)
        self._program.launch(
            _TALLY, count, self._games, table, signature, self._seating_count, self._start, start
        )
        return Counts(self._gpu.download(table), int(self._gpu.download(signature).view(np.uint64).sum()))

    def records(self) -> tuple[Games, Counters | None]:
        return self._gpu.download(self._games), self._gpu.download(self._counters) if self._counters else None
