"""Why moves are not legal. The engine is asked what it would allow under looser rules."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.rules.board import YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

# In the order in which they narrow the moves.
_DUTIES = {"clear_start": "clear the start", "must_enter": "enter", "must_capture": "capture"}


def hindrances(before: State, faces: tuple[int, ...]) -> Iterator[str]:
    """What keeps each piece from moving, after a throw that allows no move."""
    rules, resting = before.rules, _resting_places(before)

    def moves_if(**changes: Any) -> set[Move]:
        dutiless = _under(before, **dict.fromkeys(_DUTIES, False), **changes)
        return {move for move in dutiless.roll(*faces).moves if move.source not in resting}

    # A goal cannot do without stacking=never, but the lane's end is just as far.
    same_length = "lane_end" if rules.home_square == "goal" else rules.home_square
    unhindered = moves_if(pairs="exposed", stacking="anywhere", home_square=same_length)
    stopped_by_pairs = moves_if(pairs="exposed")
    stopped_in_a_jump = moves_if(jumps=()) if rules.jumps else set()
    lacking_a_number = set(before.pieces[before.mover]) - resting - {move.source for move in unhindered}
    if YARD in lacking_a_number:
        yield f"entering takes a {' or '.join(map(str, rules.entry))}"
    if lacking_a_number - {YARD}:
        yield _overshoot_words(rules)
    if unhindered - stopped_by_pairs:
        yield "a piece may not land on its own colour"
    if stopped_by_pairs - stopped_in_a_jump:
        yield "the way is blocked"
    if stopped_in_a_jump:
        yield "the jump would end on a pair"


def _resting_places(state: State) -> set[int]:
    """Those of the mover's pieces that have nowhere left to go: at home, or filling a goal from its end."""
    own = state.pieces[state.mover]
    return set(takewhile(own.__contains__, reversed(Geometry.of(state.rules).homes)))


def _overshoot_words(rules: Rules) -> str:
    if rules.home_square == "goal":
        return "no piece can go past the end of the goal"
    return (
        "a bounce may not leave the lane"
        if rules.finish == "bounce"
        else "getting home takes the exact count"
    )


def is_failed_try(before: State, faces: tuple[int, ...]) -> bool:
    """The last try leaves no trace, as it ends the turn. So the throw is made again as the turn's first."""
    rules = before.rules
    if rules.entry_tries in (1, before.tries):
        return False
    return State._set_up(rules, before._layout()._replace(tries=0)).roll(*faces).tries == 1


def binding_duties(state: State) -> list[str]:
    """What the mover must do, of each duty that takes a move away."""
    waived = {duty: False for duty in _DUTIES if getattr(state.rules, duty)}
    binding = []
    for duty in list(waived):
        without_it = _under(state, **waived).moves
        del waived[duty]
        if _under(state, **waived).moves != without_it:
            binding.append(_DUTIES[duty])
    return binding


def _under(state: State, **changes: Any) -> State:
    rules = _changed(state.rules, **changes)
    return State._at(rules, state._position)


@lru_cache(maxsize=1024)
def _changed(rules: Rules, **changes: Any) -> Rules:
    return rules.replace(**changes)
