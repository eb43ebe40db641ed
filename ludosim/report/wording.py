"""Figures in words. Bounds are always written "low to high", since a bound may be negative.

A row holds a figure under its name, and its bounds under NAME_low and NAME_high, as `Estimate.named` gives.
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

UNDEFINED = "n/a"
# This finds control characters, line breaks, halves of surrogate pairs, and marks that reverse the text.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_NAME = 90
_NEARLY = 0.1  # the share by which the sides of an interval may differ, if it is written with ±

Row = Mapping[Any, Any]


def number(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:{'+' if signed else ''}z,.{decimals}f}"


def percent(rate: float, decimals: int = 2) -> str:
    return UNDEFINED if math.isnan(rate) else f"{rate:z.{decimals}%}"


def interval(row: Row, name: str, decimals: int = 2, *, scale: float = 1, signed: bool = False) -> str:
    """Write bounds as "-0.40 to 1.25", or "3.10 or more". A bound that is None or NaN is missing."""
    low, high = (
        UNDEFINED if bound is None else number(scale * bound, decimals, signed=signed)
        for bound in (row[f"{name}_low"], row[f"{name}_high"])
    )
    if low == UNDEFINED:
        return UNDEFINED if high == UNDEFINED else f"{high} or less"
    return f"{low} or more" if high == UNDEFINED else f"{low} to {high}"


def with_interval(
    row: Row, name: str, decimals: int = 2, *, scale: float = 1, unit: str = "", signed: bool = False
) -> str:
    """Write a figure as "+0.42 points (-0.40 to +1.25)". A figure that has no bounds stands alone."""
    if math.isnan(row[name]):
        return UNDEFINED
    figure = number(scale * row[name], decimals, signed=signed) + unit
    bounds = interval(row, name, decimals, scale=scale, signed=signed)
    return figure if bounds == UNDEFINED else f"{figure} ({bounds})"


def rate_interval(row: Row, name: str = "win_rate", decimals: int = 2) -> str:
    """Write a rate's bounds as "53.10 to 55.30", for a column beside the rate."""
    return interval(row, name, decimals, scale=100)


def rate_with_interval(row: Row, name: str = "win_rate", decimals: int = 2) -> str:
    """Write a rate as "54.20% (53.10 to 55.30)"."""
    return with_interval(row, name, decimals, scale=100, unit="%")


def with_margin(
    row: Row, name: str, decimals: int = 2, *, scale: float = 1, unit: str = "", signed: bool = False
) -> str:
    """Write a figure as "483.4 ±2.4", or as "1.00 (1.00 to 1.49)" if its interval is lopsided.

    Margins and bounds are rounded outwards. An exact figure stands alone.
    """
    value, low, high = (scale * row[name + end] for end in ("", "_low", "_high"))
    if math.isnan(value):
        return UNDEFINED
    figure = number(value, decimals, signed=signed) + unit
    if low == high:
        return figure
    if _is_symmetric(value, low, high, decimals):
        return f"{figure} ±{number(rounded_up(max(value - low, high - value), decimals), decimals)}"
    outwards = {
        name: value,
        f"{name}_low": rounded_down(low, decimals),
        f"{name}_high": rounded_up(high, decimals),
    }
    return with_interval(outwards, name, decimals, unit=unit, signed=signed)


def _is_symmetric(value: float, low: float, high: float, decimals: int) -> bool:
    """Say whether ± is fair: the sides are nearly equal, and the longer margin takes no bound across 0."""
    below, above = value - low, high - value
    margin = max(below, above)
    keeps_signs = (value < margin) == (low < 0) and (value > -margin) == (high > 0)
    return keeps_signs and math.isclose(below, above, rel_tol=_NEARLY, abs_tol=10**-decimals)


def rounded_up(value: float, decimals: int) -> float:
    return value if math.isnan(value) else float(math.ceil(value * 10**decimals) / 10**decimals)


def rounded_down(value: float, decimals: int) -> float:
    return -rounded_up(-value, decimals)


def count_or_parts(count: float) -> str:
    """Write a count of wins as "1,204", or as "1,204.3" if some were shared."""
    return number(count, 0 if count == round(count) else 1)


def share_of_games(some: int, games: int) -> str:
    return f"{some:,} of {counted(games, 'game')}"


def shared_first_words(some: int, games: int, where: str = "") -> str:
    return (
        f"First place was shared in {share_of_games(some, games)}{where}. "
        "The sides that share it get equal parts of one win."
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalised(words: str) -> str:
    """Raise the first letter. `str.capitalize` would also lower the case of the names further on."""
    return words[:1].upper() + words[1:]


def listed(items: Iterable[object]) -> str:
    """Write items as "a, b and c"."""
    words = list(map(str, items))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(name: object) -> str:
    """Labels hold commas, so in a sentence they need quotes. A long label loses its middle."""
    text, half = str(name), _LONGEST_NAME // 2
    return f"“{text}”" if len(text) <= _LONGEST_NAME else f"“{text[:half]}…{text[-half:]}”"


def printable(name: str) -> str:
    """Escape a name that has control characters, so that a name from a file cannot steer the terminal."""
    return ascii(name) if UNPRINTABLE.search(name) else name
