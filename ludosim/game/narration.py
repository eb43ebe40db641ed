"""The steps of a game in plain words, with the colours and numbers that the drawing shows."""

from collections.abc import Iterator, Sequence

from ludosim.engine.turn import VOID_SIX
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.grid import printed_number
from ludosim.game.drawing.marks import trail_mark, turn_mark
from ludosim.game.fair_dice import Opening
from ludosim.game.move import Move
from ludosim.game.reasons import binding_duties, hindrances, is_failed_try
from ludosim.game.record import Step
from ludosim.game.record_check import earned_places
from ludosim.game.route import Route, as_legal, route_of
from ludosim.game.state import State
from ludosim.rules.board import BOARDS, YARD
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides


def place_words(rules: Rules, seat: int, progress: int) -> str:
    board, square = BOARDS[rules.board], rules.square(seat, progress)
    if square is not None:
        number = printed_number(rules.board, square)
        return f"square {number}" if number else str(progress)
    lane = "goal" if rules.home_square == "goal" else "lane"
    return {YARD: "the yard", board.home: "home"}.get(progress, f"{lane} {progress - board.turn_off}")


def move_words(state: State, move: Move) -> str:
    """Such as `from 5 to 11 with 6, capturing Green`."""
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
    else:
        outcome = _duty_words(after) if after.moves else f": {no_move_words(before, step)}"
        words = f"{name} throws {' and '.join(map(str, step))}{outcome}."
    if after.turns_left != 0:
        return words
    colours = [seat_colour(before.rules, seat).name for seat in range(before.rules.players)]
    return f"{words} No turn is left: {winner_words(after, colours)}."


def _duty_words(state: State) -> str:
    duties = binding_duties(state)
    return f", and must {' and '.join(duties)}" if duties else ""


def winner_words(state: State, names: Sequence[str]) -> str:
    """Who has won so far. `names` go by seat."""
    shares = Sides.of(state.rules).win_shares(earned_places(state))
    if not shares.any():
        return "nobody won"
    *others, last = (name for name, share in zip(names, shares, strict=True) if share)
    winners = f"{', '.join(others)} and {last}" if others else last
    return f"{winners} won" if shares.max() == 1 else f"{winners} share first place"


def no_move_words(before: State, faces: tuple[int, ...]) -> str:
    """Why a throw allows no move."""
    rules = before.rules
    if rules.three_sixes == "off" or before.sixes + (6 in faces) < VOID_SIX:
        count = f" (try {before.tries + 1} of {rules.entry_tries})" if is_failed_try(before, faces) else ""
        return f"no move, because {' and '.join(hindrances(before, faces))}{count}"
    words = "a third six in a row is void and ends the turn"
    if last := before._layout().last:
        return f"{words}, and the piece on {place_words(rules, before.mover, last)} goes to the yard"
    return words


def step_marks(before: State, step: Step, after: State) -> list[str]:
    """What the drawing shows of a step besides the pieces: a move's trail, and the dice."""
    rules = before.rules
    if not isinstance(step, Move):
        return [turn_mark(rules, before.turn, step)]
    return [trail_mark(rules, route_of(before, step)), *after._turn_marks()]
