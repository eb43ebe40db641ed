"""The race for one place, in which `placed` seats have already finished and take no part."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.network import CERTAIN
from ludosim.engine.batch import EMPTY_CORNER
from ludosim.engine.ending import write_places
from ludosim.engine.packed import FINISHED, OVER, PackedPosition, PackedPositions, flag
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import inlined
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

# The count of finishers is looked up by the bits of the field `finished`.
_ORDERS = np.indices([1 << FINISHED.width] * CORNERS).reshape(CORNERS, -1)
_FINISHER_COUNTS = ((_ORDERS != 0) & (_ORDERS != EMPTY_CORNER)).sum(axis=0, dtype=np.int8)
_FINISHED_MASK = FINISHED.mask


@inlined
def finisher_count(flags: Any) -> Any:
    return _FINISHER_COUNTS[(flags & _FINISHED_MASK) >> FINISHED.shift]


def races_run(rules: Rules, positions: PackedPositions) -> NDArray[np.int64]:
    """Count the places already decided in games that are not over. `Search` takes this as `placed`."""
    if Sides.of(rules).races == 1:
        return np.zeros(len(positions), np.int64)
    return finisher_count(positions["flags"]).astype(np.int64)  # type: ignore[no-any-return]


@inlined
def is_won(flags: Any, teams: int, placed: int) -> Any:
    """Say whether the race is won, for one word of flags or an array. A team needs both its finishers."""
    return (flag(flags, OVER) == 1) | (finisher_count(flags) > (CORNERS if teams else placed))


@inlined
def write_shares_won(
    rules: Rulebook, position: PackedPosition, placed: int, chances: NDArray[np.int32]
) -> None:
    """Write each corner's share of a race that is won. When the turns run out, sides may share it."""
    write_places(rules, position, chances)
    winners = seats = 0
    for seat in range(rules.players):
        if chances[seat] == placed + 1:
            winners, seats = winners | 1 << seat * rules.corner_stride, seats + 1
    sides = seats // 2 if rules.teams else seats
    for corner in range(CORNERS):
        chances[corner] = CERTAIN // sides if winners >> corner & 1 else 0
