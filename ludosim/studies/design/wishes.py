"""What a designer wants of a mode: ranges for some figures, and one to make as large or small as can be."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from ludosim.errors import InputError
from ludosim.inputs import folded, one_of, real_number
from ludosim.stats.intervals import Estimate, are_many
from ludosim.studies.balance.modes import FIGURES
from ludosim.studies.balance.wording import AMOUNT, MEASURES

Figures = Mapping[str, Estimate]

_IN_POINTS = re.compile(r"\s*(%|pts|points?)$", re.IGNORECASE)
_LARGEST = 10**9
_NO_MODE_IS_SO_UNFAIR = 0.2
_A_WIDE_MISS_IN_POINTS = 0.1  # it counts as much as a miss by the whole of an amount


def figure_named(given: object) -> str:
    """By its column in a table of modes, or by its name in a balance study."""
    by_measure = {measure: name for name, measure in FIGURES.items()}
    return by_measure.get(folded(given)) or one_of("measure", given, FIGURES)


def is_in_points(name: str) -> bool:
    return MEASURES[FIGURES[name]].unit != AMOUNT


def topic_of(name: str) -> str:
    return MEASURES[FIGURES[name]].topic


class Want(NamedTuple):
    measure: str
    low: float
    high: float

    @classmethod
    def read(cls, name: str, given: object) -> "Want":
        """From "7..9", "..9", "10%.." or [7, 9]."""
        ends = re.split(r"\.\.+|\s+to\s+", given) if isinstance(given, str) else given
        texts = [str(end).strip() for end in ends] if isinstance(ends, list) else []
        if len(texts) != 2 or not any(texts):
            raise InputError(f"must be a range, such as 7..9, 7.. or ..9, not {given!r:.100}")
        low, high = (
            real_number(_IN_POINTS.sub("", text), -_LARGEST, _LARGEST) if text else open_end
            for text, open_end in zip(texts, (-math.inf, math.inf), strict=True)
        )
        if low > high:
            raise InputError(f"{low:g} is more than {high:g}; put the lower first")
        scale = _scale(
            name, [abs(end) for end in (low, high) if math.isfinite(end)], any(map(_IN_POINTS.search, texts))
        )
        return cls(name, low / scale, high / scale)

    def miss(self, value: float) -> float:
        """How far outside the range a value is, on a scale that all measures share."""
        if math.isnan(value):
            return math.inf
        nearest = min(max(value, self.low), self.high)
        return abs(value - nearest) / (
            _A_WIDE_MISS_IN_POINTS if is_in_points(self.measure) else abs(nearest) or 1
        )


def _scale(name: str, sizes: list[float], has_unit: bool) -> int:
    """A rate may be typed as a fraction or in points. No fraction is above 1, so most cases are clear."""
    if not is_in_points(name):
        if has_unit:
            raise InputError("it is no rate, so give plain numbers")
        return 1
    largest = max(sizes)
    if has_unit or largest > 1:
        return 100
    if topic_of(name) == "fairness":
        is_unclear = _NO_MODE_IS_SO_UNFAIR <= largest < 1
    else:
        is_unclear = largest == 1 and 0 < min(sizes) < 1
    if is_unclear:
        raise InputError(
            f"{largest:g} could be a fraction or points; add %, as in {largest:g}% or {100 * largest:g}%"
        )
    return 100 if largest == 1 else 1


class Wishes(NamedTuple):
    wants: tuple[Want, ...]
    goal: str
    direction: int  # 1 to maximise the goal, -1 to minimise it

    @property
    def topics(self) -> set[str]:
        return set(map(topic_of, (self.goal, *(want.measure for want in self.wants))))

    def miss(self, figures: Figures) -> float:
        """0 if the mode has all that is wanted. One whose games often do not end never has."""
        unfinished = figures["unfinished"].value
        if math.isnan(unfinished):
            return math.inf
        misses = [want.miss(value_of(figures, want.measure)) for want in self.wants]
        return sum(misses) + (unfinished / _A_WIDE_MISS_IN_POINTS if are_many(unfinished, 1) else 0)

    def surely_met(self, figures: Figures) -> bool:
        """By the whole of each interval."""
        return not self.miss(figures) and not any(
            want.miss(end) for want in self.wants for end in figures[want.measure]
        )

    def merit(self, figures: Figures) -> float:
        value = value_of(figures, self.goal)
        return -math.inf if math.isnan(value) else self.direction * value

    def rank(self, figures: Figures) -> tuple[float, float]:
        """The best has the least."""
        return self.miss(figures), -self.merit(figures)


def value_of(figures: Figures, name: str) -> float:
    return figures[name].value if name in figures else math.nan
