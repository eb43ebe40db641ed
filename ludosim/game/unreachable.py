"""What shows that no game can reach a position, though the engine can play on from it.

Such a position is accepted, since a head start or another program's game may hold one. It is more often a
slip of the hand, so those who judge a user's position say so. A position with no remark may still be one
that no game reaches.
"""

from collections.abc import Iterator
from itertools import combinations

from ludosim.game.drawing.colours import seat_colour
from ludosim.game.state import State
from ludosim.rules.board import YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides


def unreachable_remarks(state: State) -> tuple[str, ...]:
    """Return a sentence for each thing in a position that play cannot bring about."""
    causes = [
        *_shared_squares(state),
        *_locked_lanes(state),
        *_filled_yards(state),
        *_misses_after_a_six(state),
    ]
    return tuple(f"No game can reach this position: {cause}." for cause in causes)


def _shared_squares(state: State) -> Iterator[str]:
    rules, sides = state.rules, Sides.of(state.rules)
    on_the_loop = [
        (seat, progress, square)
        for seat, own in enumerate(state.pieces)
        for progress in sorted(set(own))
        if (square := rules.square(seat, progress)) is not None
    ]
    for (seat, progress, square), (other, others_progress, others_square) in combinations(on_the_loop, 2):
        if square != others_square or sides.are_allied(seat, other):
            continue
        is_safe = Geometry.of(rules).is_safe[[progress, others_progress]].any()
        if not _rivals_may_share(rules, square, bool(is_safe)):
            yield (
                f"{seat_colour(rules, seat).name} on {progress} and {seat_colour(rules, other).name} on "
                f"{others_progress} share a square, but one of them would have been sent back"
            )


def _rivals_may_share(rules: Rules, square: int, is_safe: bool) -> bool:
    """`is_safe` says whether the square is safe for one of the two."""
    is_a_start = square in Geometry.of(rules).starts
    if is_a_start and (rules.captured_to == "start" or rules.pairs == "barriers"):
        return True  # a piece is put there whoever stands there, or enters by breaking a barrier
    may_hold_a_pair = rules.pieces > 1 and (rules.stacking == "anywhere" or is_a_start)
    may_shelter = is_safe or (rules.pairs == "shielded" and may_hold_a_pair)
    if may_shelter and not rules.repel:
        return True
    may_land_on_two = rules.teams or (rules.pairs == "exposed" and may_hold_a_pair)
    return rules.captures_per_landing == "one" and may_land_on_two


def _locked_lanes(state: State) -> Iterator[str]:
    geometry = Geometry.of(state.rules)
    for seat, own in enumerate(state.pieces):
        if not state.unlocked[seat] and any(geometry.turn_off < place <= geometry.home for place in own):
            yield (
                f"{seat_colour(state.rules, seat).name} has a piece past the loop, "
                f"but seat {seat} is not among the unlocked"
            )


def _filled_yards(state: State) -> Iterator[str]:
    rules = state.rules
    if not is_yard_unused(rules):
        return
    for seat, own in enumerate(state.pieces):
        if YARD in own and seat not in state._layout().finished:
            yield (
                f"{seat_colour(rules, seat).name} has a piece in the yard (0), "
                "but under these rules pieces begin on the start (1) and are sent back there"
            )


def _misses_after_a_six(state: State) -> Iterator[str]:
    if state.sixes and state.misses[state.turn]:
        yield f"{seat_colour(state.rules, state.turn).name} has just thrown a 6, but its misses are not 0"
