"""Means of observations, with the game as the sampling unit: those of one game are not independent."""

import math
from collections import defaultdict
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from ludosim.stats.intervals import Estimate, proportion

FEWEST_GAMES = 30  # with fewer, a mean gets no interval


class GameMeans:
    """Keeps sums only, so it does not grow with the games. A game must be added in one call."""

    def __init__(self) -> None:
        self._sums: dict[str, dict[str, list[pd.DataFrame]]] = defaultdict(lambda: defaultdict(list))

    def add(self, table: str, column: str, games: Any, values: Any, **keys: Any) -> None:
        """An observation for each item of `games`. A column named `..._rate` takes true and false."""
        rows = pd.DataFrame({**keys, "game": games, "total": values * 1.0, "count": 1.0})
        by_game = rows.groupby([*keys, "game"], sort=False).sum()
        total, count = by_game["total"], by_game["count"]
        products = by_game.assign(games=1, totals=total**2, counts=count**2, mixed=total * count)
        self._sums[table][column].append(products.groupby(list(keys)).sum())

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
    rows = [(*_estimate(row, name.endswith("_rate")), row["games"]) for row in sums.to_dict("records")]
    columns = [name + ending for ending in ("", "_low", "_high", "_games")]
    return pd.DataFrame(rows, sums.index, columns, dtype=float)


def _estimate(sums: dict[Any, float], is_rate: bool) -> Estimate:
    """A ratio of two sums over games, with the usual linearised variance."""
    games, mean = sums["games"], sums["total"] / sums["count"]
    if games < FEWEST_GAMES:
        return Estimate(mean, math.nan, math.nan)
    squares = max(sums["totals"] - 2 * mean * sums["mixed"] + mean**2 * sums["counts"], 0)
    variance = squares * games / (games - 1) / sums["count"] ** 2
    if is_rate:  # Wilson's interval, for as many independent trials as would vary so much
        trials = min(mean * (1 - mean) / variance, sums["count"]) if variance else games
        return Estimate(mean, *proportion(mean * trials, trials)[1:])  # type: ignore[arg-type]
    margin = float(stdtrit(games - 1, 0.975)) * math.sqrt(variance)
    return Estimate(mean, mean - margin, mean + margin)
