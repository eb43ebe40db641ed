"""The state that a bot is given. Making its moves would be most of a decision's cost, so they are kept."""

import re
from collections import defaultdict
from functools import lru_cache
from operator import itemgetter

from ludosim.engine.packed import BONUS, DICE, MOVER
from ludosim.engine.positions import COLUMNS, SLOT, Bytes, write_moves
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.rules.rules import Rules

Listed = tuple[tuple[int, int, tuple[int, ...]], Move, int]  # its place in the order, a move, its slot
KnownMoves = defaultdict[int, dict[bytes, Listed]]  # by _CONTEXT, and then by the row of `list_moves`

_CONTEXT = MOVER.mask | DICE.mask | BONUS.mask
_ROW = re.compile(b"." * COLUMNS, re.DOTALL)
_MOVE = itemgetter(1)
_MAX_IN_A_CONTEXT = 2000


@lru_cache(maxsize=2)
def known_moves(rules: Rules) -> KnownMoves:
    return defaultdict(dict)


class ListedState(State):
    __slots__ = ("_moves",)

    def list_moves(self, known: KnownMoves, room: Bytes) -> list[Listed]:
        made = known[self._flags & _CONTEXT]
        rows = _ROW.findall(room, 0, COLUMNS * write_moves(self._rulebook, self._position, room))  # type: ignore[call-overload]
        try:
            listed = sorted(map(made.__getitem__, rows))
        except KeyError:
            listed = [
                ((move.source, move.target, move.dice), move, slot)
                for move, slot in self._slots_by_move().items()
            ]
            if len(made) < _MAX_IN_A_CONTEXT:
                row_of = {row[SLOT]: row for row in rows}
                made.update({row_of[each[-1]]: each for each in listed})
        self._moves = tuple(map(_MOVE, listed))
        return listed

    @property
    def moves(self) -> tuple[Move, ...]:
        try:
            return self._moves
        except AttributeError:  # a state that the bot made from this one
            return super().moves
