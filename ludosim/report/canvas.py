"""The frame that all plots share: named rows beside an axis of figures."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

from ludosim.report.labels import POINTS, fitted_labels, is_in_truetype, text_style, width

# Okabe and Ito's colours, which the colour-blind can tell apart; each has a shape of its own as well.
BLUE, ORANGE = "#0072b2", "#d55e00"
LOOKS = (
    (BLUE, "o"),
    (ORANGE, "s"),
    ("#009e73", "^"),
    ("#000000", "D"),
    ("#cc79a7", "v"),
    ("#e69f00", "P"),
)
MOST_SERIES, MOST_ROWS = len(LOOKS), 50
GREY = "#555555"
EVEN_LINE: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "linestyle": (0, (3, 2)), "zorder": 1.5}

# These lengths are in inches. Margins are reckoned here, as a layout engine would draw every figure twice.
WIDTH, _LABELS, _MARGIN = 6.4, 3.1, 0.12
_LINE, _DODGE, _AXIS, _HANDLE = 0.155, 0.075, 0.5, 0.45
_TALL = 4  # a taller plot has its scale at the top too
_MOST_FIGURES_PRINTED = 16
_TRUETYPE = 42  # PostScript's number for this type of font


class Plot(Figure):
    """A Figure that shows in Jupyter without pyplot, and saves no Type 3 fonts, which publishers refuse."""

    def savefig(self, fname: Any, **options: Any) -> None:
        # PdfPages writes its fonts as it closes, by the settings of that moment, which must be the page's.
        sets_fonts = not isinstance(fname, PdfPages) and options.get("format") not in ("png", "svg")
        can_embed = sets_fonts and all(map(is_in_truetype, self.findobj(Text)))
        with rc_context({"pdf.fonttype": _TRUETYPE, "ps.fonttype": _TRUETYPE} if can_embed else {}):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


class Key(NamedTuple):
    """An item of the legend."""

    handle: Any
    name: str


class Canvas:
    """A canvas on a user's axes leaves their size and their figure alone."""

    def __init__(self, rows: Sequence[object], axis: str, for_browser: bool, ax: Axes | None = None) -> None:
        self._for_browser, self._is_own = for_browser, ax is None
        self._labels = fitted_labels(rows, _LABELS, for_browser)
        self._left = max(map(width, self._labels)) + _MARGIN
        self._row_height = _LINE * max(label.count("\n") + 1 for label in self._labels) + 0.07
        self.keys: list[Key] = []
        self.axes: Axes = ax or Plot(facecolor="white").add_axes((0, 0, 1, 1), facecolor="white")
        self._figure = figure_of(self.axes)
        self.axes.spines[["left", "top", "right"]].set_visible(False)
        self.axes.set_xlabel(axis, fontsize=POINTS)
        self.axes.tick_params(labelsize=POINTS)
        side, pad = ("left", self._left) if self._is_own else ("right", _MARGIN / 2)
        self.axes.tick_params("y", length=0, pad=pad * 72)
        self.axes.set_yticks(
            range(len(rows)), self._labels, ha=side, va="center", **text_style(self._labels, for_browser)
        )

    def need_row_height(self, inches: float) -> None:
        self._row_height = max(self._row_height, inches)

    def dots(self, points: pd.DataFrame, column: str, form: str, scale: Any = 1) -> None:
        """`points` has `row`, `series`, and `column` with its bounds. `form` is how a value is printed."""
        values, lows, highs = (points[column + end].astype(float) * scale for end in ("", "_low", "_high"))
        series, printed = points.groupby("series", sort=False), len(points) <= _MOST_FIGURES_PRINTED
        sizes = points.groupby("row")["row"].transform("size")
        self.need_row_height(sizes.max() * (_LINE if printed else _DODGE) + (0.14 if printed else 0.06))
        place = series.ngroup().groupby(points["row"]).rank()
        heights = points["row"] + (place - (sizes + 1) / 2) * 0.8 / sizes.max()
        for (name, own), (colour, shape) in zip(series, LOOKS, strict=False):
            x, y = values[own.index], heights[own.index]
            errors = np.maximum([x - lows[own.index], highs[own.index] - x], 0)
            look: dict[str, Any] = {"color": colour, "markersize": 4.5, "elinewidth": 1.2, "capsize": 2.5}
            self.keys.append(Key(self.axes.errorbar(x, y, xerr=errors, fmt=shape, **look), str(name)))
        for value, high, y in zip(values, highs, heights, strict=True):
            if printed and np.isfinite(high):
                self._print(format(value, form), high, y)
        self.axes.grid(axis="x", color="#e4e4e4", linewidth=0.6)
        self.axes.set_axisbelow(True)
        self.axes.margins(x=0.16 if printed else 0.04)
        for row in range(1, len(self._labels), 2):
            self.axes.axhspan(row - 0.5, row + 0.5, color="#f5f5f5", linewidth=0, zorder=0)

    def _print(self, text: str, x: float, y: float) -> None:
        self.axes.annotate(text, (x, y), (6, 0), textcoords="offset points", va="center", fontsize=POINTS - 1)

    def mark_even(self, rows: "pd.Series[int]", evens: "pd.Series[float]", name: str) -> None:
        """Mark the even share by a dashed line, which steps where the number of players changes."""
        even = evens.groupby(rows).first()
        x, y = np.repeat(even.to_numpy(), 2), np.add.outer(even.index.to_numpy(), [-0.5, 0.5]).ravel()
        steps = np.flatnonzero(np.diff(x)) + 1
        x, y = np.insert(x, steps, np.nan), np.insert(y, steps, np.nan)
        (line,) = self.axes.plot(x, y, **EVEN_LINE)
        self.keys.append(Key(line, name))

    def finish(self, note: str = "") -> Figure:
        """Size the figure to its rows, with the legend and then the note above them."""
        notes = fitted_labels([note] if note else [], WIDTH - _MARGIN, self._for_browser)
        self.axes.set_ylim(len(self._labels) - 0.5, -0.5)
        if not self._is_own:
            add_legend(self.axes, self.keys, self._for_browser, "lower right")
            label = "\n".join([self.axes.get_xlabel(), *notes])
            self.axes.set_xlabel(label, **text_style(notes, self._for_browser))
            return self._figure
        legend = add_legend(self._figure, self.keys, self._for_browser, "upper right")
        legend_height = legend.get_window_extent().height / self._figure.dpi + 0.08 if legend else _MARGIN
        note_height = sum(_LINE * (each.count("\n") + 1) + 0.05 for each in notes)
        body = len(self._labels) * self._row_height
        self.axes.tick_params("x", labeltop=body > _TALL)
        top = _AXIS + body + (0.24 if body > _TALL else 0)
        height = top + note_height + legend_height
        self._figure.set_size_inches(WIDTH, height)
        left = self._left + 0.02
        self.axes.set_position((left / WIDTH, _AXIS / height, 1 - (left + 0.25) / WIDTH, body / height))
        for each in notes:
            y = (top + 0.05) / height
            self._figure.text(
                0.02 / WIDTH, y, each, color=GREY, va="bottom", **text_style(notes, self._for_browser)
            )
        return self._figure


