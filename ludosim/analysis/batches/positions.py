"""Many positions under one set of rules, as a public class."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ludosim.agents.plugins.batch_policy import are_legal
from ludosim.analysis.batches.chances import best_chances, strong_estimator
from ludosim.analysis.batches.choices import NO_ACTION, chosen_slots
from ludosim.analysis.batches.observations import positions_seen
from ludosim.analysis.batches.playouts import play_out
from ludosim.arena.options import PlayOptions
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import OVER, POSITION, RAW_POSITION, PackedPositions, flag
from ludosim.engine.positions import Bytes, after_moves, after_throws, places_in
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.engine.throws import cannot_come, face_weights
from ludosim.features.encoding import Masks, Observations, masks_of, measure_features, movers, observations_of
from ludosim.game.layout import seats_to_act
from ludosim.game.state import State, check_turns_are_given, why_not_thrown
from ludosim.game.stepper import stepper_for
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.plumbing.notices import warn_caller
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.values import MAX_DICE

Numbers = NDArray[np.int64]
Array = TypeVar("Array", bound=NDArray[Any])

NO_FACE = 0


class Positions:
    """An immutable batch of positions under one set of rules. Make one with `of` or `from_observations`.

    `len(batch)` counts them, and `batch[i]` is a `State`. A slice, a list of rows or a mask gives a batch.
    Its arrays have a row for each position, and are read-only.

        batch = ludosim.Positions.of([ludosim.State.start(ludosim.Rules())] * 3).roll([6, 6, 2])
        children, parents, actions = batch.successors()
    """

    def __init__(self, rules: Rules, packed: PackedPositions) -> None:
        self._rules, self._packed = rules, packed

    @classmethod
    def of(cls, states: Iterable["State | str | Positions"]) -> Self:
        """Make a batch from a list of `State`s or their notations. Other batches in the list are joined."""
        if isinstance(states, State | str | Positions):
            states = [states]
        if not isinstance(states, Iterable):
            raise InputError(f"states must be a list of State, not {states!r:.200}")
        rules, parts = None, []
        for index, given in enumerate(states):
            part = given if isinstance(given, State | Positions) else _parsed(given, index)
            if type(part) is not State and isinstance(part, State):  # the first test keeps large lists quick
                with located(f"state {index}"):
                    check_turns_are_given(part)
            rules = rules or part.rules
            if part.rules is not rules and part.rules != rules:
                raise InputError(
                    f"the states have mixed rules: state {index} has '{part.rules}', and state 0 has "
                    f"'{rules}'; make a batch for each set of rules"
                )
            parts.append(part._bytes if isinstance(part, State) else part._packed.tobytes())
        if rules is None:
            raise InputError("states: the list is empty, so the rules are unknown; give at least one")
        return cls(rules, np.frombuffer(bytearray().join(parts), POSITION))

    @classmethod
    @unwrapping_interrupts()
    def from_observations(
        cls, rules: Rules | str, observations: ArrayLike, seats: ArrayLike | None = None
    ) -> Self:
        """Make a batch from rows of `observations`, such as those of an export or an environment.

        An observation does not say in which seat it was made. `seats` gives the one that acts in each row,
        as an export's column `seat` does. Without it, colour 0 gets the lowest seat that fits.
        """
        rules = as_rules(rules)
        return cls(rules, positions_seen(rules, observations, seats))

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, rows: int | np.integer[Any]) -> State: ...
    @overload
    def __getitem__(self, rows: slice | list[int] | list[bool] | NDArray[Any]) -> Self: ...
    def __getitem__(self, rows: Any) -> State | Self:
        if isinstance(rows, int | np.integer):
            return State(stepper_for(self._rules), self._packed[int(rows)].tobytes())
        if isinstance(rows, str) or (chosen := self._packed[rows]).ndim != 1:
            raise IndexError(
                f"rows are a number, a slice, or one list of numbers or flags, not {rows!r:.200}"
            )
        return type(self)(self._rules, np.ascontiguousarray(chosen))

    def __iter__(self) -> Iterator[State]:
        return map(partial(State, stepper_for(self._rules)), self._packed.view(RAW_POSITION).tolist())

    def __repr__(self) -> str:
        return f"<Positions: {len(self):,} under {self._rules}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._rules, self._packed)

    @property
    def rules(self) -> Rules:
        """The rules of every position."""
        return self._rules

    @cached_property
    def observations(self) -> Observations:
        """By position and column: what `Encoding.encode` gives, so colour 0 is the one that moves next."""
        return _read_only(observations_of(compiled_rules(self._rules), self._packed, movers(self._packed)))

    @cached_property
    def mask(self) -> Masks:
        """By position and action: whether it is legal. All are False if a throw is due or play is over."""
        return _read_only(masks_of(compiled_rules(self._rules), self._packed))

    @cached_property
    def features(self) -> Observations:
        """By position, action and `Feature`. An illegal action has zeros."""
        return _read_only(measure_features(compiled_rules(self._rules), self._packed))

    @cached_property
    def face_chances(self) -> NDArray[np.float64]:
        """By position and face, from 1 to 6: one die's chance of it. All are 0 where no throw is due."""
        weights = face_weights(self._rules, self._packed)
        is_due = ~(has_moves(self._packed) | self.over)
        chances: NDArray[np.float64] = weights / weights.sum(axis=1, keepdims=True) * is_due[:, None]
        return _read_only(chances)

    @cached_property
    def turn(self) -> Numbers:
        """The seat that throws or decides."""
        return _read_only(seats_to_act(self._rules, self._packed))

    @cached_property
    def over(self) -> Masks:
        """Whether the game has ended."""
        are_over: Masks = flag(self._packed["flags"], OVER) == 1
        return _read_only(are_over)

    @cached_property
    def places(self) -> Numbers:
        """By position and seat: the place, from 1. All are 0 until the game is over."""
        places = places_in(compiled_rules(self._rules), self._packed).astype(np.int64)
        return _read_only(places * self.over[:, None])

    @unwrapping_interrupts()
    def roll(self, faces: ArrayLike) -> Self:
        """The batch after a throw in each position. Where a throw allows no move, the turn has gone on.

        `faces` has a row of `rules.dice` faces for each position; with one die, a plain list will do.
        Give zeros for a position where no throw is due, which then stays as it is.
        """
        with located("faces"):
            padded = _checked_faces(self._rules, self._packed, faces)
        thrown = after_throws(compiled_rules(self._rules), self._packed, padded)
        return type(self)(self._rules, thrown.positions)

    @unwrapping_interrupts()
    def play(self, actions: ArrayLike) -> Self:
        """The batch after one action of `mask` in each position.

        Give -1 for a position where no move is due, which then stays as it is.
        """
        with located("actions"):
            slots = _checked_actions(self._rules, self._packed, self.mask, actions)
        moved = after_moves(compiled_rules(self._rules), self._packed, slots)
        return type(self)(self._rules, moved.positions)

    @unwrapping_interrupts()
    def successors(self) -> tuple[Self, Numbers, Numbers]:
        """`(children, parents, actions)`, with a row for every legal move, in order of position and action.

        `children[i]` follows from `batch[parents[i]]` by `actions[i]`.
        """
        parents, slots, children = successors(compiled_rules(self._rules), self._packed)
        return type(self)(self._rules, children), parents, slots.astype(np.int64)

    def choose(self, agent: Any, seed: int | np.random.Generator | None = None) -> Numbers:
        """The action that any entry of a match plays in each position, or -1 where no move is due.

        `seed` fixes the agent's luck, as in `playouts`. To a bot that remembers, each row is a new game.
        """
        with unwrapping_interrupts():
            actions, warnings = chosen_slots(self._rules, self._packed, agent, seed)
        warn_caller(warnings)
        return actions

    def playouts(
        self,
        games: int = 100,
        agent: Any = "random",
        seed: int | np.random.Generator | None = None,
        device: str = "auto",
    ) -> NDArray[np.float64]:
        """By position and seat: the share of wins in so many games from there, on one core or a GPU.

        `agent` is any entry of a match, and plays every seat. Each position has dice of its own, from `seed`:
        a number or a NumPy generator. Without one, each call has new dice. As in a match, a game with no
        winner after 20,000 throws is left out with a warning, and a position with only such games has NaN.
        `device` is as in `match`.
        """
        with unwrapping_interrupts():
            shares, warnings = play_out(self._rules, self._packed, games, agent, seed, device)
        warn_caller(warnings)
        return shares

    def chances(self, depth: int = 1, device: str = "auto") -> NDArray[np.float64]:
        """By position and seat: the chance of winning, as `expectimax` estimates it at that depth.

        Where a move is due, these are the chances after the best move. `device` is as in `match`.
        """
        with unwrapping_interrupts():
            estimator = strong_estimator(self._rules, depth)
            chances = best_chances(estimator, self._packed, PlayOptions(device=device).device)
        warn_caller(estimator.warnings)
        return chances


