"""The steps of a game in plain words, with the colours and numbers that the drawing shows.

To say why a move is not legal, it asks the engine what looser rules would allow.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ludosim.engine.dice import THIRD_SIX
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.grid import grid_of
from ludosim.game.drawing.marks import trail_mark, turn_mark
from ludosim.game.fair_dice import Opening
from ludosim.game.move import Move, Route, Step
from ludosim.game.route import as_legal, route_of
from ludosim.game.state import State, earned_places, why_not_thrown
from ludosim.rules.board import YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of
from ludosim.rules.sides import Sides

# The duties are in the order in which they narrow the moves.
_DUTIES = {"clear_start": "clear the start", "must_enter": "enter", "must_capture": "capture"}


def place_words(rules: Rules, seat: int, progress: int) -> str:
    board, square = board_of(rules), rules.square(seat, progress)
    if square is not None:
        number = grid_of(rules).printed_number(square)
        return f"square {number}" if number else str(progress)
    lane = "goal" if rules.home_square == "goal" else "lane"
    return {YARD: "the yard", board.home: "home"}.get(progress, f"{lane} {progress - board.turn_off}")


def move_words(state: State, move: Move) -> str:
    """Return words such as "from 5 to 11 with 6, capturing Green"."""
    source, target = (place_words(state.rules, state.mover, end) for end in (move.source, move.target))
    spent = "+".join(map(str, move.dice)) or f"the bonus of {state.bonus}"
    victims = " and ".join(seat_colour(state.rules, seat).name for seat, _ in as_legal(state, move).captured)
    return ", ".join(
        [f"from {source} to {target} with {spent}", *_events(state.rules, route_of(state, move), victims)]
    )


def _events(rules: Rules, route: Route, victims: str) -> Iterator[str]:
    if route.bounced_to is not None:
        yield "bouncing back from home"
    if route.jumped_to is not None:
        place = place_words(rules, route.seat, route.jumped_to)
        yield "jumping home" if place == "home" else f"jumping to {place}"
    if victims:
        yield f"capturing {victims}"
    if route.repelled_to is not None:
        yield f"but repelled to {'the yard' if route.repelled_to == YARD else 'the start'}"
    if route.promoted_to is not None:
        yield "and so going home"


def opening_words(rules: Rules, first: int, opening: Opening) -> str:
    throws = ", ".join(f"{seat_colour(rules, seat).name} {face}" for seat, face in opening)
    words = f"{seat_colour(rules, first).name} begins."
    return f"Throws to begin: {throws}. {words}" if throws else words


def step_words(before: State, step: Step, after: State, late: bool = False) -> str:
    name = seat_colour(before.rules, before.turn).name
    if isinstance(step, Move):
        whose = f" for {seat_colour(before.rules, before.mover).name}" if before.mover != before.turn else ""
        words = f"{name}{', out of time,' if late else ''} moves{whose} {move_words(before, step)}."
        if forfeited := forfeited_words(before, step, after):
            words += f" No piece can move with {forfeited}."
    else:
        outcome = _duty_words(after) if after.moves else f": {no_move_words(before, step)}"
        sure = "a sure " if why_not_thrown(before, 1) else ""
        words = f"{name} throws {sure}{' and '.join(map(str, step))}{outcome}."
    if after.turns_left != 0:
        return words
    colours = [seat_colour(before.rules, seat).name for seat in range(before.rules.players)]
    return f"{words} No turn is left: {winner_words(after, colours)}."


def forfeited_words(before: State, move: Move, after: State) -> str:
    """Name the bonus and the dice that are lost after a move because no piece can use them, if any are."""
    rules, move = before.rules, as_legal(before, move)
    if after._layout().finished != before._layout().finished:
        return ""
    homes = Geometry.of(rules).homes
    got_home = move.end in homes and move.source not in homes
    bonus = max(rules.capture_bonus * bool(move.captured), rules.home_bonus * got_home)
    unspent = (Counter(before.dice) - Counter(move.dice)).elements()
    lost = [f"the bonus of {bonus}"] if bonus and not after.bonus else []
    if not after.dice:
        lost += [f"the {face}" for face in unspent]
    return " or ".join(lost)


def _duty_words(state: State) -> str:
    duties = _binding_duties(state)
    return f", and must {' and '.join(duties)}" if duties else ""


def winner_words(state: State, names: Sequence[str]) -> str:
    """Say who has won so far. `names` go by seat."""
    shares = Sides.of(state.rules).win_shares(earned_places(state))
    if not shares.any():
        return "nobody won"
    *others, last = (name for name, share in zip(names, shares, strict=True) if share)
    winners = f"{', '.join(others)} and {last}" if others else last
    return f"{winners} won" if shares.max() == 1 else f"{winners} share first place"


def no_move_words(before: State, faces: tuple[int, ...]) -> str:
    """Say why a throw allows no move."""
    rules = before.rules
    if rules.three_sixes == "off" or before.sixes + (6 in faces) < THIRD_SIX:
        count = f" (try {before.tries + 1} of {rules.entry_tries})" if _is_failed_try(before, faces) else ""
        lost = "" if count or not _loses_its_throw(before, faces) else ", so it earns no throw"
        return f"no move, because {' and '.join(_hindrances(before, faces))}{count}{lost}"
    words = "a third six in a row is void and ends the turn"
    if last := before._layout().last:
        return f"{words}, and the piece on {place_words(rules, before.mover, last)} goes to the yard"
    return words


def step_marks(before: State, step: Step, after: State) -> list[str]:
    """Return what the drawing shows of a step besides the pieces: a move's trail, and the dice."""
    rules = before.rules
    if not isinstance(step, Move):
        return [turn_mark(rules, before.turn, step)]
    return [trail_mark(rules, route_of(before, step)), *after._turn_marks()]


