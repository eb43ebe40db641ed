"""The plots, each from one tidy table. ludosim/plots.py is their public face."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, StrMethodFormatter

from ludosim.report.canvas import MOST_SERIES, Canvas, Key
from ludosim.report.labels import POINTS
from ludosim.studies.balance.plots import amount_changes as amount_changes
from ludosim.studies.balance.plots import rate_changes as rate_changes

MOST_ROWS = 50
MOST_IN_A_MATRIX = 16
_MOST_WITH_INTERVALS = 7
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}


def win_rates(standings: pd.DataFrame, for_browser: bool = False) -> Figure:
    axis = "Win rate" + " for each seat held" * bool(standings["seats"].max() > 1)
    return _rates(standings, standings["agent"], axis, for_browser)


def wins_by_order(by_order: pd.DataFrame, for_browser: bool = False) -> Figure:
    return _rates(by_order, by_order["order"].map(_ORDINALS), "Win rate by order of play", for_browser)


def _rates(table: pd.DataFrame, items: "pd.Series[str]", axis: str, for_browser: bool) -> Figure:
    points, rows, note = _arranged(table, items, "win_rate")
    canvas = Canvas(rows, f"{axis}, with its 95% interval", for_browser)
    canvas.dots(points, ".1%")
    canvas.mark_even(points["row"], points["even_rate"], "even share")
    canvas.axes.xaxis.set_major_formatter(FuncFormatter(lambda rate, _: f"{100 * rate:g}%"))
    canvas.axes.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
    low, high = canvas.axes.get_xlim()
    canvas.axes.set_xticks([tick for tick in canvas.axes.get_xticks() if max(low, 0) <= tick <= min(high, 1)])
    canvas.axes.set_xlim(max(low, -0.02), high)
    return canvas.finish(note)


def game_length(stats: pd.DataFrame, for_browser: bool = False) -> Figure:
    points, rows, note = _arranged(stats, pd.Series("all games", stats.index), "mean_rolls")
    canvas = Canvas(rows, "Throws in a game", for_browser)
    canvas.dots(points.assign(series="mean, with its 95% interval"), ",.0f")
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


def ratings(table: pd.DataFrame, for_browser: bool = False) -> Figure:
    points, rows, note = _arranged(table, table["agent"], "rating")
    canvas = Canvas(rows, "Rating, with its 95% interval", for_browser)
    canvas.dots(points, ".0f")
    return canvas.finish(note)


def win_matrix(table: pd.DataFrame, for_browser: bool = False) -> Figure:
    """Of the table's first variant. The agents with the best mean rate come first."""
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
    canvas = Canvas(rows, "Opponent", for_browser)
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
    notes = [f"Variant: {variants[0]}."] * (len(variants) > 1)
    notes += [f"The best {len(agents)} of {len(ranked):,} agents."] * (len(agents) < len(ranked))
    notes += ["The row's win rate in %" + ", and its 95% interval" * roomy + ". Even is 50."]
    return canvas.finish(" ".join(notes))


def _arranged(table: pd.DataFrame, items: "pd.Series[str]", name: str) -> tuple[pd.DataFrame, list[str], str]:
    """The points with their row and series, the rows' names, and a note if some had to be left out."""
    groups = _group_names(table)
    if groups.nunique() == 1:
        rows, series = items, ""
    elif items.nunique() <= MOST_SERIES:
        rows, series = groups, items  # type: ignore[assignment]
    elif groups.nunique() <= MOST_SERIES:
        rows, series = items, groups  # type: ignore[assignment]
    else:
        rows, series = groups + ": " + items, ""
    value, low, high = (table[name + end].astype(float) for end in ("", "_low", "_high"))
    points = table.assign(row=rows, series=series, value=value, low=low, high=high)
    shown, count = _most_telling(points), rows.nunique()
    points = points[rows.isin(shown)]
    note = f"{len(shown)} of {count:,} rows: the first, and those at either extreme." * (len(shown) < count)
    return points.assign(row=pd.Index(shown).get_indexer(pd.Index(points["row"]))), shown, note


def _group_names(table: pd.DataFrame) -> "pd.Series[str]":
    """The line-up and the variant, as far as they differ."""
    varied = [
        table[key].astype(str) for key in ("match", "variant") if key in table and table[key].nunique() > 1
    ]
    if varied and varied[-1].str.startswith("base, ").all():  # a sweep of the base alone
        varied[-1] = varied[-1].str.removeprefix("base, ")
    if len(varied) == 2:
        return varied[0] + "; " + varied[1]
    return varied[0] if varied else pd.Series("", table.index)


def _most_telling(points: pd.DataFrame) -> list[str]:
    """Rows keep their order while all fit. Otherwise the first is followed by the highest and the lowest."""
    firsts = points.drop_duplicates("row")
    if len(firsts) <= MOST_ROWS:
        return list(firsts["row"])
    edge = firsts["value"] - firsts.get("even_rate", 0)
    others = list(firsts["row"][edge.iloc[1:].sort_values(ascending=False, kind="stable").index])
    half = MOST_ROWS // 4
    return [firsts["row"].iloc[0], *others[:half], *others[-half:]]
