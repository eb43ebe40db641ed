"""From a tally to rows of figures. Rates and places are over the games that have a winner.

A first place that k sides share is 1/k of a win for each.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ludosim.arena.fixture import Fixture
from ludosim.arena.luck.adjustment import luck_adjusted_rate
from ludosim.arena.rows import ADJUSTED, GameStats, OrderWins, SeatWins, Standing, Wins
from ludosim.arena.tally import Outcomes, Tally, as_arrays
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides, has_winner, reported_ranking
from ludosim.stats.intervals import Estimate, bounded_mean, mean_count

_ROLL_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95, 0.99)


def standings(fixture: Fixture, tally: Tally) -> list[Standing]:
    decided = Outcomes.of(tally, fixture).with_a_winner()
    places = _averaged_places(fixture.rules, decided.places)
    return [_standing(fixture, tally, decided, places, entry) for entry in range(len(fixture.lineup.entries))]


def mean_figure(played: Sequence[tuple[Fixture, Tally, int]]) -> dict[str, float]:
    """An entry's mean for each seat held, such as `mean_points`, over some matches under the same rules."""
    if not (ranking := reported_ranking(played[0][0].rules)):
        return {}
    values, counts = [], []
    for fixture, tally, entry in played:
        totals, games = as_arrays(tally.figures_of(entry))
        values.append(totals / fixture.lineup.seats_held(entry))
        counts.append(games)
    return mean_count(np.concatenate(values), np.concatenate(counts)).named(f"mean_{ranking}")


def _standing(
    fixture: Fixture, tally: Tally, decided: Outcomes, places: NDArray[Any], entry: int
) -> Standing:
    rules, lineup, games = fixture.rules, fixture.lineup, tally.games
    seats, own = lineup.seats_held(entry), decided.entries == entry
    counted = int(decided.games.sum())
    wins = decided.wins(decided.won_by(entry))
    won, share = wins.hits, wins.rate()
    if len(lineup.entries) == 1 and counted:
        share = Estimate(1.0, 1.0, 1.0)  # An agent that plays itself wins every game.
    # An entry wins a game with one seat, or with both seats of a team, so a rate is a share scaled.
    seats_that_win = min(seats, Sides.of(rules).size)
    scale = seats_that_win / seats
    own_places = (places * own).sum(axis=1) / seats
    place = bounded_mean(own_places, decided.games, *_best_and_worst_place(rules, seats))
    row: Standing = {
        "agent": lineup.entries[entry].label,
        "seats": seats,
        **_wins(rules, won * seats_that_win, share.scaled(scale)),
        "win_share": share.value,
        "mean_place": place.value,
        "mean_place_low": place.low,
        "mean_place_high": place.high,
        "win_rate_worst": won / games * scale,
        "win_rate_best": (won + games - counted) / games * scale,
        "timeouts": tally.timeouts[entry],
    }
    luck = {}
    if fixture.luck_adjusted:
        rate, saving = luck_adjusted_rate(fixture, tally, entry, row["win_rate"], wins)
        luck = rate.named(ADJUSTED) | {"luck_adjusted_saving": saving}
    return cast(Standing, {**row, **luck, **mean_figure([(fixture, tally, entry)])})


def _best_and_worst_place(rules: Rules, seats: int) -> tuple[float, float]:
    """The least and the greatest mean place that so many seats can have in one game."""
    places = np.arange(rules.players) // Sides.of(rules).size + 1
    return float(places[:seats].mean()), float(places[-seats:].mean())


def _averaged_places(rules: Rules, places: NDArray[np.int64]) -> NDArray[Any]:
    """Equals share the mean of their places, as do the seats of an unfinished game that earned none."""
    places = np.where(places == 0, (places > 0).sum(axis=1, keepdims=True) + 1, places)
    equals = (places[:, :, None] == places[:, None, :]).sum(axis=2) // Sides.of(rules).size
    return places + (equals - 1) / 2  # type: ignore[no-any-return]


def wins_by_seat(fixture: Fixture, tally: Tally) -> list[SeatWins]:
    decided = Outcomes.of(tally, fixture).with_a_winner()
    return [{"seat": seat, **_wins_of(fixture.rules, decided, seat)} for seat in range(fixture.rules.players)]


def wins_by_order(fixture: Fixture, tally: Tally) -> list[OrderWins]:
    decided, players = Outcomes.of(tally, fixture).with_a_winner(), fixture.rules.players
    return [
        {"order": later + 1, **_wins_of(fixture.rules, decided, (decided.first + later) % players)}
        for later in range(players)
    ]


def _wins_of(rules: Rules, decided: Outcomes, seats: NDArray[np.int64] | int) -> Wins:
    """`seats` has the seat whose wins count, for each row of the outcomes or for all."""
    wins = decided.wins(decided.parts_won[np.arange(len(decided.games)), seats])
    return _wins(rules, wins.hits, wins.rate())


def _wins(rules: Rules, wins: float, rate: Estimate) -> Wins:
    even = Sides.of(rules).even_rate
    return Wins(
        wins=wins, win_rate=rate.value, win_rate_low=rate.low, win_rate_high=rate.high, even_rate=even
    )


def game_stats(fixture: Fixture, tally: Tally) -> GameStats:
    """Lengths and captures are over all games, so an unfinished one counts as far as it got."""
    outcomes = Outcomes.of(tally, fixture)
    rolls, counts = as_arrays(tally.rolls)
    quantiles = np.quantile(rolls, _ROLL_QUANTILES, weights=counts, method="inverted_cdf")
    p05, p25, median, p75, p95, p99 = map(int, quantiles)
    length, captures = mean_count(rolls, counts), mean_count(*as_arrays(tally.captures))
    decided = outcomes.with_a_winner()
    first = _wins_of(fixture.rules, decided, decided.first)
    stats: GameStats = {
        "games": tally.games,
        "unfinished": outcomes.count((outcomes.places == 0).any(axis=1)),
        "no_winner": outcomes.count(~has_winner(outcomes.places)),
        "mean_rolls": length.value,
        "mean_rolls_low": length.low,
        "mean_rolls_high": length.high,
        "rolls_p05": p05,
        "rolls_p25": p25,
        "median_rolls": median,
        "rolls_p75": p75,
        "rolls_p95": p95,
        "rolls_p99": p99,
        "mean_captures": captures.value,
        "mean_captures_low": captures.low,
        "mean_captures_high": captures.high,
        "first_player_win_rate": first["win_rate"],
        "first_player_win_rate_low": first["win_rate_low"],
        "first_player_win_rate_high": first["win_rate_high"],
    }
    if outcomes.sides.may_share_a_win:
        stats["shared_first"] = outcomes.count(outcomes.sides.is_win_shared(outcomes.places))
    if fixture.start:
        stats["start"] = str(fixture.start)
    return stats
