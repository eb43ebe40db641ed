"""The keys of the kind `balance`."""

from typing import Annotated

from pydantic import BeforeValidator

from ludosim.arena.match import GameCount
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import YES_OR_NO, real_between, yes_or_no
from ludosim.studies.balance.clock import TimedConfig

CONFIRM_GAMES = 4_000
DEFAULT_THRESHOLD, DEFAULT_THRESHOLD_PERCENT = 1, 5


def _all_or_some(given: object) -> bool | list[str]:
    if isinstance(given, list):
        return list(map(str, given))
    with located("if not a list of variants"):
        return yes_or_no(given)


class BalanceConfig(TimedConfig):
    """A key that is not given stays None, as manifests hold it, and the methods fill in its default."""

    confirm: Annotated[bool | list[str], BeforeValidator(_all_or_some)] | None = None
    confirm_games: GameCount | None = None
    retune: Annotated[bool, YES_OR_NO] | None = None
    threshold: Annotated[float, real_between(0, 100)] | None = None  # percentage points
    threshold_percent: Annotated[float, real_between(0, 1000)] | None = None

    def games_to_confirm(self) -> int:
        return self.confirm_games or min(CONFIRM_GAMES, self.games or CONFIRM_GAMES)

    def change_that_matters(self, in_points: bool, base_value: float) -> float:
        """In the measure's own unit."""
        if in_points:
            return (DEFAULT_THRESHOLD if self.threshold is None else self.threshold) / 100
        percent = DEFAULT_THRESHOLD_PERCENT if self.threshold_percent is None else self.threshold_percent
        return percent / 100 * base_value
