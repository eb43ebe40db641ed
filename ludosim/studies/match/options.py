"""The keys of the kind `match`. It has no command of its own: `ludosim match` plays one match, in memory."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from ludosim.arena.options import LINEUP, START, LuckAdjusted, MatchGames, Rotate
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.options import Option, Options
from ludosim.runs.config.keys import (
    BaseRules,
    KeepGames,
    Precision,
    StudyOptions,
    Sweep,
    Variants,
    one_or_more,
    rules_table,
)
from ludosim.runs.config.tables import from_table

Agents = Annotated[Any, LINEUP._replace(check=one_or_more)]
Start = Annotated[str | None, START._replace(check=str)]


@dataclass
class LineupOptions(Options):
    agents: Agents
    games: MatchGames = None
    precision: Precision = None
    name: Annotated[str | None, Option("The line-up's name in the tables.", check=str)] = None
    start: Start = None


def _lineups(given: object) -> list[LineupOptions]:
    if not isinstance(given, list | tuple):
        raise InputError(f"must be a list in [brackets], not {given!r}")
    lineups = []
    for number, each in enumerate(given, 1):
        with located(f"item {number}"):
            lineups.append(each if isinstance(each, LineupOptions) else from_table(LineupOptions, each))
    return lineups


@dataclass(kw_only=True)
class MatchKeys(StudyOptions):
    """Play line-ups under some variants of the rules."""

    kind = "match"

    agents: Agents = ()
    matches: Annotated[Any, Option("Further line-ups, which play in every variant.", check=_lineups)] = ()
    rules: BaseRules = None  # type: ignore[assignment]
    variants: Variants = None
    sweep: Sweep = ()
    games: MatchGames = None
    precision: Precision = None
    keep_games: KeepGames = False
    rotate: Rotate = True
    luck_adjusted: LuckAdjusted = False
    start: Start = None

    def base_table(self) -> dict[str, Any]:
        """A config without [rules] takes the rules that a start names."""
        from ludosim.game.notation import split_notation

        starts = [] if self.rules else [self.start, *(each.start for each in self.matches)]
        for start in filter(None, starts):
            with located("start"):
                named, _ = split_notation(start)
            if named:
                return rules_table(named)
        return rules_table(self.rules or {})

    def with_games(self, games: int) -> Self:
        """A line-up with a count of its own is usually a slow one, so it is cut down but never raised."""
        capped = [
            replace(each, games=min(each.games or games, games)) if each.games or each.precision else each
            for each in self.matches
        ]
        return self.replace(games=games, matches=capped)
