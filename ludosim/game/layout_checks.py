"""Checking a position that a user gave. Each check returns plain numbers, or says what is impossible."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from ludosim.engine.batch import LONGEST_RUN
from ludosim.engine.dice import THIRD_SIX
from ludosim.engine.pairs import SQUARE_CAPACITY
from ludosim.game.drawing.colours import seat_words
from ludosim.game.layout import Layout, Pieces, all_turns, mover_in
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number
from ludosim.rules.board import START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, board_of, pieces_needed, spelled
from ludosim.rules.sides import Sides
from ludosim.rules.values import MAX_MISSES

IN_SEAT_ORDER = object()  # for `finished`, where the real order is not known


def checked_layout(rules: Rules, pieces: Any, finished: Any = None, **given: Any) -> Layout:
    by_seat, done = checked_pieces(rules, pieces)
    return with_pieces(rules, by_seat, checked_details(rules, done, finished, **given))


def checked_pieces(rules: Rules, given: object) -> tuple[Pieces, tuple[int, ...]]:
    """Return the pieces by seat, and the seats that have enough pieces home to finish."""
    geometry = Geometry.of(rules)
    with located("pieces"):
        pieces = _progress_numbers(rules, geometry, given)
        _check_places(rules, geometry, pieces)
    needed, homes = pieces_needed(rules), geometry.homes
    may_be_done = [seat for seat, own in enumerate(pieces) if max(own) >= homes.start]
    return pieces, tuple(seat for seat in may_be_done if sum(map(pieces[seat].count, homes)) >= needed)


def highest_details(rules: Rules) -> dict[str, int]:
    """Return the highest value of each detail that is one number."""
    return {
        "turn": rules.players - 1,
        "bonus": max(rules.capture_bonus, rules.home_bonus),
        "sixes": LONGEST_RUN if rules.three_sixes == "off" else THIRD_SIX - 1,
        "last": board_of(rules).highest_progress,
        "tries": rules.entry_tries,
    }


def checked_details(rules: Rules, done: tuple[int, ...], finished: Any = None, **given: Any) -> Layout:
    """Check all of a layout but its pieces. The seats in `done` have enough pieces home to finish."""
    layout, highest = Layout((), **given), highest_details(rules)
    layout = layout._replace(
        turn=_number("turn", layout.turn, highest["turn"]),
        dice=_numbers("dice", layout.dice, 1, 6),
        bonus=_number("bonus", layout.bonus, highest["bonus"]),
        sixes=_number("sixes", layout.sixes, highest["sixes"]),
        last=_number("last", layout.last, highest["last"]),
        unlocked=_numbers("unlocked", layout.unlocked, 0, rules.players - 1),
        finished=_checked_finishers(rules, list(done), finished),
        tries=_number("tries", layout.tries, highest["tries"]),
        misses=_checked_misses(rules, layout.misses),
    )
    if layout.tries and rules.entry_tries == 1:
        raise InputError("tries: the rules have entry_tries=1, so none are counted; leave it out")
    if layout.turns_left is not None:
        if rules.turn_limit == "off":
            raise InputError("turns_left: the rules have no turn_limit; leave it out")
        layout = layout._replace(turns_left=_number("turns_left", layout.turns_left, all_turns(rules)))
    if len(layout.dice) > rules.dice:
        raise InputError(f"dice: {len(layout.dice)} are unspent, but the rules have dice={rules.dice}")
    return layout


def _checked_misses(rules: Rules, given: object) -> tuple[int, ...]:
    misses = _numbers("misses", given, 0, MAX_MISSES)
    if misses and len(misses) != rules.players:
        raise InputError(f"misses: give a number for each of the {rules.players} seats")
    if not any(misses):
        return ()
    if rules.sure_six_after == "off":
        raise InputError("misses: the rules have no sure_six_after, so none are counted; leave it out")
    return _numbers("misses", misses, 0, rules.sure_six_after)


def with_pieces(rules: Rules, pieces: Pieces, details: Layout) -> Layout:
    if details.last:
        mover = mover_in(rules, details)
        can_go_back = details.last in pieces[mover] and rules.square(mover, details.last) is not None
        if not (can_go_back and rules.three_sixes == "send_back"):
            raise InputError("last: needs three_sixes=send_back, and a piece of the mover there, on the loop")
    return Layout(pieces, *details[1:])


def _number(name: str, value: object, highest: int) -> int:
    with located(name):
        return whole_number(value, 0, highest)


def listed(value: object) -> list[Any]:
    if type(value) is not list and (isinstance(value, str) or not isinstance(value, Iterable)):
        raise InputError(f"must be a list, not {value!r}")
    return list(value)


def _numbers(name: str, values: object, lowest: int, highest: int) -> tuple[int, ...]:
    with located(name):
        return tuple(whole_number(value, lowest, highest) for value in listed(values))


def _progress_numbers(rules: Rules, geometry: Geometry, given: object) -> Pieces:
    by_seat = list(map(listed, listed(given)))
    if [len(own) for own in by_seat] != [rules.pieces] * rules.players:
        raise InputError(
            f"the rules have players={rules.players} and pieces={rules.pieces}; give that many lists of "
            "that many numbers, with 0 for a piece in the yard"
        )
    furthest = max(geometry.places[-1], geometry.home)
    read = _quick_reader(furthest)
    try:
        return tuple([tuple(map(read, own)) for own in by_seat])
    except (InputError, TypeError):  # the slow way names the seat, and takes unhashable values
        return tuple(_numbers(seat_words(rules, seat), own, 0, furthest) for seat, own in enumerate(by_seat))


@cache
def _quick_reader(highest: int) -> Callable[[Any], int]:
    """Return a cached `whole_number`. The cache tells types apart, since True equals 1 but is refused."""
    return lru_cache(maxsize=1024, typed=True)(partial(whole_number, low=0, high=highest))


def _check_places(rules: Rules, geometry: Geometry, pieces: Pieces) -> None:
    if rules.home_square != "centre" and any(geometry.home_cell in own for own in pieces):
        if rules.home_square == "goal":
            raise InputError(
                f"with home_square=goal there is no centre ({geometry.home}); "
                f"a piece that is home stands on one of {geometry.homes[0]} to {geometry.homes[-1]}"
            )
        raise InputError(
            f"with home_square={rules.home_square}, {geometry.home_cell} is home; write it as {geometry.home}"
        )
    if rules.stacking != "anywhere":
        _check_stacks(rules, geometry, pieces)
    if rules.pairs == "barriers":
        _check_barriers(rules, geometry, pieces)


def _check_barriers(rules: Rules, geometry: Geometry, pieces: Pieces) -> None:
    places = [
        squares[progress]
        for squares, own in zip(shared_places(geometry), pieces, strict=True)
        for progress in own
        if progress != YARD and progress != geometry.home
    ]
    if max(map(places.count, places), default=0) > SQUARE_CAPACITY:
        raise InputError("with pairs=barriers no square holds more than two pieces; move one")


@lru_cache(maxsize=64)
def shared_places(geometry: Geometry) -> list[list[int]]:
    """Number the places by seat and progress, so that only a square of the loop is shared by seats."""
    squares = geometry.square[list(geometry.corners)]
    own_numbers = geometry.board.loop + np.arange(squares.size).reshape(squares.shape)
    return np.where(geometry.on_loop, squares, own_numbers).tolist()  # type: ignore[no-any-return]


def may_stack(rules: Rules, geometry: Geometry, place: int) -> bool:
    """A stack on the start is always allowed, since pieces can begin there or be sent there."""
    if rules.stacking == "anywhere" or place in (YARD, START, geometry.home):
        return True
    return rules.stacking == "safe" and bool(geometry.is_safe[place] or not geometry.on_loop[place])


def _check_stacks(rules: Rules, geometry: Geometry, pieces: Pieces) -> None:
    for seat, own in enumerate(pieces):
        for place in sorted(own):
            if own.count(place) > 1 and not may_stack(rules, geometry, place):
                raise InputError(
                    f"with stacking={rules.stacking}, {seat_words(rules, seat)} cannot have "
                    f"{own.count(place)} pieces on {place}; leave one there"
                )


def _checked_finishers(rules: Rules, done: list[int], given: object) -> tuple[int, ...]:
    sides = Sides.of(rules)
    names = " and ".join(seat_words(rules, seat) for seat in done) or "nobody"
    if given is None and len(done) > 1 and sides.size == 1:
        raise InputError(
            f"finished: {names} have finished; list their seats in their order of finishing, "
            f"such as finished={spelled(tuple(done))}"
        )
    finished = _numbers(
        "finished", done if given is None or given is IN_SEAT_ORDER else given, 0, rules.players - 1
    )
    if sorted(finished) != done:
        raise InputError(f"finished: must list those with enough pieces home: {names}, not {list(finished)}")
    most = rules.players - 1 if rules.play_on or sides.size > 1 else 1
    if len(finished) > most:
        raise InputError(f"finished: the game would have ended before {len(finished)} seats finished")
    return finished


def check_finished_seats(rules: Rules, layout: Layout) -> None:
    """Check the seats that have finished, in a game that goes on."""
    if layout.finished and (mover := mover_in(rules, layout)) in layout.finished:
        raise InputError(
            f"turn: {seat_words(rules, mover)} has finished; give the turn to one who still plays"
        )
    for seat in layout.finished:
        if set(layout.pieces[seat]) - {YARD, *Geometry.of(rules).homes}:
            raise InputError(
                f"pieces: {seat_words(rules, seat)} has finished, so those not home are in its yard (0)"
            )
