"""The agent that plays by a solved game's table."""

from ludosim.agents.builtin.expectimax import SearchDecider
from ludosim.agents.contract import BuiltIn, Decider
from ludosim.agents.solver.solution import check_at_hand, solution
from ludosim.rules.rules import Rules


class Perfect(BuiltIn):
    """Plays perfectly, with two players, one die and up to three pieces each. Three need `solve` first."""

    name = "perfect"

    def check_suits(self, rules: Rules) -> None:
        check_at_hand(rules)

    def decider(self, rules: Rules, seed: int) -> Decider:
        return SearchDecider([solution(rules).search], depth=1)

    def warm_up(self, rules: Rules) -> None:
        solution(rules)

    def chunk_games(self, rules: Rules) -> int:
        return 8192
