"""A figure along a numeric sweep, such as a learning curve over checkpoints."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from ludosim.arena.rows import ADJUSTED
from ludosim.report.canvas import (
    EVEN_LINE,
    GREY,
    LOOKS,
    MOST_SERIES,
    WIDTH,
    Key,
    Plot,
    add_legend,
    figure_of,
    group_names,
)
from ludosim.report.labels import POINTS, fitted_labels, text_style
from ludosim.report.wording import capitalised
from ludosim.runs.sweep.columns import (
    agents_swept_by,
    as_numbers,
    has_rivals,
    without_in_labels,
)

_HEIGHT = 3.8  # inches
_ROOM_FOR_A_WORD = 0.22  # This is a share of the room that the numbers take.
_WIDE_RANGE = 30  # so many times the least value, from which the scale may be logarithmic
_FIGURE_WORDS = {"mean_rolls": "Mean throws in a game", ADJUSTED: "Luck-adjusted win rate"}


def curve(table: pd.DataFrame, x: str, y: str, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    """`x` is one of `numeric_sweeps`, and `y` a column with bounds.

    A word among the numbers has no place on their scale, so its dots stand apart, and no line joins them.
    """
    numbers = as_numbers(table[x])
    assert numbers
    axes = ax or Plot((WIDTH, _HEIGHT), facecolor="white", layout="constrained").add_subplot()
    values, is_word = np.unique(numbers.values.dropna()), numbers.values.isna()
    _scale_across(axes, values)
    words = _places_of_words(axes, values, list(table[x][is_word].unique()))
    places = numbers.values.where(~is_word, table[x].map(words)).astype(float)
    table = _rows_of_interest(table.assign(x=places, is_word=is_word), x).sort_values("x", kind="stable")
    lines = table.groupby(_line_names(table, x), sort=False)
    keys = []
    for (name, own), (colour, shape) in zip(lines, LOOKS, strict=False):
        keys.append(Key(_dots(axes, own[~own["is_word"]], y, f"{shape}-", colour), str(name)))
        if own["is_word"].any():
            _dots(axes, own[own["is_word"]], y, shape, colour)
    if y.endswith("win_rate"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if "even_rate" in table and (evens := table.groupby("x")["even_rate"]).nunique().max() == 1:
            keys.append(Key(axes.plot(evens.first().index, evens.first(), **EVEN_LINE)[0], "even share"))
    across = [f"{x}: the * in {numbers.pattern}" if numbers.pattern else x]
    if lines.ngroups > MOST_SERIES:
        across.append(f"The first {MOST_SERIES} of {lines.ngroups:,} lines.")
    if words:
        _mark_words(axes, values, words, for_browser)
    _label_axes(axes, across, _figure_words(table, y), for_browser)
    add_legend(ax or figure_of(axes), keys, for_browser, "lower right" if ax else "outside upper right")
    return figure_of(axes)


def _dots(axes: Axes, rows: pd.DataFrame, y: str, form: str, colour: str) -> ErrorbarContainer:
    errors = np.maximum([rows[y] - rows[f"{y}_low"], rows[f"{y}_high"] - rows[y]], 0)
    look: dict[str, Any] = {"color": colour, "markersize": 4, "linewidth": 1.2, "elinewidth": 1, "capsize": 2}
    return axes.errorbar(rows["x"], rows[y], errors, fmt=form, **look)


def _beyond(axes: Axes, values: NDArray[np.float64], steps: float) -> float:
    """Find the place that lies so many words' widths to the right of the numbers, on a scale of any kind."""
    scale = axes.xaxis.get_transform()
    first, last = scale.transform(values[[0, -1]])
    return float(scale.inverted().transform(np.array([last + steps * _ROOM_FOR_A_WORD * (last - first)]))[0])


def _places_of_words(axes: Axes, values: NDArray[np.float64], words: list[str]) -> dict[str, float]:
    return {word: _beyond(axes, values, steps) for steps, word in enumerate(words, 1)}


def _mark_words(axes: Axes, values: NDArray[np.float64], words: dict[str, float], for_browser: bool) -> None:
    """End the scale of numbers at an upright line, and name each word beyond it."""
    border, left = _beyond(axes, values, 0.5), axes.get_xlim()[0]
    axes.axvline(border, color=GREY, linewidth=0.8)
    axes.set_xlim(left, _beyond(axes, values, 0.25))
    ticks = [tick for tick in axes.get_xticks() if left <= tick <= axes.get_xlim()[1]]
    inches = (WIDTH - 1) * _ROOM_FOR_A_WORD / (1 + _ROOM_FOR_A_WORD * (len(words) + 1))
    labels = [
        *axes.xaxis.get_major_formatter().format_ticks(ticks),
        *fitted_labels(words, inches, for_browser),
    ]
    axes.set_xticks([*ticks, *words.values()], labels, **text_style(labels, for_browser))
    axes.set_xticks([], minor=True)
    axes.set_xlim(left, _beyond(axes, values, len(words) + 0.5))


def _rows_of_interest(table: pd.DataFrame, x: str) -> pd.DataFrame:
    """The rows of the agent that was swept, or else of all agents but one that plays itself."""
    if "agent" not in table:
        return table
    if "match" in table and has_rivals(table).any():
        table = table[has_rivals(table)]
    swept = agents_swept_by(x, list(table["agent"].unique()))
    return table[table["agent"].isin(swept)] if swept else table


def _line_names(table: pd.DataFrame, x: str) -> "pd.Series[str]":
    """What tells a row from others with the same `x`."""
    groups = group_names(without_in_labels(table, [x]))
    if "agent" not in table or (table["agent"].nunique() == 1 and groups.nunique() > 1):
        return groups
    return table["agent"] if groups.nunique() == 1 else table["agent"] + "; " + groups


def _scale_across(axes: Axes, values: NDArray[np.float64]) -> None:
    if values[0] > 0 and values[-1] >= _WIDE_RANGE * values[0] and np.median(values) < values[-1] / 4:
        axes.set_xscale("log")
    elif (values == values.round()).all():
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.10g}")


def _figure_words(table: pd.DataFrame, y: str) -> str:
    words = _FIGURE_WORDS.get(y) or capitalised(y.replace("_", " "))
    if "agent" in table and table["agent"].nunique() == 1:
        words += f" of {table['agent'].iloc[0]}"
    if y.endswith("win_rate") and "seats" in table and table["seats"].max() > 1:
        words += " for each seat held"
    return f"{words}, with its 95% interval"


def _label_axes(axes: Axes, across: list[str], up: str, for_browser: bool) -> None:
    for axis, lines, inches in ((axes.xaxis, across, WIDTH - 1), (axes.yaxis, [up], _HEIGHT - 1.2)):
        labels = fitted_labels(lines, inches, for_browser)
        axis.set_label_text("\n".join(labels), **text_style(labels, for_browser))
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=POINTS)
    axes.grid(color="#e4e4e4", linewidth=0.6)
    axes.set_axisbelow(True)
