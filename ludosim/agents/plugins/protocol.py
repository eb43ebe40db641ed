"""States and moves as the protocol has them, both ways (docs/formats/protocol.md)."""

from collections.abc import Mapping
from typing import Any

from ludosim.game.layout import all_turns, lacks_turns_left
from ludosim.game.layout_checks import IN_SEAT_ORDER, checked_layout, listed
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import yes_or_no
from ludosim.rules.rules import Rules

PROTOCOL = 1
MAX_LINE_BYTES = 65_536
_STATE_FIELDS = (
    "pieces",
    "turn",
    "mover",
    "dice",
    "bonus",
    "sixes",
    "unlocked",
    "tries",
    "turns_left",
    "misses",
)
_MOVE_FIELDS = ("source", "target", "dice", "captured", "end")

Fields = dict[str, Any]


def state_fields(state: State) -> Fields:
    return {name: getattr(state, name) for name in _STATE_FIELDS} | {"again": state._layout().again}


def move_fields(move: Move) -> Fields:
    return {name: getattr(move, name) for name in _MOVE_FIELDS}


def field(message: object, name: str) -> Any:
    if not isinstance(message, Mapping):
        raise InputError(f"must be a JSON object, not {message!r:.200}")
    if message.get(name) is None:
        raise InputError(f"the field {name!r} is missing or null; give it a value")
    return message[name]


def without_nulls(fields: Any) -> Any:
    """A null field counts as left out, since many JSON libraries write one for each field that is unset."""
    if not isinstance(fields, Mapping):
        return fields
    return {name: value for name, value in fields.items() if value is not None}


def read_state(rules: Rules, fields: Fields) -> State:
    """The protocol gives neither the order of those who have finished, nor the piece that moved last."""
    fields = without_nulls(fields)
    pieces, turn = field(fields, "pieces"), field(fields, "turn")
    optional = ("dice", "bonus", "sixes", "tries", "turns_left")
    given = {name: fields[name] for name in optional if name in fields}
    if rules.sure_six_after != "off":
        given["misses"] = field(fields, "misses")
    lanes = field(fields, "unlocked") if rules.capture_to_unlock else ()
    with located("unlocked"):
        unlocked = [seat for seat, each in enumerate(listed(lanes)) if yes_or_no(each)]
    layout = checked_layout(rules, pieces, IN_SEAT_ORDER, turn=turn, unlocked=unlocked, **given)
    if lacks_turns_left(rules, layout):
        raise InputError(
            "the game is under way and has a turn_limit, so the field 'turns_left' is needed; add the turns "
            f"that all seats together have left, this one included: 1 to {all_turns(rules)}"
        )
    if len(layout.dice) == rules.dice and not layout.bonus:
        before = layout._replace(dice=(), sixes=max(layout.sixes - 1, 0), misses=())
        thrown = State._set_up(rules, before).roll(*layout.dice)
        if rules.sure_six_after == "off":
            return thrown
        return State._set_up(rules, thrown._layout()._replace(misses=layout.misses))  # They count this throw.
    layout = layout._replace(sixes=max(layout.sixes, int(6 in layout.dice)))
    with located("again"):
        again = yes_or_no(fields.get("again", rules.six_rolls_again and layout.sixes > 0))
    return State._set_up(rules, layout._replace(again=again))


def read_move(state: State, fields: object) -> Move | None:
    """None if it is not legal. An app need say which dice a move spends only where that tells two apart."""
    squares = field(fields, "source"), field(fields, "target")
    assert isinstance(fields, Mapping)
    fitting = [move for move in state.moves if (move.source, move.target) == squares]
    if fields.get("dice") is not None:
        fitting = [move for move in fitting if list(move.dice) == sorted(listed(fields["dice"]), key=str)]
    if len(fitting) > 1:
        raise InputError(
            f"{' and '.join(map(str, fitting))} have the same source and target in '{state}'; give each "
            f'move the faces that it spends, such as "dice": {list(fitting[0].dice)}'
        )
    return fitting[0] if fitting else None
