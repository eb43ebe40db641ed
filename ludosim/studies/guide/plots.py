"""The guide's figures, each from one table."""

from typing import Any

import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MultipleLocator

from ludosim.game.drawing.grid import Cell, Grid, Symbol, grid_of, symbol_of_safety
from ludosim.report.canvas import BLUE, GREY, ORANGE, WIDTH, Canvas, Key, Plot
from ludosim.report.labels import POINTS
from ludosim.rules.board import CORNERS, START
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules
from ludosim.studies.guide.advice.findings import AGAINST, MARGIN, NO_DIFFERENCE
from ludosim.studies.guide.text import STRETCHES, places_safe_until_full

_GAIN = "Gain, in percentage points"
_GOLD = "#ffb400"
_MAP_POINTS, _MAP_DIGITS = 235, 2.2  # Figures are large enough for a phone, and longer ones are set smaller.
_MAPS = {  # Each map has its colours, the scale and form of a figure, and its meaning.
    "landings": ("Blues", 1, ".1f", "Landings by\nyour pieces,\nin one game"),
    "captures": ("OrRd", 100, ".0f", "Pieces that you\nlose here,\nin 100 games"),
    "home_rate": ("YlGnBu", 100, ".0f", "The chance, in %,\nof getting home\nfrom here"),
}


def board_map(squares: pd.DataFrame, rules: Rules, column: str) -> Figure:
    """Draw a column along the path of the colour that starts at the top left."""
    (colours, scale, form, meaning), geometry, grid = _MAPS[column], Geometry.of(rules), grid_of(rules)
    figure, axes = _empty_board(grid, meaning, _key(rules))
    values, size = scale * squares[column], _MAP_POINTS / grid.side
    # Every piece lands on the start, whose figure would pale the rest.
    scaled = values[squares["progress"] > START]
    norm = Normalize(scaled.min(), scaled.max(), clip=True)
    for place, safe, value in zip(squares["progress"], squares["safe"], values, strict=True):
        square, shade = rules.square(0, place), float(norm(value))
        y, x = grid.lane_cell(0, place) if square is None else grid.loop[square]
        _fill(axes, (y, x), colormaps[colours](0.05 + 0.9 * shade))
        words, ink = format(value, form), "white" if shade > 0.6 else "black"
        fitted = size * min(1, _MAP_DIGITS / len(words.replace(".", "")))
        axes.text(x, y + 0.04, words, color=ink, fontsize=fitted, ha="center", va="center")
        if safe and square is not None:
            line = (0, (1.6, 1)) if place in places_safe_until_full(rules) else "solid"
            _fill(axes, (y, x), "none", edgecolor="black", linewidth=2.2, linestyle=line, zorder=2)
    for square in geometry.safe_stars:
        y, x = grid.loop[square]
        marker = "*" if symbol_of_safety(rules) == Symbol.STAR else "o"
        axes.plot(
            x - 0.5, y - 0.5, marker, markersize=0.9 * size, color=_GOLD, markeredgecolor="black", zorder=3
        )
    for square in geometry.jump_squares:
        y, x = grid.loop[square]
        axes.plot(
            x + 0.33, y - 0.33, "D", markersize=0.35 * size, color="white", markeredgecolor="black", zorder=3
        )
    return figure


def _key(rules: Rules) -> str:
    geometry = Geometry.of(rules)
    key = "Safe squares\nare framed." if geometry.is_safe[START : geometry.turn_off].any() else ""
    if places_safe_until_full(rules):
        key += "\nDashed ones are\nunsafe when full."
    if geometry.safe_stars:
        key += f"\n{symbol_of_safety(rules).name.capitalize()}s are\nmarked in gold."
    if rules.jumps:
        key += "\nJumps have a\nwhite diamond."
    return key


def _empty_board(grid: Grid, meaning: str, key: str) -> tuple[Figure, Axes]:
    side, lane = grid.side, range(grid.board.turn_off + 1, grid.board.home)
    figure = Plot((WIDTH, WIDTH), facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.8, side - 0.2), ylim=(side - 0.2, -0.8))
    axes.set_axis_off()
    for cell in [*grid.loop, *(grid.lane_cell(c, place) for c in range(CORNERS) for place in lane)]:
        _fill(axes, cell, "#eeeeee")
    near, far = side / 5 - 0.6, 4 * side / 5 - 0.4
    arrow = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 6, "shrinkB": 17}
    start, look = grid.loop[0][::-1], {"ha": "center", "va": "center", "fontsize": 15}
    axes.annotate("Your start", start, (near, near), arrowprops=arrow, color=GREY, **look)  # type: ignore[arg-type]
    axes.text(far, near, meaning, look)
    axes.text(far, far, key, look, color=GREY)
    return figure, axes


def _fill(axes: Axes, cell: Cell, colour: Any, **look: Any) -> None:
    look = {"edgecolor": "white", "linewidth": 1.2, **look}
    square = Rectangle((cell[1] - 0.5, cell[0] - 0.5), 1, 1, facecolor=colour, **look)
    axes.add_artist(square)  # `add_patch` would take far longer, to work out limits that are fixed here.


