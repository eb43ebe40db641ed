"""The keys of the kind `match`."""

from typing import Annotated, Any

from pydantic import Field

from ludosim.arena.match import GameCount
from ludosim.game.notation import split_notation
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import YES_OR_NO, Model
from ludosim.runs.config.experiment import AgentList, Config, Precision, rules_table


class LineupConfig(Model):
    agents: AgentList
    games: GameCount | None = None
    precision: Precision | None = None
    name: str = ""
    start: str | None = None


class MatchConfig(Config):
    rotate: Annotated[bool, YES_OR_NO] = True
    luck_adjusted: Annotated[bool, YES_OR_NO] | None = None
    start: str | None = None  # a position's notation, which is read under each variant's rules
    matches: list[LineupConfig] = Field(default_factory=list)

    def base_table(self) -> dict[str, Any]:
        """Without [rules], those that a start names."""
        starts = [] if self.rules else [self.start, *(each.start for each in self.matches)]
        for start in filter(None, starts):
            with located("start"):
                named, _ = split_notation(start)
            if named:
                return rules_table(named)
        return self.rules

    def with_games(self, games: int) -> Config:
        """A line-up with a count of its own is usually a slow one, so it is cut down but never raised."""
        capped = [
            each.replace(games=min(each.games or games, games)) if each.games or each.precision else each
            for each in self.matches
        ]
        return self.replace(games=games, matches=capped)
