"""A position of one game, over the same compiled rules that play the millions."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Self, TypeVar, cast

import numpy as np

from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import (
    BONUS,
    DICE,
    MOVER,
    OVER,
    POSITION,
    SIXES,
    TRIES,
    TURN,
    TURNS_LEFT,
    UNLOCKED,
    PackedPositions,
    flag,
)
from ludosim.engine.positions import figures_in, places_in
from ludosim.engine.single_step import POSITION_BYTES
from ludosim.game.drawing.marks import piece_marks, svg, turn_mark
from ludosim.game.drawing.text_board import draw_board
from ludosim.game.layout import (
    Layout,
    all_turns,
    lacks_turns_left,
    layout_bytes,
    seat_colours,
    starting_layout,
    unpack_dice,
    unpack_layout,
    unpack_misses,
    unpack_pieces,
)
from ludosim.game.layout_checks import check_finished_seats, checked_layout, listed
from ludosim.game.move import Move
from ludosim.game.notation import read_notation, write_notation
from ludosim.game.stepper import Listed, Stepper, read_flags, rulebook_ranked_by, stepper_for
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number, yes_or_no
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import reported_ranking

T = TypeVar("T")

_IS_OVER, _A_MOVE_IS_DUE = OVER.mask, DICE.mask | BONUS.mask
CANNOT_BE_THROWN = "cannot be thrown here"
_NO_THROW_IS_DUE = _IS_OVER | _A_MOVE_IS_DUE
_MOVE = itemgetter(1)


class State:
    """An immutable position. Make one with `start`, `of` or `parse`, and go on with `roll` and `play`."""

    __slots__ = ("_flags", "_listed", "_moves", "_rules", "_stepped", "_stepper")

    def __init__(self, stepper: Stepper, stepped: bytes) -> None:
        """`stepped` is a settled position, perhaps followed by the rows of its moves: see `Stepper.step`."""
        self._stepper, self._rules, self._stepped = stepper, stepper.rules, stepped
        self._flags: int = read_flags(stepped)[0]
        self._listed: Sequence[Listed] = ()
        self._moves: tuple[Move, ...] = ()

    @classmethod
    def _at(cls, rules: Rules, position: PackedPositions) -> Self:
        """Settle an array of one packed position, and make a state of it."""
        stepper = stepper_for(rules)
        return cls(stepper, stepper.step(position.tobytes()))

    @classmethod
    def start(cls, rules: Rules, first: int = 0) -> Self:
        """The position before seat `first` makes the first throw."""
        with located("first"):
            first = whole_number(first, 0, _checked(rules).players - 1)
        return cls._set_up(rules, starting_layout(rules, first))

    @classmethod
    def of(
        cls,
        rules: Rules,
        pieces: Sequence[Sequence[int]],
        turn: int = 0,
        sixes: int = 0,
        unlocked: Sequence[bool] | None = None,
        finished: Sequence[int] | None = None,
        turns_left: int | None = None,
        misses: Sequence[int] = (),
    ) -> Self:
        """A position in which seat `turn` is to throw.

        `pieces`, `unlocked` and `misses` go by seat. `finished` lists the seats that have finished, in their
        order; it is needed only when several have. Under a `turn_limit`, a position in mid-game needs
        `turns_left` before it can be judged.
        """
        players = _checked(rules).players
        with located("unlocked"):
            by_seat = [False] * players if unlocked is None else list(map(yes_or_no, listed(unlocked)))
            if len(by_seat) != players:
                raise InputError(f"give true or false for each of the {players} seats")
        seats = [seat for seat in range(players) if by_seat[seat]]
        details = {
            "turn": turn,
            "sixes": sixes,
            "unlocked": seats,
            "turns_left": turns_left,
            "misses": misses,
        }
        return cls._set_up(rules, checked_layout(rules, pieces, finished, **details))

    @classmethod
    def parse(cls, text: str, rules: Rules | None = None) -> Self:
        """The position that `str` wrote. If the text names no rules, it has `rules`, or classic."""
        if not isinstance(text, str):
            raise InputError(f"a position must be text, such as '0,0,0,5/0,0,0,0 turn=1', not {text!r}")
        return cls._set_up(*read_notation(text, rules and _checked(rules)))

    @classmethod
    def _set_up(cls, rules: Rules, layout: Layout) -> Self:
        stepper = stepper_for(rules)
        kind = cast(type[Self], _StateWithoutTurnsLeft) if lacks_turns_left(rules, layout) else cls
        state = kind(stepper, stepper.step(layout_bytes(rules, layout)))
        if not state.over:
            check_finished_seats(rules, layout)
            return state
        # A last throw that allows no move ends the game too, and such a position is sound.
        before_the_turn = layout._replace(dice=(), bonus=0, sixes=0, last=0, tries=0)
        if layout != before_the_turn and cls._set_up(rules, before_the_turn).over:
            raise InputError(
                "the game is over, so it has no dice, bonus, sixes, tries or last piece; leave them out"
            )
        return state

    def roll(self, *faces: int) -> Self:
        """The position after a throw. If it allows no move, the turn has already gone on."""
        if self._flags & _NO_THROW_IS_DUE:
            raise InputError("the game is over" if self.over else "a move is due, not a throw; see .moves")
        if len(faces) != self._rules.dice:
            raise InputError(
                f"the rules have dice={self._rules.dice}; give that many faces, not {len(faces)}"
            )
        for face in faces:
            if type(face) is not int or not 1 <= face <= 6:
                with located("a face"):
                    return self.roll(*(whole_number(face, 1, 6) for face in faces))
        stepper = self._stepper
        if stepper.dice_vary and (why := why_not_thrown(self, faces[0])):
            raise InputError(why)
        return type(self)(stepper, stepper.step(self._stepped[:POSITION_BYTES], NO_SLOT, *faces))

    def play(self, move: Move) -> Self:
        """The position after one of `moves`."""
        slot, stepper = self._slot_of(move), self._stepper
        if slot is None:
            legal = ", ".join(map(str, self.moves)) or "none"
            raise InputError(f"{move!r} is not a legal move here; the legal moves are: {legal}")
        return type(self)(stepper, stepper.step(self._stepped[:POSITION_BYTES], slot))

    @property
    def moves(self) -> tuple[Move, ...]:
        """The distinct legal moves, by source, target and dice; none while a throw is awaited."""
        if not self._moves and self._flags & _A_MOVE_IS_DUE:
            self._moves = tuple(map(_MOVE, self._listed or self._list_moves()))
        return self._moves

    def _list_moves(self) -> Sequence[Listed]:
        stepped = self._stepped if len(self._stepped) > POSITION_BYTES else self._stepper.step(self._stepped)
        self._listed = self._stepper.moves(stepped, self._flags)
        return self._listed

    def _slot_of(self, move: object) -> int | None:
        for _, legal, slot in self._listed or self._list_moves():
            if legal is move:  # the usual case, and far cheaper than comparing
                return slot
        return next((slot for _, legal, slot in self._listed if legal == move), None)

    def _slots_by_move(self) -> dict[Move, int]:
        return {move: slot for _, move, slot in self._listed or self._list_moves()}

    @property
    def _bytes(self) -> bytes:
        return self._stepped[:POSITION_BYTES]

    @property
    def _position(self) -> PackedPositions:
        return np.frombuffer(bytearray(self._bytes), POSITION)

    @property
    def rules(self) -> Rules:
        """The rules of the game."""
        return self._rules

    @property
    def pieces(self) -> tuple[tuple[int, ...], ...]:
        """The progress of each seat's pieces, ascending."""
        return unpack_pieces(self._rules, self._stepped, self._flags)

    @property
    def turn(self) -> int:
        """The seat that throws or decides."""
        return corners(self._rules).index(flag(self._flags, TURN))

    @property
    def mover(self) -> int:
        """The seat whose pieces move: the partner of `turn` once that has finished, under `partner_moves`."""
        return corners(self._rules).index(flag(self._flags, MOVER))

    @property
    def dice(self) -> tuple[int, ...]:
        """The unspent faces, ascending."""
        return unpack_dice(self._flags)

    @property
    def bonus(self) -> int:
        """The steps of the bonus move that is owed, or 0."""
        return int(flag(self._flags, BONUS))

    @property
    def sixes(self) -> int:
        """The run of sixes in this turn."""
        return int(flag(self._flags, SIXES))

    @property
    def tries(self) -> int:
        """The failed tries to enter in this turn. They are counted only where `entry_tries` is above 1."""
        return int(flag(self._flags, TRIES))

    @property
    def turns_left(self) -> int | None:
        """The turns that all seats together have left, this one included; None without a `turn_limit`."""
        return None if self._rules.turn_limit == "off" else int(flag(self._flags, TURNS_LEFT))

    @property
    def misses(self) -> tuple[int, ...]:
        """Each seat's throws since its last 6. They are counted only towards a `sure_six_after`."""
        return unpack_misses(self._rules, self._stepped, self._flags)

    @property
    def face_chances(self) -> tuple[float, ...] | None:
        """The chances of the faces 1 to 6, for one die of the throw that is due; None if none is due."""
        if self._flags & _NO_THROW_IS_DUE:
            return None
        weights = self._face_weights
        total = sum(weights)
        return tuple([weight / total for weight in weights])

    @property
    def _face_weights(self) -> list[int]:
        return self._stepper.face_weights(self._stepped)

    @property
    def unlocked(self) -> tuple[bool, ...]:
        """For each seat, whether its lane is open. Without `capture_to_unlock` all are."""
        always = not self._rules.capture_to_unlock
        colours = seat_colours(self._rules, self._flags)
        return tuple(always or flag(self._flags, UNLOCKED, colour) == 1 for colour in colours)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._flags & _IS_OVER != 0

    @property
    def places(self) -> tuple[int, ...] | None:
        """Each seat's place, from 1, once the game is over."""
        return earned_places(self) if self.over else None

    def picture(self) -> str:
        """The board as text."""
        return draw_board(self._rules, self._layout(), self.places, deciding_scores(self))

    def svg(self) -> str:
        """The board as an SVG picture, which is how Jupyter shows a state."""
        return svg(self._rules, [*piece_marks(self._rules, self.pieces), *self._turn_marks()], str(self))

    _repr_svg_ = svg

    def _turn_marks(self) -> list[str]:
        return [] if self.over else [turn_mark(self._rules, self.turn, self.dice, self.bonus)]

    def _layout(self) -> Layout:
        return unpack_layout(self._rules, self._bytes, self._flags)

    def __str__(self) -> str:
        return write_notation(self._rules, self._layout())

    def __repr__(self) -> str:
        return f"State.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and (self._bytes, self._rules) == (other._bytes, other._rules)

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __reduce__(self) -> tuple[Any, ...]:
        # The notation is a fixed format; the packed bytes are not.
        return State.parse, (str(self),)


