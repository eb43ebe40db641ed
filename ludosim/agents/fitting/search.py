"""An evolution strategy for the weights.

In each generation, 32 candidates each differ from the centre in every weight, up or down. The signs are the
columns of a Hadamard matrix, so the games of all of them measure each weight's slope apart from the others'.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.baselines import simple_policies
from ludosim.agents.fitting.table import Table, scoring
from ludosim.agents.self_play.draws import Draws
from ludosim.features.move_features import FEATURE_NAMES, idle_features
from ludosim.loop.policy import WEIGHT_UNITS, Policy
from ludosim.rules.rules import Rules

GENERATIONS = 24
_CANDIDATES = 32
_SIGNS = np.array(
    [[(-1) ** (row & column).bit_count() for column in range(1, _CANDIDATES)] for row in range(_CANDIDATES)]
)
_AVERAGED = 8  # the last generations, since the centre jitters with the dice
_TURNS = 4  # generations, in which each chosen rival is met once
_SEED = 1

Sizes = NDArray[np.int64]  # weights, in thousandths of their features' units

# A search steps in each feature's unit: the size of a large weight, which is inverse to the feature's range.
_FLAG_UNIT, _PROGRESS_UNIT, _STEPS_UNIT = 100, 2, 10
_COUNT_PROGRESS = ("progress", "worth", "risk", "standing")
UNITS = {
    name: _PROGRESS_UNIT if any(word in name for word in _COUNT_PROGRESS) else _FLAG_UNIT
    for name in FEATURE_NAMES
} | {"steps": _STEPS_UNIT, "steps_gained": _STEPS_UNIT, "steps_lost": _PROGRESS_UNIT}


class Stage(NamedTuple):
    """The spread of the candidates and the centre's step, in thousandths of a unit. Both fall to a third."""

    spread: int
    step: int
    is_catching_up: bool  # if so, it meets only simple players, and may use all their features


class Search(NamedTuple):
    table: Table
    features: Sequence[str]
    stage: Stage
    rounds: Iterator[int]  # the numbers of rounds whose dice are still unused
    work: int  # in a generation
    second_thread: Executor | None

    def improved(self, start: Mapping[str, float], on_generation: Callable[[], object]) -> dict[str, float]:
        sizes = [round(start.get(name, 0) * WEIGHT_UNITS / UNITS[name]) for name in self.features]
        centres = [_normalised(np.array(sizes, np.int64))]
        for generation in range(GENERATIONS):
            if not generation % _TURNS:
                rivals = self._rivals(scoring(self._weights(centres[-1])))
            spread, step = _shrunk(self.stage.spread, generation), _shrunk(self.stage.step, generation)
            centres.append(self._next_centre(centres[-1], rivals[generation % _TURNS], spread, step))
            on_generation()
        return self._weights(_normalised(np.sum(centres[-_AVERAGED:], axis=0)))

    def _rivals(self, centre: Policy) -> list[Policy]:
        """Pick the next generations' rivals: mostly the simple player that does best against the centre."""
        lead = partial(self.table.lead_for, self.work // 8, centre, round_number=next(self.rounds))
        hardest, second, *_ = sorted(simple_policies(), key=lead)
        return [hardest, hardest if self.stage.is_catching_up else centre, second, hardest]

    def _next_centre(self, centre: Sizes, rival: Policy, spread: int, step: int) -> Sizes:
        number = next(self.rounds)
        draws = Draws(_SEED, number)
        columns = np.argsort(draws.bits(_CANDIDATES - 1), kind="stable")[: len(centre)]
        signs = _SIGNS[:, columns] * (2 * draws.below(2, len(centre)) - 1)
        candidates = [scoring(self._weights(centre + spread * each)) for each in signs]
        deals = self.table.deals_for(self.work // _CANDIDATES, candidates[0], rival)
        leads = self._leads(
            candidates, partial(self.table.lead, rival=rival, round_number=number, deals=deals)
        )
        slopes = np.array([round(lead * 1_000_000) for lead in leads], np.int64) @ signs
        typical_slope = math.isqrt(int(slopes @ slopes) // len(slopes))
        return _normalised(centre + _divided(step * slopes, typical_slope))

    def _leads(self, candidates: list[Policy], lead: Callable[[Policy], Fraction]) -> list[Fraction]:
        half = len(candidates) // 2
        later = (self.second_thread.map if self.second_thread else map)(lead, candidates[half:])
        return [*map(lead, candidates[:half]), *later]

    def _weights(self, sizes: Sizes) -> dict[str, float]:
        return {
            name: size * UNITS[name] / WEIGHT_UNITS
            for name, size in zip(self.features, sizes.tolist(), strict=True)
        }


def _shrunk(size: int, generation: int) -> int:
    return size - 2 * size * generation // (3 * GENERATIONS)


def _normalised(sizes: Sizes) -> Sizes:
    """Only ratios matter to play, so the largest weight is made one unit."""
    return _divided(sizes * WEIGHT_UNITS, int(np.abs(sizes).max()))


def _divided(numbers: Sizes, divisor: int) -> Sizes:
    """Divide and round to the nearest. The divisor is 0 only if the numbers are close to 0."""
    return (numbers + divisor // 2) // max(divisor, 1)


def features_worth_fitting(rules: Rules) -> list[str]:
    """Leave out the idle features, and `chasers_left`, which would slow every game."""
    return [name for name in FEATURE_NAMES if name not in idle_features(rules) | {"chasers_left"}]
