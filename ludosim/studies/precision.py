"""Playing until the win rates are known well enough."""

import math

from ludosim.arena.fixture import Fixture
from ludosim.arena.match import MAX_GAMES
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
    """The furthest that an interval reaches from its win rate.

    An agent that plays itself has no uncertain rate of its own, so those by order of play stand in.
    """
    rates = wins_by_order if len(fixture.lineup.entries) == 1 else standings
    margins = [
        abs(row[end] - row["win_rate"])
        for row in rates(fixture, tally)
        for end in ("win_rate_low", "win_rate_high")
    ]
    return math.inf if math.isnan(margins[0]) else float(max(margins))
