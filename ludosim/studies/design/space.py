"""The sets of rules that a design may choose from."""

import math
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, TypeVar

from ludosim.agents.first_use import as_learned
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, whole_number, with_known_keys
from ludosim.plumbing.options import Settings, as_settings
from ludosim.rules.rules import FIELDS, RefusedCombination, Rules, changes_between, field_value
from ludosim.rules.values import MAX_TURNS
from ludosim.runs.config.variants import BASE
from ludosim.studies.balance.options import swept_values
from ludosim.studies.balance.variants import label_of

Item = TypeVar("Item")

_LARGEST_NUMBER = 2 * MAX_TURNS  # This is beyond any field that takes whole numbers.
_MOST_TO_LIST = 5_000
_DRAWS_FOR_EACH = 50  # A candidate gets so many draws, since many are refused or known.
_SHARE_CROSSED = 0.4


def values_by_field(vary: Settings) -> dict[str, list[Any]]:
    with located("vary"):
        given = with_known_keys("field", as_settings(vary), FIELDS)
        return {field: values_to_try(field, values) for field, values in given.items()}


def values_to_try(field: str, given: object) -> list[Any]:
    """Read a list, or text such as "1,2" or "10..30". "" and "*" mean the values that a survey tries."""
    if given in ("", "*"):
        return list(FIELDS[field].surveyed)
    values: list[Any] = []
    typed = swept_values(field, re.sub(r"\s*\.\.\s*", "..", given) if isinstance(given, str) else given)
    for each in typed:
        first, dots, last = each.partition("..") if isinstance(each, str) else ("", "", "")
        if dots:
            low, high = (whole_number(end, 0, _LARGEST_NUMBER) for end in (first, last))
            values += range(min(low, high), max(low, high) + 1)
        else:
            values.append(each)
    if not values:
        raise InputError("the list is empty; give it values or take it out")
    return list(dict.fromkeys(field_value(field, value) for value in values))


class Space:
    """A space gives out each candidate once. Rules that differ only in idle fields count as one."""

    def __init__(self, base: Rules, values: Mapping[str, Sequence[Any]], seed: int) -> None:
        self._base, self._values = base, values
        self._random = random.Random(seed)
        self._given_out: dict[object, Rules] = {}  # The keys are their effects.
        self._refusal = ""

    def label(self, rules: Rules) -> str:
        return label_of(changes_between(self._base, rules)) or BASE

    def first(self, most: int, sample: int) -> tuple[list[Rules], bool]:
        """Return all the candidates, or a sample if there are over `most`. Also say whether they are all."""
        if math.prod(map(len, self._values.values())) > _MOST_TO_LIST:
            found = self._new((self._drawn() for _ in range(_DRAWS_FOR_EACH * sample)), sample)
            is_whole = False
        else:
            combinations = sorted(product(*self._values.values()), key=lambda _: self._random.random())
            is_whole = len(found := self._new(combinations, most + 1)) <= most
            if not is_whole:
                self._given_out.clear()
                found = self._new(combinations, sample)
        if not found:
            raise InputError(f"vary: every combination that was tried is refused: {self._refusal}")
        return sorted(found, key=lambda rules: folded(self.label(rules))), is_whole

    def near(self, good: Sequence[Rules], count: int) -> list[Rules]:
        """Draw new candidates that mix two good ones, or change a field or two of one."""
        return self._new((self._bred(good) for _ in range(_DRAWS_FOR_EACH * count)), count)

    def neighbours(self, rules: Rules) -> list[Rules]:
        """List the candidates, new or not, that differ in one field. A number moves only one step."""
        own = {field: getattr(rules, field) for field in self._values}
        combinations = []
        for field, values in self._values.items():
            numbers = sorted(value for value in values if type(value) is int)
            at = numbers.index(own[field]) if own[field] in numbers else None
            far = [] if at is None else numbers[: max(at - 1, 0)] + numbers[at + 2 :]
            combinations += [[*(own | {field: value}).values()] for value in values if value not in far]
        found = (self._given_out.setdefault(_effect(each), each) for each in self._allowed(combinations))
        return [each for each in dict.fromkeys(found) if each != rules]

    def _drawn(self) -> list[Any]:
        return list(map(self._pick, self._values.values()))

    def _bred(self, good: Sequence[Rules]) -> list[Any]:
        parents, fields = [self._pick(good)], list(self._values)
        if self._random.random() < _SHARE_CROSSED:
            parents.append(self._pick(good))
        child = {field: getattr(self._pick(parents), field) for field in fields}
        for _ in range(self._pick([1, 1, 2] if len(parents) == 1 else [0, 1])):
            field = self._pick(fields)
            child[field] = self._pick(self._values[field])
        return list(child.values())

    def _pick(self, items: Sequence[Item]) -> Item:
        """Python promises to keep the stream of `random()`, and not that of `choice`."""
        return items[int(self._random.random() * len(items))]

    def _new(self, combinations: Iterable[Sequence[Any]], count: int) -> list[Rules]:
        return list(islice(self._unseen(combinations), count))

    def _unseen(self, combinations: Iterable[Sequence[Any]]) -> Iterator[Rules]:
        for rules in self._allowed(combinations):
            if (effect := _effect(rules)) not in self._given_out:
                self._given_out[effect] = rules
                yield rules

    def _allowed(self, combinations: Iterable[Sequence[Any]]) -> Iterator[Rules]:
        for combination in combinations:
            try:
                yield self._base.replace(**dict(zip(self._values, combination, strict=True)))
            except RefusedCombination as refusal:
                self._refusal = str(refusal)


def _effect(rules: Rules) -> tuple[object, ...]:
    """Of the fields that do not bear on the race for the win, only two change a measure."""
    return as_learned(rules), rules.first_player, rules.play_on
