"""The simple players, by label. Skill is what it takes to beat the best of them."""

from functools import cache

from ludosim.agents.builtin.baselines import Aggressive, Fast, Mixed
from ludosim.loop.policy import Policy
from ludosim.rules.rules import Rules

RACER = "racer"  # it plays as casual players do: home, then a capture, then a new piece, then the foremost
SIMPLE_PLAYERS = {
    "fast": "fast",
    "aggressive": "aggressive",
    "mixed": "mixed",
    RACER: "thumb:order=home+capture+enter",
}
# Each outweighs all that the later ones can add.
_RACER_AS_WEIGHTS = {"reaches_home": 100, "capture_worth": 1, "enters": 0.1, "progress": 0.001}


@cache
def simple_policies() -> tuple[Policy, ...]:
    """The same players in the same order, for the compiled loop. They are alike under all rules."""
    baselines = (kind(epsilon=0).policy(Rules()) for kind in (Fast, Aggressive, Mixed))
    return (*baselines, Policy(_RACER_AS_WEIGHTS, random_ties=False))
