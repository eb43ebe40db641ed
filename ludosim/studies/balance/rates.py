"""Rates with bounds that are wrong on either side with the chance `tail`, however undecided games end."""

from functools import lru_cache

from ludosim.arena.result import MatchResult
from ludosim.stats.intervals import UNDEFINED, Estimate, least_rate


def strong_wins(result: MatchResult, tail: float) -> Estimate:
    wins = result._first_entrys_wins
    return rate_of(wins.hits, wins.undecided, wins.games, tail)


@lru_cache(maxsize=1024)  # the verdict on each measure asks again how well the player did
def rate_of(hits: float, undecided: int, games: float, tail: float) -> Estimate:
    if games == undecided:
        return UNDEFINED
    low, high = least_rate(hits, games, tail), 1 - least_rate(games - hits - undecided, games, tail)
    return Estimate(hits / (games - undecided), float(low), float(high))
