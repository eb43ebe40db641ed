"""Which piece is which. The engine keeps pieces sorted, since the rules cannot tell them apart."""

from ludosim.game.layout import Pieces
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number
from ludosim.rules.values import MAX_PIECES


class PieceNumbers:
    """Keeps each piece's number through a game, for a bot that needs to know which piece is which.

    Call its `reset` and `observe` from the bot's own, or inherit them. Pieces are numbered from 0, in
    their order in the first position that it sees. Of several on one place, the lowest number moves or
    is captured.
    """

    # These are class attributes, so that a bot that inherits them need not call a constructor.
    _numbered: Pieces | None = None
    _ascending: Pieces = ()  # the same pieces, sorted as in a state
    _preferred: int | None = None
    _last_moved: int | None = None

    def reset(self) -> None:
        """Forget the game."""
        self._numbered = self._preferred = self._last_moved = None

    def pieces(self, state: State) -> Pieces:
        """As `state.pieces`, but with each seat's pieces by number. Give the game's present state."""
        if self._numbered is None:
            self._numbered = self._ascending = state.pieces
        elif self._ascending != state.pieces:
            raise InputError(
                f"the steps that PieceNumbers has seen do not lead to '{state}'; "
                "call its reset() before each game, and its observe(state, step) for every step"
            )
        return self._numbered

    def prefer(self, number: int) -> None:
        """Let this piece make the next move, if it is one of those on the move's source."""
        with located("a piece's number"):
            self._preferred = whole_number(number, 0, MAX_PIECES - 1)

    def observe(self, state: State, step: Step) -> None:
        """Follow a throw or a move that is made in `state`."""
        numbered = list(self.pieces(state))
        # A throw moves a piece only by a third six, which sends back the one that was moved last.
        if isinstance(step, Move):
            after, mover, first = state.play(step).pieces, state.mover, None
            numbered[mover] = self._moved(numbered[mover], step)
        else:
            after, mover, first = state.roll(*step).pieces, None, self._last_moved
        for seat, wanted in enumerate(after):
            has_changed = seat == mover or wanted != self._ascending[seat]
            if has_changed and wanted != tuple(sorted(numbered[seat])):
                numbered[seat] = _sent_back(numbered[seat], wanted, first)
        self._numbered, self._ascending = tuple(numbered), after

    def _moved(self, own: tuple[int, ...], move: Move) -> tuple[int, ...]:
        moved = self._preferred
        if moved is None or moved >= len(own) or own[moved] != move.source:
            moved = own.index(move.source)
        self._preferred, self._last_moved = None, moved
        return (*own[:moved], move.end, *own[moved + 1 :])


def _sent_back(numbered: tuple[int, ...], wanted: tuple[int, ...], first: int | None) -> tuple[int, ...]:
    """Move the pieces that have left their places to the new place. One step sends all to the same one."""
    free, left = list(wanted), []
    for number in sorted(range(len(numbered)), key=lambda number: (number == first, -number)):
        if numbered[number] in free:
            free.remove(numbered[number])
        else:
            left.append(number)
    return tuple(free[0] if number in left else progress for number, progress in enumerate(numbered))
