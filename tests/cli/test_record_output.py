"""A record in the terminal and as JSON."""

import json

from ludosim import Move, Record, Rules, State
from ludosim.cli.record_output import print_record, record_data

START = State.parse("danish players=2 turn_limit=9: 0,0,0,3/0,0,0,9 turn=0 turns_left=1")
JUMP = Record(START.rules, 0, ((2,), START.roll(2).moves[0]), (1, 2), ("a", "b"), start=START)


def test_json_has_a_start_in_notation_and_each_moves_end():
    data = json.loads(json.dumps(record_data(JUMP)))
    assert State.parse(data["start"]) == START
    assert Rules(**data["rules"]) == START.rules
    assert (data["steps"][1]["target"], data["steps"][1]["end"]) == (5, 12)


def test_json_has_no_end_where_every_move_ends_on_its_target():
    data = record_data(Record(Rules(players=2), 0, ((6,), Move(0, 1, (6,))), (0, 0), ("a", "b")))
    assert "start" not in data
    assert list(data["steps"][1]) == ["source", "target", "dice", "captured"]
    assert data["rules"].keys() == Rules.model_fields.keys()


def test_the_terminal_has_the_start_a_jump_and_the_totals_that_decide(capsys):
    print_record(JUMP, boards=False)
    printed = capsys.readouterr().out
    assert f"Start: {START}\n" in printed
    assert "moves 3>5(2) at 0,0,0,3/0,0,0,9, jumps to 12\n" in printed
    assert "distance 12/9; no turn left; seat 0 won\n" in printed