def figure_of(axes: Axes) -> Figure:
    """Return the whole figure, even for axes in a subfigure."""
    figure: Any = axes.figure
    return figure.figure  # type: ignore[no-any-return]


def add_legend(owner: Figure | Axes, keys: Sequence[Key], for_browser: bool, place: Any) -> Legend | None:
    """A legend of axes lies above them, where it hides no data."""
    keys = [key for key in keys if key.name]
    room = owner.bbox.width / figure_of(owner).dpi if isinstance(owner, Axes) else WIDTH
    if not keys:
        return None
    names = fitted_labels((key.name for key in keys), WIDTH / 2 - _HANDLE, for_browser)
    widths = [width(name) + _HANDLE for name in names]
    columns = len(keys) if sum(widths) < room else max(1, int(room / max(widths)))
    # Names go in afterwards, since some versions of matplotlib drop those that start with an underscore.
    legend = owner.legend(
        [key.handle for key in keys],
        [""] * len(keys),
        loc=place,
        bbox_to_anchor=(1, 1) if isinstance(owner, Axes) else None,
        ncols=columns,
        frameon=False,
        fontsize=POINTS,
        borderaxespad=0.2,
        columnspacing=1.2,
        handletextpad=0.5,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **text_style(names, for_browser))
    return legend


def plot_rows(table: pd.DataFrame, items: "pd.Series[str]", name: str) -> tuple[pd.DataFrame, list[str], str]:
    """Return a table's points for `Canvas.dots`, the rows' names, and a note if rows were left out."""
    groups = group_names(table)
    if groups.nunique() == 1:
        rows, series = items, ""
    elif items.nunique() <= MOST_SERIES:
        rows, series = groups, items  # type: ignore[assignment]
    elif groups.nunique() <= MOST_SERIES:
        rows, series = items, groups  # type: ignore[assignment]
    else:
        rows, series = groups + ": " + items, ""
    points = table.assign(row=rows, series=series)
    kept, count = _rows_to_show(points, name), rows.nunique()
    points = points[rows.isin(kept)]
    points = points.assign(row=pd.Index(kept).get_indexer(pd.Index(points["row"])))
    note = f"{len(kept)} of {count:,} rows: the first, and those at either extreme."
    return points, kept, note if len(kept) < count else ""


def group_names(table: pd.DataFrame) -> "pd.Series[str]":
    """Name each row by its line-up and its variant, but leave out whichever is the same in all rows."""
    varied = [
        table[key].astype(str) for key in ("match", "variant") if key in table and table[key].nunique() > 1
    ]
    if varied and varied[-1].str.startswith("base, ").all():  # a sweep of the base alone
        varied[-1] = varied[-1].str.removeprefix("base, ")
    if len(varied) == 2:
        return varied[0] + "; " + varied[1]
    return varied[0] if varied else pd.Series("", table.index)


def _rows_to_show(points: pd.DataFrame, name: str) -> list[str]:
    """Rows keep their order while all fit. Otherwise the first is followed by the highest and the lowest."""
    firsts = points.drop_duplicates("row")
    if len(firsts) <= MOST_ROWS:
        return list(firsts["row"])
    edge = firsts[name].astype(float) - firsts.get("even_rate", 0)
    others = list(firsts["row"][edge.iloc[1:].sort_values(ascending=False, kind="stable").index])
    half = MOST_ROWS // 4
    return [firsts["row"].iloc[0], *others[:half], *others[-half:]]
