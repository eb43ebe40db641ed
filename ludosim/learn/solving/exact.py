"""An agent's exact chances in a small game: against `perfect`, and against its own best response."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.loading.entries import Entry
from ludosim.agents.solver.backups import WIN
from ludosim.agents.solver.edges import (
    FACE_COUNT,
    blocks_of_stances,
    chosen_edges,
    edges_of,
    in_threads,
    plays_of,
)
from ludosim.agents.solver.iteration import NewSweeper, iterate
from ludosim.agents.solver.layout import Layout, Mover
from ludosim.agents.solver.sizes import check_memory
from ludosim.agents.solver.space import Space, distinct_seats
from ludosim.engine.throws import Numbers
from ludosim.game.layout import openings
from ludosim.learn.solving.asking import alone, chooser_of
from ludosim.learn.solving.rates import Rates
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.rules import Rules

_BYTES_FOR_A_POSITION = 40  # two movers' values and choices, and a copy of those


class ExactMeasure:
    """The best response is a player who plays its best in the game where the agent's moves are given."""

    def __init__(self, rules: Rules, jobs: int, on_progress: OnProgress, new_sweeper: NewSweeper) -> None:
        self._rules, self._space = rules, Space.of(rules)
        self._jobs, self._on_progress, self._new_sweeper = jobs, on_progress, new_sweeper
        self._edges = cache(partial(edges_of, self._space, jobs=jobs, on_progress=on_progress))
        self._perfect = cache(partial(self._mover, Entry("perfect", Perfect())))

    def rates(self, entry: Entry) -> Rates:
        """Average over the two seats. Only a plug-in can tell opposite seats apart."""
        check_memory(self._rules, self._space.stances * self._space.sides * _BYTES_FOR_A_POSITION)
        seats = distinct_seats(self._rules)
        against_perfect, against_response = [], []
        for seat in range(2 if entry.agent.is_plug_in else seats):
            own, perfect = self._mover(entry, seat), self._perfect((1 - seat) % seats)
            against_perfect.append(self._first_and_second([own, perfect]))
            against_response.append(self._first_and_second([own, perfect._replace(choices=None)]))
        first, second = self._over_the_seats(against_perfect)
        mean = (first + second) / 2
        gives_up, exploited = 0.5 - mean, sum(self._over_the_seats(against_response)) / 2
        return Rates(entry.label, first, second, mean, gives_up, gives_up, gives_up, exploited)

    def _over_the_seats(self, by_seat: list[tuple[float, float]]) -> tuple[float, float]:
        """Where the host begins, an agent throws first only in seat 0, and second only in seat 1."""
        if self._rules.first_player == "host":
            return float(by_seat[0][0]), float(by_seat[-1][1])
        first, second = np.mean(by_seat, axis=0).tolist()
        return first, second

    def _first_and_second(self, movers: Sequence[Mover]) -> tuple[float, float]:
        """Return the first mover's chance of winning when it throws first, and when its rival does."""
        table = iterate(Layout(self._space, movers), self._new_sweeper, self._on_progress)
        side = self._space.locate(openings(self._rules)).owns[0]
        rivals_chance, own_chance = table[0, :, side, side] / WIN
        return 1 - rivals_chance, own_chance

    def _mover(self, entry: Entry, seat: int) -> Mover:
        """Ask the agent about every throw of every position."""
        space, edges = self._space, self._edges(seat % distinct_seats(self._rules))
        choices = np.empty((space.stances, FACE_COUNT, space.sides), np.uint8)
        fixture = alone(entry, self._rules)
        chooser = chooser_of(fixture)

        def ask_about(stances: Numbers) -> NDArray[np.uint8]:
            plays = plays_of(space, seat, stances, np.arange(space.sides), chooser)
            return chosen_edges(space, edges, stances, plays)

        blocks, jobs = blocks_of_stances(space, space.sides), 1 if fixture.plays_one_at_a_time else self._jobs
        answers = in_threads(ask_about, blocks, jobs, self._on_progress, f"Asking {entry.label}")
        for stances, chosen in zip(blocks, answers, strict=True):
            choices[stances] = chosen.reshape(-1, FACE_COUNT, space.sides)
        return Mover(seat, edges, choices)
