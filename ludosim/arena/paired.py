"""How a match's first entry fared in each game, and the difference between two matches on the same dice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.luck.estimator import UNIT
from ludosim.arena.result import MatchResult
from ludosim.arena.tally import NO_WINNER, Tally
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import UNDEFINED, Estimate, bounded_mean


class EachGame(NamedTuple):
    """The match's fixture must count EACH_GAME."""

    parts_won: NDArray[np.int64]  # Parts of a win keep the sums exact.
    parts_lost: NDArray[np.int64]
    result: NDArray[np.float64]  # This is the entry's share of the win, less any luck.
    in_doubt: NDArray[np.bool_]  # The game had no winner.

    @classmethod
    def of(cls, tally: Tally, sides: Sides, start: int = 0, stop: int | None = None) -> "EachGame":
        noted, whole = np.array(tally.parts_won[start:stop], np.int64), sides.win_parts
        in_doubt = noted == NO_WINNER
        won = np.where(in_doubt, 0, noted)
        luck = np.array(tally.luck_by_game[start:stop]) / UNIT if tally.luck_by_game else 0
        return cls(won, ~in_doubt * whole - won, won / whole - luck, in_doubt)

    @property
    def share_won(self) -> float:
        """Its share of the games that had a winner, less any luck."""
        return float(self.result.sum() / np.count_nonzero(~self.in_doubt))


def each_game(result: MatchResult) -> EachGame:
    return EachGame.of(result._tally, Sides.of(result.rules))


def paired_difference(pairs: Sequence[tuple[MatchResult, MatchResult]]) -> Estimate:
    """Estimate how much more the first of each pair wins than the second, on average over the pairs.

    All the matches have the same dice, so the unit is a game's number. The figure counts the games that had a
    winner, and its bounds hold whoever would have won the others.
    """
    games = [(each_game(new), each_game(old)) for new, old in pairs]
    if any(each.in_doubt.all() for pair in games for each in pair):
        return UNDEFINED
    value = np.mean([new.share_won - old.share_won for new, old in games])
    least = np.mean([new.result - old.result - old.in_doubt for new, old in games], axis=0)
    most = np.mean([new.result - old.result + new.in_doubt for new, old in games], axis=0)
    low, high = (bounded_mean(leads, np.ones(len(leads)), -1, 1) for leads in (least, most))
    return Estimate(*np.clip([value, low.low, high.high], -1, 1).tolist())
