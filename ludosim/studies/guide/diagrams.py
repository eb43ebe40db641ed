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
from ludosim.studies.guide.situation import situation, with_scoreboard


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
        return with_scoreboard(state, svg(rules, marks, situation(state)))

    def words(self, move: Move) -> str:
        """Such as "the piece on the first star to capture Green"."""
        state, rules = self.state, self.state.rules
        place = landmark_words(rules, move.source, corners(rules)[state.mover])
        piece = "a piece out of the yard" if move.source == YARD else f"the piece on {place}"
        if len(state.dice) > 1 and move.dice:
            piece += f" with {listed(f'the {face}' for face in move.dice)}"
        victims = listed(dict.fromkeys(seat_colour(rules, seat).name for seat, _ in move.captured))
        return f"{piece} to capture {victims}" if victims else piece
