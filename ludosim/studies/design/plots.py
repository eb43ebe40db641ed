"""The trade-off between what a design wants and what it maximises."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ludosim.report.canvas import BLUE, ORANGE, WIDTH, Plot, figure_of
from ludosim.report.labels import POINTS
from ludosim.report.wording import capitalised
from ludosim.studies.balance.wording import figure_words
from ludosim.studies.design.options import Stage
from ludosim.studies.design.wishes import Wishes, is_in_points

_WIDE_RANGE = 4  # The scale is logarithmic once the greatest value is so many times the least.


def trade_off(
    candidates: pd.DataFrame, wishes: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None
) -> Figure:
    wants, up, _ = Wishes.of_table(wishes)
    across = next(name for name in (*(want.measure for want in wants), "minutes", "skill") if name != up)
    axes = ax or Plot((WIDTH, 4.4), facecolor="white", layout="constrained").add_subplot()
    axes.set_axisbelow(True)
    x, y = (candidates.filter(regex=f"^{name}(_low|_high)?$") * _scale(name) for name in (across, up))
    stage = candidates["stage"]
    for label, rows, colour, size in (
        ("screened, roughly", stage.isin([Stage.SCREENING, Stage.SECOND_SCREENING]), "#b0b0b0", 3),
        ("tried by the learned player", stage == Stage.TRIAL, BLUE, 4),
    ):
        if rows.any():
            axes.plot(x[across][rows], y[up][rows], "o", label=label, color=colour, markersize=size)
    _finalists(axes, x[stage == Stage.FINAL], y[stage == Stage.FINAL])
    if not is_in_points(across) and 0 < _WIDE_RANGE * x[across].min() < x[across].max():
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
    for want in wants:
        if want.measure in (across, up):
            _shade(axes, _scale(want.measure) * np.array([want.low, want.high]), want.measure == across)
    axes.set_xlabel(_axis_words(across), fontsize=POINTS)
    axes.set_ylabel(_axis_words(up), fontsize=POINTS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=POINTS)
    axes.grid(color="#e4e4e4", linewidth=0.6)
    if ax:
        ax.legend(fontsize=POINTS)
    else:
        figure_of(axes).legend(loc="outside upper center", ncols=2, frameon=False, fontsize=POINTS)
    return figure_of(axes)


def _finalists(axes: Axes, x: pd.DataFrame, y: pd.DataFrame) -> None:
    """Each table has the columns of a figure and its two bounds, the best row first."""
    (across, xerr), (up, yerr) = ((each[0], abs(each[1:] - each[0])) for each in (x.values.T, y.values.T))
    label = "finalist, with its rank"
    axes.errorbar(across, up, yerr, xerr, "s", color=ORANGE, markersize=4, elinewidth=1, label=label)
    line = {"arrowstyle": "-", "linewidth": 0.6, "shrinkA": 0}
    # Finalists often lie close together, so their numbers fan out from left to right.
    for at, angle in zip(np.argsort(across), np.radians([170, 130, 90, 50, 10]), strict=False):
        dot, offset = (across[at], up[at]), (26 * np.cos(angle), 26 * np.sin(angle))
        axes.annotate(str(at + 1), dot, offset, "data", "offset points", line, ha="center", weight="bold")
    axes.margins(0.1)


def _shade(axes: Axes, ends: "np.typing.NDArray[np.float64]", is_across: bool) -> None:
    shown = axes.get_xlim() if is_across else axes.get_ylim()
    low, high = np.where(np.isfinite(ends), ends, [min(shown[0], ends[1]), max(shown[1], ends[0])])
    span = axes.axvspan if is_across else axes.axhspan
    span(low, high, color=BLUE, alpha=0.1, linewidth=0, label="the range that you want")


def _scale(name: str) -> int:
    return 100 if is_in_points(name) else 1


def _axis_words(name: str) -> str:
    return capitalised(figure_words(name)) + (", in points" if is_in_points(name) else "")
