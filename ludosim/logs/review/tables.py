"""A review's tables. A game is the unit of every interval, however many seats a player holds in it."""

import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.analysis.review import GRADES
from ludosim.game.state import State
from ludosim.game.stepper import stepper_for
from ludosim.logs.histories import GAMES_IN_A_BATCH, Histories, replayed
from ludosim.logs.review.judging import Flags, Judged
from ludosim.logs.review.kinds import KINDS, dearest_kinds
from ludosim.rules.sides import Sides, has_winner
from ludosim.stats.crowd_ratings import crowd_ratings
from ludosim.stats.ratios import GroupedRatios

Numbers = NDArray[Any]

# A game's luck is mostly large, good or bad, so an interval from fewer would be too narrow.
_GAMES_FOR_LUCK = 10


class Tables:
    def __init__(self, histories: Histories, ids: Sequence[Any], held: Flags, judged: Judged) -> None:
        self._histories, self._ids, self._held, self._judged = histories, ids, held, judged
        players, mistakes = histories.players, judged.mistakes
        # A player's seats in a game are counted together, under the first of them.
        first_seats = (players[:, :, None] == players[:, None, :]).argmax(axis=2)
        self._units = (np.arange(len(players))[:, None] * players.shape[1] + first_seats).astype(np.int32)
        self._is_a_unit = held & (first_seats == np.arange(players.shape[1]))
        self._player_of = players[mistakes["game"], mistakes["seat"]]
        self._kind_of = dearest_kinds(self._player_of, mistakes["kinds"], mistakes["cost"])

    def _by_unit(self, by_seat: Numbers) -> Numbers:
        return self._summed(self._units[self._held], by_seat[self._held])

    def _summed(self, units: Numbers, values: Numbers) -> Numbers:
        return np.bincount(units, values, self._held.size).compress(self._is_a_unit.ravel())

    def _by_player(self, tops: Numbers, bottoms: Numbers) -> GroupedRatios:
        histories = self._histories
        return GroupedRatios.of(histories.players[self._is_a_unit], len(histories.names), tops, bottoms)

    def players(self, ratings: dict[str, Numbers]) -> pd.DataFrame:
        judged, histories = self._judged, self._histories
        losses = self._by_player(self._by_unit(judged.losses), self._by_unit(judged.decisions))
        games = np.bincount(histories.players[self._is_a_unit], minlength=len(histories.names))
        table = pd.DataFrame(
            {
                "player": histories.names,
                "games": games,
                "decisions": losses.bottoms.astype(np.int64),
                **losses.of_amounts("loss", GRADES["blunder"]),
                **self._by_player(self._by_unit(judged.luck), self._by_unit(self._held)).within(
                    "luck", -1, 1
                ),
                **ratings,
            }
        )
        table.loc[games < _GAMES_FOR_LUCK, ["luck_low", "luck_high"]] = np.nan
        return table[games > 0].reset_index(drop=True)

    @cached_property
    def by_player(self) -> pd.DataFrame:
        """Each player's kinds, dearest first. `example` is still a row of the judged mistakes."""
        mistakes, seats, parts = self._judged.mistakes, self._by_unit(self._held), []
        for kind in range(len(KINDS)):
            rows = np.flatnonzero(self._kind_of == kind)
            own = mistakes[rows]
            costs = self._summed(self._units[own["game"], own["seat"]], own["cost"])
            parts.append(self._rows_of(kind, rows, self._player_of[rows], self._by_player(costs, seats)))
        table = _dearest_first(parts)
        table.insert(0, "player", np.array(self._histories.names, object)[table.pop("group")])
        return table

    @cached_property
    def of_everyone(self) -> pd.DataFrame:
        mistakes, seats, parts = self._judged.mistakes, self._held.sum(axis=1), []
        for kind in range(len(KINDS)):
            rows = np.flatnonzero(self._kind_of == kind)
            costs = np.bincount(mistakes["game"][rows], mistakes["cost"][rows], len(seats))
            losses = GroupedRatios.of(np.zeros(len(seats), np.int64), 1, costs, seats)
            parts.append(self._rows_of(kind, rows, np.zeros_like(rows), losses))
        return _dearest_first(parts).drop(columns="group")

    def _rows_of(self, kind: int, rows: Numbers, groups: Numbers, losses: GroupedRatios) -> pd.DataFrame:
        """A group's example is its dearest mistake, and if it can be, one that no other kind fits."""
        own = self._judged.mistakes[rows]
        order = np.lexsort((-own["cost"], own["kinds"] != 1 << kind, groups))
        present, firsts, counts = np.unique(groups[order], return_index=True, return_counts=True)
        figures = {
            name: each[present]
            for name, each in losses.of_amounts("loss_per_game", GRADES["blunder"]).items()
        }
        columns = {"group": present, "kind": KINDS[kind], "count": counts, **figures}
        return pd.DataFrame(columns | {"example": rows[order[firsts]]})

    def with_examples(self, table: pd.DataFrame) -> pd.DataFrame:
        """Spell out each row's example. Their games are played through again, since no position was kept."""
        examples = self._judged.mistakes[table["example"].to_numpy()]
        games, game_of = np.unique(examples["game"], return_inverse=True)
        stepper, spelled = stepper_for(self._histories.rules), np.empty((len(table), 3), object)
        for first in range(0, len(games), GAMES_IN_A_BATCH):
            decisions = replayed(self._histories.take(games[first : first + GAMES_IN_A_BATCH]))[1]
            rows = np.flatnonzero((game_of >= first) & (game_of < first + GAMES_IN_A_BATCH))
            places = np.searchsorted(decisions.games, game_of[rows] - first) + examples["decision"][rows]
            for row, place in zip(rows, places, strict=True):
                state = State(stepper, decisions.positions[place].tobytes())
                # Millions of examples then share a few hundred texts.
                moves = {slot: sys.intern(str(move)) for move, slot in state._slots_by_move().items()}
                spelled[row] = str(state), moves[decisions.played[place]], moves[examples["better"][row]]
        return table.assign(
            example=spelled[:, 0],
            played=spelled[:, 1],
            better=spelled[:, 2],
            example_cost=examples["cost"].astype(float),
            example_game=[self._ids[game] for game in examples["game"].tolist()],
        )


def _dearest_first(parts: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts).sort_values("loss_per_game", ascending=False, kind="stable", ignore_index=True)


def ratings_of(histories: Histories) -> dict[str, Numbers]:
    """Rate the players by the games that have a winner."""
    sides, decided = Sides.of(histories.rules), has_winner(histories.places)
    decided &= histories.seats_held_by(None).all(axis=1)
    by_side = histories.players[decided].reshape(-1, sides.size, sides.count).transpose(0, 2, 1)
    wins = sides.win_shares(histories.places[decided])[:, : sides.count]
    points, margins = crowd_ratings(by_side, wins, len(histories.names))
    return {"rating": points, "rating_low": points - margins, "rating_high": points + margins}
