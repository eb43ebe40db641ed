"""From a kernel's Python to PTX, the assembly language that NVIDIA's driver compiles for its GPU.

The width of the lanes is fixed for a process, so the compiler has its own process, with LUDOSIM_LANES=1.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from ludosim.engine.vector.helpers import ROLLED_LOOPS, compiled_helper
from ludosim.engine.vector.threads import call_nvvm

_TRIPLE = "nvptx64-nvidia-cuda"
_PTX_VERSION = "+ptx80"  # that of CUDA 12.0, the first to add two 16-bit numbers at once
_NUMBER = ir.IntType(64)
_ALIGNMENT = 16  # Every array starts at a multiple of this, so a thread can read 16 bytes at once.

# Rows stay in registers only where their loops are written out. This many instructions allow that for all
# the rules of one die. With more dice it would take minutes to compile.
_LARGEST_UNROLLED_LOOP = 6000


def ptx_of(function: Any, name: str, constant: Any, examples: list[Any], architecture: str) -> bytes:
    """`function` takes a thread's number, the array `constant`, and then arguments like the `examples`.

    LLVM drops the code that the constant makes unreachable. `name` is the kernel's name in the PTX.
    """
    machine = _machine(architecture)
    with global_compiler_lock:
        module = _linked(function, name, constant, examples)
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    for member in (*module.functions, *module.global_variables):
        if not member.is_declaration and member.name != name:
            member.linkage = "internal"
    for _ in range(2):  # the second pass finds the rows that the first left in memory
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.slp_vectorization = False
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
    return str(machine.emit_assembly(module)).encode()


@cache
def _machine(architecture: str) -> Any:
    llvm.set_option("ludosim", f"-unroll-threshold-aggressive={_LARGEST_UNROLLED_LOOP}")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    return target.create_target_machine(cpu=architecture, features=_PTX_VERSION, opt=3)


def _linked(function: Any, name: str, constant: Any, examples: list[Any]) -> Any:
    """Return the kernel's entry linked with all that it calls, not yet optimised."""
    cpu_target.target_context.refresh()
    body = compiled_helper(function, ROLLED_LOOPS, tuple(map(typeof, (0, constant, *examples))))
    module = llvm.parse_assembly(str(_entry(body, name, constant, examples)))
    linked, waiting = set(), [body.library]
    while waiting:  # link each library after one of its callers, or LLVM would drop it as unused
        if (library := waiting.pop(0)) not in linked:
            linked.add(library)
            module.link_in(library._get_module_for_linking(), preserve=True)
            waiting += getattr(library, "callees", ())
    return module


def _entry(body: Any, name: str, constant: Any, examples: list[Any]) -> ir.Module:
    """Build the function that the driver launches. It takes the count of threads, then the arguments."""
    context = cpu_target.target_context.subtarget(enable_nrt=False)
    module = context.create_module("entry")
    kinds = [_NUMBER, *(kind for example in examples for kind in _parameters(example))]
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), kinds), name)
    function.calling_convention = "ptx_kernel"
    builder, given = ir.IRBuilder(function.append_basic_block()), iter(function.args)
    thread = _thread_number(builder)
    with builder.if_then(builder.icmp_signed("<", thread, next(given))):
        array = context.make_constant_array(builder, typeof(constant), constant)
        arguments = [_argument(context, builder, example, given) for example in examples]
        context.call_internal_no_propagate(builder, body.fndesc, body.signature, [thread, array, *arguments])
    builder.ret_void()
    return module


def _thread_number(builder: Any) -> Any:
    block, size, place = (call_nvvm(builder, f"read.ptx.sreg.{name}.x") for name in ("ctaid", "ntid", "tid"))
    return builder.zext(builder.add(builder.mul(block, size), place), _NUMBER)


def _parameters(example: Any) -> list[Any]:
    """List the LLVM types that carry an argument. An array comes as its address and its length."""
    if isinstance(example, tuple):
        return [kind for field in example for kind in _parameters(field)]
    if isinstance(example, np.ndarray):
        return [cgutils.voidptr_t, _NUMBER]
    return [] if example is None else [_NUMBER]


def _argument(context: Any, builder: Any, example: Any, given: Iterator[Any]) -> Any:
    """Build a value of the example's type from the next parameters."""
    if isinstance(example, tuple):
        fields = [_argument(context, builder, field, given) for field in example]
        return context.make_tuple(builder, typeof(example), fields)
    if not isinstance(example, np.ndarray):
        return context.get_constant_null(types.none) if example is None else next(given)
    address, length = next(given), next(given)
    address.add_attribute("noalias")
    address.attributes.align = _ALIGNMENT
    array = context.make_array(typeof(example))(context, builder)
    row = np.empty((1, *example.shape[1:]), example.dtype)
    context.populate_array(
        array,
        data=builder.bitcast(address, array.data.type),
        shape=[length, *map(_NUMBER, row.shape[1:])],
        strides=list(map(_NUMBER, row.strides)),
        itemsize=row.itemsize,
        meminfo=None,
    )
    return array._getvalue()
