"""How likely a candidate is to turn out the best, given figures that are rough."""

import math
from collections.abc import Collection
from typing import NamedTuple

from scipy.special import log_ndtr

from ludosim.stats.intervals import UNDEFINED, Z, are_many
from ludosim.studies.balance.clock import Clock
from ludosim.studies.design.stages import Measured
from ludosim.studies.design.vocabulary import Stage
from ludosim.studies.design.wishes import Wishes, is_in_points, topic_of

# How far a figure may move once the player has learned the rules: in points by topic, or else as a share.
_DOUBT_IN_POINTS = {"fairness": 0.005, "skill": 0.03}
_DOUBT_IN_OTHER_POINTS, _DOUBT_AS_A_SHARE = 0.015, 0.1
_HOPELESS = -1e6
_LIKELY = math.log(0.3)
_DECIMALS = 6  # so that the last bits of a library's functions decide nothing


class Belief(NamedTuple):
    mean: float
    spread: float

    def log_chance_above(self, bound: float) -> float:
        return _HOPELESS if math.isnan(self.mean) else float(log_ndtr((self.mean - bound) / self.spread))

    def log_chance_below(self, bound: float) -> float:
        return self._replace(mean=-self.mean).log_chance_above(-bound)


class Candidate:
    def __init__(self, measured: Measured, wishes: Wishes, clock: Clock) -> None:
        self.rules, self.stage = measured.self_play.rules, measured.stage
        self.figures = measured.figures(clock)
        self.fit = 0.0  # the log of its chance to have all that is wanted
        for want in wishes.wants:
            belief = self._belief(want.measure)
            self.fit += belief.log_chance_above(want.low) + belief.log_chance_below(want.high)
        if are_many(unfinished := self.figures["unfinished"].value, 1):
            self.fit += _HOPELESS * unfinished
        goal = self._belief(wishes.goal)
        self.merit = goal._replace(mean=wishes.direction * goal.mean)

    def _belief(self, name: str) -> Belief:
        value, low, _ = self.figures.get(name, UNDEFINED)
        if not math.isfinite(value):
            return Belief(math.nan, math.nan)
        noise = max((value - low) / Z, 1e-9)  # unfinished games may leave no upper bound
        if self.stage == Stage.TRIAL:
            return Belief(value, noise)
        if not is_in_points(name):
            return Belief(value, math.hypot(noise, _DOUBT_AS_A_SHARE * value))
        doubt = _DOUBT_IN_POINTS.get(topic_of(name), _DOUBT_IN_OTHER_POINTS)
        if name == "skill" and value < 0:  # it does not know these rules, so its figure says little
            return Belief(0, math.hypot(noise, doubt, value))
        return Belief(value, math.hypot(noise, doubt))

    def promise(self, merit_to_beat: float) -> float:
        """The log of its chance to have all that is wanted, and more merit."""
        return round(self.fit + self.merit.log_chance_above(merit_to_beat), _DECIMALS)


def best_merit(candidates: Collection[Candidate]) -> float:
    """Among those that are likely to have all that is wanted."""
    merits = (
        each.merit.mean for each in candidates if each.fit > _LIKELY and not math.isnan(each.merit.mean)
    )
    return max(merits, default=-math.inf)
