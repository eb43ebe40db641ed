"""Playing until the win rates are known well enough."""

import math

from ludosim.arena import result_warnings
from ludosim.arena.fixture import Fixture
from ludosim.arena.options import MAX_GAMES
from ludosim.arena.standings import standings, wins_by_order
from ludosim.arena.tally import Tally
from ludosim.stats.intervals import Z

_PATIENCE = 10  # times the games that should do, for rules under which many games have no winner


def games_for(precision: float) -> int:
    """Games with a winner that are enough for any rate; one far from a half needs fewer."""
    return math.ceil((Z / precision) ** 2 / 4) + math.ceil(1 / precision)


def most_games(precision: float) -> int:
    return min(_PATIENCE * games_for(precision), MAX_GAMES)


def widest_margin(fixture: Fixture, tally: Tally) -> float:
    return result_warnings.widest_margin(standings(fixture, tally), wins_by_order(fixture, tally))
