"""Figures in words."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

UNDEFINED = "n/a"


def percent(rate: float) -> str:
    return UNDEFINED if math.isnan(rate) else f"{rate:.2%}"


def number(value: float, decimals: int = 2) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:,.{decimals}f}"


def rate_interval(figures: Mapping[Any, Any], name: str = "win_rate") -> str:
    low, high = figures[f"{name}_low"], figures[f"{name}_high"]
    return UNDEFINED if math.isnan(low) else f"{100 * low:.2f}-{100 * high:.2f}"


def rate_with_interval(figures: Mapping[Any, Any], name: str = "win_rate") -> str:
    return (
        UNDEFINED
        if math.isnan(figures[name])
        else f"{percent(figures[name])} ({rate_interval(figures, name)})"
    )


def mean_with_margin(figures: Mapping[Any, Any], name: str, decimals: int = 2) -> str:
    margin = figures[f"{name}_high"] - figures[name]
    return number(figures[name], decimals) + ("" if math.isnan(margin) else f" ±{margin:.{decimals}f}")


def shown(name: str) -> str:
    """A name from a file cannot steer the terminal."""
    return name if name.isprintable() else ascii(name)


_LONGEST_NAME = 90


class Findings(NamedTuple):
    heading: str
    sentences: list[str]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(name: object) -> str:
    """Labels hold commas, so in a sentence they need quotes. A long one loses its middle."""
    text, half = str(name), _LONGEST_NAME // 2
    return f"“{text}”" if len(text) <= _LONGEST_NAME else f"“{text[:half]}…{text[-half:]}”"
