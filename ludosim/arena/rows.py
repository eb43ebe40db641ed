"""The rows of a match's tables. Readers of stored tables use them too, so nothing here imports numba."""

from typing import NotRequired, TypedDict

from ludosim.report.wording import Row
from ludosim.stats.intervals import Trials

ADJUSTED = "luck_adjusted_win_rate"  # the column, which only a luck-adjusted match has


class Wins(TypedDict):
    wins: float  # a whole number, where no win can be shared
    win_rate: float
    win_rate_low: float
    win_rate_high: float
    even_rate: float


class SeatWins(Wins):
    seat: int


class OrderWins(Wins):
    order: int  # 1 is whoever threw first


class EntryFaults(TypedDict):
    """The part of a standing that the warnings read."""

    agent: str
    win_rate_worst: float
    win_rate_best: float
    timeouts: int


class Standing(Wins, EntryFaults):
    """Some matches add the columns of `ADJUSTED`, or of a final figure such as `mean_points`."""

    seats: int
    win_share: float
    mean_place: float
    mean_place_low: float
    mean_place_high: float


class GameCounts(TypedDict):
    games: int
    unfinished: int
    no_winner: int


class GameStats(GameCounts):
    mean_rolls: float
    mean_rolls_low: float
    mean_rolls_high: float
    rolls_p05: int
    rolls_p25: int
    median_rolls: int
    rolls_p75: int
    rolls_p95: int
    rolls_p99: int
    mean_captures: float
    mean_captures_low: float
    mean_captures_high: float
    first_player_win_rate: float
    first_player_win_rate_low: float
    first_player_win_rate_high: float
    shared_first: NotRequired[int]
    start: NotRequired[str]


def wins_of_one_side(standing: Row, stats: Row) -> Trials:
    """The wins of an entry that holds one side. A team's win counts for both its seats in `standing`."""
    return Trials(standing["wins"] / standing["seats"], stats["no_winner"], stats["games"])