def _parsed(given: Any, index: int) -> State:
    with located(f"state {index}"):
        if not isinstance(given, str):
            raise InputError(f"must be a State or its notation, not {given!r:.200}")
        return State.parse(given)


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _checked_faces(rules: Rules, positions: PackedPositions, given: ArrayLike) -> Bytes:
    """Check a user's faces, since the kernels check nothing, and pad them for the engine."""
    count = len(positions)
    shapes = [(count,), (count, 1)] if rules.dice == 1 else [(count, rules.dice)]
    faces = _whole_numbers(given, shapes).reshape(count, rules.dice)
    is_due = ~has_moves(positions) & (flag(positions["flags"], OVER) == 0)
    are_sound = np.where(is_due[:, None], (faces >= 1) & (faces <= 6), faces == NO_FACE)
    if not are_sound.all():
        row = int(are_sound.all(axis=1).argmin())
        mend = "a face is from 1 to 6" if is_due[row] else f"no throw is due there, so give {NO_FACE}"
        raise InputError(f"{_row_words(rules, positions, row)} cannot take {faces[row].tolist()}; {mend}")
    if stepper_for(rules).dice_vary:
        is_impossible = is_due & cannot_come(rules, positions, faces[:, 0])
        if is_impossible.any():
            row = int(is_impossible.argmax())
            why = why_not_thrown(State._at(rules, positions[row : row + 1]), faces[row, 0])
            raise InputError(f"{_row_words(rules, positions, row)} {why}; draw from face_chances")
    padded = np.zeros((count, MAX_DICE), np.uint8)
    padded[:, : rules.dice] = faces
    return padded