class _StateWithoutTurnsLeft(State):
    """A position in mid-game that was given no `turns_left`, or one that follows from it.

    The state has all its turns left. Its moves are right and games can begin in it, but it cannot be judged.
    """

    __slots__ = ()


def why_not_thrown(state: State, face: int) -> str:
    """Say why the throw that is due cannot show this face, or return "" if it can."""
    if (weights := state._face_weights)[face - 1]:
        return ""
    why = "a sure 6 is due" if weights[-1] else "a third 6 is impossible"
    return f"a {face} {CANNOT_BE_THROWN}, since {why}"


def check_turns_are_given(state: State) -> None:
    """Refuse to judge a user's position in mid-game if it lacks `turns_left`."""
    if isinstance(state, _StateWithoutTurnsLeft) and not state.over:
        raise InputError(
            "the game is under way and has a turn_limit, so the position needs turns_left=N; add the turns "
            f"that all seats together have left, this one included: 1 to {all_turns(state.rules)}"
        )


def states_with(
    stepper: Stepper, rows: Iterable[tuple[bytes, int, bytes]], by_key: Mapping[bytes, T]
) -> list[tuple[State, T]]:
    """Pair a `State` with `by_key[key]`, for each row of a settled position, its flags and a key."""
    pairs, rules, new = [], stepper.rules, object.__new__
    for position, flags, key in rows:
        state = new(State)  # the constructor would take as long as all the rest of an observed step
        state._stepper, state._rules, state._stepped = stepper, rules, position
        state._flags, state._listed, state._moves = flags, (), ()
        pairs.append((state, by_key[key]))
    return pairs


