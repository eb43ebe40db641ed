"""A study's matches, gathered by variant and player."""

from collections.abc import Mapping
from typing import NamedTuple

from ludosim.arena.result import MatchResult
from ludosim.rules.sides import Sides
from ludosim.runs.plan import Key
from ludosim.studies.balance.rates import strong_wins
from ludosim.studies.balance.skill import player_of, skill_edge


class Played(NamedTuple):
    """One player's matches in one variant."""

    variant: str
    player: str
    self_play: MatchResult
    # Against the weak player, then the simple ones, and then any contenders' matches against those.
    against_others: tuple[MatchResult, ...]

    @property
    def only_checks(self) -> bool:
        """It is there to check the findings of the first player."""
        return not self.against_others

    def games_cut_short(self) -> list[tuple[int, int]]:
        """For each of its own matches, the games that lack what it measures, and all its games."""
        own = self.self_play.stats
        others = (each.stats for each in self.against_others if player_of(each) == self.player)
        return [(own["unfinished"], own["games"]), *((each["no_winner"], each["games"]) for each in others)]

    def loses_to_simpler(self, tail: float) -> bool:
        """Then its wins show its own faults, and not the room for skill."""
        weak, *simple = self.against_others
        if strong_wins(weak, tail).high < Sides.of(self.self_play.rules).even_rate:
            return True
        return skill_edge(simple, tail).high < 0


def gathered(results: Mapping[Key, MatchResult]) -> list[Played]:
    """The plan puts a player's self-play before its other matches."""
    played: list[Played] = []
    for key, result in results.items():
        if len(result._fixture.lineup.entries) == 1:
            played.append(Played(*key, result, ()))
        else:
            played[-1] = played[-1]._replace(against_others=(*played[-1].against_others, result))
    return played
