"""From a table of estimates to the rows and series of a plot."""

import pandas as pd

from ludosim.report.canvas import MOST_SERIES

MOST_ROWS = 50


def plot_rows(table: pd.DataFrame, items: "pd.Series[str]", name: str) -> tuple[pd.DataFrame, list[str], str]:
    """The points with their row and series, the rows' names, and a note if some had to be left out."""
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
    note = (
        f"{len(kept)} of {count:,} rows: the first, and those at either extreme." if len(kept) < count else ""
    )
    return points.assign(row=pd.Index(kept).get_indexer(pd.Index(points["row"]))), kept, note


def group_names(table: pd.DataFrame) -> "pd.Series[str]":
    """The line-up and the variant, as far as they differ."""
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
