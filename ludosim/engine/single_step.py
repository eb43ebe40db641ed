"""One throw or move in one position, and the legal moves after it, in one call. `State` stands on this."""

from typing import Any

from ludosim.engine.batch import NO_SLOT, PIECES, Batch
from ludosim.engine.captures import victim_count
from ludosim.engine.dice import kinds_of_die
from ludosim.engine.landing import aim
from ludosim.engine.packed import POSITION, PackedPosition, pack, unpack
from ludosim.engine.positions import Actions, act
from ludosim.engine.rulebook import CompiledRules, Rulebook
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.engine.vector.lanes import filled
from ludosim.engine.vector.records import record_in
from ludosim.rules.board import CORNERS

POSITION_BYTES = POSITION.itemsize

# The bytes of a move's row. The two `VICTIM_` parts have a byte for each row of `Batch.victim`.
SLOT, SOURCE, TARGET, END, VICTIM_COUNTS = range(5)
VICTIM_PROGRESS = VICTIM_COUNTS + Batch.victim.count
ROW_BYTES = VICTIM_PROGRESS + Batch.victim.count


@quick_kernel
def step(rulebook: CompiledRules, memory: bytearray, slot: int, first: int, second: int, third: int) -> int:
    """Throw these faces, or play the slot, or with zeros and NO_SLOT only settle. Returns the bytes in use.

    `memory` holds the position, which is replaced, and then zeros, which get a row for each legal move.
    It is a bytearray, because making a NumPy array would take longer than the step.
    """
    rules, batch = rulebook[0], Batch()
    step_position(rules, record_in(memory, POSITION), batch, slot, first, second, third)
    rows = 0
    for legal in range(rules.slots):
        if batch.targets[legal, 0]:
            _write_move(rules, batch, legal, memory, POSITION_BYTES + rows * ROW_BYTES)
            rows += 1
    return POSITION_BYTES + rows * ROW_BYTES


@inlined
def step_position(
    rules: Rulebook, position: PackedPosition, batch: Batch, slot: int, first: int, second: int, third: int
) -> None:
    """Replace the position with the one after the step. Lane 0 of the batch then has it, and its moves."""
    actions = Actions()
    unpack(rules, position, batch, 0)
    actions.slot[0] = filled(NO_SLOT)
    actions.slot[0, 0] = slot
    actions.faces[0, 0], actions.faces[1, 0], actions.faces[2, 0] = first, second, third
    act(rules, batch, actions, slot != NO_SLOT)
    pack(rules, batch, 0, position)


@quick_kernel
def kind_of_die(rulebook: CompiledRules, memory: bytearray) -> int:
    """Return the kind of die that the position in `memory` throws next."""
    batch = Batch()
    unpack(rulebook[0], record_in(memory, POSITION), batch, 0)
    return int(kinds_of_die(rulebook[0], batch)[0])


@inlined
def _write_move(rules: Rulebook, batch: Batch, slot: int, memory: Any, row: int) -> None:
    memory[row + END] = aim(rules, batch, batch.pieces[slot % PIECES], batch.targets[slot])[0]
    memory[row + SLOT] = slot
    memory[row + SOURCE] = batch.pieces[slot % PIECES, 0]
    memory[row + TARGET] = batch.targets[slot, 0]
    for landing in range(0, rules.victim_rows, CORNERS):
        for colour in range(1, CORNERS):
            count = victim_count(batch, landing, colour)[0]
            if count:
                memory[row + VICTIM_COUNTS + landing + colour] = count
                memory[row + VICTIM_PROGRESS + landing + colour] = batch.victim[landing + colour, 0]
