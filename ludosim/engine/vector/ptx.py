"""From a kernel's Python to PTX, the assembly language that NVIDIA's driver compiles for its GPU."""

from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import typeof
from numba.core.compiler_lock import global_compiler_lock

from ludosim.engine.vector.standalone import (
    NUMBER,
    argument_like,
    body_for,
    entry_context,
    optimised,
    parameters_for,
    target_named,
)
from ludosim.engine.vector.threads import call_nvvm

_PTX_VERSION = "+ptx80"  # that of CUDA 12.0, the first to add two 16-bit numbers at once
_LEVELS = 3, 3  # of optimisation: the second pass finds the rows that the first left in memory

# Rows stay in registers only where their loops are written out. This many instructions allow that for all
# the rules of one die. With more dice it would take minutes to compile.
_LARGEST_UNROLLED_LOOP = 6000


def ptx_of(function: Any, name: str, constant: Any, examples: list[Any], architecture: str) -> bytes:
    """`function` takes a thread's number, the array `constant`, and then arguments like the `examples`.

    LLVM drops the code that the constant makes unreachable. `name` is the kernel's name in the PTX.
    Call this through `in_compiler_process`.
    """
    machine = _machine(architecture)
    with global_compiler_lock:
        body = body_for(function, (0, constant, *examples))
        module = optimised(str(_entry(body, name, constant, examples)), [body], [name], machine, *_LEVELS)
    return str(machine.emit_assembly(module)).encode()


@cache
def _machine(architecture: str) -> Any:
    llvm.set_option("ludosim", f"-unroll-threshold-aggressive={_LARGEST_UNROLLED_LOOP}")
    target = target_named("nvptx64-nvidia-cuda")
    return target.create_target_machine(cpu=architecture, features=_PTX_VERSION, opt=3)


def _entry(body: Any, name: str, constant: Any, examples: list[Any]) -> ir.Module:
    """Build the function that the driver launches. It takes the count of threads, then the arguments."""
    context = entry_context()
    module = context.create_module("entry")
    kinds = [NUMBER, *parameters_for(tuple(examples))]
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), kinds), name)
    function.calling_convention = "ptx_kernel"
    builder, given = ir.IRBuilder(function.append_basic_block()), iter(function.args)
    thread = _thread_number(builder)
    with builder.if_then(builder.icmp_signed("<", thread, next(given))):
        array = context.make_constant_array(builder, typeof(constant), constant)
        arguments = [argument_like(context, builder, example, given) for example in examples]
        context.call_internal_no_propagate(builder, body.fndesc, body.signature, [thread, array, *arguments])
    builder.ret_void()
    return module


def _thread_number(builder: Any) -> Any:
    block, size, place = (call_nvvm(builder, f"read.ptx.sreg.{name}.x") for name in ("ctaid", "ntid", "tid"))
    return builder.zext(builder.add(builder.mul(block, size), place), NUMBER)
