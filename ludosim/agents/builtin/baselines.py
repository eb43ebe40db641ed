"""Simple agents to measure against.

The classes after `Random` are the strategies of Alvi and Ahmed (IEEE CIG 2011), from second-hand definitions.
Each orders moves by one feature after another: a weight outweighs all that the later ones can add.
"""

from functools import cache
from typing import Annotated

from pydantic import Field

from ludosim.agents.contract import BuiltIn
from ludosim.loop.policy import Policy
from ludosim.plumbing.models import choice
from ludosim.rules.rules import Rules

_LEADING_PIECE = {"progress": 0.1, "steps": 0.001}
_ANY_CAPTURE = {"capture": 10}
_FEWEST_CHASERS = {"chasers_left": -100}

RACER = "racer"  # plays as casual players do: home, then a capture, then a new piece, then the foremost
# The entries of the simple players, by label. Skill is what it takes to beat the best of them.
SIMPLE_PLAYERS = {
    "fast": "fast",
    "aggressive": "aggressive",
    "mixed": "mixed",
    RACER: "thumb:order=home+capture+enter",
}
# Each of the racer's weights outweighs all that the later ones can add.
_RACER_AS_WEIGHTS = {"reaches_home": 100, "capture_worth": 1, "enters": 0.1, "progress": 0.001}


class Random(BuiltIn):
    """Picks uniformly among the distinct legal moves."""

    name = "random"

    draw: Annotated[str, choice("move", "piece")] = Field(
        default="move", description="With `piece`, a move counts once for each piece that could make it."
    )

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(draws_pieces=self.draw == "piece")


class Fast(BuiltIn):
    """Moves the leading piece, as far as it can."""

    name = "fast"

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(_LEADING_PIECE, random_ties=False)


class Aggressive(BuiltIn):
    """Captures when it can, and otherwise moves at random."""

    name = "aggressive"

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(_ANY_CAPTURE)


class Defensive(BuiltIn):
    """Leaves the fewest rival pieces one to six squares behind its exposed pieces; ties at random."""

    name = "defensive"

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(_FEWEST_CHASERS)


class Mixed(BuiltIn):
    """Defensive first; among equals aggressive, and then fast."""

    name = "mixed"

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy(_FEWEST_CHASERS | _ANY_CAPTURE | _LEADING_PIECE, random_ties=False)


@cache
def simple_policies() -> tuple[Policy, ...]:
    """Return SIMPLE_PLAYERS in order as policies of the compiled loop, which serve under all rules."""
    baselines = (kind(epsilon=0).policy(Rules()) for kind in (Fast, Aggressive, Mixed))
    return (*baselines, Policy(_RACER_AS_WEIGHTS, random_ties=False))
