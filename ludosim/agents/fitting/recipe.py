"""The weights that `heuristic@2` plays by: the shipped ones if a trial shows that they suit, or else fitted.

Every number in this folder is part of that agent's released play.
"""

import json
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from ludosim.agents.builtin.baselines import simple_policies
from ludosim.agents.builtin.weights_files import shipped_weights_for
from ludosim.agents.first_use import OnRound, as_learned
from ludosim.agents.fitting.search import GENERATIONS, Search, Stage, features_worth_fitting
from ludosim.agents.fitting.table import (
    CLOSE_LOOK,
    TRIAL_ROUND,
    Table,
    scoring,
    shipped_weights_suit,
    tuned_for,
)
from ludosim.loop.policy import Policy
from ludosim.rules.rules import Rules

_METHOD = 3  # in the cache's key; raise it with any change that gives other weights

_WORK_OF_A_GENERATION = 4_000_000
_FIRST_STAGE = Stage(150, 100, is_catching_up=False)
# The later stages are played only while a simple player is ahead, and then small differences decide.
_LATER_STAGES = (Stage(80, 50, is_catching_up=True), Stage(40, 25, is_catching_up=True))
# Shipped weights that lead are not given up for a small gain. Fitted ones would play in another style, which
# a study would take for the effect of a rule.
_MOST_HEAD_START = Fraction(2, 100)
_FINAL_ROUND = TRIAL_ROUND + 1
_USUAL_SECONDS = 1
_WORK_OF_A_USUAL_SEARCH = 188_000_000  # one stage, with the matches that choose its rivals and judge it
_TIMED_WORK = 1_000_000


class Fitting(NamedTuple):
    rules: Rules
    length: int  # above 1 there is no trial, and the search plays so many times the usual games

    @property
    def is_for_the_win(self) -> bool:
        return True

    @property
    def effort(self) -> float:
        return _USUAL_SECONDS * self.length

    def cache_key(self) -> object:
        return ["heuristic", _METHOD, self.length, shipped_weights_for(self.rules)]

    def learn(self, on_round: OnRound, second_thread: Executor | None) -> bytes:
        if self._needs_a_search():
            return json.dumps(max(self._finalists(on_round, second_thread), key=_merit).weights).encode()
        on_round(1)
        return json.dumps(shipped_weights_for(self.rules)).encode()

    def read(self, content: bytes) -> Mapping[str, float]:
        return json.loads(content)  # type: ignore[no-any-return]

    def seconds_to_learn(self) -> float:
        """Play the trial, and estimate any search from a short match with each simple player."""
        self._seconds_for_a_search()  # the first call compiles the kernels
        began = time.perf_counter()
        needs_a_search = self._needs_a_search()
        return time.perf_counter() - began + (self._seconds_for_a_search() if needs_a_search else 0)

    def _seconds_for_a_search(self) -> float:
        table, shipped = Table(self.rules), scoring(shipped_weights_for(self.rules))
        began = time.perf_counter()
        _least_lead(table, shipped, _TIMED_WORK)
        share = _TIMED_WORK * len(simple_policies()) / (self.length * _WORK_OF_A_USUAL_SEARCH)
        return (time.perf_counter() - began) / share

    def _needs_a_search(self) -> bool:
        return self.length > 1 or not shipped_weights_suit(self.rules)

    def _finalists(self, on_round: OnRound, second_thread: Executor | None) -> list["_Judged"]:
        """Return the candidates for the final weights, each judged on dice that no search has seen."""
        table, shipped = Table(self.rules, partial(on_round, 0)), shipped_weights_for(self.rules)
        judged = partial(_judged, table, self.length * CLOSE_LOOK, shipped)
        rounds, work = count(_FINAL_ROUND + 1), self.length * _WORK_OF_A_GENERATION

        def searched(start: _Judged, stage: Stage) -> _Judged:
            features = features_worth_fitting(self.rules) + (["chasers_left"] if stage.is_catching_up else [])
            share = 0 if stage.is_catching_up else 1 / GENERATIONS  # such a stage is seldom needed
            search = Search(table, features, stage, rounds, work, second_thread)
            return judged(search.improved(start.weights, partial(on_round, share)))

        start = judged(shipped)
        head_start = max(min(start.lead, _MOST_HEAD_START), Fraction(0))
        finalists = [start._replace(over_shipped=head_start), searched(start, _FIRST_STAGE)]
        if any(each.lead >= 0 for each in finalists):
            return finalists
        # A simple player may be so near the best that no search from afar reaches it.
        finalists += [judged(each.weights) for each in simple_policies() if not each.random_ties]
        latest = max(finalists, key=_merit)
        for stage in _LATER_STAGES:
            finalists.append(latest := searched(latest, stage))
            if latest.lead > 0:
                break
        return finalists


class _Judged(NamedTuple):
    weights: Mapping[str, float]
    lead: Fraction  # over the best simple player
    over_shipped: Fraction


def _judged(table: Table, work: int, shipped: Mapping[str, float], weights: Mapping[str, float]) -> _Judged:
    over_shipped = table.lead_for(work, scoring(weights), scoring(shipped), _FINAL_ROUND)
    return _Judged(weights, _least_lead(table, scoring(weights), work), over_shipped)


def _merit(judged: _Judged) -> tuple[Fraction, Fraction]:
    """Rank weights first by whether they lose to no simple player."""
    return min(judged.lead, Fraction(0)), judged.lead + judged.over_shipped


def _least_lead(table: Table, player: Policy, work: int) -> Fraction:
    return min(table.lead_for(work, player, rival, _FINAL_ROUND) for rival in simple_policies())


@lru_cache(maxsize=4096)
def fitting_for(rules: Rules, length: int) -> Fitting | None:
    """Return the recipe for these rules, or None if the shipped weights play without a trial."""
    rules = as_learned(rules)
    has_no_choices = rules.pieces == rules.dice == 1
    if not length or has_no_choices or (length == 1 and rules == tuned_for(rules)):
        return None
    return Fitting(rules, length)
