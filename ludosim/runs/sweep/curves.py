"""A figure along a numeric sweep, such as a learning curve over checkpoints."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from ludosim.arena.rows import ADJUSTED
from ludosim.report.canvas import (
    EVEN_LINE,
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
_WIDE_RANGE = 30  # so many times the least value, from which the scale may be logarithmic
_FIGURE_WORDS = {"mean_rolls": "Mean throws in a game", ADJUSTED: "Luck-adjusted win rate"}


def curve(table: pd.DataFrame, x: str, y: str, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    """`x` is one of `numeric_sweeps`, and `y` a column with bounds."""
    numbers = as_numbers(table[x])
    assert numbers
    table = _rows_of_interest(table.assign(x=numbers[0]), x).sort_values("x", kind="stable")
    axes = ax or Plot((WIDTH, _HEIGHT), facecolor="white", layout="constrained").add_subplot()
    lines = table.groupby(_line_names(table, x), sort=False)
    keys = []
    for (name, own), (colour, shape) in zip(lines, LOOKS, strict=False):
        errors = np.maximum([own[y] - own[f"{y}_low"], own[f"{y}_high"] - own[y]], 0)
        look: dict[str, Any] = {
            "color": colour,
            "markersize": 4,
            "linewidth": 1.2,
            "elinewidth": 1,
            "capsize": 2,
        }
        keys.append(Key(axes.errorbar(own["x"], own[y], errors, fmt=f"{shape}-", **look), str(name)))
    if y.endswith("win_rate"):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if "even_rate" in table and (evens := table.groupby("x")["even_rate"]).nunique().max() == 1:
            keys.append(Key(axes.plot(evens.first().index, evens.first(), **EVEN_LINE)[0], "even share"))
    across = [f"{x}: the * in {numbers[1]}" if numbers[1] else x]
    if lines.ngroups > MOST_SERIES:
        across.append(f"The first {MOST_SERIES} of {lines.ngroups:,} lines.")
    _scale_across(axes, np.unique(table["x"]))
    _label_axes(axes, across, _figure_words(table, y), for_browser)
    add_legend(ax or figure_of(axes), keys, for_browser, "lower right" if ax else "outside upper right")
    return figure_of(axes)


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
