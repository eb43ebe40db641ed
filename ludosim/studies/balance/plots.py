"""Each variant's differences from its base, with their intervals."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ludosim.report.canvas import GREY, Canvas, Key
from ludosim.studies.balance.verdicts import row_names
from ludosim.studies.balance.wording import MEASURES, Verdict, scale_of

_MOST_ROWS = 80  # The survey of all house rules must fit.


def rate_changes(differences: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    names = "order_1_edge", "skill_edge", "comebacks"
    return _changes(differences, names, "Change in points", for_browser, ax)


def amount_changes(differences: pd.DataFrame, for_browser: bool = False, ax: Axes | None = None) -> Figure:
    return _changes(differences, ("throws", "choices", "captures"), "Change in per cent", for_browser, ax)


def _changes(
    differences: pd.DataFrame, names: Sequence[str], axis: str, for_browser: bool, ax: Axes | None
) -> Figure:
    table = differences[
        differences["measure"].isin(names) & (differences["verdict"] != Verdict.NOT_COMPARABLE)
    ]
    labels = _marked(row_names(differences)[table.index], table["verdict"])
    rows = list(labels.unique())
    table = table.assign(row=pd.Index(rows[:_MOST_ROWS]).get_indexer(pd.Index(labels))).query("row >= 0")
    scale = pd.Series([scale_of(row)[0] for row in table.to_dict("records")], table.index)
    series = [MEASURES[name].words for name in table["measure"]]
    canvas = Canvas(rows[:_MOST_ROWS], f"{axis}, with its interval", for_browser, ax)
    canvas.dots(table.assign(series=series), "difference", "+z.1f", scale)
    threshold = (table["threshold"] * scale).max()
    band = canvas.axes.axvspan(-threshold, threshold, color="#0072b2", alpha=0.1, linewidth=0)
    canvas.keys.append(Key(band, "too small to matter"))
    canvas.axes.axvline(0, color=GREY, linewidth=0.8)
    return canvas.finish(f"The first {_MOST_ROWS} of {len(rows):,} rows." if len(rows) > _MOST_ROWS else "")


def _marked(labels: "pd.Series[str]", verdicts: "pd.Series[str]") -> "pd.Series[str]":
    """Mark a row's label if any of its dots cannot be taken as it stands."""
    for verdict, mark in ((Verdict.DEPENDS, "varies by player"), (Verdict.TOO_WEAK, Verdict.TOO_WEAK)):
        labels = labels.where(~labels.isin(labels[verdicts == verdict]), labels + f" ({mark})")
    return labels
