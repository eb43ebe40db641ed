"""The compiled loop's steps, as the throws and moves of a `State`."""

from ludosim.engine.batch import NO_SLOT
from ludosim.game.move import Move
from ludosim.game.record import Step
from ludosim.game.state import State
from ludosim.loop.games import Game


def last_steps(state: State, game: Game) -> tuple[list[tuple[State, Step]], State]:
    """What the loop's last step did from `state`, each with the position before it; and the one after."""
    steps: list[tuple[State, Step]] = []
    if any(faces := tuple(game["faces"][: state.rules.dice].tolist())):
        steps.append((state, faces))
        state = state.roll(*faces)
    if game["slot"] != NO_SLOT:
        move = move_in_slot(state, game["slot"])
        steps.append((state, move))
        state = state.play(move)
    return steps, state


def move_in_slot(state: State, slot: int) -> Move:
    return next(move for move, own in state._slots_by_move().items() if own == slot)
