"""The options of `compare`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ludosim.arena.options import LuckAdjusted, game_count
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import Option, Purpose, share_from
from ludosim.runs.config.keys import BaseRules, StudyOptions


def _error_rate(verdict: str) -> Option:
    return Option(f"The most chance of a wrong {verdict}.", "P", share_from(1e-9, 0.5))


@dataclass
class CompareOptions(StudyOptions):
    """Play a new agent against an old one until it is clear whether the new one is better.

    With `games`, it plays so many and estimates the difference, against several opponents if you like.

    The exit status is 0 for better or within the margin, 3 for worse, and 4 for undecided.
    """

    kind, purpose = "compare", Purpose.BOTS

    new: Annotated[Any, Option("The agent under test.", "NEW", is_argument=True)]
    old: Annotated[Any, Option("The agent to measure it against.", "OLD", is_argument=True)]
    _: KW_ONLY
    rules: BaseRules = "classic"
    against: Annotated[
        Any,
        Option(
            "Let each of the two play this opponent, on the same dice and seats. Several sit at one table, "
            "one in each other seat. With `games`, each has matches and a row of its own instead.",
            "AGENT",
            repeats=True,
        ),
    ] = None
    games: Annotated[int | None, game_count("Play so many games in each match, and do not stop early.")] = (
        None
    )
    luck_adjusted: LuckAdjusted = False
    margin: Annotated[
        float | str,
        Option(
            "A share of wins this near to a half is even. With `against`, it is this near to the other's.",
            "SHARE",
            share_from(0, 0.45),
        ),
    ] = 0.01
    max_games: Annotated[
        int, game_count("The games after which the verdict is undecided.")._replace(may_change=True)
    ] = 1_000_000
    alpha: Annotated[float | str, _error_rate('"better" or "worse"')] = 0.05
    beta: Annotated[float | str, _error_rate('"within the margin"')] = 0.05

    def check_length(self) -> None:
        for name in ("max_games", "alpha", "beta") if self.games else ():
            if getattr(self, name) != getattr(CompareOptions, name):
                raise InputError(
                    f"{name}: it belongs to the test that stops early; give only one of it and `games`"
                )
