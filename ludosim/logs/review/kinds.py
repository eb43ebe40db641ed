"""The kinds of mistake, in a player's words. docs/methods/bulk-review.md lists them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ludosim.features.move_arrays import Flags, Moves, ends_in_danger, starts_in_danger

Trait = Callable[[Moves], Flags]
Kinds = NDArray[np.uint32]  # a bit for each of KINDS


def _pairs_count(moves: Moves) -> bool:
    return moves.rules.pairs != "exposed"


# The better move has the trait, and the one that was played lacks it.
_MISSED: dict[str, Trait] = {
    "did not capture": lambda moves: moves.capture,
    "did not enter": lambda moves: moves.enters,
    "did not bring a piece home": lambda moves: moves.reaches_home,
    "did not go into the lane": lambda moves: moves.reaches_lane,
    "left a piece in danger": lambda moves: starts_in_danger(moves) & ~ends_in_danger(moves),
    "passed up a safe square": lambda moves: (
        moves.on_safe_square(moves.end) & ~(moves.enters | moves.repelled)
    ),
    "did not make a pair": lambda moves: moves.makes_pair & moves.on_loop(moves.end) & _pairs_count(moves),
    "did not chase a rival": lambda moves: (moves.hit_worth_after > 0) & (moves.hit_worth_before == 0),
    "passed up a jump": lambda moves: (moves.steps_gained > 0) & ~moves.capture,
}
# The move that was played has the trait, and the better one lacks it.
_COMMITTED: dict[str, Trait] = {
    "left a safe square": lambda moves: moves.on_safe_square(moves.source) & ~moves.safe_after,
    "moved into danger": lambda moves: ends_in_danger(moves) & ~starts_in_danger(moves),
    "broke a pair": lambda moves: moves.breaks_pair & moves.on_loop(moves.source) & _pairs_count(moves),
    "stacked two exposed pieces": lambda moves: moves.makes_pair & ~moves.safe_after,
    "moved a piece in the lane": lambda moves: moves.in_lane,
    "gave up a chase": lambda moves: (moves.hit_worth_before > 0) & (moves.hit_worth_after == 0),
    "entered too soon": lambda moves: moves.enters,
    "made a poor capture": lambda moves: moves.capture,
    "was sent back": lambda moves: moves.repelled,
}
# These fit any mistake, so they are only for those that no kind above fits.
_OF_THE_REST = (
    "moved a front piece, not a back one",
    "moved a back piece, not a front one",
    "spent the wrong dice",
)
KINDS = (*_MISSED, *_COMMITTED, *_OF_THE_REST)


def kinds_that_fit(moves: Moves, played: NDArray[np.int64], better: NDArray[np.int64]) -> Kinds:
    """`played` and `better` are rows of `moves`, one of each for every mistake."""
    fits = [(has := trait(moves))[better] & ~has[played] for trait in _MISSED.values()]
    fits += [(has := trait(moves))[played] & ~has[better] for trait in _COMMITTED.values()]
    is_other, lead = ~np.any(fits, axis=0), moves.progress[played] - moves.progress[better]
    fits += [is_other & (lead > 0), is_other & (lead < 0), is_other & (lead == 0)]
    return (1 << np.arange(len(KINDS), dtype=np.uint32)) @ np.array(fits)  # type: ignore[no-any-return]


def dearest_kinds(
    players: NDArray[np.int32], fitting: Kinds, costs: NDArray[np.float32]
) -> NDArray[np.uint8]:
    """Give each mistake one of the kinds that fit it.

    A player's dearest kind takes all the mistakes that it fits, then the dearest among the rest, and so on.
    So one habit is not split among the kinds that its mistakes happen to fit too.
    """
    kinds, left = np.empty(len(players), np.uint8), np.arange(len(players), dtype=np.uint32)
    while len(left):
        totals = [
            np.bincount(players, costs * (fitting >> kind & 1).astype(bool)) for kind in range(len(KINDS))
        ]
        kinds[left] = dearest = np.argmax(totals, axis=0).astype(np.uint8)[players]
        stays = fitting >> dearest & 1 == 0
        left, players, fitting, costs = left[stays], players[stays], fitting[stays], costs[stays]
    return kinds
