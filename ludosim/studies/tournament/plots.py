"""A tournament's plots, each from one table."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ludosim.report.canvas import Canvas, plot_rows
from ludosim.report.labels import POINTS

MOST_IN_A_MATRIX = 16
_MOST_WITH_INTERVALS = 7


def ratings(table: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    points, rows, note = plot_rows(table, table["agent"], "rating")
    canvas = Canvas(rows, "Rating, with its 95% interval", for_browser, ax)
    canvas.dots(points, "rating", ".0f")
    return canvas.finish(note)


def win_matrix(table: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    """Only the table's first variant is drawn. The agents with the best mean rate come first."""
    variants = table["variant"].unique()
    table = table[table["variant"] == variants[0]]
    ranked = table.groupby("agent", sort=False)["win_rate"].mean().sort_values(ascending=False, kind="stable")
    agents = ranked.index[:MOST_IN_A_MATRIX]
    rate, low, high = (
        table.pivot(index="agent", columns="opponent", values=name).reindex(agents, columns=agents).to_numpy()
        for name in ("win_rate", "win_rate_low", "win_rate_high")
    )
    rows = [f"{number}. {agent}" for number, agent in enumerate(agents, 1)]
    roomy = len(agents) <= _MOST_WITH_INTERVALS
    canvas = Canvas(rows, "Opponent", for_browser, ax)
    canvas.need_row_height(0.45 if roomy else 0.28)
    edges = np.arange(len(agents) + 1) - 0.5
    canvas.axes.pcolormesh(edges, edges, rate, cmap="PuOr", vmin=-0.15, vmax=1.15, edgecolors="white")
    for row, column in np.argwhere(np.isfinite(rate)):
        at = row, column
        interval = f"{100 * low[at]:.1f}\N{EN DASH}{100 * high[at]:.1f}"
        text = f"{100 * rate[at]:.1f}\n{interval}" if roomy else f"{100 * rate[at]:.0f}"
        colour = "white" if rate[at] > 0.87 else "black"
        size = POINTS - (1 if len(agents) < 6 else 3)
        canvas.axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
    canvas.axes.set_xticks(range(len(agents)), [str(number + 1) for number in range(len(agents))])
    canvas.axes.spines["bottom"].set_visible(False)
    notes = [f"Variant: {variants[0]}."] if len(variants) > 1 else []
    if len(agents) < len(ranked):
        notes.append(f"The best {len(agents)} of {len(ranked):,} agents.")
    notes.append(f"The row's win rate in %{', and its 95% interval' if roomy else ''}. Even is 50.")
    return canvas.finish(" ".join(notes))
