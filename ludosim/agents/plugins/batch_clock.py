"""`turn_seconds` for a plug-in that is asked about many games in one call."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Questions
from ludosim.agents.plugins.clock import in_time
from ludosim.agents.plugins.python_bot import CLOCK_SEAT, seat_generator
from ludosim.engine.positions import settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.rules.rules import Rules

R = TypeVar("R")


class BatchClock:
    """All the decisions of a call are put at one moment, so they share one clock."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules, self._seed = rules, seed
        self._generators: dict[int, np.random.Generator] = {}

    def answer(self, ask: Callable[[], R]) -> R:
        """Raises Late if the answer is late."""
        return ask() if self._rules.turn_seconds == "off" else in_time(self._rules.turn_seconds, ask)

    def random_slots(self, questions: Questions) -> NDArray[np.uint8]:
        targets = settled(compiled_rules(self._rules), questions.positions).targets
        return np.array(list(map(self._random_slot, questions.games.tolist(), targets)), np.uint8)

    def _random_slot(self, game: int, targets: NDArray[np.uint8]) -> int:
        if game not in self._generators:
            self._generators[game] = seat_generator(self._seed, game, CLOCK_SEAT)
        return int(self._generators[game].choice(np.flatnonzero(targets)))
