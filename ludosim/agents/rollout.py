"""The Monte Carlo agent."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ludosim.agents.base import BuiltIn, Decider, Questions
from ludosim.agents.field import Aggressive, Defensive, Fast, Mixed, Random
from ludosim.agents.heuristic import Heuristic
from ludosim.agents.policy import Policy
from ludosim.engine.packed import POSITION
from ludosim.inputs import between, choice
from ludosim.rules.rules import Rules

MAX_PLAYOUTS = 100_000
_PLAYOUTS_PER_CHUNK = 1_600  # playouts a move, times games

# By class, so that a later version of one of these leaves this version's play alone.
_PLAYOUT_AGENTS = {
    kind.name: kind(epsilon=0) for kind in (Random, Fast, Aggressive, Defensive, Mixed, Heuristic)
}


class Rollout(BuiltIn):
    """Plays the game out many times after each legal move, and picks the move that won most often."""

    name = "rollout"

    playouts: Annotated[int, between(1, MAX_PLAYOUTS)] = Field(
        default=100, description="Games after each move."
    )
    playout_policy: Annotated[str, choice(*_PLAYOUT_AGENTS)] = Field(
        default="heuristic", description=f"Who plays them, in every seat: {', '.join(_PLAYOUT_AGENTS)}."
    )

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(asks=True)

    def decider(self, rules: Rules, seed: int, label: str) -> Decider:
        # Playouts need the arena's loop, and the arena imports this package.
        from ludosim.arena.playouts import PlayoutDecider

        return PlayoutDecider(rules, _PLAYOUT_AGENTS[self.playout_policy].policy(rules), self.playouts, seed)

    def warm_up(self, rules: Rules) -> None:
        self.decider(rules, 0, self.name).decide(Questions(np.empty(0, POSITION), np.empty(0, np.int64)))

    def chunk_games(self, rules: Rules) -> int:
        return max(_PLAYOUTS_PER_CHUNK // (self.playouts * rules.dice**2), 1)
