"""Playing a record through, to find the first thing in it that is wrong."""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from ludosim.engine.positions import places_in
from ludosim.game.fair_dice import FairDice, Opening
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.rules import Rules, spelled

if TYPE_CHECKING:
    from ludosim.game.record import Record, Step


class WrongRecord(InputError):
    """A record that can be read, but whose game did not go as it says."""


def checked_steps(record: "Record") -> Iterator[tuple[State, "Step"]]:
    """The position before each step, and the step as the rules know it. The places are checked last."""
    dice = _checked_dice(record)
    throws = (dice.throw(record.rules, number) for number in count(1)) if dice else None
    state = record.start or State.start(record.rules, record.first)
    check_start(state, record.rules, record.first)
    for number, step in enumerate(record.steps, 1):
        with located(f"step {number}"):
            if state.over:
                raise WrongRecord("the game is already over")
            step = _legal_move(state, step) if isinstance(step, Move) else due_throw(state, step, throws)
        yield state, step
        state = state.play(step) if isinstance(step, Move) else state.roll(*step)
    check_places(record.places, state)


def check_start(state: State, rules: Rules, first: int) -> None:
    if (state.rules, state.turn) != (rules, first):
        raise WrongRecord(f"start: '{state}' must have the record's rules, and seat {first} on turn")


def check_places(places: tuple[int, ...], state: State) -> None:
    if places != (earned := earned_places(state)):
        raise WrongRecord(f"the places are {spelled(places)}, but the steps lead to {spelled(earned)}")


def earned_places(state: State) -> tuple[int, ...]:
    """Each seat's place; before the end, 0 for those not yet earned."""
    return tuple(places_in(state._stepper.rulebook, state._position)[0].tolist())


def spelled_opening(opening: Opening) -> str:
    return " ".join(f"{seat}:{face}" for seat, face in opening)


def _checked_dice(record: "Record") -> FairDice | None:
    if record.secret is None:
        return None
    dice = FairDice(record.secret)
    if dice.commitment != record.commitment:
        raise WrongRecord(f"the commitment is not the SHA-256 of the secret seed, which is {dice.commitment}")
    first, opening = dice.opening_draw(record.rules)
    if (record.first, record.opening) != (first, opening):
        throws = f", after the throws {spelled_opening(opening)}" if opening else ""
        raise WrongRecord(f"the opening draw is wrong: by the secret seed, seat {first} begins{throws}")
    return dice


def _legal_move(state: State, move: Move) -> Move:
    if not state.moves:
        raise WrongRecord(f"seat {state.turn} is due to throw, not to make the move {move}")
    if move not in state.moves:
        raise WrongRecord(
            f"the move {move} is illegal; seat {state.turn} has {' '.join(map(str, state.moves))}"
        )
    return state.moves[state.moves.index(move)]


def due_throw(
    state: State, faces: tuple[int, ...], fair: Iterator[tuple[int, ...]] | None = None
) -> tuple[int, ...]:
    if state.moves:
        raise WrongRecord(f"seat {state.turn} is due to move, not to throw")
    if len(faces) != state.rules.dice or not all(1 <= face <= 6 for face in faces):
        raise WrongRecord(f"the throw {spelled(faces)} is impossible with dice={state.rules.dice}")
    if fair and faces != (thrown := next(fair)):
        raise WrongRecord(f"the throw is {spelled(faces)}, but the secret seed gives {spelled(thrown)}")
    return faces
