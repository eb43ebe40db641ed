"""Positions from many games, each with its game's number."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.successors import Indices
from ludosim.engine.vector.compiling import quick_kernel


class Sample(NamedTuple):
    games: Indices
    positions: PackedPositions

    def where(self, kept: Any) -> Self:
        """Keep the flagged rows. NumPy's indexing would give up the GIL four times, and slow threads."""
        count = np.count_nonzero(kept)
        chosen = type(self)(np.empty(count, np.int64), np.empty(count, POSITION))
        _copy_kept(self.games, self.positions, kept, chosen.games, chosen.positions)
        return chosen

    @classmethod
    def joined(cls, samples: Sequence[Self]) -> Self:
        games, positions = zip(*samples, strict=True)
        return cls(np.concatenate(games), joined_records(positions))


def joined_records(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """NumPy is slow to concatenate many arrays of records, since it compares their fields."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), parts[0].dtype)


@quick_kernel
def _copy_kept(
    games: Indices,
    positions: PackedPositions,
    kept: NDArray[np.bool_],
    kept_games: Indices,
    kept_positions: PackedPositions,
) -> None:
    count = 0
    for row in range(len(games)):
        if kept[row]:
            kept_games[count], kept_positions[count] = games[row], positions[row]
            count += 1
