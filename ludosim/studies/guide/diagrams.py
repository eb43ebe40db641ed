"""An example as the reader sees it: the board with both moves, and those moves in words."""

from typing import NamedTuple, Self

from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.marks import piece_marks, svg, trail_mark
from ludosim.game.landmarks import landmark_words
from ludosim.game.move import Move
from ludosim.game.route import route_of
from ludosim.game.state import State
from ludosim.report.wording import Row, listed
from ludosim.rules.board import YARD
from ludosim.rules.rules import corners


class Diagram(NamedTuple):
    state: State
    move: Move
    other_move: Move

    @classmethod
    def of(cls, example: Row) -> Self:
        state = State.parse(example["position"])
        moves = {str(move): move for move in state.moves}
        return cls(state, moves[example["move"]], moves[example["other_move"]])

    def svg(self) -> str:
        state, rules = self.state, self.state.rules
        marks = [
            trail_mark(rules, route_of(state, self.move), advised=True),
            trail_mark(rules, route_of(state, self.other_move)),
            *piece_marks(rules, state.pieces, [(state.mover, self.move.source)]),
            *state._turn_marks(),
        ]
        return svg(rules, marks, self.situation())

    def situation(self) -> str:
        state, name = self.state, seat_colour(self.state.rules, self.state.turn).name
        dice = listed(f"a {face}" for face in state.dice)
        return f"You are {name}, with {f'a bonus of {state.bonus}' if state.bonus else dice} to play"

    def words(self, move: Move) -> str:
        """Such as "the piece on the first star" or "a new piece"."""
        rules, corner = self.state.rules, corners(self.state.rules)[self.state.mover]
        if move.source == YARD:
            return "a new piece"
        spent = f" by {sum(move.dice)}" if len(self.state.dice) > 1 else ""
        return f"the piece on {landmark_words(rules, move.source, corner)}{spent}"
