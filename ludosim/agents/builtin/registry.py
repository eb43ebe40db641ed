"""The agents that are known by name."""

from collections.abc import Mapping

from ludosim.agents.builtin.baselines import Aggressive, Defensive, Fast, Mixed, Random
from ludosim.agents.builtin.expectimax import Expectimax1, Expectimax2
from ludosim.agents.builtin.habits import Habits1, Habits2
from ludosim.agents.builtin.heuristic import Heuristic
from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.builtin.rollout import Rollout
from ludosim.agents.builtin.rules_of_thumb import Thumb
from ludosim.agents.contract import BuiltIn

# Every released version of each agent, oldest first. A bare name means the last.
_KINDS = (
    *(Random, Fast, Aggressive, Defensive, Mixed, Heuristic, Rollout),
    *(Expectimax1, Expectimax2, Perfect, Habits1, Habits2, Thumb),
)

BUILT_INS: dict[str, tuple[type[BuiltIn], ...]] = {
    kind.name: tuple(each for each in _KINDS if each.name == kind.name) for kind in _KINDS
}

# The version that each bare name stands for.
AgentVersions = Mapping[str, int]


def newest_versions() -> dict[str, int]:
    return {name: len(versions) for name, versions in BUILT_INS.items()}
