"""The agents that are known by name."""

from collections.abc import Mapping

from ludosim.agents.builtin.baselines import Aggressive, Defensive, Fast, Mixed, Random
from ludosim.agents.builtin.expectimax import Expectimax, Expectimax2
from ludosim.agents.builtin.habits import Habits, Habits2
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.builtin.rollout import Rollout, Rollout1
from ludosim.agents.builtin.rules_of_thumb import Thumb
from ludosim.agents.contract import BuiltIn
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number

# The versions of each agent, oldest first. A bare name means the last.
_KINDS = (
    *(Random, Fast, Aggressive, Defensive, Mixed, Heuristic1, Heuristic, Rollout1, Rollout),
    *(Expectimax2, Expectimax, Perfect, Habits2, Habits, Thumb),
)

BUILT_INS: dict[str, tuple[type[BuiltIn], ...]] = {
    kind.name: tuple(each for each in _KINDS if each.name == kind.name) for kind in _KINDS
}

# An earlier version stays only while it is no more than a file of weights. Other old versions are gone.
_LAST_RELEASE_WITH = dict.fromkeys(("expectimax@1", "habits@1"), "0.2.0 (commit 54bad01)")

# The version that each bare name stands for.
AgentVersions = Mapping[str, int]


def newest_versions() -> dict[str, int]:
    return {name: versions[-1].version for name, versions in BUILT_INS.items()}


def built_in(name: str, version: object) -> type[BuiltIn]:
    kinds = {kind.version: kind for kind in BUILT_INS[name]}
    with located(f"the version of {name}"):
        number = whole_number(version, 1, max(kinds))
    if number not in kinds:
        raise InputError(
            f"{name}@{number} is gone, and ludosim {_LAST_RELEASE_WITH[f'{name}@{number}']} is the last "
            f"release that has it; install that, or play {name}@{max(kinds)}"
        )
    return kinds[number]
