"""The positions that show the rules of thumb."""

import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax2
from ludosim.studies.guide.diagrams import Diagram
from ludosim.studies.guide.examples import examples_table

NAMES = ["enter", "capture", "escape"]


@pytest.mark.slow
def test_each_rule_decides_its_example_and_the_other_move_costs():
    table = examples_table(Rules(players=2), NAMES, Expectimax2(depth=1), 2000, seed=1)
    assert table["order"].tolist() == [1, 2, 3, 4]
    for row, name in zip(table.to_dict("records"), NAMES, strict=False):
        state, move, other = diagram = Diagram.of(row)
        without = [each for each in NAMES if each != name]
        played = [
            ludosim.agent(f"thumb:order={'+'.join(each)}").choose(state, None) for each in (NAMES, without)
        ]
        assert played == [move, other]
        costs = {each.move: each.cost for each in ludosim.analyse(state, depth=1).moves}
        assert costs[move] == 0 < row["cost_low"]
        assert row["cost"] == pytest.approx(costs[other], abs=0.04)
        assert diagram.svg().count('class="advised"') == diagram.svg().count('class="trail"') == 1
