"""Teaches numba the types of `ludosim.engine.vector.lanes`, as LLVM vectors that suit any CPU."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from ludosim.engine.vector.compiling import ALIGNMENT, WIDTH
from ludosim.engine.vector.holding import HELD_BYTES, ROW_SIZE, held, plain
from ludosim.engine.vector.interleaving import (
    REGISTER_OF_BYTES,
    emit_narrowed,
    emit_widened,
    place_of_word,
    repeated,
)
from ludosim.engine.vector.lanes import (
    Block,
    Row,
    filled,
    first_lane,
    lane_count,
    lanes_in,
    maximum,
    minimum,
    narrowed,
    where,
    widened,
)

BlockClass = TypeVar("BlockClass", bound=type[Block])

_TRIED_FIRST = {"target": "cpu"}  # before the many typing rules that numba has for any target


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.vector = HELD_BYTES if bits == 8 else ir.VectorType(ir.IntType(bits), WIDTH)
        super().__init__(f"Lanes{bits}")


class RowsType(types.Type):  # type: ignore[misc]
    def __init__(self, row: LanesType) -> None:
        self.row = row
        super().__init__(f"Rows{row.bits}")


class BlockType(types.Type):  # type: ignore[misc]
    def __init__(self, block: type[Block]) -> None:
        self.block = block
        super().__init__(f"Block({block.__name__})")


BYTES, WORDS = LanesType(8), LanesType(32)
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
register_model(RowsType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, kind.row.vector.as_pointer())
)
register_model(BlockType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, BYTES.vector.as_pointer())
)


def define(function: Any, result_type: Callable[..., Any], emit: Callable[..., Any], *forms: Any) -> None:
    """Give `function` a typing rule and LLVM code, for each form of arguments."""

    def generic(_: Any, arguments: Any, keywords: Any) -> Any:
        if any(len(form) == len(arguments) and all(map(isinstance, arguments, form)) for form in forms):
            return result_type(*arguments)(*(_unliteral(argument) for argument in arguments))
        return None

    members = {"key": function, "generic": generic, "prefer_literal": True, "metadata": _TRIED_FIRST}
    templates.infer_global(function)(type("LanesTemplate", (templates.AbstractTemplate,), members))
    for form in forms:
        lower_builtin(function, *form)(emit)


def _unliteral(argument: Any) -> Any:
    return (
        types.UniTuple(types.intp, 2) if isinstance(argument, types.BaseTuple) else types.unliteral(argument)
    )


def _common(*operands: Any) -> LanesType:
    """The lanes that operands share. Bytes do not mix with words, and a constant must fit."""
    kinds = {operand for operand in operands if isinstance(operand, LanesType)} or {BYTES}
    if len(kinds) > 1:
        raise TypeError("bytes and words do not mix; use widened() or narrowed()")
    kind = kinds.pop()
    for operand in operands:
        if isinstance(operand, types.IntegerLiteral) and not 0 <= operand.literal_value < 1 << kind.bits:
            raise OverflowError(f"{operand.literal_value} does not fit a lane of {kind.bits} bits")
    return kind


def _element(context: Any, builder: Any, value: Any, given: Any, kind: LanesType) -> Any:
    return context.cast(builder, value, given, types.Integer.from_bitwidth(kind.bits, signed=False))


def _in_every_lane(context: Any, builder: Any, value: Any, given: Any, kind: LanesType) -> Any:
    row = repeated(builder, _element(context, builder, value, given, kind), WIDTH)
    return held(builder, row) if kind == BYTES else row


def _vectors(context: Any, builder: Any, given: Any, values: Any) -> list[Any]:
    """Operands as vectors: a scalar is repeated in every lane."""
    kind = _common(*given)
    return [
        value if isinstance(operand, LanesType) else _in_every_lane(context, builder, value, operand, kind)
        for operand, value in zip(given, values, strict=True)
    ]


def _truths(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, ir.Constant(mask.type, None))


_PAIRS_OF_OPERANDS = (LanesType, LanesType), (LanesType, types.Integer), (types.Integer, LanesType)


def _binary(function: Any, instruction: Callable[..., Any], needs_plain_bytes: bool = False) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = _vectors(context, builder, signature.args, values)
        if needs_plain_bytes and signature.return_type == BYTES:
            return held(builder, instruction(builder, plain(builder, left), plain(builder, right)))
        return instruction(builder, left, right)

    define(function, _common, emit, *_PAIRS_OF_OPERANDS)


def _comparison(function: Any, symbol: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        truths = builder.icmp_unsigned(symbol, *_vectors(context, builder, signature.args, values))
        if _common(*signature.args) == WORDS:
            return held(builder, emit_narrowed(builder, builder.sext(truths, WORDS.vector)))
        return held(builder, builder.sext(truths, REGISTER_OF_BYTES))

    define(function, lambda *operands: _common(*operands) and BYTES, emit, *_PAIRS_OF_OPERANDS)


def _unary(function: Any, given: Any, result: Any, instruction: Callable[..., Any]) -> None:
    define(function, lambda _: result, lambda _, builder, __, values: instruction(builder, *values), (given,))


for _name, _instruction in {
    "add": ir.IRBuilder.add,
    "sub": ir.IRBuilder.sub,
    "mul": ir.IRBuilder.mul,
    "and": ir.IRBuilder.and_,
    "or": ir.IRBuilder.or_,
    "xor": ir.IRBuilder.xor,
    "lshift": ir.IRBuilder.shl,
    "rshift": ir.IRBuilder.lshr,
}.items():
    for _method in (f"__{_name}__", f"__i{_name}__"):
        _binary(getattr(operator, _method), _instruction, _name in ("mul", "lshift", "rshift"))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _comparison(getattr(operator, _name), _symbol)
_binary(
    minimum, lambda builder, left, right: builder.select(builder.icmp_unsigned("<", left, right), left, right)
)
_binary(
    maximum, lambda builder, left, right: builder.select(builder.icmp_unsigned(">", left, right), left, right)
)
_unary(
    operator.invert,
    LanesType,
    BYTES,
    lambda builder, mask: builder.xor(mask, held(builder, ir.Constant(REGISTER_OF_BYTES, -1))),
)
_unary(widened, LanesType, WORDS, lambda builder, lanes: emit_widened(builder, plain(builder, lanes)))
_unary(narrowed, LanesType, BYTES, lambda builder, words: held(builder, emit_narrowed(builder, words)))
_unary(lane_count, types.Integer, types.int64, lambda builder, bits: builder.ctpop(bits))
_unary(first_lane, types.Integer, types.int64, lambda builder, bits: builder.cttz(bits, cgutils.true_bit))
_unary(
    lanes_in,
    LanesType,
    types.int64,
    lambda builder, mask: builder.zext(
        builder.bitcast(_truths(builder, mask), ir.IntType(WIDTH)), ir.IntType(64)
    ),
)


def _emit_filled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _vectors(context, builder, signature.args, values)[0]


def _emit_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    chosen, otherwise = _vectors(context, builder, signature.args[1:], values[1:])
    if signature.return_type == BYTES:
        return builder.select(_truths(builder, values[0]), chosen, otherwise)
    mask = emit_widened(builder, plain(builder, values[0]), is_mask=True)
    words = builder.select(_truths(builder, mask), chosen, otherwise)
    return words if WIDTH == 1 else _fenced(builder, words)


def _fenced(builder: Any, words: Any) -> Any:
    """The same words, hidden from the optimiser, which would fuse a select and a store into a masked store.

    That instruction took a quarter of all the time on AMD CPUs with AVX2.
    """
    floats = ir.VectorType(ir.FloatType(), WIDTH)
    name = f"llvm.arithmetic.fence.v{WIDTH}f32"
    fence = cgutils.get_or_insert_function(builder.module, ir.FunctionType(floats, [floats]), name)
    return builder.bitcast(builder.call(fence, [builder.bitcast(words, floats)]), words.type)


def _emit_lane(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _number_in(builder, signature.args[0], values[0], values[1])


def _number_in(builder: Any, kind: LanesType, row: Any, lane: Any) -> Any:
    numbers = plain(builder, row) if kind == BYTES else row
    return builder.zext(builder.extract_element(numbers, _place_of(builder, kind, lane)), ir.IntType(64))


def _place_of(builder: Any, row: LanesType, lane: Any) -> Any:
    """The mask changes nothing, but shows LLVM that the other rows are not touched."""
    return builder.and_(place_of_word(builder, lane) if row == WORDS else lane, lane.type(WIDTH - 1))


define(operator.getitem, lambda *_: types.int64, _emit_lane, (LanesType, types.Integer))
define(filled, _common, _emit_filled, (types.Integer,))
define(where, lambda _, *sides: _common(*sides), _emit_where, (LanesType, types.Type, types.Type))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Where `rows[row]` or `rows[row, lane]` lies."""
    rows, index = signature.args[:2]
    if isinstance(index, types.Integer):
        return builder.gep(values[0], [context.cast(builder, values[1], index, types.intp)], inbounds=True)
    row, lane = cgutils.unpack_tuple(builder, values[1])
    cells = builder.bitcast(
        builder.gep(values[0], [row], inbounds=True), rows.row.vector.element.as_pointer()
    )
    return builder.gep(cells, [_place_of(builder, rows.row, lane)], inbounds=True)


