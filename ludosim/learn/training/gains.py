"""How much more a learned response wins against its bot than `expectimax` does."""

from typing import Any

import pandas as pd

from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH, Expectimax, TrainedExpectimax
from ludosim.agents.builtin.responder import Responder
from ludosim.agents.contract import Agent
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.response import Response
from ludosim.agents.loading.entries import Entry
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import EACH_GAME, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.arena.paired import paired_difference
from ludosim.arena.result import MatchResult
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.rules import Rules

_FEWEST_GAMES, _MOST_GAMES = 100, 200_000
_SEARCH_SHARES = {1: 10, 2: 50}  # by the number of dice


def player_of(learned: Evaluator | Response, depth: int) -> Agent:
    if isinstance(learned, Evaluator):
        return TrainedExpectimax(depth=depth, evaluator=learned)
    return Responder(learned, TrainedExpectimax(depth=depth, evaluator=learned.views[0]))


def match_against(agent: Agent, rival: Entry, rules: Rules, games: int, seed: int) -> Match:
    """A match's dice are never those of any training, even with the same seed."""
    lineup = Lineup.of((Entry(unique_label("learner", [rival.label]), agent), rival), rules)
    return Match(Fixture(rules, lineup, seed, further_counts=(EACH_GAME,)), games)


def measured_gains(
    response: Response, bot: Entry, learned_games: int, seed: int, jobs: int, on_progress: OnProgress
) -> tuple[pd.DataFrame, list[MatchResult]]:
    """Play the response and `expectimax` on the same dice, at depth 1 and at the default depth."""
    rules, depths = response.rules, sorted({1, DEFAULT_DEPTH[response.rules.dice]})
    matches = [
        match_against(agent, bot, rules, _games(learned_games, depth, rules), seed)
        for depth in depths
        for agent in (player_of(response, depth), Expectimax(depth=depth))
    ]
    results = play_matches(matches, Executor(jobs), on_progress)
    rows = map(_row, depths, results[::2], results[1::2])
    return pd.DataFrame(rows), results


def _games(learned_games: int, depth: int, rules: Rules) -> int:
    """A search gets fewer games, so that measuring takes less time than learning did."""
    share = 1 if depth == 1 else _SEARCH_SHARES[rules.dice]
    return min(max(learned_games // share, _FEWEST_GAMES), _MOST_GAMES // share)


def _row(depth: int, own: MatchResult, plain: MatchResult) -> dict[str, Any]:
    return {
        "depth": depth,
        "games": own._tally.games,
        **own._first_entrys_wins.rate().named("win_rate"),
        **plain._first_entrys_wins.rate().named("expectimax_win_rate"),
        **paired_difference([(own, plain)]).named("gain"),
    }
