"""Compiling the engine's source to code that runs without Python: for a GPU, or as WebAssembly.

The lanes' width and the meaning of `kernel` are fixed for a process, so the compiler has one of its own.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, TypeVar

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.registry import cpu_target

from ludosim.engine.vector.compiling import python_command
from ludosim.engine.vector.helpers import ROLLED_LOOPS, TARGET_VARIABLE, compiled_helper

R = TypeVar("R")

NUMBER = ir.IntType(64)
ARRAY_ALIGNMENT = 16  # Every array starts at a multiple of this, so code can read 16 bytes at once.

_COMPILER = "from ludosim.engine.vector.standalone import answer_parent; answer_parent()"


class CompilerError(RuntimeError):
    """The compiler's process failed. The message is the end of what it printed."""


def in_compiler_process(target: str, function: Callable[..., R], *arguments: Any) -> R:
    """Call the function in a new process, in which the engine has one lane and kernels are helpers."""
    settings = {"LUDOSIM_LANES": "1", "NUMBA_DISABLE_JIT": "0", "NUMBA_BOUNDSCHECK": "0"}
    done = subprocess.run(
        python_command(_COMPILER),
        input=pickle.dumps((function, arguments)),
        capture_output=True,
        env=os.environ | settings | {TARGET_VARIABLE: target},
    )
    if done.returncode:
        raise CompilerError(done.stderr.decode(errors="replace").strip()[-300:])
    result: R = pickle.loads(done.stdout)
    return result


def answer_parent() -> None:
    """The other end of `in_compiler_process`."""
    function, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(function(*arguments), sys.stdout.buffer)


def body_for(function: Any, examples: Iterable[Any]) -> Any:
    """Compile a function for arguments like these, but do not optimise it yet."""
    cpu_target.target_context.refresh()
    return compiled_helper(function, ROLLED_LOOPS, tuple(map(typeof, examples)))


def entry_context() -> Any:
    """The context in which to build the functions that the outside calls."""
    return cpu_target.target_context.subtarget(enable_nrt=False)


def optimised(entries: str, bodies: Iterable[Any], names: Collection[str], machine: Any, *levels: int) -> Any:
    """Link the entries' LLVM code with all that they call, and optimise it at each level in turn.

    Only the functions in `names` stay visible.
    """
    module = llvm.parse_assembly(entries)
    linked, waiting = set(), [body.library for body in bodies]
    while waiting:  # link each library after one of its callers, or LLVM would drop it as unused
        if (library := waiting.pop(0)) not in linked:
            linked.add(library)
            module.link_in(library._get_module_for_linking(), preserve=True)
            waiting += getattr(library, "callees", ())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for member in (*module.functions, *module.global_variables):
        if not member.is_declaration and member.name not in names:
            member.linkage = "internal"
    for level in levels:
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization = tuning.slp_vectorization = False
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
    return module


def target_named(triple: str) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple(triple)


def parameters_for(example: Any) -> list[Any]:
    """List the LLVM types that carry an argument. An array comes as its address and its length."""
    if isinstance(example, tuple):
        return [kind for field in example for kind in parameters_for(field)]
    if isinstance(example, np.ndarray):
        return [cgutils.voidptr_t, NUMBER]
    return [] if example is None else [NUMBER]


def argument_like(context: Any, builder: Any, example: Any, given: Iterator[Any]) -> Any:
    """Build a value of the example's type from the next parameters."""
    if isinstance(example, tuple):
        fields = [argument_like(context, builder, field, given) for field in example]
        return context.make_tuple(builder, typeof(example), fields)
    if not isinstance(example, np.ndarray):
        return context.get_constant_null(types.none) if example is None else next(given)
    address, length = next(given), next(given)
    address.add_attribute("noalias")
    address.attributes.align = ARRAY_ALIGNMENT
    return array_on(context, builder, typeof(example), address, [length, *map(NUMBER, example.shape[1:])])


def array_on(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """Build a contiguous array on memory that it does not own."""
    array, strides = context.make_array(kind)(context, builder), [NUMBER(item_bytes(context, kind))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(address, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def item_bytes(context: Any, kind: Any) -> int:
    return int(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
