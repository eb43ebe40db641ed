"""A plug-in that only judges positions, for the built-in search to play: any object with `evaluate_batch`."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ludosim.agents.builtin.expectimax import AnyExpectimax, SearchDecider
from ludosim.agents.contract import Decider, Fault, Place, Questions, Workers
from ludosim.agents.evaluator.evaluator import About
from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.plugins.batch_clock import BatchClock
from ludosim.agents.plugins.batch_policy import check_encoding_version, extra_parameters
from ludosim.agents.plugins.clock import Late
from ludosim.agents.plugins.user_code import raised
from ludosim.agents.search.search import Evaluates, Search
from ludosim.engine.batch import PARTNER
from ludosim.engine.packed import FINISHED, PackedPositions, flag
from ludosim.engine.rulebook import CompiledRules
from ludosim.features.encoding import movers, observations_of
from ludosim.game.state import State
from ludosim.plumbing.errors import AgentError
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import Sides

_ROUNDING = 1e-3  # how far beyond 0 or 1 a chance may lie, as a sum of half-precision floats can
_MOST_TO_RESCALE = 0.1  # figures whose sum is further from 1 are scores, and no chances
_COLOURS_BY_MOVER = (np.arange(CORNERS) - np.arange(CORNERS)[:, None]) % CORNERS  # then by corner

Figures = NDArray[np.float64]  # by position and corner


class EvaluatorPlugIn(AnyExpectimax):
    is_plug_in = True
    workers = Workers.ONE_PROCESS
    place = Place.CALLER

    model: Any = Field(exclude=True)
    # Only where its chances are stated, which is outside a match. A match names a plug-in at fault itself.
    label: str = Field(default="", exclude=True)

    @classmethod
    def of(cls, model: Any, depth: object = None) -> Self:
        """Without `depth`, it has that of the model's attribute."""
        check_encoding_version(model, "evaluator")
        depth = getattr(model, "depth", None) if depth is None else depth
        return cls(model=model, depth=depth)  # type: ignore[arg-type]

    def identity(self, rules: Rules) -> str:
        return f"{type(self.model).__module__}.{type(self.model).__qualname__}:depth={self.depth_for(rules)}"

    def spec(self) -> None:  # type: ignore[override]
        return None

    def evaluator_for(self, rules: Rules, placed: int = 0) -> Evaluates:
        return _CheckedEvaluator(self.model, rules, self.label)

    def describe_evaluator(self, rules: Rules, placed: int = 0) -> About:
        """Nothing is known of what it has learned, so nothing is held against it."""
        return About(self.label, rules)

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _TimedSearchDecider(self.searches(rules), self.depth_for(rules), BatchClock(rules, seed))

    def chunk_games(self, rules: Rules) -> int:
        return min(super().chunk_games(rules), 1024)


class _TimedSearchDecider(SearchDecider):
    def __init__(self, searches: list[Search], depth: int, clock: BatchClock) -> None:
        super().__init__(searches, depth)
        self._clock = clock

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        search = super().decide
        try:
            return self._clock.answer(lambda: search(questions))
        except Late:
            self.timeouts += len(questions.games)
            return self._clock.random_slots(questions)


class _CheckedEvaluator:
    """Turns the search's positions into observations, and the answers into its whole numbers by corner."""

    def __init__(self, model: Any, rules: Rules, label: str) -> None:
        self._model, self._rules, self._label = model, rules, label
        self._extras = {name: rules for name in extra_parameters(model.evaluate_batch, 1) if name == "rules"}
        self._is_seated = np.isin(np.arange(CORNERS), corners(rules))

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        try:
            return self._chances(rulebook, positions)
        except Fault as fault:
            if self._label:
                raise AgentError(f"the evaluator {self._label} {fault}") from fault.__cause__
            raise

    def _chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        observations = observations_of(rulebook, positions, viewers := movers(positions))
        if not len(positions):
            return np.empty((0, CORNERS), np.int32)
        try:
            answer = self._model.evaluate_batch(observations, **self._extras)
        except Exception as error:
            raise Fault(raised(error)) from error
        by_colour = _checked_array(answer, len(positions))
        by_corner = np.take_along_axis(by_colour, _COLOURS_BY_MOVER.take(viewers, axis=0), axis=1)
        by_corner[:, ~self._is_seated] = 0
        self._refuse(~((by_corner >= -_ROUNDING) & (by_corner <= 1 + _ROUNDING)), by_corner, positions)
        by_corner = by_corner.clip(0, 1)
        if self._label:  # to play, each seat needs only the order of its own figures
            by_corner = self._as_shares(by_corner, positions, viewers)
        chances: Chances = np.rint(by_corner * CERTAIN).astype(np.int32)
        return chances

    def _as_shares(self, given: Figures, positions: PackedPositions, viewers: NDArray[Any]) -> Figures:
        """Chances that add up to one win among the sides that still race for it."""
        sides, colours = Sides.of(self._rules), _COLOURS_BY_MOVER.take(viewers, axis=0)
        if sides.size > 1:
            racing = (given + np.roll(given, PARTNER, axis=1)) / 2
        else:
            finished = np.column_stack([flag(positions["flags"], FINISHED, each) for each in range(CORNERS)])
            racing = given * (np.take_along_axis(finished, colours, axis=1) == 0)
        totals = racing.sum(axis=1) / sides.size
        # One win that is spread over every seated colour also tells each side's share.
        misses = np.minimum(abs(totals - 1), abs(given.sum(axis=1) - 1))
        if len(wrong := np.flatnonzero((misses > _MOST_TO_RESCALE) | (totals == 0))):
            state = State._at(self._rules, positions[wrong[:1]])
            raise Fault(
                f"gave chances that add up to {totals[wrong[0]]:.3g} in '{state}'; those of the sides that "
                "still play must add up to 1, so divide them by their sum"
            )
        shares: Figures = racing / totals[:, None]
        return shares

    def _refuse(self, wrong: NDArray[np.bool_], chances: NDArray[Any], positions: PackedPositions) -> None:
        if wrong.any():
            row, corner = np.argwhere(wrong)[0]
            value = "NaN" if np.isnan(chances[row, corner]) else f"{chances[row, corner]:g}"
            state = State._at(self._rules, positions[row : row + 1])
            raise Fault(
                f"gave {value} as a chance in '{state}'; evaluate_batch must give numbers from 0 to 1"
            )


def _checked_array(answer: Any, count: int) -> NDArray[np.float64]:
    mend = f"evaluate_batch must give a chance for each of the 4 colours, in the shape ({count}, {CORNERS})"
    try:
        chances = np.asarray(answer)
    except Exception as error:  # such as a tensor that is on a GPU, or needs a gradient
        raise Fault(f"gave what NumPy cannot read as an array ({error}); {mend}") from None
    if chances.shape != (count, CORNERS):
        found = f"an array of shape {chances.shape}" if chances.ndim else f"{answer!r:.200}"
        raise Fault(f"gave {found}; {mend}")
    if chances.dtype.kind not in "biuf":
        raise Fault(f"gave an array of the type {chances.dtype}; {mend}")
    return chances.astype(np.float64, copy=False)
