"""Skill is the edge of the best player at hand over the best simple player.

The learned player is not always that one. It learns against itself, so it may never find a plan that works
only against simple play.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH
from ludosim.agents.self_play.recipe import recipe_for
from ludosim.arena.result import MatchResult
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate, are_many, least_rate
from ludosim.studies.balance.wording import LEARNED

UNLEARNED, SEARCHING, HEURISTIC = f"{LEARNED},learning=0", "expectimax:depth=2", "heuristic"
CONTENDERS = (SEARCHING, UNLEARNED, HEURISTIC)
_SEARCH_SHARE = 4  # With two dice, its games take thirty times as long, so a searcher gets one in so many.


def contenders(rules: Rules, games: int) -> dict[str, int]:
    """Name the players that may beat the learned one's edge, and their games where it has `games`."""
    found = {}
    if DEFAULT_DEPTH[rules.dice] > 1:
        found[SEARCHING] = games if rules.dice == 1 else math.ceil(games / _SEARCH_SHARE)
    if recipe_for(rules, 0, 1).throws > 0:
        found[UNLEARNED] = games
    return found | {HEURISTIC: games}


def player_of(result: MatchResult) -> str:
    return result._fixture.lineup.entries[0].label


def skill_edge(against_simple: Sequence[MatchResult], tail: float) -> Estimate:
    """Estimate the greatest edge of any player in these matches.

    Any one player could push the lower bound too high, so they share its risk. Only the true best could pull
    the upper bound too low.
    """
    if not (players := _matches_by_player(against_simple).values()):
        return UNDEFINED
    edges = [_edge(matches, tail) for matches in players]
    low = max(_edge(matches, tail / len(players)).low for matches in players)
    return Estimate(max(edge.value for edge in edges), low, max(edge.high for edge in edges))


def best_player(against_simple: Sequence[MatchResult]) -> str:
    """Name the player whose edge is the estimate of `skill_edge`."""
    players = _matches_by_player(against_simple)
    return max(
        players, key=lambda label: _edge(players[label], TAIL).value, default=player_of(against_simple[0])
    )


def _matches_by_player(against_simple: Sequence[MatchResult]) -> dict[str, list[MatchResult]]:
    """A player is left out if too few of its games have a winner to show anything."""
    by_player: dict[str, list[MatchResult]] = {}
    for result in against_simple:
        by_player.setdefault(player_of(result), []).append(result)

    def shows_nothing(result: MatchResult) -> bool:
        no_winner, games = result.stats["no_winner"], result.stats["games"]
        is_contender = player_of(result) != player_of(against_simple[0])
        return bool(are_many(no_winner, games) if is_contender else no_winner == games)

    return {player: own for player, own in by_player.items() if not any(map(shows_nothing, own))}


def _edge(matches: Sequence[MatchResult], tail: float) -> Estimate:
    """Estimate the least of one player's win rates, less an even share.

    Any one match could pull the upper bound too low, so they share its risk. Only the true least could push
    the lower bound too high.
    """
    rates = [strong_wins(each, tail) for each in matches]
    high = min(strong_wins(each, tail / len(rates)).high for each in matches)
    least = min(rate.value for rate in rates), min(rate.low for rate in rates), high
    return Estimate(*(each - Sides.of(matches[0].rules).even_rate for each in least))


def strong_wins(result: MatchResult, tail: float) -> Estimate:
    wins = result._first_entrys_wins
    return rate_of(wins.hits, wins.undecided, wins.games, tail)


@lru_cache(maxsize=1024)  # The verdict on each measure asks again how well the player did.
def rate_of(hits: float, undecided: int, games: float, tail: float) -> Estimate:
    if games == undecided:
        return UNDEFINED
    low, high = least_rate(hits, games, tail), 1 - least_rate(games - hits - undecided, games, tail)
    return Estimate(hits / (games - undecided), float(low), float(high))
