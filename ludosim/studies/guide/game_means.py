"""Means of observations. The game is the sampling unit, since those of one game are not independent."""

import math
from collections import defaultdict
from typing import Any

import pandas as pd

from ludosim.stats.intervals import FEWEST_FOR_A_MEAN, Estimate
from ludosim.stats.ratios import Ratio


class GameMeans:
    """Only sums are kept, so memory does not grow with the games. Add all of a game in one call."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[str, list[pd.DataFrame]]] = defaultdict(lambda: defaultdict(list))

    def add(self, table: str, column: str, games: Any, values: Any, **keys: Any) -> None:
        """Add an observation for each item of `games`.

        The column `gain` takes any number, one named `..._rate` takes shares, and others take counts.
        """
        rows = pd.DataFrame({**keys, "game": games, "top": values * 1.0, "bottom": 1.0})
        by_game = rows.groupby([*keys, "game"], sort=False).sum()
        top, bottom = by_game["top"], by_game["bottom"]
        products = by_game.assign(
            units=1, top_squares=top**2, products=top * bottom, bottom_squares=bottom**2
        )
        self._sums[table][column].append(products.groupby(list(keys)).sum())

    def extend(self, other: "GameMeans") -> None:
        """Add the games of `other`, just as if they had been added here."""
        for table, columns in other._sums.items():
            for column, parts in columns.items():
                self._sums[table][column] += parts

    def tables(self) -> dict[str, pd.DataFrame]:
        """Each column comes with its 95% interval and the number of games that it rests on."""
        return {
            table: pd.concat([_means(name, parts) for name, parts in columns.items()], axis=1)
            .sort_index()
            .reset_index()
            for table, columns in self._sums.items()
        }


def _means(name: str, parts: list[pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat(parts)
    sums = stacked.groupby(stacked.index.names).sum()
    rows = [(*_estimate(row, name), row["units"]) for row in sums.to_dict("records")]
    columns = [name + ending for ending in ("", "_low", "_high", "_games")]
    return pd.DataFrame(rows, sums.index, columns, dtype=float)


def _estimate(sums: dict[Any, float], name: str) -> Estimate:
    ratio = Ratio(*(sums[name] for name in Ratio._fields))
    if ratio.units < FEWEST_FOR_A_MEAN:
        return Estimate(ratio.value, math.nan, math.nan)
    if name.endswith("_rate"):
        return ratio.rate_interval()
    return ratio.interval() if name == "gain" else ratio.count_interval(lowest=0, highest=math.inf)
