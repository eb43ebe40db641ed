"""The columns of a data set, and its rows. docs/tasks/learn-from-games.md describes them."""

import json
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ludosim.analysis.batches.chances import best_chances, strong_estimator
from ludosim.arena.fixture import Fixture, describe_fixture
from ludosim.engine.packed import POSITION, RAW_POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import ENCODING_VERSION, Encoding, measure_features, observe
from ludosim.game.layout import seats_to_act
from ludosim.loop.decisions import DECISION, Decisions
from ludosim.loop.games import SUMMARY, Summaries
from ludosim.plumbing.version import versions

EXPORT_FORMAT = 1


class Rows(NamedTuple):
    """Decisions, once their games have ended."""

    positions: NDArray[np.void]  # of RAW_POSITION
    games: NDArray[np.int64]
    actions: NDArray[np.uint8]
    places: NDArray[np.uint8]  # by seat

    @classmethod
    def of(cls, decisions: Decisions, summaries: Summaries, first_game: int) -> Self:
        games = decisions["game"].astype(np.int64)
        places = np.ascontiguousarray(summaries["places"]).take(games, axis=0)
        return cls(decisions["position"].view(RAW_POSITION), games + first_game, decisions["slot"], places)


NO_ROWS = Rows.of(np.empty(0, DECISION), np.empty(0, SUMMARY), 0)


class RowEncoder:
    def __init__(self, fixture: Fixture, games: int, features: bool, chances: bool) -> None:
        self._fixture, self._has_features = fixture, features
        self._estimator = strong_estimator(fixture.rules, depth=1) if chances else None
        self._labels = pa.array([entry.label for entry in fixture.lineup.entries])
        fields = [pa.field(name, each.type, False) for name, each in self._columns(NO_ROWS).items()]
        self.schema = pa.schema(fields, {"ludosim": json.dumps(self._about(games))})

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._estimator.warnings if self._estimator else ()

    def table(self, rows: Rows) -> pa.Table:
        return pa.table(self._columns(rows), self.schema)

    def _columns(self, rows: Rows) -> dict[str, pa.Array]:
        rules, positions = self._fixture.rules, rows.positions.view(POSITION)
        rulebook, seats = compiled_rules(rules), seats_to_act(rules, positions)
        seatings = np.array(self._fixture.lineup.seatings, np.int8)
        observations, masks = observe(rulebook, positions)
        columns = {
            "game": pa.array(rows.games),
            "seat": pa.array(seats.astype(np.int8)),
            "agent": pa.DictionaryArray.from_arrays(
                seatings[rows.games % len(seatings), seats], self._labels
            ),
            "observation": _lists(observations),
            "mask": _lists(masks),
            "action": pa.array(rows.actions.astype(np.int8)),
            "place": pa.array(rows.places[np.arange(len(seats)), seats].astype(np.int8)),
        }
        if self._has_features:
            columns["features"] = _lists(measure_features(rulebook, positions))
        if self._estimator:
            columns["chances"] = _lists(best_chances(self._estimator, positions).astype(np.float32))
        return columns

    def _about(self, games: int) -> dict[str, Any]:
        fixture = self._fixture
        return {
            "format": EXPORT_FORMAT,
            "encoding": ENCODING_VERSION,
            "observation_columns": Encoding(fixture.rules).columns,
            "games": games,
            "seed": fixture.seed,
            **describe_fixture(fixture),
            **({"evaluator": self._estimator.evaluator} if self._estimator else {}),
            "versions": versions(),
        }


def _lists(array: NDArray[Any]) -> pa.Array:
    """A list of a fixed size for each further dimension. Items that cannot be null are written faster."""
    lists = pa.array(array.ravel())
    for size in reversed(array.shape[1:]):
        kind = pa.list_(pa.field("element", lists.type, nullable=False), size)
        lists = pa.FixedSizeListArray.from_arrays(lists, type=kind)
    return lists
