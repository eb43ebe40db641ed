"""The agent that plays a file from `ludosim train --against`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import SearchDecider, TrainedExpectimax
from ludosim.agents.contract import Agent, Decider, Questions
from ludosim.agents.evaluator.evaluator import RESPONSE_KEY, Evaluator, read_arrays
from ludosim.agents.evaluator.response import Response, SeatedResponse
from ludosim.agents.first_use import Learnable
from ludosim.agents.search.search import Search
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import TURN, flag
from ludosim.loop.policy import Policy
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.rules import Rules, corners

_GAMES_IN_A_CHUNK = 4  # times as many as the search's, since Python judges its leaves


def trained_agent(path: Path, options: str) -> Agent:
    """Load any file from `ludosim train`."""
    with located(path):
        arrays = read_arrays(path)
    if RESPONSE_KEY not in arrays:
        return TrainedExpectimax.of(Evaluator.of_arrays(arrays, path), path, options)
    response = Response.of_arrays(arrays, path)
    return Responder(response, TrainedExpectimax.of(response.views[0], path, options))


class Responder(Agent):
    """It is `searcher` in all but the judging of the race for the win, which a response does."""

    def __init__(self, response: Response, searcher: TrainedExpectimax) -> None:
        self._response, self._searcher = response, searcher

    def identity(self, rules: Rules) -> str:
        return f"{self._searcher.identity(rules)}, a response to {self._response.against}"

    def check_suits(self, rules: Rules) -> None:
        self._searcher.check_suits(rules)
        if rules.teams != self._response.rules.teams:
            raise InputError("a response that learned with teams cannot play without them, nor the reverse")

    def decider(self, rules: Rules, seed: int) -> Decider:
        depth, lower_places = self._searcher.depth_for(rules), self._searcher.searches(rules)[1:]
        searches = {
            corner: Search(rules, SeatedResponse(self._response, corner)) for corner in corners(rules)
        }
        return _ByCorner({at: SearchDecider([own, *lower_places], depth) for at, own in searches.items()})

    def warnings(self, rules: Rules) -> tuple[str, ...]:
        return self._searcher.warnings(rules)

    def spec(self) -> AgentSpec:
        return self._searcher.spec()

    def policy(self, rules: Rules) -> Policy:
        return self._searcher.policy(rules)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return self._searcher.file_hashes(rules)

    def recipes(self, rules: Rules) -> Sequence[Learnable[Any]]:
        return self._searcher.recipes(rules)

    def unlearned(self) -> Agent:
        return self._searcher.unlearned()

    def warm_up(self, rules: Rules) -> None:
        self._searcher.warm_up(rules)

    def chunk_games(self, rules: Rules) -> int:
        return _GAMES_IN_A_CHUNK * self._searcher.chunk_games(rules)


class _ByCorner(Decider):
    def __init__(self, deciders: dict[int, Decider]) -> None:
        self._deciders = deciders

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        positions, games = questions
        slots, turns = np.empty(len(positions), np.uint8), flag(positions["flags"], TURN)
        for corner, decider in self._deciders.items():
            if len(rows := np.flatnonzero(turns == corner)):
                slots[rows] = decider.decide(Questions(positions.take(rows), games.take(rows)))
        return slots
