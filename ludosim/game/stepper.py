"""What the states of one set of rules share: the call into the engine, and a cache of `Move` objects."""

from functools import lru_cache
from struct import Struct

from ludosim.engine.batch import NO_SLOT, PIECES
from ludosim.engine.dice import USUAL
from ludosim.engine.packed import BONUS, DICE, MOVER, PIECE_ROWS
from ludosim.engine.rulebook import CompiledRules, compiled_rules
from ludosim.engine.single_step import (
    POSITION_BYTES,
    ROW_BYTES,
    VICTIM_COUNTS,
    VICTIM_PROGRESS,
    kind_of_die,
    step,
)
from ludosim.engine.throws import face_weights_by_kind
from ludosim.engine.vector.subroutine import direct
from ludosim.game.layout import seat_colours, unpack_dice
from ludosim.game.move import Move
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

Listed = tuple[tuple[int, int, tuple[int, ...]], Move, int]  # its place in the order, a move, its slot

KEPT_MOVES = 16_384  # making a move takes longer than all the rest of a step
BEARS_ON_MOVES = MOVER.mask | DICE.mask | BONUS.mask

read_flags = Struct(f"={PIECE_ROWS}xq").unpack_from


class Stepper:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.rulebook = rules, compiled_rules(rules)
        self.dice_vary = bool(self.rulebook[0].dice_vary)
        self._room_for_moves = bytes(int(self.rulebook[0].slots) * ROW_BYTES)
        self.memory_bytes = POSITION_BYTES + len(self._room_for_moves)  # the room that `step` needs
        self._step = direct(step, self.rulebook, bytearray(), 0, 0, 0, 0)
        self._weights: list[list[int]] = face_weights_by_kind(rules).tolist()
        if self.dice_vary:
            self._kind_of_die = direct(kind_of_die, self.rulebook, bytearray())
        self._listed = lru_cache(KEPT_MOVES)(self._list)

    def step(
        self,
        position: bytes | bytearray,
        slot: int = NO_SLOT,
        first: int = 0,
        second: int = 0,
        third: int = 0,
    ) -> bytes:
        """Make a move or a throw. Return the position after it, followed by the rows of its legal moves."""
        memory = bytearray(position + self._room_for_moves)
        return bytes(memory[: self._step(self.rulebook, memory, slot, first, second, third)])

    def face_weights(self, stepped: bytes) -> list[int]:
        """Return whole numbers in proportion to the chances of the next throw's faces."""
        kind = self._kind_of_die(self.rulebook, bytearray(stepped)) if self.dice_vary else USUAL
        return self._weights[kind]

    def moves(self, stepped: bytes, flags: int) -> list[Listed]:
        """List the moves in the bytes that `step` returned, in order."""
        flags &= BEARS_ON_MOVES
        listed = []
        for row in range(POSITION_BYTES, len(stepped), ROW_BYTES):  # a comprehension would cost a call
            listed.append(self._listed(stepped[row : row + ROW_BYTES], flags))
        listed.sort()
        return listed

    def move(self, row: bytes, flags: int) -> Move:
        return self._listed(row, flags & BEARS_ON_MOVES)[1]

    def _list(self, row: bytes, flags: int) -> Listed:
        slot, source, target, end = row[:VICTIM_COUNTS]
        dice = () if flags & BONUS.mask else _spent(unpack_dice(flags), slot)
        return (source, target, dice), Move(source, target, dice, self._captured(row, flags), end), slot

    def _captured(self, row: bytes, flags: int) -> tuple[tuple[int, int], ...]:
        counts, progress = row[VICTIM_COUNTS:VICTIM_PROGRESS], row[VICTIM_PROGRESS:]
        if not any(counts):
            return ()
        colours = enumerate(seat_colours(self.rules, flags))
        places = ((seat, place) for seat, colour in colours for place in range(colour, len(counts), CORNERS))
        return tuple(sorted((seat, progress[place]) for seat, place in places for _ in range(counts[place])))


stepper_for = lru_cache(maxsize=8)(Stepper)


def _spent(dice: tuple[int, ...], slot: int) -> tuple[int, ...]:
    """Return the faces that a slot spends. `dice` ascend, but the engine counts from the highest."""
    if len(dice) <= 1:
        return dice
    spend = slot // PIECES + 1
    return tuple(face for die, face in enumerate(dice, 1) if spend >> (len(dice) - die) & 1)


@lru_cache(maxsize=1024)
def rulebook_ranked_by(rules: Rules, ranking: str) -> CompiledRules:
    return compiled_rules(rules.replace(ranking=ranking))
