"""How compiled code holds a row of bytes.

A CPU holds them as they are. A GPU computes only in words, and would have to cut every result down to a byte
again. So with one lane the byte is held in the top of a word, where it wraps round and compares by itself.
"""

from typing import Any

from llvmlite import ir

from ludosim.engine.vector.compiling import WIDTH
from ludosim.engine.vector.interleaving import REGISTER_OF_BYTES

HELD_BYTES = ir.VectorType(ir.IntType(32), 1) if WIDTH == 1 else REGISTER_OF_BYTES
ROW_SIZE = HELD_BYTES.count * HELD_BYTES.element.width // 8

_TO_THE_TOP = 24


def held(builder: Any, plain: Any) -> Any:
    if WIDTH > 1:
        return plain
    return builder.shl(builder.zext(plain, HELD_BYTES), ir.Constant(HELD_BYTES, _TO_THE_TOP))


def plain(builder: Any, held: Any) -> Any:
    if WIDTH > 1:
        return held
    return builder.trunc(builder.lshr(held, ir.Constant(HELD_BYTES, _TO_THE_TOP)), REGISTER_OF_BYTES)