def capture_risk(table: pd.DataFrame) -> Figure:
    figure, axes = _chart("Squares by which the chaser is behind you", "Risk of capture, %")
    for column, name, colour, shift in (
        ("risk_alone", "the rival has no other piece", BLUE, -0.2),
        ("risk_with_spare", "the rival has a spare piece", ORANGE, 0.2),
    ):
        if table[column].notna().all():
            axes.bar(table["distance"] + shift, table[column], 0.4, color=colour, label=name)
    axes.set_xticks(table["distance"])
    axes.legend(frameon=False, fontsize=POINTS)
    return figure


def piece_worth(table: pd.DataFrame) -> Figure:
    figure, axes = _chart("The piece's square, counted from your start", _GAIN)
    axes.plot(table["progress"], table["gain"], color=BLUE, linewidth=0.8)
    _whiskers(axes, table["progress"], table, "gain", fmt="o", color=BLUE, markersize=3)
    if len(safe := table[table["safe"]]):
        axes.plot(
            safe["progress"], safe["gain"], "*", color=ORANGE, markersize=10, zorder=3, label="safe square"
        )
        axes.legend(frameon=False, fontsize=POINTS, loc="upper left")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_xlim(left=START - 1)
    return figure


def win_by_lead(table: pd.DataFrame, even: float) -> Figure:
    figure, axes = _chart("Your lead over the best rival; the ends take all beyond", "Games won, %")
    _whiskers(axes, table["lead"], table, "win_rate", fmt="o-", color=BLUE, markersize=4)
    axes.axhline(even, color=GREY, linewidth=0.9, linestyle=(0, (3, 2)), label="even share")
    axes.set(ylim=(0, 1), xticks=table["lead"])
    axes.legend(frameon=False, fontsize=POINTS, loc="upper left")
    return figure


def by_distance(table: pd.DataFrame) -> Figure:
    figure, axes = _chart(
        "\N{LEFTWARDS ARROW} squares behind the rival | ahead of it \N{RIGHTWARDS ARROW}", _GAIN
    )
    axes.bar(table["ahead"], table["gain"], color=[BLUE if gain > 0 else ORANGE for gain in table["gain"]])
    _whiskers(axes, table["ahead"], table, "gain", fmt="none", color="black")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.xaxis.set_major_locator(MultipleLocator(3))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda ahead, _: f"{abs(ahead):g}" if ahead else "rival"))
    return figure


def worth(table: pd.DataFrame) -> Figure:
    table = table.sort_values("stretch", key=lambda names: names.map(STRETCHES.index), kind="stable")
    numbers, things = pd.factorize(table["thing"])
    canvas = Canvas(list(things), f"{_GAIN}, with the 95% interval", for_browser=False)
    canvas.dots(table.assign(row=numbers, series=table["stretch"]), "gain", "+.1f", scale=100)
    canvas.axes.axvline(0, color=GREY, linewidth=0.9)
    return canvas.finish()


def _chart(across: str, up: str) -> tuple[Figure, Axes]:
    """Make an empty chart whose upright axis shows shares as hundredths."""
    figure = Plot((WIDTH, 3), facecolor="white")
    axes = figure.add_axes((0.1, 0.16, 0.88, 0.81), axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(across, fontsize=POINTS)
    axes.set_ylabel(up, fontsize=POINTS)
    axes.tick_params(labelsize=POINTS)
    axes.grid(axis="y", color="#e4e4e4", linewidth=0.6)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}"))
    return figure, axes


def _whiskers(axes: Axes, across: "pd.Series[int]", table: pd.DataFrame, column: str, **look: Any) -> None:
    errors = [(table[column] - table[f"{column}_{end}"]).abs() for end in ("low", "high")]
    axes.errorbar(across, table[column], errors, elinewidth=1, **look)


def advice_plot(table: pd.DataFrame, against: str = "never") -> Figure:
    """Draw the gain of always following each habit, against "never" or the player left to "itself"."""
    order = table[(table["against"] == "never") & (table["player"] == "fallible")]
    order = order.sort_values("change", ascending=False, kind="stable")
    compared = table[table["against"] == against]
    numbers = pd.Index(order["claim"]).get_indexer(pd.Index(compared["claim"]))
    canvas = Canvas(list(order["advice"]), "Change in win rate, in percentage points", for_browser=False)
    points = compared.assign(row=numbers, series=compared["player"] + " player")
    canvas.dots(points, "change", "+.1f", scale=100)
    band = canvas.axes.axvspan(-100 * MARGIN, 100 * MARGIN, color="#b0b0b0", linewidth=0.6, zorder=1.2)
    canvas.keys.append(Key(band, f"{NO_DIFFERENCE} (±{100 * MARGIN:g})"))
    canvas.axes.xaxis.set_major_formatter(FuncFormatter(lambda points, _: f"{points:+g}" if points else "0"))
    return canvas.finish(
        f"Always following the habit, against {AGAINST[against]}. The 95% intervals hold together."
    )