def checked_start(given: object, rules: Rules | None) -> State:
    """Check a state or notation in which games are to begin. It must have `rules`, if they are given."""
    if not isinstance(given, State | str):
        raise InputError(f"must be a State or its notation, such as '1,1,0,0/0,0,0,0', not {given!r:.200}")
    state = State.parse(str(given), rules)
    if state.over:
        raise InputError("the game is over in that position; give one in which it goes on")
    return State._at(state.rules, state._position)  # with no `turns_left`, a game that begins has them all


def earned_places(state: State) -> tuple[int, ...]:
    """Return each seat's place. Before the game's end, a place that is not yet earned is 0."""
    return tuple(places_in(state._stepper.rulebook, state._position)[0].tolist())


def scores(state: State, ranking: str) -> list[int]:
    """Return each seat's distance, score or points, whichever `ranking` names."""
    figures = figures_in(rulebook_ranked_by(state.rules, ranking), state._position)
    return figures[0, : state.rules.players].tolist()  # type: ignore[no-any-return]


def deciding_scores(state: State) -> list[int]:
    """Return each seat's figure under the rules' own ranking, or none if the game is not played for it."""
    ranking = reported_ranking(state.rules)
    return scores(state, ranking) if ranking else []


def _checked(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise InputError(f"rules must be ludosim.Rules, such as Rules.preset('classic'), not {rules!r}")
    return rules
