"""Between an array of records and rows of lanes, a whole batch at a time: byte `b` of a record is in row `b`.

A record has at least 16 bytes.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH
from ludosim.engine.vector.holding import held, plain
from ludosim.engine.vector.interleaving import BLOCK, REGISTER_OF_BYTES, interleaved, joined, shuffled
from ludosim.engine.vector.lanes import Rows
from ludosim.engine.vector.lowering import RowsType


def read_records(records: NDArray[Any], first: int, rows: Rows) -> None:
    """Lane 0 gets record `first`, which must exist. Lanes past the array's end get its last record."""
    chosen = np.minimum(first + np.arange(WIDTH), len(records) - 1)
    rows.cells[: records.itemsize] = _bytes_of(records)[chosen].T


def write_records(records: NDArray[Any], first: int, rows: Rows) -> None:
    """Lane 0 goes to record `first`, which must exist. Lanes past the array's end go nowhere."""
    written = _bytes_of(records)[first : first + WIDTH]
    written[:] = rows.cells[: records.itemsize, : len(written)].T


def _bytes_of(records: NDArray[Any]) -> NDArray[np.uint8]:
    return records[:, None].view(np.uint8)


def _transposed(builder: Any, registers: list[Any]) -> list[Any]:
    """Sixteen registers hold a square of 16 by 16 bytes in each block."""
    for _ in range(BLOCK.bit_length() - 1):
        pairs = zip(registers[: BLOCK // 2], registers[BLOCK // 2 :], strict=True)
        registers = [half for pair in pairs for half in interleaved(builder, *pair)]
    return registers


def _blocks(context: Any, builder: Any, kind: Any, records: Any, first: Any) -> dict[int, list[Any]]:
    """Where each block lies, by its offset in a record and then by lane. The last two may overlap."""
    array, size = context.make_array(kind)(context, builder, records), kind.dtype.size
    last = builder.sub(array.nitems, first.type(1))
    indices = (builder.add(first, first.type(lane)) for lane in range(WIDTH))
    within = (builder.select(builder.icmp_signed("<", index, last), index, last) for index in indices)
    starts = [cgutils.get_item_pointer(context, builder, kind, array, [index]) for index in within]
    block = ir.VectorType(ir.IntType(8), BLOCK).as_pointer()
    return {
        offset: [builder.bitcast(cgutils.gep_inbounds(builder, start, 0, offset), block) for start in starts]
        for offset in (size - BLOCK, *range(0, size - BLOCK, BLOCK))
    }


def _emit_read(context: Any, builder: Any, signature: Any, values: Any) -> None:
    for offset, addresses in _blocks(context, builder, signature.args[0], *values[:2]).items():
        blocks = [builder.load(address, align=1) for address in addresses]
        registers = [joined(builder, blocks[lane::BLOCK]) for lane in range(BLOCK)]
        for row, register in enumerate(_transposed(builder, registers), offset):
            builder.store(register, cgutils.gep_inbounds(builder, values[2], row))


def _emit_write(context: Any, builder: Any, signature: Any, values: Any) -> None:
    for offset, addresses in _blocks(context, builder, signature.args[0], *values[:2]).items():
        rows = [builder.load(cgutils.gep_inbounds(builder, values[2], offset + row)) for row in range(BLOCK)]
        registers = _transposed(builder, rows)
        for lane in reversed(range(WIDTH)):  # so that the last record is written last by its own lane
            register, start = registers[lane % BLOCK], lane - lane % BLOCK
            block = shuffled(builder, register, register, range(start, start + BLOCK))
            builder.store(block, addresses[lane], align=1)


def _bytes_and_rows(context: Any, builder: Any, signature: Any, values: Any) -> Iterator[tuple[Any, Any]]:
    """With one lane: where each byte of the record lies, and where its row does."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    record = cgutils.get_item_pointer(context, builder, kind, array, [values[1]])
    first_byte = builder.bitcast(record, REGISTER_OF_BYTES.as_pointer())
    for row in range(kind.dtype.size):
        yield cgutils.gep_inbounds(builder, first_byte, row), cgutils.gep_inbounds(builder, values[2], row)


def _emit_read_one(context: Any, builder: Any, signature: Any, values: Any) -> None:
    for byte, row in _bytes_and_rows(context, builder, signature, values):
        builder.store(held(builder, builder.load(byte)), row)


def _emit_write_one(context: Any, builder: Any, signature: Any, values: Any) -> None:
    for byte, row in _bytes_and_rows(context, builder, signature, values):
        builder.store(plain(builder, builder.load(row)), byte)


_EMITTERS = (_emit_read_one, _emit_write_one) if WIDTH == 1 else (_emit_read, _emit_write)
for _function, _emit in zip((read_records, write_records), _EMITTERS, strict=True):
    type_callable(_function)(lambda _: lambda records, first, rows: types.none)
    lower_builtin(_function, types.Array, types.intp, RowsType)(_emit)
