"""NVIDIA's driver, through the package cuda-core. This is all the code that needs a real GPU."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.gpu.kernel import ENTRY
from ludosim.plumbing.errors import InputError

_THREADS_IN_A_BLOCK = 128
_OLDEST, _NEWEST_OF_ITS_OWN = 75, 90  # the driver compiles PTX for any later architecture

_in_use = threading.RLock()


class GpuError(InputError):
    """The GPU cannot do what was asked of it."""


class NoGpu(GpuError):
    """The machine has no GPU that ludosim can use."""


class Array(NamedTuple):
    """An array in the GPU's memory, which is freed when the last reference goes."""

    buffer: Any
    length: int
    like: NDArray[Any]  # an example of the rows' type and shape


class Gpu:
    """The first GPU that the driver shows. Call its methods within `in_use`."""

    def __init__(self) -> None:
        from cuda import core
        from cuda.bindings import driver

        self._cuda: Any = core
        self._driver = driver
        self._device = self._cuda.Device()
        self._device.set_current()
        self._stream = self._device.create_stream()
        self.name: str = self._device.name
        self.processors: int = self._device.properties.multiprocessor_count
        self.free_bytes: int = self._ask("cuMemGetInfo")
        major, minor = self._device.compute_capability
        if 10 * major + minor < _OLDEST:
            raise GpuError(f"the {self.name} has compute capability {major}.{minor}, and 7.5 is needed")
        self.architecture = f"sm_{_NEWEST_OF_ITS_OWN if 10 * major >= _NEWEST_OF_ITS_OWN else _OLDEST}"

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Give the GPU to one of the CPU's threads at a time, and turn the driver's errors into GpuError."""
        with _in_use:
            try:
                self._device.set_current()
                yield
            except self._cuda.CUDAOutOfMemoryError as error:
                raise GpuError(f"the {self.name} has too little free memory") from error
            except self._cuda.CUDAError as error:
                raise GpuError(f"the {self.name} failed ({error})") from error

    def load(self, ptx: bytes) -> Any:
        return self._cuda.ObjectCode.from_ptx(ptx).get_kernel(ENTRY)

    def threads_at_once(self, loaded: Any) -> int:
        """Count the threads of a kernel that run together. The more registers it needs, the fewer do."""
        function = self._ask("cuKernelGetFunction", loaded.handle)  # older drivers take no kernel below
        blocks = self._ask("cuOccupancyMaxActiveBlocksPerMultiprocessor", function, _THREADS_IN_A_BLOCK, 0)
        return self.processors * max(int(blocks), 1) * _THREADS_IN_A_BLOCK

    def _ask(self, name: str, *arguments: Any) -> Any:
        """Call one of the driver's own functions, and return its first answer."""
        status, answer, *_ = getattr(self._driver, name)(*arguments)
        if status != self._driver.CUresult.CUDA_SUCCESS:
            raise GpuError(f"the {self.name} failed ({name}: {status.name})")
        return answer

    def launch(self, loaded: Any, threads: int, *arguments: Any) -> None:
        """Start a kernel and return at once. Kernels and copies run in the order of their calls."""
        if threads:
            shape = self._cuda.LaunchConfig(
                grid=-(-threads // _THREADS_IN_A_BLOCK), block=_THREADS_IN_A_BLOCK
            )
            self._cuda.launch(self._stream, shape, loaded, *_parameters((threads, *arguments)))

    def empty(self, length: int, like: NDArray[Any]) -> Array:
        return Array(
            self._device.allocate(max(length, 1) * row_bytes(like), stream=self._stream), length, like
        )

    def zeros(self, length: int, like: NDArray[Any]) -> Array:
        return self.cleared(self.empty(length, like))

    def cleared(self, array: Array) -> Array:
        array.buffer.fill(0, stream=self._stream)
        return array

    def upload(self, values: NDArray[Any]) -> Array:
        array, values = self.empty(len(values), values[:0].copy()), np.ascontiguousarray(values)
        self._copy(int(array.buffer.handle), values.ctypes.data, values.nbytes)
        return array

    def download(self, array: Array, into: NDArray[Any] | None = None) -> NDArray[Any]:
        """Copy an array from the GPU, after waiting for the kernels that were launched before."""
        values = np.empty((array.length, *array.like.shape[1:]), array.like.dtype) if into is None else into
        self._copy(values.ctypes.data, int(array.buffer.handle), values.nbytes)
        return values

    def _copy(self, target: int, source: int, size: int) -> None:
        """Copy in either direction. The driver tells the GPU's addresses from the CPU's."""
        if size:
            at = self._cuda.Buffer.from_handle
            at(target, size).copy_from(at(source, size), stream=self._stream)
            self._stream.sync()


def row_bytes(like: NDArray[Any]) -> int:
    return like.itemsize * math.prod(like.shape[1:])


def _parameters(argument: Any) -> list[Any]:
    if isinstance(argument, Array):
        return [argument.buffer, np.int64(argument.length)]
    if isinstance(argument, tuple):
        return [parameter for each in argument for parameter in _parameters(each)]
    return [] if argument is None else [np.int64(argument)]


@cache
def is_installed() -> bool:
    return bool(find_spec("cuda") and find_spec("cuda.core"))


def the_gpu() -> Gpu:
    """Return the GPU, or raise NoGpu with the reason why there is none."""
    with _in_use:
        opened = _opened()
    if isinstance(opened, str):
        raise NoGpu(opened)
    return opened


@cache
def _opened() -> Gpu | str:
    """Open the GPU, or return the reason why it cannot be opened."""
    if not is_installed():
        return 'a GPU needs the extra ludosim[gpu]; in its checkout, pip install ".[gpu]"'
    try:
        return Gpu()
    except GpuError as error:
        return str(error)
    except Exception as error:  # the package, the driver's library and the driver have errors of their own
        return f"no NVIDIA GPU answers, so check its driver with `nvidia-smi` ({str(error).rstrip('.')})"