def _hindrances(before: State, faces: tuple[int, ...]) -> Iterator[str]:
    """Say what keeps the pieces from moving, after a throw that allows no move."""
    rules, resting = before.rules, _resting_places(before)

    def moves_if(**changes: Any) -> set[Move]:
        dutiless = _under(before, **dict.fromkeys(_DUTIES, False), **changes)
        return {move for move in dutiless.roll(*faces).moves if move.source not in resting}

    # home_square=goal needs stacking=never, so the looser rules use lane_end, which is just as far.
    same_length = "lane_end" if rules.home_square == "goal" else rules.home_square
    unhindered = moves_if(pairs="exposed", stacking="anywhere", home_square=same_length, pass_in_lane=True)
    if_passing = moves_if(pairs="exposed", pass_in_lane=True)
    stopped_by_pairs = moves_if(pairs="exposed")
    stopped_in_a_jump = moves_if(jumps=()) if rules.jumps else set()
    lacking_a_number = set(before.pieces[before.mover]) - resting - {move.source for move in unhindered}
    if YARD in lacking_a_number:
        yield f"entering takes a {' or '.join(map(str, rules.entry))}"
    if lacking_a_number - {YARD}:
        yield _overshoot_words(rules)
    if unhindered - if_passing:
        yield "a piece may not land on its own colour"
    if if_passing - stopped_by_pairs:
        yield "a piece may not pass another in the lane"
    if stopped_by_pairs - stopped_in_a_jump:
        yield "the way is blocked"
    if stopped_in_a_jump:
        yield "the jump would end on a pair"


def _resting_places(state: State) -> set[int]:
    """Find the mover's pieces that have nowhere left to go: at home, or filling a goal from its end."""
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


def _is_failed_try(before: State, faces: tuple[int, ...]) -> bool:
    """The last try ends the turn and leaves no count, so the throw is tested as the turn's first."""
    rules = before.rules
    if rules.entry_tries in (1, before.tries):
        return False
    return State._set_up(rules, before._layout()._replace(tries=0)).roll(*faces).tries == 1


def _loses_its_throw(before: State, faces: tuple[int, ...]) -> bool:
    """Say whether a throw that allows no move would have earned another, but for the rule against that."""
    if before.rules.unplayable_six_rolls_again:
        return False
    return _under(before, unplayable_six_rolls_again=True).roll(*faces).turn != before.roll(*faces).turn


def _binding_duties(state: State) -> list[str]:
    """List the duties, such as to capture, that rule out some move in this position."""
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
