"""Vectors of unsigned numbers, one lane for each game.

This module says what each operation means, in NumPy; that code runs under `NUMBA_DISABLE_JIT=1`.
`ludosim.engine.vector.lowering` compiles the same operations to LLVM vectors.

Arithmetic wraps round. Lanes hold bytes unless they were `widened` to 32-bit words. A comparison
gives a mask: bytes that are 255 for true and 0 for false, so `mask & value` is the value or 0.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Self, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.vector.compiling import WIDTH

TRUE = LARGEST_BYTE = 255


def _lanewise(operation: np.ufunc, swap: bool = False) -> Callable[["Lanes", "Lanes | int"], "Lanes"]:
    def method(self: "Lanes", other: "Lanes | int") -> "Lanes":
        operands = self.values, _values(other, self.values.dtype)
        result = operation(*(operands[::-1] if swap else operands))
        return Lanes(result * np.uint8(TRUE) if result.dtype == bool else result)

    return method


def _values(operand: "Lanes | int", dtype: np.dtype[Any]) -> NDArray[Any]:
    """NumPy refuses a scalar that does not fit the lanes."""
    return operand.values if isinstance(operand, Lanes) else np.full(WIDTH, int(operand), dtype)


class Lanes:
    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to this class

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values

    __add__ = __radd__ = _lanewise(np.add)
    __sub__, __rsub__ = _lanewise(np.subtract), _lanewise(np.subtract, swap=True)
    __mul__ = __rmul__ = _lanewise(np.multiply)
    __and__ = __rand__ = _lanewise(np.bitwise_and)
    __or__ = __ror__ = _lanewise(np.bitwise_or)
    __xor__ = _lanewise(np.bitwise_xor)
    __lshift__, __rshift__ = _lanewise(np.left_shift), _lanewise(np.right_shift)
    __lt__, __le__ = _lanewise(np.less), _lanewise(np.less_equal)
    __gt__, __ge__ = _lanewise(np.greater), _lanewise(np.greater_equal)

    def __eq__(self, other: "Lanes | int") -> "Lanes":  # type: ignore[override]
        return _lanewise(np.equal)(self, other)

    def __ne__(self, other: "Lanes | int") -> "Lanes":  # type: ignore[override]
        return ~(self == other)

    def __invert__(self) -> "Lanes":
        return Lanes(~self.values)

    def __getitem__(self, lane: int) -> int:
        return int(self.values[lane])


Mask: TypeAlias = Lanes


def filled(value: int) -> Lanes:
    return Lanes(_values(value, np.dtype(np.uint8)))


def where(mask: Mask, chosen: Lanes | int, otherwise: Lanes | int) -> Lanes:
    dtype = next(
        (side.values.dtype for side in (chosen, otherwise) if isinstance(side, Lanes)), np.dtype("u1")
    )
    return Lanes(np.where(mask.values, _values(chosen, dtype), _values(otherwise, dtype)))


def minimum(left: Lanes, right: Lanes | int) -> Lanes:
    return _lanewise(np.minimum)(left, right)


def maximum(left: Lanes, right: Lanes | int) -> Lanes:
    return _lanewise(np.maximum)(left, right)


def widened(lanes: Lanes) -> Lanes:
    return Lanes(lanes.values.astype(np.uint32))


def narrowed(lanes: Lanes) -> Lanes:
    return Lanes(lanes.values.astype(np.uint8))


def lanes_in(mask: Mask) -> int:
    """A mask as a set of bits: bit `i` stands for lane `i`."""
    return sum(1 << int(lane) for lane in np.flatnonzero(mask.values))


def lane_count(lanes: int) -> int:
    return lanes.bit_count()


def first_lane(lanes: int) -> int:
    """The lowest lane in a set of bits that is not empty."""
    return (lanes & -lanes).bit_length() - 1


class Rows:
    """Consecutive rows of a block. `rows[i]` is a whole row, and `rows[i, lane]` one number in it."""

    def __init__(self, cells: NDArray[Any]) -> None:
        self.cells = cells

    @overload
    def __getitem__(self, index: int) -> Lanes: ...
    @overload
    def __getitem__(self, index: tuple[int, int]) -> int: ...
    def __getitem__(self, index: int | tuple[int, int]) -> Lanes | int:
        return int(self.cells[index]) if isinstance(index, tuple) else Lanes(self.cells[index].copy())

    def __setitem__(self, index: int | tuple[int, int], value: Lanes | int) -> None:
        self.cells[index] = value.values if isinstance(value, Lanes) else value


class Field:
    """A named part of a block. `index` is its first row."""

    def __init__(self, count: int, dtype: type[np.unsignedinteger[Any]]) -> None:
        self.count, self.dtype = count, np.dtype(dtype)

    def __set_name__(self, block: type["Block"], name: str) -> None:
        self.index = block.row_count
        block.row_count += self.count * self.dtype.itemsize
        block.fields = block.fields | {name: self}

    def rows_of(self, block: "Block") -> Rows:
        memory = block.cells.cells[self.index : self.index + self.count * self.dtype.itemsize]
        return Rows(memory.reshape(self.count, -1).view(self.dtype))


class Row(Field):
    def __init__(self, dtype: type[np.unsignedinteger[Any]] = np.uint8) -> None:
        super().__init__(1, dtype)

    @overload
    def __get__(self, block: None, owner: type) -> Self: ...
    @overload
    def __get__(self, block: "Block", owner: type) -> Lanes: ...
    def __get__(self, block: "Block | None", owner: type) -> Self | Lanes:
        return self if block is None else self.rows_of(block)[0]

    def __set__(self, block: "Block", value: Lanes) -> None:
        self.rows_of(block)[0] = value


class RowArray(Field):
    def __init__(self, count: int, dtype: type[np.unsignedinteger[Any]] = np.uint8) -> None:
        super().__init__(count, dtype)

    @overload
    def __get__(self, block: None, owner: type) -> Self: ...
    @overload
    def __get__(self, block: "Block", owner: type) -> Rows: ...
    def __get__(self, block: "Block | None", owner: type) -> Self | Rows:
        return self if block is None else self.rows_of(block)


class Block:
    """Named rows of lanes, all zero at first. `cells` views the whole block as rows of bytes.

    In compiled code a block lives on the stack of the function that makes it, so it cannot be returned,
    and its rows have no bounds checks.
    """

    row_count: ClassVar[int] = 0
    needs_zeros: ClassVar[bool] = True  # if False, compiled code leaves whatever the stack held
    fields: ClassVar[dict[str, Field]] = {}

    def __init__(self) -> None:
        self.cells = Rows(np.zeros((self.row_count, WIDTH), np.uint8))
