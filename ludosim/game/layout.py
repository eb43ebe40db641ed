"""A position written out seat by seat, checked, and converted to and from the engine's packed form."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, LONGEST_RUN, PIECES
from ludosim.engine.packed import FLAGS, PackedPositions, flag, packed
from ludosim.engine.pairs import SQUARE_CAPACITY
from ludosim.engine.turn import VOID_SIX
from ludosim.errors import InputError, located
from ludosim.game.drawing.colours import seat_words
from ludosim.inputs import whole_number
from ludosim.rules.board import BOARDS, CORNERS, START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners, pieces_needed, spelled
from ludosim.rules.sides import Sides

IN_SEAT_ORDER = object()  # for `finished`, where the real order is not known


class Layout(NamedTuple):
    pieces: tuple[tuple[int, ...], ...]
    turn: int = 0
    dice: tuple[int, ...] = ()
    bonus: int = 0
    again: bool = False  # another throw is earned, to follow the unspent dice and bonus
    sixes: int = 0
    last: int = 0  # the progress of the piece that a third six would send back
    unlocked: tuple[int, ...] = ()  # seats
    finished: tuple[int, ...] = ()  # seats, in order of finishing
    tries: int = 0
    turns_left: int | None = None  # None for all that the rules give


def starting_layout(rules: Rules, first: int) -> Layout:
    own = (YARD,) * (rules.pieces - rules.start_out) + (START,) * rules.start_out
    return Layout((own,) * rules.players, turn=first)


@lru_cache(maxsize=1024)
def openings(rules: Rules) -> PackedPositions:
    """The starting position, by the seat that begins."""
    return np.concatenate([pack_layout(rules, starting_layout(rules, seat)) for seat in range(rules.players)])


def pack_layout(rules: Rules, layout: Layout) -> PackedPositions:
    seat_corners = corners(rules)
    mover = seat_corners[_mover(rules, layout)]
    home = BOARDS[rules.board].home
    pieces, finished, unlocked = [home] * (CORNERS * PIECES), [EMPTY_CORNER] * CORNERS, [False] * CORNERS
    for seat, own in enumerate(layout.pieces):
        colour = (seat_corners[seat] - mover) % CORNERS
        pieces[PIECES * colour : PIECES * (colour + 1)] = sorted([*own, *[home] * (PIECES - len(own))])
        finished[colour] = layout.finished.index(seat) + 1 if seat in layout.finished else 0
        unlocked[colour] = rules.capture_to_unlock and seat in layout.unlocked
    fields: dict[str, Sequence[int]] = {
        "mover": [mover],
        "turn": [seat_corners[layout.turn]],
        "throw_owed": [layout.again or not (layout.dice or layout.bonus)],
        "dice": sorted(layout.dice, reverse=True),
        "bonus": [layout.bonus],
        "sixes": [layout.sixes],
        "last_moved": [layout.last],
        "finished": finished,
        "unlocked": unlocked,
        "tries": [layout.tries],
        "turns_left": [_all_turns(rules) if layout.turns_left is None else layout.turns_left],
    }
    return packed(pieces, fields)


def _all_turns(rules: Rules) -> int:
    return 0 if rules.turn_limit == "off" else rules.players * rules.turn_limit


def _mover(rules: Rules, layout: Layout) -> int:
    partner = Sides.of(rules).partner(layout.turn)
    if partner is None or not (rules.partner_moves and layout.turn in layout.finished):
        return layout.turn
    ended_the_game = partner in layout.finished and layout.finished[-1] == layout.turn
    return layout.turn if ended_the_game else partner


def seat_colours(rules: Rules, flags: int) -> list[int]:
    """For each seat, how many corners after the mover it sits."""
    mover = flag(flags, FLAGS["mover"])
    return [(corner - mover) % CORNERS for corner in corners(rules)]


def seats_to_act(rules: Rules, positions: PackedPositions) -> NDArray[np.int64]:
    """In each position, the seat that throws or decides."""
    return np.searchsorted(corners(rules), flag(positions["flags"], FLAGS["turn"]))  # type: ignore[no-any-return]


def unpack_pieces(rules: Rules, rows: bytes, flags: int) -> tuple[tuple[int, ...], ...]:
    by_seat = [rows[PIECES * colour : PIECES * (colour + 1)] for colour in seat_colours(rules, flags)]
    if padding := PIECES - rules.pieces:
        by_seat = [own.replace(bytes([BOARDS[rules.board].home]), b"", padding) for own in by_seat]
    return tuple(map(tuple, by_seat))


def unpack_dice(flags: int) -> tuple[int, ...]:
    bits = FLAGS["dice"]
    return tuple(face for die in reversed(range(bits.items)) if (face := flag(flags, bits, die)))


def unpack_layout(rules: Rules, rows: bytes, flags: int) -> Layout:
    colours = list(enumerate(seat_colours(rules, flags)))
    order = {seat: flag(flags, FLAGS["finished"], colour) for seat, colour in colours}
    dice, bonus = unpack_dice(flags), flag(flags, FLAGS["bonus"])
    return Layout(
        pieces=unpack_pieces(rules, rows, flags),
        turn=corners(rules).index(flag(flags, FLAGS["turn"])),
        dice=dice,
        bonus=bonus,
        again=bool((dice or bonus) and flag(flags, FLAGS["throw_owed"])),
        sixes=flag(flags, FLAGS["sixes"]),
        last=flag(flags, FLAGS["last_moved"]),
        unlocked=tuple(seat for seat, colour in colours if flag(flags, FLAGS["unlocked"], colour)),
        finished=tuple(sorted(filter(order.get, order), key=order.__getitem__)),
        tries=flag(flags, FLAGS["tries"]),
        turns_left=None if rules.turn_limit == "off" else flag(flags, FLAGS["turns_left"]),
    )


def checked_layout(rules: Rules, pieces: Any, finished: Any = None, **given: Any) -> Layout:
    """A layout from what a user gave, or an InputError that says why it is impossible."""
    with located("pieces"):
        layout = Layout(_checked_pieces(rules, pieces), **given)
    longest_run = LONGEST_RUN if rules.three_sixes == "off" else VOID_SIX - 1
    layout = layout._replace(
        turn=_number("turn", layout.turn, rules.players - 1),
        dice=_numbers("dice", layout.dice, 1, 6),
        bonus=_number("bonus", layout.bonus, max(rules.capture_bonus, rules.home_bonus)),
        sixes=_number("sixes", layout.sixes, longest_run),
        last=_number("last", layout.last, BOARDS[rules.board].highest_progress),
        unlocked=_numbers("unlocked", layout.unlocked, 0, rules.players - 1),
        finished=_checked_finishers(rules, layout.pieces, finished),
        tries=_number("tries", layout.tries, rules.entry_tries),
    )
    if layout.tries and rules.entry_tries == 1:
        raise InputError("tries: the rules have entry_tries=1, so none are counted; leave it out")
    if layout.turns_left is not None:
        if rules.turn_limit == "off":
            raise InputError("turns_left: the rules have no turn_limit; leave it out")
        layout = layout._replace(turns_left=_number("turns_left", layout.turns_left, _all_turns(rules)))
    if len(layout.dice) > rules.dice:
        raise InputError(f"dice: {len(layout.dice)} are unspent, but the rules have dice={rules.dice}")
    mover = _mover(rules, layout)
    can_go_back = layout.last in layout.pieces[mover] and rules.square(mover, layout.last) is not None
    if layout.last and not (can_go_back and rules.three_sixes == "send_back"):
        raise InputError("last: needs three_sixes=send_back, and a piece of the mover there, on the loop")
    return layout


def _number(name: str, value: object, highest: int) -> int:
    with located(name):
        return whole_number(value, 0, highest)


def listed(value: object) -> list[Any]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"must be a list, not {value!r}")
    return list(value)


def _numbers(name: str, values: object, lowest: int, highest: int) -> tuple[int, ...]:
    with located(name):
        return tuple(whole_number(value, lowest, highest) for value in listed(values))


def _checked_pieces(rules: Rules, given: object) -> tuple[tuple[int, ...], ...]:
    geometry = Geometry.of(rules)
    by_seat = list(map(listed, listed(given)))
    if [len(own) for own in by_seat] != [rules.pieces] * rules.players:
        raise InputError(
            f"the rules have players={rules.players} and pieces={rules.pieces}; give that many lists of "
            "that many numbers, with 0 for a piece in the yard"
        )
    furthest = max(geometry.places[-1], geometry.home)
    pieces = tuple(_numbers(seat_words(rules, seat), own, 0, furthest) for seat, own in enumerate(by_seat))
    if geometry.home_cell not in geometry.places and any(geometry.home_cell in own for own in pieces):
        if rules.home_square == "goal":
            raise InputError(
                f"with home_square=goal there is no centre ({geometry.home}); "
                f"a piece that is home stands on one of {geometry.homes[0]} to {geometry.homes[-1]}"
            )
        raise InputError(
            f"with home_square={rules.home_square}, {geometry.home_cell} is home; write it as {geometry.home}"
        )
    if rules.stacking != "anywhere":
        _check_stacks(rules, pieces)
    if rules.pairs == "barriers":
        places = Counter(
            (seat, progress) if (square := rules.square(seat, progress)) is None else square
            for seat, own in enumerate(pieces)
            for progress in own
            if progress not in (YARD, geometry.home)
        )
        if max(places.values(), default=0) > SQUARE_CAPACITY:
            raise InputError("with pairs=barriers no square holds more than two pieces; move one")
    return pieces


def _check_stacks(rules: Rules, pieces: Sequence[Sequence[int]]) -> None:
    """Pieces come to share the start without a move: by the set-up, or by being sent back."""
    geometry = Geometry.of(rules)
    for seat, own in enumerate(pieces):
        for place in sorted(set(own) - {YARD, START, geometry.home}):
            is_unsafe = geometry.on_loop[place] and not geometry.is_safe[place]
            if own.count(place) > 1 and (rules.stacking == "never" or is_unsafe):
                raise InputError(
                    f"with stacking={rules.stacking}, {seat_words(rules, seat)} cannot have "
                    f"{own.count(place)} pieces on {place}; leave one there"
                )


def _checked_finishers(rules: Rules, pieces: Sequence[Sequence[int]], given: object) -> tuple[int, ...]:
    homes, sides = Geometry.of(rules).homes, Sides.of(rules)
    done = [seat for seat, own in enumerate(pieces) if sum(map(own.count, homes)) >= pieces_needed(rules)]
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
