"""The agents that are known by name."""

from ludosim.agents.base import BuiltIn
from ludosim.agents.field import Aggressive, Defensive, Fast, Mixed, Random
from ludosim.agents.heuristic import Heuristic

# Every released version of each, oldest first. A bare name means the last.
BUILT_INS: dict[str, tuple[type[BuiltIn], ...]] = {
    "random": (Random,),
    "fast": (Fast,),
    "aggressive": (Aggressive,),
    "defensive": (Defensive,),
    "mixed": (Mixed,),
    "heuristic": (Heuristic,),
}
