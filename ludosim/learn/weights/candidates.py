"""Playing candidate weights against given opponents, for tuning and for the ladder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.contract import Agent
from ludosim.agents.first_use import learn_all
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.weights import WeightsAgent
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.arena.result import MatchResult
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.learn.options import LadderOptions, TuneOptions
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.options import PathLike
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import Estimate

FINAL_GAMES, FINAL_GAMES_IF_SLOW = 200_000, 4_000


class Candidate(NamedTuple):
    weights: Mapping[str, float]  # a feature that is left out weighs nothing
    epsilon: float = 0

    def agent(self) -> Heuristic1:
        return Heuristic1(weights=dict.fromkeys(FEATURE_NAMES, 0) | dict(self.weights), epsilon=self.epsilon)


class Searcher(NamedTuple):
    """A candidate for a level that weights cannot reach."""

    depth: int
    epsilon: float = 0

    def agent(self) -> Expectimax:
        return Expectimax(depth=self.depth, epsilon=self.epsilon)


class _Matchup(NamedTuple):
    rules: Rules
    opponents: tuple[Entry, ...]

    def fixture(self, candidate: Agent, seed: int, max_rolls: int) -> Fixture:
        label = unique_label("candidate", [entry.label for entry in self.opponents])
        lineup = Lineup.of((Entry(label, candidate), *self.opponents), self.rules)
        return Fixture(self.rules, lineup, seed, max_rolls)


@dataclass(frozen=True)
class Opponents:
    """The line-ups in which a candidate takes one seat, or with teams one side."""

    rules: Rules
    matchups: tuple[_Matchup, ...]
    executor: Executor
    max_rolls: int

    @classmethod
    def of(cls, options: TuneOptions | LadderOptions, players: Sequence[object] = ()) -> Self:
        """For each number of players, the opponents fill the other seats in turn, starting from each."""
        rules, opponents = as_rules(options.rules), load_entries(options.against)
        if not opponents:
            raise InputError("against: name at least one opponent")
        with located("players"):
            variants = dict.fromkeys(rules.replace(players=count) for count in players or [rules.players])
        matchups = (
            _Matchup(variant, tuple(opponents[index] for index in indices))
            for variant in variants
            for indices in _seat_assignments(len(opponents), Sides.of(variant).count - 1)
        )
        executor = Executor(options.jobs or default_jobs(opponents), options.device)
        return cls(rules, tuple(matchups), executor, options.max_rolls)

    @property
    def is_slow(self) -> bool:
        return any(entry.agent.asks(rules) for rules, entries in self.matchups for entry in entries)

    @property
    def final_games(self) -> int:
        return FINAL_GAMES_IF_SLOW if self.is_slow else FINAL_GAMES

    def play(
        self, candidates: Sequence[Candidate | Searcher], games: int, seed: int
    ) -> list[list[MatchResult]]:
        """By candidate and matchup, all on the same dice."""
        matches = [
            Match(matchup.fixture(agent, seed, self.max_rolls), games)
            for agent in (candidate.agent() for candidate in candidates)
            for matchup in self.matchups
        ]
        results = iter(play_matches(matches, self.executor))
        return [[next(results) for _ in self.matchups] for _ in candidates]


def _seat_assignments(opponents: int, seats: int) -> list[tuple[int, ...]]:
    """One opponent alone is named once, as in a match."""
    if opponents == 1:
        return [(0,)]
    turns = (sorted((first + seat) % opponents for seat in range(seats)) for first in range(opponents))
    return list(dict.fromkeys(map(tuple, turns)))


def win_rate(result: MatchResult) -> Estimate:
    """The candidate's. A game with no winner counts as lost, so that stalling never pays."""
    return result._first_entrys_wins.extremes()[0]


def measured_rate(result: MatchResult) -> Estimate:
    """The candidate's, as it is reported: among the games that had a winner."""
    return Estimate(*map(float, result.standings.iloc[0][["win_rate", "win_rate_low", "win_rate_high"]]))


def derived_seeds(seed: int, count: int) -> list[int]:
    """Seeds for a search, which leave `seed` itself fresh for measuring its result."""
    return (np.random.SeedSequence(seed).generate_state(count, np.uint64) >> 1).tolist()  # type: ignore[no-any-return]


def starting_weights(rules: Rules, path: PathLike | None, jobs: int | None) -> dict[str, float]:
    """Those of a weights file, or those that `heuristic` plays by."""
    agent = Heuristic(epsilon=0) if path is None else WeightsAgent(Path(path))
    learn_all(agent.recipes(rules), jobs)
    return dict(agent.policy(rules).weights)
