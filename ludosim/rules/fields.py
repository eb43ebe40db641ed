"""The metadata of a rule's field: how it is read, its values, what it needs and how it bears on play."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from pydantic import BeforeValidator

from ludosim.plumbing.inputs import one_of, whole_number, yes_or_no


class Bearing(IntEnum):
    """How far a field bears on the race for the win."""

    NONE = 0  # the field concerns the draw for the first seat, the lower places or the clock
    OPENING = 1  # the field changes which positions arise, but not the best move in any
    PLAY = 2
    TACTICS = 3  # an evaluator that learned another value may be as weak as `heuristic`, or weaker


class Need(NamedTuple):
    """A condition without which a field does nothing: another `field` must have one of the `values`."""

    field: str
    values: tuple[Any, ...]


@dataclass(frozen=True)
class RuleField:
    read: Callable[[object], Any]  # reads a value as people type it, or raises InputError
    values: tuple[Any, ...] = ()  # every value, if there are few enough for a menu
    survey: tuple[Any, ...] | None = None  # what `balance` tries, if not all of `values`
    needs: Need | None = None
    bearing: Bearing = Bearing.PLAY
    tried_with: Callable[[Any], tuple[Need, ...]] | None = None  # by value, where `needs` is not enough
    is_one_rule_with_its_need: bool = False  # `balance` then compares the two together with the base

    @property
    def surveyed(self) -> tuple[Any, ...]:
        return self.values if self.survey is None else self.survey

    def needs_to_be_tried(self, value: object) -> tuple[Need, ...]:
        """Return the settings that `balance` gives both to a variant with this value and to its base."""
        if self.tried_with:
            return self.tried_with(value)
        return (self.needs,) if self.needs else ()

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return BeforeValidator(self.read).__get_pydantic_core_schema__(source, handler)


def switch(**about: Any) -> RuleField:
    return RuleField(yes_or_no, (False, True), **about)


def choice(*words: str, **about: Any) -> RuleField:
    return RuleField(lambda value: one_of("value", value, words), words, **about)


def number(low: int, high: int, **about: Any) -> RuleField:
    return RuleField(lambda value: whole_number(value, low, high), tuple(range(low, high + 1)), **about)