def _checked_actions(rules: Rules, positions: PackedPositions, masks: Masks, given: ArrayLike) -> Bytes:
    """Check a user's actions, since the kernels check nothing, and turn them into the engine's slots."""
    actions, is_due = _whole_numbers(given, [(len(positions),)]), has_moves(positions)
    are_sound = np.where(is_due, are_legal(actions, masks), actions == NO_ACTION)
    if not are_sound.all():
        row = int(are_sound.argmin())
        legal = np.flatnonzero(masks[row]).tolist()
        mend = f"the mask allows {legal}" if legal else f"no move is due there, so give {NO_ACTION}"
        raise InputError(f"{_row_words(rules, positions, row)} has no legal action {actions[row]}; {mend}")
    return np.where(is_due, actions, NO_SLOT).astype(np.uint8)


def _whole_numbers(given: ArrayLike, shapes: Sequence[tuple[int, ...]]) -> NDArray[np.int64]:
    try:
        numbers: NDArray[Any] = np.asarray(given)
    except ValueError:
        raise InputError(f"must have the shape {shapes[0]}, but its rows differ in length") from None
    if numbers.shape not in shapes:
        raise InputError(
            f"must have the shape {shapes[0]}, with a row for each position, not {numbers.shape}"
        )
    if numbers.size and numbers.dtype.kind not in "iu":
        raise InputError(f"must be integers, not of the type {numbers.dtype}")
    return numbers.astype(np.int64)


def _row_words(rules: Rules, positions: PackedPositions, row: int) -> str:
    return f"position {row}, '{State._at(rules, positions[row : row + 1])}',"
