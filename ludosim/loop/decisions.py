"""A log of the decisions that the compiled loop makes: each choice between two or more moves."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import Batch
from ludosim.engine.packed import POSITION, pack
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.vector.compiling import WIDTH, inlined
from ludosim.engine.vector.lanes import Lanes, Mask, Rows, first_lane, lanes_in

DECISION = np.dtype(
    (np.record, [("position", POSITION), ("game", np.uint32), ("slot", np.uint8)]), align=True
)
Decisions: TypeAlias = NDArray[Any]  # a game is known by its index in the loop

STEPS_PER_PAGE = 1024


class Page(NamedTuple):
    """The room to which one call of the loop writes its decisions."""

    rows: Decisions
    used: NDArray[np.int64]  # one number


class DecisionLog:
    def __init__(self) -> None:
        self.page = Page(np.empty(STEPS_PER_PAGE * WIDTH, DECISION), np.zeros(1, np.int64))
        self._written = bytearray()

    def turn_page(self) -> None:
        self._written += self.page.rows[: self.page.used[0]].tobytes()
        self.page.used[0] = 0

    def decisions(self) -> Decisions:
        """Return the decisions by game, and within a game in the order of play."""
        rows = np.frombuffer(self._written, DECISION)
        games = rows["game"].astype(
            np.min_scalar_type(rows["game"].max(initial=0))
        )  # small ones sort fastest
        return rows.take(np.argsort(games, kind="stable"))


@inlined
def log_decisions(rules: Rulebook, page: Page, batch: Batch, games: Rows, slots: Lanes, ready: Mask) -> None:
    lanes = lanes_in(ready & (batch.move_count > 1))
    while lanes:
        lane, row = first_lane(lanes), page.rows[page.used[0]]
        pack(rules, batch, lane, row.position)
        row.game, row.slot = games[0, lane], slots[lane]
        page.used[0] += 1
        lanes &= lanes - 1
