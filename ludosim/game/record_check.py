"""The checks of a recorded game against the rules: its start, each throw and move, and its places."""

from ludosim.game.fair_dice import FairDice, Opening
from ludosim.game.move import Move
from ludosim.game.state import State, earned_places, why_not_thrown
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules, spelled


class WrongRecord(InputError):
    """A record that can be read, but whose game did not go as it says."""


def check_start(state: State, rules: Rules, first: int) -> None:
    if (state.rules, state.turn) != (rules, first):
        raise WrongRecord(f"start: '{state}' must have the record's rules, and seat {first} on turn")


def check_places(places: tuple[int, ...], state: State) -> None:
    if places != (earned := earned_places(state)):
        raise WrongRecord(f"the places are {spelled(places)}, but the steps lead to {spelled(earned)}")


def check_resigned(seat: int | None, state: State) -> int | None:
    if seat is not None and (state.over or seat >= state.rules.players):
        raise WrongRecord(f"seat {seat} cannot have resigned, as it is not playing after the last step")
    return seat


def spelled_opening(opening: Opening) -> str:
    return " ".join(f"{seat}:{face}" for seat, face in opening)


def legal_move(state: State, move: Move) -> Move:
    if not state.moves:
        raise WrongRecord(f"seat {state.turn} is due to throw, not to make the move {move}")
    if move not in state.moves:
        raise WrongRecord(
            f"the move {move} is illegal; seat {state.turn} has {' '.join(map(str, state.moves))}"
        )
    return state.moves[state.moves.index(move)]


def check_throw(state: State, faces: tuple[int, ...], fair: FairDice | None = None, number: int = 0) -> None:
    """With `fair`, these must be the faces that it gives for the game's throw `number`."""
    if state.moves:
        raise WrongRecord(f"seat {state.turn} is due to move, not to throw")
    if len(faces) != state.rules.dice or not all(1 <= face <= 6 for face in faces):
        raise WrongRecord(f"the throw {spelled(faces)} is impossible with dice={state.rules.dice}")
    if why := why_not_thrown(state, faces[0]):
        raise WrongRecord(why)
    if fair and faces != (thrown := fair.throw(state, number)):
        raise WrongRecord(f"the throw is {spelled(faces)}, but the secret seed gives {spelled(thrown)}")
