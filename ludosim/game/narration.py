"""The steps of a game in plain words, with the colours and numbers that the drawing shows."""

from collections.abc import Iterator
from functools import lru_cache

from ludosim.engine.turn import VOID_SIX
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.grid import printed_number
from ludosim.game.drawing.marks import trail_mark, turn_mark
from ludosim.game.fair_dice import Opening
from ludosim.game.move import Move
from ludosim.game.record import Step
from ludosim.game.state import State
from ludosim.rules.board import BOARDS, START, YARD
from ludosim.rules.rules import Rules


def place_words(rules: Rules, seat: int, progress: int) -> str:
    board, square = BOARDS[rules.board], rules.square(seat, progress)
    if square is not None:
        number = printed_number(rules.board, square)
        return f"square {number}" if number else str(progress)
    return {YARD: "the yard", board.home: "home"}.get(progress, f"lane {progress - board.turn_off}")


def move_words(state: State, move: Move) -> str:
    """Such as `from 5 to 11 with 6, capturing Green`."""
    source, target = (place_words(state.rules, state.mover, end) for end in (move.source, move.target))
    spent = "+".join(map(str, move.dice)) or f"the bonus of {state.bonus}"
    legal = state.moves[state.moves.index(move)]  # one read from a file may not know what it captures
    victims = " and ".join(seat_colour(state.rules, seat).name for seat, _ in legal.captured)
    words = f"from {source} to {target} with {spent}"
    if victims:
        words += f", capturing {victims}"
    end = place_words(state.rules, state.mover, legal.end)
    if legal.end == legal.target:
        return words
    if legal.end <= START:
        return f"{words}, and is sent back to {end}"
    return f"{words}, and is carried {end if end == 'home' else f'on to {end}'}"


def opening_words(rules: Rules, first: int, opening: Opening) -> str:
    throws = ", ".join(f"{seat_colour(rules, seat).name} {face}" for seat, face in opening)
    words = f"{seat_colour(rules, first).name} begins."
    return f"Throws to begin: {throws}. {words}" if throws else words


def step_words(before: State, step: Step, after: State, late: bool = False) -> str:
    rules = before.rules
    name = seat_colour(rules, before.turn).name
    if isinstance(step, Move):
        whose = f" for {seat_colour(rules, before.mover).name}" if before.mover != before.turn else ""
        return f"{name}{', out of time,' if late else ''} moves{whose} {move_words(before, step)}."
    outcome = "" if after.moves else f": {no_move_words(before, step)}"
    return f"{name} throws {' and '.join(map(str, step))}{outcome}."


def no_move_words(before: State, faces: tuple[int, ...]) -> str:
    """Why a throw allows no move."""
    if before.rules.three_sixes == "off" or before.sixes + (6 in faces) < VOID_SIX:
        return f"no move, because {' and '.join(_hindrances(before, faces))}"
    words = "a third six in a row is void and ends the turn"
    if last := before._layout().last:
        return f"{words}, and the piece on {place_words(before.rules, before.mover, last)} goes to the yard"
    return words


def _hindrances(before: State, faces: tuple[int, ...]) -> Iterator[str]:
    """A piece is blocked if it could move were pairs no obstacle. Any other lacks the right number."""
    rules = before.rules
    unhindered = State._set_up(_with_exposed_pairs(rules), before._layout()).roll(*faces)
    blocked = {move.source for move in unhindered.moves}
    others = set(before.pieces[before.mover]) - blocked - {BOARDS[rules.board].home}
    if YARD in others:
        yield f"entering takes a {' or '.join(map(str, rules.entry))}"
    if others - {YARD}:
        yield "getting home takes the exact count"
    if blocked:
        yield "the way is blocked"


@lru_cache(maxsize=1024)
def _with_exposed_pairs(rules: Rules) -> Rules:
    return rules.replace(pairs="exposed", must_enter=False)  # a duty would hide the other moves


def step_marks(before: State, step: Step, after: State) -> list[str]:
    """What the drawing shows of a step besides the pieces: a move's trail, and the dice."""
    rules = before.rules
    if not isinstance(step, Move):
        return [turn_mark(rules, before.turn, step)]
    return [trail_mark(rules, before.mover, step), *after._turn_marks()]
