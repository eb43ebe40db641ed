"""From a tally to rows of figures. Rates and places are over the games that have a winner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.adjustment import luck_columns
from ludosim.arena.tally import Outcomes, Tally, as_arrays
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides, has_winner, winners
from ludosim.stats.intervals import Estimate, mean, proportion

Figures = dict[str, Any]

_ROLL_QUANTILES = {
    "rolls_p05": 0.05,
    "rolls_p25": 0.25,
    "median_rolls": 0.5,
    "rolls_p75": 0.75,
    "rolls_p95": 0.95,
    "rolls_p99": 0.99,
}


def standings(fixture: Fixture, tally: Tally) -> list[Figures]:
    decided = Outcomes.of(tally, fixture.lineup).with_a_winner()
    rows = [
        _standing(fixture, decided, tally.games, entry) | {"timeouts": tally.timeouts[entry]}
        for entry in range(len(fixture.lineup.entries))
    ]
    for entry, row in enumerate(rows if fixture.luck_adjusted else ()):
        row |= luck_columns(fixture, tally, entry, row, int(decided.games.sum()))
    return rows


def _standing(fixture: Fixture, decided: Outcomes, games: int, entry: int) -> Figures:
    rules, lineup = fixture.rules, fixture.lineup
    seats, own = lineup.seats_held(entry), decided.entries == entry
    counted = int(decided.games.sum())
    won = decided.count(decided.won_by(entry))
    share = proportion(won, counted)
    if len(lineup.entries) == 1 and counted:
        share = Estimate(1.0, 1.0, 1.0)  # no sampling error: it wins every game from itself
    # An entry wins a game with one seat, or with both seats of a team, so a rate is a share scaled.
    seats_that_win = min(seats, Sides.of(rules).size)
    scale = seats_that_win / seats
    place = mean((_averaged_places(rules, decided.places) * own).sum(axis=1) / seats, decided.games)
    return {
        "agent": lineup.entries[entry].label,
        "seats": seats,
        "wins": won * seats_that_win,
        **share.scaled(scale).named("win_rate"),
        "even_rate": Sides.of(rules).even_rate,
        "win_share": share.value,
        **place.named("mean_place"),
        "win_rate_worst": won / games * scale,
        "win_rate_best": (won + games - counted) / games * scale,
    }


def _averaged_places(rules: Rules, places: NDArray[np.int64]) -> NDArray[Any]:
    """Equals share the mean of their places, as do the seats of an unfinished game that earned none."""
    if Sides.of(rules).size > 1:
        return places
    places = np.where(places == 0, (places > 0).sum(axis=1, keepdims=True) + 1, places)
    equals = (places[:, :, None] == places[:, None, :]).sum(axis=2)
    return places + (equals - 1) / 2  # type: ignore[no-any-return]


def wins_by_seat(fixture: Fixture, tally: Tally) -> list[Figures]:
    decided = Outcomes.of(tally, fixture.lineup).with_a_winner()
    return [
        {"seat": seat, **_wins(fixture.rules, decided, decided.places[:, seat])}
        for seat in range(fixture.rules.players)
    ]


def wins_by_order(fixture: Fixture, tally: Tally) -> list[Figures]:
    """Order 1 is whoever threw first."""
    decided, players = Outcomes.of(tally, fixture.lineup).with_a_winner(), fixture.rules.players
    rows = np.arange(len(decided.games))
    return [
        {
            "order": later + 1,
            **_wins(fixture.rules, decided, decided.places[rows, (decided.first + later) % players]),
        }
        for later in range(players)
    ]


def _wins(rules: Rules, decided: Outcomes, places: NDArray[np.int64]) -> Figures:
    wins = decided.count(winners(places))
    rate = proportion(wins, int(decided.games.sum()))
    return {"wins": wins, **rate.named("win_rate"), "even_rate": Sides.of(rules).even_rate}


def game_stats(fixture: Fixture, tally: Tally) -> Figures:
    """Lengths and captures are over all games, so an unfinished one counts as far as it got."""
    outcomes = Outcomes.of(tally, fixture.lineup)
    rolls, counts = as_arrays(tally.rolls)
    quantiles = np.quantile(rolls, list(_ROLL_QUANTILES.values()), weights=counts, method="inverted_cdf")
    first = wins_by_order(fixture, tally)[0]
    first_rate = Estimate(first["win_rate"], first["win_rate_low"], first["win_rate_high"])
    return {
        "games": tally.games,
        "unfinished": outcomes.count((outcomes.places == 0).any(axis=1)),
        "no_winner": outcomes.count(~has_winner(outcomes.places)),
        **mean(rolls, counts).named("mean_rolls"),
        **dict(zip(_ROLL_QUANTILES, map(int, quantiles), strict=True)),
        **mean(*as_arrays(tally.captures)).named("mean_captures"),
        **first_rate.named("first_player_win_rate"),
    }
