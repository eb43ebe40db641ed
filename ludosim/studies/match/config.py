"""The keys of the kind `match`."""

from typing import Annotated

from pydantic import Field

from ludosim.arena.match import GameCount
from ludosim.inputs import YES_OR_NO, Model
from ludosim.studies.config.experiment import AgentList, Config, Precision


class LineupConfig(Model):
    agents: AgentList
    games: GameCount | None = None
    precision: Precision | None = None
    name: str = ""


class MatchConfig(Config):
    rotate: Annotated[bool, YES_OR_NO] = True
    matches: list[LineupConfig] = Field(default_factory=list)

    def with_games(self, games: int) -> Config:
        """A line-up with a count of its own is usually a slow one, so it is cut down but never raised."""
        capped = [
            each.replace(games=min(each.games or games, games)) if each.games or each.precision else each
            for each in self.matches
        ]
        return self.replace(games=games, matches=capped)
