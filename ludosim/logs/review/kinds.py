"""The kinds of mistake, in a player's words. docs/methods/bulk-review.md lists them."""

from collections.abc import Callable, Iterator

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
_UNNAMED = len(KINDS)
_MISTAKES_AT_ONCE = 1 << 20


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
    kinds = np.full(len(players), _UNNAMED, np.uint8)
    while (kinds == _UNNAMED).any():
        totals = np.zeros((len(KINDS), players.max() + 1))
        for left in _unnamed(kinds):
            own_players, own_fitting, own_costs = players[left].astype(np.intp), fitting[left], costs[left]
            for kind, total in enumerate(totals):
                total += np.bincount(own_players, own_costs * (own_fitting & 1 << kind != 0), len(total))
        dearest_by_player = totals.argmax(axis=0)
        for left in _unnamed(kinds):
            dearest = dearest_by_player[players[left]]
            kinds[left] = np.where(fitting[left] >> dearest & 1, dearest, _UNNAMED)
    return kinds


def _unnamed(kinds: NDArray[np.uint8]) -> Iterator[NDArray[np.intp]]:
    """Yield the rows that have no kind yet, a piece at a time, since a log may have 100 million."""
    for first in range(0, len(kinds), _MISTAKES_AT_ONCE):
        yield first + np.flatnonzero(kinds[first : first + _MISTAKES_AT_ONCE] == _UNNAMED)
