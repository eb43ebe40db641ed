"""The longest run of some event among throws, and how often fair dice have one so long or so short."""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

_NEAR_CERTAIN = 0.01  # with a longer run so rare, the chance of having none is not worth working out

Events = NDArray[np.bool_]


def run_lengths(events: Events) -> NDArray[np.int64]:
    """The events in a row before each throw that has none, and then those at the end."""
    return np.diff(np.flatnonzero(~events), prepend=-1, append=len(events)) - 1


def chance_of_one_so_long(length: int, trials: Sequence[int], chance: float) -> float:
    """An upper bound, for lists of so many trials. Such a run begins its list, or follows a failure."""
    starts = sum(1 + (count - length) * (1 - chance) for count in trials if count >= length)
    return min(chance**length * starts, 1)


def chance_of_none_longer(length: int, trials: Sequence[int], chance: float) -> float:
    if chance_of_one_so_long(length + 1, trials, chance) < _NEAR_CERTAIN:
        return 1
    return prod(_none_longer(length, count, chance) for count in trials)


@lru_cache(maxsize=4096)
def _none_longer(length: int, trials: int, chance: float) -> float:
    """Exact, by the Markov chain whose state is the length of the current run."""
    step = np.diag(np.full(length, chance), k=1)
    step[:, 0] = 1 - chance
    return float(np.linalg.matrix_power(step, trials)[0].sum())
