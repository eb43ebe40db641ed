"""A position of one game, over the same compiled rules that play the millions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import (
    BONUS,
    MOVER,
    OVER,
    PIECE_ROWS,
    SIXES,
    TRIES,
    TURN,
    TURNS_LEFT,
    UNLOCKED,
    Positions,
    flag,
)
from ludosim.engine.positions import after_moves, after_throws, list_moves, places_in, settled
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.errors import InputError, located
from ludosim.game.drawing.colours import seat_words
from ludosim.game.drawing.marks import piece_marks, svg, turn_mark
from ludosim.game.drawing.text_board import draw_board
from ludosim.game.layout import (
    Layout,
    checked_layout,
    listed,
    pack_layout,
    seat_colours,
    starting_layout,
    unpack_dice,
    unpack_layout,
    unpack_pieces,
)
from ludosim.game.move import Move
from ludosim.game.notation import read_notation, write_notation
from ludosim.game.scores import deciding_scores
from ludosim.inputs import whole_number, yes_or_no
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import MAX_DICE, Rules, corners


class State:
    """An immutable position. Make one with `start`, `of` or `parse`, and go on with `roll` and `play`."""

    __slots__ = ("_bytes", "_flags", "_position", "_rulebook", "_rules", "_slots")

    def __init__(self, rules: Rules, rulebook: CompiledRules, position: Positions) -> None:
        self._rules, self._rulebook, self._position = rules, rulebook, position
        self._bytes = position.tobytes()
        self._flags = memoryview(self._bytes)[PIECE_ROWS:].cast("q")[0]
        self._slots: dict[Move, int] | None = None

    @classmethod
    def start(cls, rules: Rules, first: int = 0) -> Self:
        """The position before seat `first` makes the first throw."""
        with located("first"):
            first = whole_number(first, 0, _checked(rules).players - 1)
        return cls._set_up(rules, starting_layout(rules, first))

    @classmethod
    def of(
        cls,
        rules: Rules,
        pieces: Sequence[Sequence[int]],
        turn: int = 0,
        sixes: int = 0,
        unlocked: Sequence[bool] | None = None,
        finished: Sequence[int] | None = None,
    ) -> Self:
        """A position in which seat `turn` is to throw.

        `pieces` and `unlocked` go by seat. `finished` lists the seats that have finished, in their order;
        it is needed only when several have.
        """
        players = _checked(rules).players
        with located("unlocked"):
            by_seat = [False] * players if unlocked is None else list(map(yes_or_no, listed(unlocked)))
            if len(by_seat) != players:
                raise InputError(f"give true or false for each of the {players} seats")
        seats = [seat for seat in range(players) if by_seat[seat]]
        return cls._set_up(
            rules, checked_layout(rules, pieces, finished, turn=turn, sixes=sixes, unlocked=seats)
        )

    @classmethod
    def parse(cls, text: str, rules: Rules | None = None) -> Self:
        """The position that `str` wrote. If the text names no rules, it has `rules`, or classic."""
        if not isinstance(text, str):
            raise InputError(f"a position must be text, such as '0,0,0,5/0,0,0,0 turn=1', not {text!r}")
        return cls._set_up(*read_notation(text, rules and _checked(rules)))

    @classmethod
    def _set_up(cls, rules: Rules, layout: Layout) -> Self:
        rulebook = compiled_rules(rules)
        state = cls(rules, rulebook, pack_layout(rules, layout))
        mover = state.mover
        state = state._then(settled(rulebook, state._position).positions)
        if state.over and (layout.dice or layout.bonus or layout.sixes or layout.last or layout.tries):
            raise InputError(
                "the game is over, so it has no dice, bonus, sixes, tries or last piece; leave them out"
            )
        if not state.over and mover in layout.finished:
            raise InputError(
                f"turn: {seat_words(rules, mover)} has finished; give the turn to one who still plays"
            )
        for seat in () if state.over else layout.finished:
            if set(layout.pieces[seat]) - {YARD, *Geometry.of(rules).homes}:
                raise InputError(
                    f"pieces: {seat_words(rules, seat)} has finished, so those not home are in its yard (0)"
                )
        return state

    def _then(self, position: Positions) -> Self:
        return type(self)(self._rules, self._rulebook, position)

    def roll(self, *faces: int) -> Self:
        """The position after a throw. If it allows no move, the turn has already gone on."""
        if self.over or self.dice or self.bonus:
            raise InputError("the game is over" if self.over else "a move is due, not a throw; see .moves")
        if len(faces) != self._rules.dice:
            raise InputError(
                f"the rules have dice={self._rules.dice}; give that many faces, not {len(faces)}"
            )
        with located("a face"):
            thrown = [whole_number(face, 1, 6) for face in faces] + [0] * (MAX_DICE - len(faces))
        return self._then(
            after_throws(self._rulebook, self._position, np.array([thrown], np.uint8)).positions
        )

    def play(self, move: Move) -> Self:
        """The position after one of `moves`."""
        slot = self._slot_of(move)
        if slot is None:
            legal = ", ".join(map(str, self.moves)) or "none"
            raise InputError(f"{move!r} is not a legal move here; the legal moves are: {legal}")
        return self._then(after_moves(self._rulebook, self._position, np.array([slot], np.uint8)).positions)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The distinct legal moves, by source, target and dice; none while a throw is awaited."""
        return tuple(self._slots_by_move())

    def _slot_of(self, move: object) -> int | None:
        return next((slot for legal, slot in self._slots_by_move().items() if legal == move), None)

    def _slots_by_move(self) -> dict[Move, int]:
        if self._slots is None:
            dice = () if self.bonus else self.dice
            rows = list_moves(self._rulebook, self._position).tolist()
            found = sorted(
                (source, target, _spent(dice, slot), self._captured(victims), end, slot)
                for slot, source, target, end, *victims in rows
            )
            self._slots = {Move(*fields): slot for *fields, slot in found}  # type: ignore[arg-type]
        return self._slots

    def _captured(self, victims: list[int]) -> tuple[tuple[int, int], ...]:
        rows = len(victims) // 2
        counts, progress = victims[:rows], victims[rows:]
        if not any(counts):
            return ()
        colours = enumerate(seat_colours(self._rules, self._flags))
        seat_rows = ((seat, row) for seat, colour in colours for row in range(colour, rows, CORNERS))
        return tuple(sorted((seat, progress[row]) for seat, row in seat_rows for _ in range(counts[row])))

    @property
    def rules(self) -> Rules:
        """The rules of its game."""
        return self._rules

    @property
    def pieces(self) -> tuple[tuple[int, ...], ...]:
        """The progress of each seat's pieces, ascending."""
        return unpack_pieces(self._rules, self._bytes, self._flags)

    @property
    def turn(self) -> int:
        """The seat that throws or decides."""
        return corners(self._rules).index(flag(self._flags, TURN))

    @property
    def mover(self) -> int:
        """The seat whose pieces move: the partner of `turn` once that has finished, under `partner_moves`."""
        return corners(self._rules).index(flag(self._flags, MOVER))

    @property
    def dice(self) -> tuple[int, ...]:
        """The unspent faces, ascending."""
        return unpack_dice(self._flags)

    @property
    def bonus(self) -> int:
        """The steps of the bonus move that is owed, or 0."""
        return int(flag(self._flags, BONUS))

    @property
    def sixes(self) -> int:
        """The run of sixes in this turn."""
        return int(flag(self._flags, SIXES))

    @property
    def tries(self) -> int:
        """The failed tries to enter in this turn. They are counted only where `entry_tries` is above 1."""
        return int(flag(self._flags, TRIES))

    @property
    def turns_left(self) -> int | None:
        """Those of the whole table, this one included; None without a `turn_limit`."""
        return None if self._rules.turn_limit == "off" else int(flag(self._flags, TURNS_LEFT))

    @property
    def unlocked(self) -> tuple[bool, ...]:
        """For each seat, whether its lane is open. Without `capture_to_unlock` all are."""
        always = not self._rules.capture_to_unlock
        colours = seat_colours(self._rules, self._flags)
        return tuple(always or flag(self._flags, UNLOCKED, colour) == 1 for colour in colours)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(flag(self._flags, OVER))

    @property
    def places(self) -> tuple[int, ...] | None:
        """Each seat's place, from 1, once the game is over."""
        return tuple(places_in(self._rulebook, self._position)[0].tolist()) if self.over else None

    def picture(self) -> str:
        """The board as text."""
        return draw_board(self._rules, self._layout(), self.places, deciding_scores(self))

    def svg(self) -> str:
        """The board as an SVG picture, which is how Jupyter shows a state."""
        return svg(self._rules, [*piece_marks(self._rules, self.pieces), *self._turn_marks()], str(self))

    _repr_svg_ = svg

    def _turn_marks(self) -> list[str]:
        return [] if self.over else [turn_mark(self._rules, self.turn, self.dice, self.bonus)]

    def _layout(self) -> Layout:
        return unpack_layout(self._rules, self._bytes, self._flags)

    def __str__(self) -> str:
        return write_notation(self._rules, self._layout())

    def __repr__(self) -> str:
        return f"State.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (self._bytes, self._rules) == (other._bytes, other._rules)

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __reduce__(self) -> tuple[Any, ...]:
        # The notation is a fixed format; the packed bytes are not.
        return State.parse, (str(self),)


def _checked(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be ludosim.Rules, such as Rules.preset('classic'), not {rules!r}")
    return rules


def _spent(dice: tuple[int, ...], slot: int) -> tuple[int, ...]:
    """The faces that a slot spends, out of ascending dice. The engine counts dice from the highest."""
    if len(dice) <= 1:
        return dice
    spend = slot // PIECES + 1
    return tuple(face for die, face in enumerate(dice, 1) if spend >> (len(dice) - die) & 1)
