"""An example as the reader sees it: the board with both moves, a scoreboard, and the situation in words."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.comparison import comparison_marks
from ludosim.game.drawing.empty_board import Box, tag, text
from ludosim.game.drawing.grid import grid_of
from ludosim.game.drawing.marks import svg
from ludosim.game.landmarks import landmark_words
from ludosim.game.move import Move
from ludosim.game.narration import place_words
from ludosim.game.route import route_of
from ludosim.game.state import State, deciding_scores
from ludosim.report.wording import Row, counted, listed
from ludosim.rules.board import YARD
from ludosim.rules.rules import corners
from ludosim.rules.sides import Sides

_SIDE, _LINE, _LETTERS, _GAP = 560, 26, 20, 6  # `marks.svg` draws a board with this side.
_A_THIRD_SIX = {
    "lose_turn": "would end your turn",
    "send_back": "would send back the piece last moved",
    "impossible": "cannot come",
}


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
        routes = route_of(state, self.move), route_of(state, self.other_move)
        marks = [*comparison_marks(rules, state.pieces, *routes), *state._turn_marks()]
        return _with_scoreboard(state, svg(rules, marks, situation(state)))

    def words(self, move: Move) -> str:
        """Return words such as "the piece on the first star to capture Green"."""
        state, rules = self.state, self.state.rules
        piece = "a piece out of the yard" if move.source == YARD else f"the piece on {self._place(move)}"
        if len(state.dice) > 1 and move.dice:
            piece += f" with {listed(f'the {face}' for face in move.dice)}"
        victims = listed(dict.fromkeys(seat_colour(rules, seat).name for seat, _ in move.captured))
        return f"{piece} to capture {victims}" if victims else piece

    def _place(self, move: Move) -> str:
        """A number that is printed on the board is quicker to find than a count from a landmark."""
        rules, seat = self.state.rules, self.state.mover
        square = rules.square(seat, move.source)
        if square is not None and grid_of(rules).printed_number(square):
            return place_words(rules, seat, move.source)
        return landmark_words(rules, move.source, corners(rules)[seat])


def situation(state: State) -> str:
    """Describe what the pieces do not show of a position in which a move is due."""
    return " ".join([*_own_turn(state), *_table(state)])


def _own_turn(state: State) -> Iterator[str]:
    rules, layout, partner = state.rules, state._layout(), Sides.of(state.rules).partner(state.turn)
    owed = [f"a bonus of {state.bonus}"] if state.bonus else []
    if state.dice:
        owed.append(listed(f"a {face}" for face in state.dice))
    yield f"You are {_names(state, [state.turn])}, with {' and then '.join(owed)} to play."
    if partner is not None:
        moved = ", whose pieces you now move" if state.mover == partner else ""
        yield f"Your partner is {_names(state, [partner])}{moved}."
    if rules.six_counts_seven and 6 in state.dice and YARD not in state.pieces[state.mover]:
        yield "The 6 moves seven, since the yard is empty."
    if layout.again:
        yield "You have earned another throw."
    if rules.three_sixes != "off" and state.sixes:
        two = f"You have thrown two 6s in a row, and a third {_A_THIRD_SIX[rules.three_sixes]}."
        yield "Your run of 6s stands at one." if state.sixes == 1 else two
    if state.tries:
        yield f"You have used {state.tries} of your {rules.entry_tries} tries to enter."


def _table(state: State) -> Iterator[str]:
    rules, seats = state.rules, range(state.rules.players)
    if state.turns_left == 1:
        yield "This is the last turn of the game."
    elif state.turns_left:
        yield f"Turns left, counting this one: {_by_seat(state, _turns_left(state))}."
    if rules.sure_six_after != "off":
        yield f"Misses, of the {rules.sure_six_after} that bring a sure 6: {_by_seat(state, state.misses)}."
    if scores := deciding_scores(state):
        yield f"Standing by {rules.ranking}: {_by_seat(state, scores)}."
    if locked := [seat for seat in seats if not state.unlocked[seat]]:
        yield f"{_names(state, locked)} must still capture to open the lane."
    if finished := state._layout().finished:
        yield f"{_names(state, finished)} {'has' if len(finished) == 1 else 'have'} finished."


def _turns_left(state: State) -> list[int]:
    """Return each seat's turns left, or an empty list if there is no limit."""
    players, in_all = state.rules.players, state.turns_left
    waits = [(seat - state.turn) % players for seat in range(players)]
    return [] if in_all is None else [math.ceil((in_all - wait) / players) for wait in waits]


def _names(state: State, seats: Iterable[int]) -> str:
    return listed(seat_colour(state.rules, seat).name for seat in seats)


def _by_seat(state: State, figures: Iterable[int]) -> str:
    return listed(f"{_names(state, [seat])} {figure}" for seat, figure in enumerate(figures))


def _with_scoreboard(state: State, board: str) -> str:
    """Add a panel for each seat below the SVG of the board, if the rules keep any count."""
    rules = state.rules
    lines = [
        [f"{rules.ranking} {score}" for score in deciding_scores(state)],
        [f"{counted(turns, 'turn')} left" for turns in _turns_left(state)],
        [f"lane {'open' if each else 'locked'}" for each in state.unlocked if rules.capture_to_unlock],
    ]
    if not (lines := [line for line in lines if line]):
        return board
    width, height, panels = _SIDE // rules.players, _LINE * (len(lines) + 1) + 2 * _GAP, []
    for seat, own in enumerate(zip(*lines, strict=True)):
        colour, box = seat_colour(rules, seat), Box(seat * width, _SIDE + _GAP, width, height)
        panels.append(box.rect(fill=colour.fill))
        for row, words in enumerate([colour.name, *own]):
            middle = box.y + _GAP + row * _LINE + _LINE // 2
            panels.append(text(words, (box.centre[0], middle), _LETTERS, colour.ink))
    font = {"font_family": "Helvetica,Arial,sans-serif", "text_anchor": "middle"}
    whole = _SIDE + _GAP + height
    size = {"viewBox": f"0 0 {_SIDE} {whole}", "width": _SIDE, "height": whole}
    return tag("svg", board + tag("g", "".join(panels), **font), xmlns="http://www.w3.org/2000/svg", **size)
