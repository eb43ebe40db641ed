"""The search screens cheaply, spends games on the promising, and measures the finalists on fresh dice.

Every number here decides which matches a folder holds, and so is part of its format.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from scipy.special import log_ndtr

from ludosim.plumbing.notices import log
from ludosim.report.wording import counted
from ludosim.rules.rules import Rules
from ludosim.runs.config.variants import Variant, base_rules
from ludosim.runs.plan import AgentLoader, Stages
from ludosim.stats.intervals import UNDEFINED, Z, are_many
from ludosim.studies.balance.options import Clock
from ludosim.studies.design.options import DesignOptions, Stage
from ludosim.studies.design.space import Space, values_by_field
from ludosim.studies.design.stages import Measured, Planner, latest_stages
from ludosim.studies.design.wishes import Wishes, is_in_points, topic_of, wishes_of

# A figure may move so far once the player has learned the rules: in points by topic, or else as a share.
_DOUBT_IN_POINTS = {"fairness": 0.005, "skill": 0.03}
_DOUBT_IN_OTHER_POINTS, _DOUBT_AS_A_SHARE = 0.015, 0.1
_HOPELESS = -1e6
_LIKELY = math.log(0.3)
_DECIMALS = 6  # Rounding keeps the last bits of a library's functions from deciding anything.

MOST_LISTED, FINALISTS = 256, 5
# A space that is too large to list is sampled, and then searched in rounds near the best so far.
_FIRST_SAMPLE, _ROUNDS, _ROUND_SIZE, _PARENTS = 96, 5, 32, 8
_SCREENED_AGAIN = 40
_FIRST_TRIALS, _LATER_TRIALS = 8, 4
_WORTH_A_TRIAL = math.log(0.03)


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
        self.fit = 0.0  # This is the log of the candidate's chance to have all that is wanted.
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
        noise = max((value - low) / Z, 1e-9)  # Unfinished games may leave no upper bound.
        if self.stage == Stage.TRIAL:
            return Belief(value, noise)
        if not is_in_points(name):
            return Belief(value, math.hypot(noise, _DOUBT_AS_A_SHARE * value))
        doubt = _DOUBT_IN_POINTS.get(topic_of(name), _DOUBT_IN_OTHER_POINTS)
        if name == "skill" and value < 0:  # The player does not know these rules, so its figure says little.
            return Belief(0, math.hypot(noise, doubt, value))
        return Belief(value, math.hypot(noise, doubt))

    def promise(self, merit_to_beat: float) -> float:
        """Return the log of the candidate's chance to have all that is wanted, and more merit."""
        return round(self.fit + self.merit.log_chance_above(merit_to_beat), _DECIMALS)


def best_merit(candidates: Collection[Candidate]) -> float:
    """Return the best merit among the candidates that are likely to have all that is wanted."""
    merits = (
        each.merit.mean for each in candidates if each.fit > _LIKELY and not math.isnan(each.merit.mean)
    )
    return max(merits, default=-math.inf)


def design_stages(
    options: DesignOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> Stages:
    return _Search(options, seed, agents).stages()


class _Search:
    def __init__(self, options: DesignOptions, seed: int, agents: AgentLoader) -> None:
        self._space = Space(base_rules(options), values_by_field(options.vary), seed)
        self._planner = Planner(options, seed, agents)
        self._wishes, self._clock = wishes_of(options), options.clock()
        self._most_trials = options.trials
        self._known: dict[str, Candidate] = {}

    def stages(self) -> Stages:
        first, is_whole = self._space.first(MOST_LISTED, _FIRST_SAMPLE)
        yield from self._measure(Stage.SCREENING, first)
        for _ in range(0 if is_whole else _ROUNDS):
            good = _rules_of(_by_promise(self._known.values(), self._known.values())[:_PARENTS])
            if near := self._space.near(good, _ROUND_SIZE):
                log.info("Screening %s near the best so far.", counted(len(near), "more candidate"))
                yield from self._measure(Stage.SCREENING, near)
        if len(self._known) > FINALISTS:
            yield from self._narrow_down()
        pool = self._in_stage(Stage.TRIAL) or list(self._known.values())
        finalists = self._ranked(pool)[:FINALISTS]
        log.info("Measuring %s on fresh dice.", counted(len(finalists), "mode"))
        yield {
            key: match
            for each in finalists
            for key, match in self._planner.final(
                self._space.label(each.rules), each.rules, each.figures["throws"]
            )
        }

    def _narrow_down(self) -> Stages:
        ranked = _by_promise(self._known.values(), self._known.values())
        again = _rules_of(ranked[: max(_SCREENED_AGAIN, 2 * self._most_trials)])
        log.info("Screened %s. Screening the best %d again.", counted(len(ranked), "candidate"), len(again))
        yield from self._measure(Stage.SECOND_SCREENING, again)
        chosen = _by_promise(self._known.values(), self._in_stage(Stage.SECOND_SCREENING))[:_FIRST_TRIALS]
        while chosen := chosen[: self._most_trials - len(self._in_stage(Stage.TRIAL))]:
            log.info("Trying %d with a player that learns them.", len(chosen))
            yield from self._measure(Stage.TRIAL, _rules_of(chosen))
            tried = self._in_stage(Stage.TRIAL)
            if len(tried) == self._most_trials:
                break
            neighbours = self._space.neighbours(self._ranked(tried)[0].rules)
            if new := [each for each in neighbours if self._space.label(each) not in self._known]:
                yield from self._measure(Stage.SCREENING, new)
            chosen = self._next_trials(tried, neighbours)

    def _next_trials(self, tried: Sequence[Candidate], neighbours: Collection[Rules]) -> list[Candidate]:
        """Alternate promising candidates with neighbours of the best, whose merit a screening may miss."""
        untried = _by_promise((each for each in self._known.values() if each.stage != Stage.TRIAL), tried)
        to_beat = best_merit(tried)  # While nothing fits, any hope is worth a trial.
        worthy = [each for each in untried if math.isinf(to_beat) or each.promise(to_beat) > _WORTH_A_TRIAL]
        near = [each for each in untried if each.rules in neighbours and each.fit > _WORTH_A_TRIAL]
        in_turn = filter(None, chain.from_iterable(zip_longest(worthy, near)))
        return list(dict.fromkeys(in_turn))[:_LATER_TRIALS]

    def _ranked(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        return self._wishes.ranked({each: each.figures for each in candidates})

    def _in_stage(self, stage: Stage) -> list[Candidate]:
        return [each for each in self._known.values() if each.stage == stage]

    def _measure(self, stage: Stage, candidates: Sequence[Rules]) -> Stages:
        results = yield {
            key: match
            for rules in candidates
            for key, match in self._planner.before_the_final(stage, self._space.label(rules), rules)
        }
        for variant, measured in latest_stages(results).items():
            self._known[variant] = Candidate(measured, self._wishes, self._clock)


def _by_promise(candidates: Iterable[Candidate], rivals: Collection[Candidate]) -> list[Candidate]:
    merit_to_beat = best_merit(rivals)
    return sorted(candidates, key=lambda each: -each.promise(merit_to_beat))


def _rules_of(candidates: Iterable[Candidate]) -> list[Rules]:
    return [each.rules for each in candidates]
