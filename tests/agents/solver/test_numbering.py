"""Positions are numbered in the order in which they are met."""

from ludosim import Positions, Rules, State
from ludosim.agents.solver.numbering import UNNUMBERED, Numbering

RULES = Rules(players=2, pieces=1)


def packed(*notations, rules=RULES):
    return Positions.of([State.parse(each, rules) for each in notations])._packed


def test_a_position_keeps_its_number_and_a_finished_game_gets_none():
    numbering = Numbering(RULES, most=3)
    assert numbering.add(packed("5/9", "9/5", "5/9", "57/5")).tolist() == [0, 1, 0, UNNUMBERED]
    assert numbering.find(packed("9/5", "1/1")).tolist() == [1, UNNUMBERED]
    assert numbering.positions.tobytes() == packed("5/9", "9/5").tobytes()


def test_one_more_than_there_is_room_for_overflows():
    numbering = Numbering(RULES, most=40)
    assert numbering.add(packed(*(f"{place}/0" for place in range(40)))).tolist() == list(range(40))
    assert not numbering.has_overflowed
    numbering.add(packed(*(f"{place}/1" for place in range(40))))
    assert numbering.has_overflowed


def test_a_run_of_sixes_tells_positions_apart_only_if_it_can_do_something():
    for rules, numbers in ((RULES, [0, 1]), (RULES.replace(three_sixes="off"), [0, 0])):
        assert Numbering(rules, most=2).add(packed("5/9", "5/9 sixes=1", rules=rules)).tolist() == numbers
