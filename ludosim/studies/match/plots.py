"""The plots of line-ups, each from one table. ludosim/plots.py is their public face."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, StrMethodFormatter

from ludosim.arena.rows import ADJUSTED
from ludosim.report.canvas import Canvas, Key, plot_rows
from ludosim.studies.match.joint_bounds import with_luck_taken_out

_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}


def win_rates(standings: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    axis = "Luck-adjusted win rate" if ADJUSTED in standings else "Win rate"
    axis += " for each seat held" if standings["seats"].max() > 1 else ""
    return _rates(with_luck_taken_out(standings), standings["agent"], axis, for_browser, ax)


def wins_by_order(by_order: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    return _rates(by_order, by_order["order"].map(_ORDINALS), "Win rate by order of play", for_browser, ax)


def _rates(
    table: pd.DataFrame, items: "pd.Series[str]", axis: str, for_browser: bool, ax: Axes | None
) -> Figure:
    points, rows, note = plot_rows(table, items, "win_rate")
    canvas = Canvas(rows, f"{axis}, with its 95% interval", for_browser, ax)
    canvas.dots(points, "win_rate", ".1%")
    canvas.mark_even(points["row"], points["even_rate"], "even share")
    canvas.axes.xaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))
    canvas.axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
    low, high = canvas.axes.get_xlim()
    canvas.axes.set_xticks([tick for tick in canvas.axes.get_xticks() if max(low, 0) <= tick <= min(high, 1)])
    canvas.axes.set_xlim(max(low, -0.02), high)
    return canvas.finish(note)


def game_length(stats: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    points, rows, note = plot_rows(stats, pd.Series("all games", stats.index), "mean_rolls")
    canvas = Canvas(rows, "Throws in a game", for_browser, ax)
    canvas.dots(points.assign(series="mean, with its 95% interval"), "mean_rolls", ",.0f")
    for low, high, colour, name in (
        ("rolls_p25", "rolls_p75", "#b5d3e7", "half of games"),
        ("rolls_p05", "rolls_p95", "#dfecf5", "nine in ten"),
    ):
        depth = 1.8 - len(canvas.keys) / 10
        band = canvas.axes.hlines(points["row"], points[low], points[high], colour, lw=10, zorder=depth)
        canvas.keys.append(Key(band, name))
    canvas.axes.margins(x=0.04)
    canvas.axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    return canvas.finish(note)
