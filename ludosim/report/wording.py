"""Figures in words. An interval is always written "low to high", since a bound may be negative.

A row holds a figure under its name, and its bounds under NAME_low and NAME_high, as `Estimate.named` gives.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

UNDEFINED = "n/a"
_LONGEST_NAME = 90

Row = Mapping[Any, Any]


class Findings(NamedTuple):
    heading: str
    sentences: list[str]


def number(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:{'+' if signed else ''}z,.{decimals}f}"


def percent(rate: float, decimals: int = 2) -> str:
    return UNDEFINED if math.isnan(rate) else f"{rate:z.{decimals}%}"


def interval(row: Row, name: str, decimals: int = 2, *, scale: float = 1, signed: bool = False) -> str:
    """Such as "-0.40 to 1.25". Bounds that are None or NaN give UNDEFINED."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    if low is None or math.isnan(low):
        return UNDEFINED
    return " to ".join(number(scale * bound, decimals, signed=signed) for bound in (low, high))


def with_interval(
    row: Row, name: str, decimals: int = 2, *, scale: float = 1, unit: str = "", signed: bool = False
) -> str:
    """Such as "+0.42 points (-0.40 to +1.25)". A figure that has no bounds stands alone."""
    if math.isnan(row[name]):
        return UNDEFINED
    figure = number(scale * row[name], decimals, signed=signed) + unit
    bounds = interval(row, name, decimals, scale=scale, signed=signed)
    return figure if bounds == UNDEFINED else f"{figure} ({bounds})"


def rate_interval(row: Row, name: str = "win_rate", decimals: int = 2) -> str:
    """Such as "53.10 to 55.30", for a column beside the rate."""
    return interval(row, name, decimals, scale=100)


def rate_with_interval(row: Row, name: str = "win_rate", decimals: int = 2) -> str:
    """Such as "54.20% (53.10 to 55.30)"."""
    return with_interval(row, name, decimals, scale=100, unit="%")


def mean_with_margin(row: Row, name: str, decimals: int = 2) -> str:
    margin = row[f"{name}_high"] - row[name]
    return number(row[name], decimals) + ("" if math.isnan(margin) else f" ±{margin:.{decimals}f}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object]) -> str:
    """Such as "a, b and c"."""
    words = list(map(str, items))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(name: object) -> str:
    """Labels hold commas, so in a sentence they need quotes. A long one loses its middle."""
    text, half = str(name), _LONGEST_NAME // 2
    return f"“{text}”" if len(text) <= _LONGEST_NAME else f"“{text[:half]}…{text[-half:]}”"


def printable(name: str) -> str:
    """A name from a file cannot steer the terminal."""
    return name if name.isprintable() else ascii(name)
