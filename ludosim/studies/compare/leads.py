"""What the sequential tests read of a comparison's games."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.estimator import UNIT
from ludosim.arena.tally import NO_WINNER, Tally
from ludosim.rules.sides import Sides
from ludosim.stats.sequential import EVEN, Score, SequentialTest, Verdict
from ludosim.stats.sequential_lead import Leads, LeadTest, running_leads
from ludosim.studies.compare.options import CompareOptions

_GAMES_AT_ONCE = 1 << 16


class _Games(NamedTuple):
    """How a fixture's first entry fared in each of some games."""

    parts_won: NDArray[np.int64]  # Parts of a win keep the sums exact.
    parts_lost: NDArray[np.int64]
    result: NDArray[np.float64]  # its share of the win, less any luck
    in_doubt: NDArray[np.bool_]  # The game had no winner.


class Judge:
    """It reads the games in order, and looks for a verdict after every round of the seatings.

    Plain wins at one table are judged by their count, and any other games by the new agent's leads.
    """

    def __init__(self, fixtures: Sequence[Fixture], options: CompareOptions) -> None:
        self.test = SequentialTest(float(options.margin), float(options.alpha), float(options.beta))
        self.verdict, self.games = Verdict.UNDECIDED, 0
        self.leads = Leads(0, 0, 0, 0, 0) if len(fixtures) > 1 or options.luck_adjusted else None
        self.results = [0.0] * len(fixtures)  # Each is the sum of a fixture's results.
        self._parts = np.zeros((len(fixtures), 2), np.int64)  # won and lost, by fixture
        self._sides, self._round = Sides.of(fixtures[0].rules), len(fixtures[0].lineup.seatings)

    def score(self, fixture: int) -> Score:
        return Score(self.games, *map(self._sides.in_wins, self._parts[fixture].tolist()))

    def read(self, tallies: Sequence[Tally], is_counted: bool = False) -> None:
        """Go through each fixture's next games, up to a verdict.

        Games that are counted already end at the verdict if there is one, so only their end needs a look.
        """
        count = min(len(tally.parts_won) for tally in tallies)
        for start in range(0, count, _GAMES_AT_ONCE):
            stop = min(start + _GAMES_AT_ONCE, count)
            games = [self._games_of(tally, start, stop) for tally in tallies]
            looks = np.arange((-self.games - 1) % self._round, stop - start, self._round)
            if is_counted:
                looks = looks[looks == count - start - 1]
            self._read(games, looks)
            if self.verdict is not Verdict.UNDECIDED:
                return

    def _read(self, games: Sequence[_Games], looks: NDArray[np.int64]) -> None:
        """`looks` are the indices of the games after which the test may stop."""
        sums = (
            running_leads(self.leads, *_least_leads(games)) if self.leads else self._running_scores(games[0])
        )
        count = len(sums)
        if len(looks):
            self.verdict, look = (LeadTest(self.test) if self.leads else self.test).first_verdict(sums[looks])
            if self.verdict is not Verdict.UNDECIDED:
                count = int(look.games) - self.games
        if self.leads:
            self.leads = Leads(*sums[count - 1].tolist())
        for fixture, own in enumerate(games):
            self._parts[fixture] += own.parts_won[:count].sum(), own.parts_lost[:count].sum()
            self.results[fixture] += float(own.result[:count].sum())
        self.games += count

    def _running_scores(self, games: _Games) -> NDArray[np.float64]:
        """A row with the fields of `Score` after each further game."""
        whole = self._sides.win_parts
        parts = np.column_stack([np.full(len(games.result), whole), games.parts_won, games.parts_lost])
        return self._sides.in_wins(parts.cumsum(axis=0) + np.array([self.games * whole, *self._parts[0]]))  # type: ignore[no-any-return]

    def _games_of(self, tally: Tally, start: int, stop: int) -> _Games:
        noted, whole = np.array(tally.parts_won[start:stop], np.int64), self._sides.win_parts
        in_doubt = noted == NO_WINNER
        won = np.where(in_doubt, 0, noted)
        luck = np.array(tally.luck_by_game[start:stop]) / UNIT if tally.luck_by_game else 0
        return _Games(won, ~in_doubt * whole - won, won / whole - luck, in_doubt)


def _least_leads(games: Sequence[_Games]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In each game, the least that the new agent led by, and the least that the old one did."""
    new, old = games[0], games[-1]
    if len(games) == 1:
        return new.result - EVEN, EVEN - new.result - new.in_doubt
    return new.result - old.result - old.in_doubt, old.result - new.result - new.in_doubt
