"""LLVM code that widens and narrows lanes.

CPUs treat a register as blocks of 16 bytes, and with AVX2 it is slow to move a byte out of its block. There
a row of words keeps its lanes in the order that interleaving within the blocks leaves: register r of its four
has lanes 4r to 4r + 3 of every block.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from ludosim.engine.vector.compiling import REGISTER_BYTES, WIDTH

BLOCK = 16
REGISTER_OF_BYTES = ir.VectorType(ir.IntType(8), WIDTH)
REGISTER_OF_WORDS = ir.VectorType(ir.IntType(32), max(WIDTH, BLOCK) // 4)

_SHORTS = ir.VectorType(ir.IntType(16), 2 * REGISTER_OF_WORDS.count)
_ON_X86 = {16: "llvm.x86.sse2.pmadd.wd", 32: "llvm.x86.avx2.pmadd.wd", 64: "llvm.x86.avx512.pmaddw.d.512"}
_WORDS_ARE_INTERLEAVED = WIDTH == 32
_INTERLEAVED_PLACES = [
    lane % BLOCK // 4 * REGISTER_OF_WORDS.count + lane // BLOCK * 4 + lane % 4 for lane in range(WIDTH)
]


def shuffled(builder: Any, left: Any, right: Any, places: Sequence[int]) -> Any:
    """A vector of the elements at these places, counting through both vectors as if they were one."""
    chosen = ir.Constant(ir.VectorType(ir.IntType(32), len(places)), list(places))
    return builder.shuffle_vector(left, right, chosen)


def joined(builder: Any, vectors: Sequence[Any]) -> Any:
    """The vectors end to end. Their number is a power of two."""
    if len(vectors) == 1:
        return vectors[0]
    left, right = joined(builder, vectors[: len(vectors) // 2]), joined(builder, vectors[len(vectors) // 2 :])
    return shuffled(builder, left, right, range(2 * left.type.count))


def repeated(builder: Any, number: Any, count: int) -> Any:
    blank = ir.Constant(ir.VectorType(number.type, count), None)
    one = builder.insert_element(blank, number, ir.IntType(32)(0))
    return shuffled(builder, one, one, [0] * count)


def multiply_and_add(builder: Any, left: Any, right: Any) -> Any:
    """Two registers of 16-bit numbers give one of words: each is the sum of two neighbouring products.

    x86 gets its instruction by name: LLVM misses it once it has moved the widening out of a loop.
    """
    factors = [builder.bitcast(register, _SHORTS) for register in (left, right)]
    if builder.module.triple.startswith("x86_64") and BLOCK <= WIDTH <= REGISTER_BYTES:
        kind = ir.FunctionType(REGISTER_OF_WORDS, [_SHORTS, _SHORTS])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, _ON_X86[WIDTH]), factors)
    wide = ir.VectorType(ir.IntType(32), _SHORTS.count)
    terms = builder.mul(*(builder.sext(factor, wide) for factor in factors))
    return builder.add(*(shuffled(builder, terms, terms, range(side, wide.count, 2)) for side in (0, 1)))


def interleaved(builder: Any, left: Any, right: Any) -> list[Any]:
    """A byte of each vector in turn: from the lower half of every block, then from the upper half."""
    halves = ([lane for lane in range(WIDTH) if lane % BLOCK // 8 == half] for half in range(2))
    return [
        shuffled(builder, left, right, [lane + side for lane in half for side in (0, WIDTH)])
        for half in halves
    ]


def words_of(builder: Any, registers: Sequence[Any]) -> Any:
    """A row of words, from the four registers that interleaving twice leaves."""
    words = joined(builder, [builder.bitcast(register, REGISTER_OF_WORDS) for register in registers])
    return words if _WORDS_ARE_INTERLEAVED else shuffled(builder, words, words, _INTERLEAVED_PLACES)


def place_of_word(builder: Any, lane: Any) -> Any:
    if not _WORDS_ARE_INTERLEAVED:
        return lane
    places = ir.Constant.literal_array(list(map(cgutils.int8_t, _INTERLEAVED_PLACES)))
    table = cgutils.global_constant(builder, "places_of_words", places)
    return builder.zext(builder.load(cgutils.gep_inbounds(builder, table, 0, lane)), lane.type)


def emit_widened(builder: Any, lanes: Any, is_mask: bool = False) -> Any:
    """Widen bytes to words. A mask's byte fills its whole word."""
    if not _WORDS_ARE_INTERLEAVED:
        return (builder.sext if is_mask else builder.zext)(lanes, ir.VectorType(ir.IntType(32), WIDTH))

    def doubled(register: Any) -> list[Any]:
        return interleaved(builder, register, register if is_mask else ir.Constant(REGISTER_OF_BYTES, None))

    return words_of(builder, [quarter for half in doubled(lanes) for quarter in doubled(half)])


def emit_narrowed(builder: Any, words: Any) -> Any:
    if not _WORDS_ARE_INTERLEAVED:
        return builder.trunc(words, REGISTER_OF_BYTES)
    size = REGISTER_OF_WORDS.count
    quarters = [
        shuffled(builder, words, words, range(first, first + size)) for first in range(0, WIDTH, size)
    ]
    halves = (_low_halves(builder, quarters[first], quarters[first + 1], 16) for first in (0, 2))
    return _low_halves(builder, next(halves), next(halves), 8)


def _low_halves(builder: Any, left: Any, right: Any, bits: int) -> Any:
    """The low halves of the numbers in two registers, block by block, which undoes `interleaved`."""
    count, in_a_block = 8 * WIDTH // bits, 8 * BLOCK // bits
    places = [
        side + block + place
        for block in range(0, count, in_a_block)
        for side in (0, count)
        for place in range(0, in_a_block, 2)
    ]
    kind = ir.VectorType(ir.IntType(bits), count)
    return shuffled(builder, builder.bitcast(left, kind), builder.bitcast(right, kind), places)
