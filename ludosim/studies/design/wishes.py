"""What a designer wants of a mode: ranges for some figures, and one to make as large or small as can be."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import pandas as pd

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, one_of, real_number
from ludosim.plumbing.options import as_settings
from ludosim.stats.intervals import UNDEFINED, Estimate, are_many
from ludosim.studies.balance.wording import AMOUNT, FIGURES, MEASURES
from ludosim.studies.design.options import DesignOptions

FAIR_WITHIN = 0.01

Figures = Mapping[str, Estimate]
Mode = TypeVar("Mode")

_IN_POINTS = re.compile(r"\s*(%|pts|points?)$", re.IGNORECASE)
_LARGEST = 10**9
_NO_MODE_IS_SO_UNFAIR = 0.2
_A_WIDE_MISS_IN_POINTS = 0.1  # Such a miss counts as much as a miss by the whole of an amount.


def figure_named(given: object) -> str:
    """Find a figure by its column in a table of modes, or by its name in a balance study."""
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
        """Read a range such as "7..9", "..9", "10%.." or [7, 9]."""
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
        """Measure how far outside the range a value is, on a scale that all measures share."""
        if math.isnan(value):
            return math.inf
        return abs(value - self._nearest(value)) / self._wide_miss(value)

    def margin_of_miss(self, figure: Estimate) -> float:
        """The margin comes from the lower bound, since unfinished games may leave no upper one."""
        if not 0 < self.miss(figure.value) < math.inf:
            return 0
        return (figure.value - figure.low) / self._wide_miss(figure.value)

    def may_be_met(self, figure: Estimate) -> bool:
        return not (math.isnan(figure.value) or figure.high < self.low or figure.low > self.high)

    def _nearest(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def _wide_miss(self, value: float) -> float:
        return _A_WIDE_MISS_IN_POINTS if is_in_points(self.measure) else abs(self._nearest(value)) or 1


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


class Miss(NamedTuple):
    """How far a mode is from all that is wanted."""

    size: float
    margin: float

    def is_clearly_beyond(self, other: "Miss") -> bool:
        return self.size - other.size > math.hypot(self.margin, other.margin)


class Wishes(NamedTuple):
    wants: tuple[Want, ...]
    goal: str
    direction: int  # It is 1 to maximise the goal, and -1 to minimise it.

    @classmethod
    def of_table(cls, table: pd.DataFrame) -> "Wishes":
        *wants, goal = table.fillna({"low": -math.inf, "high": math.inf}).to_dict("records")
        ranges = tuple(Want(row["measure"], row["low"], row["high"]) for row in wants)
        return cls(ranges, goal["measure"], 1 if goal["wish"] == "maximise" else -1)

    def table(self) -> pd.DataFrame:
        goal = {"wish": "maximise" if self.direction > 0 else "minimise", "measure": self.goal}
        rows = [*({"wish": "want", **want._asdict()} for want in self.wants), goal]
        return pd.DataFrame(rows, columns=["wish", *Want._fields])

    @property
    def measures(self) -> list[str]:
        return [*(want.measure for want in self.wants), self.goal]

    @property
    def topics(self) -> set[str]:
        return set(map(topic_of, self.measures))

    def miss(self, figures: Figures) -> float:
        """The miss is 0 if the mode has all that is wanted, unless its games often do not end."""
        unfinished = figures["unfinished"].value
        if math.isnan(unfinished):
            return math.inf
        misses = [want.miss(figures.get(want.measure, UNDEFINED).value) for want in self.wants]
        return sum(misses) + (unfinished / _A_WIDE_MISS_IN_POINTS if are_many(unfinished, 1) else 0)

    def miss_with_margin(self, figures: Figures) -> Miss:
        margins = (want.margin_of_miss(figures.get(want.measure, UNDEFINED)) for want in self.wants)
        return Miss(self.miss(figures), math.hypot(*margins))

    def may_be_met(self, figures: Figures) -> bool:
        """Say whether the games end, and some part of each interval lies in its wanted range."""
        unfinished = figures["unfinished"].value
        games_end = not (math.isnan(unfinished) or are_many(unfinished, 1))
        return games_end and all(want.may_be_met(figures[want.measure]) for want in self.wants)

    def surely_met(self, figures: Figures) -> bool:
        """Say whether the whole of each interval lies in its wanted range."""
        return not self.miss(figures) and not any(
            want.miss(end) for want in self.wants for end in figures[want.measure]
        )

    def merit(self, figures: Figures) -> float:
        value = figures.get(self.goal, UNDEFINED).value
        return -math.inf if math.isnan(value) else self.direction * value

    def maybe_nearest(self, modes: Mapping[Mode, Figures]) -> list[Mode]:
        """List the modes that miss by no more than the nearest does, as far as the intervals tell."""
        misses = {mode: self.miss_with_margin(figures) for mode, figures in modes.items()}
        return [mode for mode, miss in misses.items() if not miss.is_clearly_beyond(min(misses.values()))]

    def ranked(self, modes: Mapping[Mode, Figures]) -> list[Mode]:
        """Rank the modes that fit by merit. Then keep taking the best one that may be the nearest miss."""
        misses = {mode: self.miss_with_margin(figures) for mode, figures in modes.items()}
        by_merit = sorted(modes, key=lambda mode: (-self.merit(modes[mode]), misses[mode].size))
        ranked = [mode for mode in by_merit if not misses[mode].size]
        left = [mode for mode in by_merit if misses[mode].size]
        while left:
            nearest = min(misses[mode] for mode in left)
            ranked.append(next(mode for mode in left if not misses[mode].is_clearly_beyond(nearest)))
            left.remove(ranked[-1])
        return ranked


def wishes_of(options: DesignOptions) -> Wishes:
    if options.maximise and options.minimise:
        raise InputError("a design has one goal, so give `maximise` or `minimise`; make the other a `want`")
    with located("minimise" if options.minimise else "maximise"):
        goal = figure_named(options.maximise or options.minimise or "skill")
    wants: dict[str, Want] = {}
    for typed, given in as_settings(options.want).items():
        with located("want"):
            if (name := figure_named(typed)) in wants:
                raise InputError(f"{name} is given twice; keep one")
            with located(name):
                wants[name] = Want.read(name, given)
    return Wishes(tuple(wants.values()), goal, -1 if options.minimise else 1)
