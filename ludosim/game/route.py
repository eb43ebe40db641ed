"""The way that a move takes, for words and pictures: the squares walked, and what then befalls the piece."""

from ludosim.game.move import Move, Route
from ludosim.game.state import State
from ludosim.rules.board import START
from ludosim.rules.geometry import Geometry


def route_of(state: State, move: Move) -> Route:
    geometry, seat = Geometry.of(state.rules), state.mover
    source, target, end = move.source, move.target, as_legal(state, move).end
    if target in geometry.lane and target - source < (sum(move.dice) or state.bonus):
        return Route(seat, geometry.path(source, geometry.home), bounced_to=target)
    walk, jumped_to = geometry.path(source, target), geometry.jumps.get(target)
    if end in (target, jumped_to):
        return Route(seat, walk, jumped_to=jumped_to)
    if end > START:
        return Route(seat, walk, jumped_to=jumped_to, promoted_to=end)
    return Route(seat, walk, jumped_to=None if jumped_to == geometry.home else jumped_to, repelled_to=end)


def as_legal(state: State, move: Move) -> Move:
    """Return the state's own copy of a move. A move made by hand lacks its captures and its end."""
    return state.moves[state.moves.index(move)]