def _emit_get(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _address(context, builder, signature, values)
    if isinstance(signature.return_type, LanesType):
        return builder.load(address, align=ROW_SIZE)
    if WIDTH == 1:
        row = builder.load(builder.bitcast(address, HELD_BYTES.as_pointer()))
        return _number_in(builder, signature.args[0].row, row, cgutils.intp_t(0))
    return builder.zext(builder.load(address), ir.IntType(64))


def _emit_set(context: Any, builder: Any, signature: Any, values: Any) -> None:
    rows, _, given = signature.args
    address = _address(context, builder, signature, values)
    if isinstance(given, LanesType):
        builder.store(values[2], address, align=ROW_SIZE)
    elif WIDTH == 1:
        row = _in_every_lane(context, builder, values[2], given, rows.row)
        builder.store(row, builder.bitcast(address, HELD_BYTES.as_pointer()))
    else:
        builder.store(_element(context, builder, values[2], given, rows.row), address)


define(operator.getitem, lambda rows, _: rows.row, _emit_get, (RowsType, types.Integer))
define(operator.getitem, lambda *_: types.int64, _emit_get, (RowsType, types.BaseTuple))
define(
    operator.setitem,
    lambda rows, _, value: _common(rows.row, value) and types.none,
    _emit_set,
    (RowsType, types.Integer, LanesType),
    (RowsType, types.BaseTuple, types.Integer),
)


def _field(kind: BlockType, name: str) -> tuple[int, Any]:
    """A field's first row and its numba type."""
    if name == "cells":
        return 0, RowsType(BYTES)
    field = kind.block.fields[name]
    row = LanesType(8 * field.dtype.itemsize)
    return field.index, row if isinstance(field, Row) else RowsType(row)


def _field_address(builder: Any, kind: BlockType, block: Any, name: str) -> Any:
    index, field_type = _field(kind, name)
    row = field_type.row if isinstance(field_type, RowsType) else field_type
    return builder.bitcast(
        builder.gep(block, [cgutils.intp_t(index)], inbounds=True), row.vector.as_pointer()
    )


class _BlockFields(templates.AttributeTemplate):  # type: ignore[misc]
    key = BlockType

    def generic_resolve(self, kind: BlockType, name: str) -> Any:
        return _field(kind, name)[1]


def _emit_getattr(context: Any, builder: Any, kind: BlockType, block: Any, name: str) -> Any:
    address = _field_address(builder, kind, block, name)
    return address if isinstance(_field(kind, name)[1], RowsType) else builder.load(address, align=ROW_SIZE)


def _emit_setattr(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    builder.store(values[1], _field_address(builder, signature.args[0], values[0], name), align=ROW_SIZE)


infer_getattr(_BlockFields)
lower_getattr_generic(BlockType)(_emit_getattr)
lower_setattr_generic(BlockType)(_emit_setattr)


def compiled_block(block: BlockClass) -> BlockClass:
    """Let compiled code make and use a class of blocks."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = cgutils.alloca_once(builder, BYTES.vector, size=block.row_count)
        rows.align = ALIGNMENT
        if block.needs_zeros:
            cgutils.memset(builder, rows, cgutils.intp_t(block.row_count * ROW_SIZE), 0)
        return rows

    type_callable(block)(lambda _: lambda: BlockType(block))
    lower_builtin(block)(emit)
    return block
