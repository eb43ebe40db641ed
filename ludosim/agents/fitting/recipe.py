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

from ludosim.agents.builtin.simple_players import simple_policies
from ludosim.agents.builtin.weights_files import shipped_weights_for
from ludosim.agents.first_use import OnRound, as_learned
from ludosim.agents.fitting.scale import features_worth_fitting
from ludosim.agents.fitting.search import GENERATIONS, Search, Stage
from ludosim.agents.fitting.table import Table, scoring
from ludosim.agents.fitting.trial import (
    CLOSE_LOOK,
    QUICK_LOOK,
    TRIAL_ROUND,
    least_lead,
    shipped_weights_suit,
    tuned_for,
)
from ludosim.rules.rules import Rules

_METHOD = 1  # in the cache's key; raise it with any change that gives other weights

_GENERATION = 4_000_000  # its work
# A later stage is played only while a simple player is ahead, and then small differences decide.
_STAGES = (Stage(150, 100, True), Stage(80, 50, False), Stage(40, 25, False))
_FINAL_ROUND = TRIAL_ROUND + 1
_USUAL_SECONDS = 1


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
        weights = shipped_weights_for(self.rules)
        if self._needs_a_search():
            weights = self._searched(weights, on_round, second_thread)
        else:
            on_round(1)
        return json.dumps(weights).encode()

    def read(self, content: bytes) -> Mapping[str, float]:
        return json.loads(content)  # type: ignore[no-any-return]

    def seconds_to_learn(self) -> float:
        """The trial is played, and a search is taken to end with its first stage."""
        table, shipped = Table(self.rules), scoring(shipped_weights_for(self.rules))
        least_lead(table, shipped, TRIAL_ROUND, 1)  # it compiles the kernels
        began = time.perf_counter()
        needs_a_search = self._needs_a_search()
        tried = time.perf_counter()
        if not needs_a_search:
            return tried - began
        least_lead(table, shipped, TRIAL_ROUND, QUICK_LOOK)
        work = self.length * (GENERATIONS * _GENERATION * 9 // 8 + 9 * CLOSE_LOOK)
        return tried - began + (time.perf_counter() - tried) * work / (4 * QUICK_LOOK)

    def _needs_a_search(self) -> bool:
        return self.length > 1 or not shipped_weights_suit(self.rules)

    def _searched(
        self, shipped: dict[str, float], on_round: OnRound, second_thread: Executor | None
    ) -> dict[str, float]:
        """The best of the shipped weights and those of each stage, on dice that the search never saw."""
        table, look = Table(self.rules), self.length * CLOSE_LOOK
        features, work = features_worth_fitting(self.rules), self.length * _GENERATION
        search = Search(table, features, simple_policies(), count(_FINAL_ROUND + 1), work, second_thread)
        best, best_merit = shipped, _merit(table, shipped, shipped, look)
        weights = shipped
        for stage in _STAGES:
            share = 1 / GENERATIONS if stage is _STAGES[0] else 0  # the others are seldom needed
            weights = search.improved(weights, stage, partial(on_round, share))
            if (merit := _merit(table, weights, shipped, look)) > best_merit:
                best, best_merit = weights, merit
            if not best_merit.shortfall:
                break
        return best


class _Merit(NamedTuple):
    """Losing to no simple player comes first."""

    shortfall: Fraction  # the lead over the best simple player, if it is below 0
    leads: Fraction  # that lead, and the one over the shipped weights


def _merit(table: Table, weights: Mapping[str, float], shipped: Mapping[str, float], work: int) -> _Merit:
    player, rival = scoring(weights), scoring(shipped)
    least = least_lead(table, player, _FINAL_ROUND, work).lead
    over_shipped = Fraction(0)
    if weights != shipped:
        over_shipped = table.lead(player, rival, _FINAL_ROUND, table.deals_for(work, player, rival))
    return _Merit(min(least, Fraction(0)), least + over_shipped)


@lru_cache(maxsize=4096)
def fitting_for(rules: Rules, length: int) -> Fitting | None:
    """None if the shipped weights play untried."""
    rules = as_learned(rules)
    has_no_choices = rules.pieces == rules.dice == 1
    if not length or has_no_choices or (length == 1 and rules == tuned_for(rules)):
        return None
    return Fitting(rules, length)
