"""A position that a user gives for games to begin in."""

from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules


def checked_start(given: object, rules: Rules | None) -> State:
    """From a state or its notation. It must have these rules, if any are given."""
    if not isinstance(given, State | str):
        raise InputError(f"must be a State or its notation, such as '1,1,0,0/0,0,0,0', not {given!r:.200}")
    state = State.parse(str(given), rules)
    if state.over:
        raise InputError("the game is over in that position; give one in which it goes on")
    return State._at(state.rules, state._position)  # with no `turns_left`, a game that begins has them all
