"""Built-in agents that need no tuning."""

from ludosim.agents.base import BuiltIn
from ludosim.agents.policy import Policy
from ludosim.rules.rules import Rules


class Random(BuiltIn):
    """Picks uniformly among the distinct legal moves."""

    name = "random"

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy()
