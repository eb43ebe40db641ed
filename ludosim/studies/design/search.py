"""The search: screen cheaply, spend games on the promising, and measure the finalists on fresh dice.

Every number here decides which matches a folder holds, and so is part of its format.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, zip_longest

from ludosim.plumbing.notices import log
from ludosim.report.wording import counted
from ludosim.rules.rules import Rules
from ludosim.runs.config.variants import Variant, base_rules
from ludosim.runs.plan import AgentLoader, Stages
from ludosim.studies.design.options import DesignOptions
from ludosim.studies.design.promise import Candidate, best_merit
from ludosim.studies.design.space import Space, values_by_field
from ludosim.studies.design.stages import Planner, latest_stages
from ludosim.studies.design.vocabulary import Stage
from ludosim.studies.design.wishes import wishes_of

MOST_LISTED, FINALISTS = 256, 5
_FIRST_SAMPLE, _ROUNDS, _ROUND_SIZE, _PARENTS = 96, 5, 32, 8  # for a space that is too large to list
_SCREENED_AGAIN = 40
_FIRST_TRIALS, _LATER_TRIALS = 8, 4
_WORTH_A_TRIAL = math.log(0.03)


def design_stages(
    config: DesignOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> Stages:
    return _Search(config, seed, agents).stages()


class _Search:
    def __init__(self, config: DesignOptions, seed: int, agents: AgentLoader) -> None:
        self._space = Space(base_rules(config), values_by_field(config.vary), seed)
        self._planner = Planner(config, seed, agents)
        self._wishes, self._clock = wishes_of(config), config.clock()
        self._most_trials = config.trials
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
        """In turn a promising one and a neighbour of the best, whose merit a screening may have missed."""
        untried = _by_promise((each for each in self._known.values() if each.stage != Stage.TRIAL), tried)
        to_beat = best_merit(tried)  # while nothing fits, any hope is worth a trial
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
