"""Random numbers for learning. They come from the engine's streams, since NumPy may change its own."""

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.streams import DRAW_BITS, STREAMS_PER_GAME, next_draw, seeded
from ludosim.engine.vector.compiling import quick_kernel

_FIRST_STREAM = 1 << 61  # far beyond the games of any match, so that no match has dice that were learned from
_STREAMS_PER_ROUND = 16


class Draws:
    """The random numbers of one round of one training. Each call takes a stream of its own."""

    def __init__(self, seed: int, round_number: int) -> None:
        self._seed, self._stream = seed, _FIRST_STREAM + _STREAMS_PER_ROUND * round_number

    def bits(self, shape: int | tuple[int, ...]) -> NDArray[np.int64]:
        """Draw numbers of DRAW_BITS bits."""
        numbers = np.empty(shape, np.int64)
        _fill(self._seed, *divmod(self._stream, STREAMS_PER_GAME), numbers.reshape(-1))
        self._stream += 1
        return numbers

    def below(self, limit: int, shape: int | tuple[int, ...]) -> NDArray[np.int64]:
        return self.bits(shape) * limit >> DRAW_BITS

    def around_zero(self, spread: float, shape: int | tuple[int, ...]) -> NDArray[np.float64]:
        """Draw uniform numbers around 0, with a standard deviation of `spread`."""
        return (self.bits(shape) / (1 << DRAW_BITS) - 0.5) * (3.4641 * spread)


@quick_kernel
def _fill(seed: int, game: int, stream: int, numbers: NDArray[np.int64]) -> None:
    low, high = seeded(seed, game, stream)
    for index in range(len(numbers)):
        numbers[index], low, high = next_draw(low, high)
