"""What `tune` and `ladder` share: playing candidates against given opponents, and writing them as files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.builtin.weights_files import WEIGHTS_FORMAT
from ludosim.agents.contract import Agent
from ludosim.agents.first_use import learn_all
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.search_level import LEVEL_FORMAT, SEARCH_AGENT
from ludosim.agents.plugins.weights import WeightsAgent
from ludosim.arena.default_jobs import default_jobs
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.learn.options import LadderOptions, TuneOptions
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.options import PathLike
from ludosim.report.wording import rate_with_interval
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.sides import Sides

_FINAL_GAMES, _FINAL_GAMES_IF_SLOW = 200_000, 4_000


class Candidate(NamedTuple):
    weights: Mapping[str, float]  # a feature that is left out weighs nothing
    epsilon: float = 0  # the share of random moves
    depth: int = 0  # if this is above 0, expectimax plays at this depth in place of the weights

    def agent(self) -> Agent:
        if self.depth:
            return Expectimax(depth=self.depth, epsilon=self.epsilon)
        return Heuristic1(weights=dict.fromkeys(FEATURE_NAMES, 0) | dict(self.weights), epsilon=self.epsilon)

    def as_file(self, comments: Iterable[str]) -> bytes:
        lines = [f"# {_on_one_line(comment)}" for comment in comments]
        epsilon = [f"epsilon = {self.epsilon}"] if self.epsilon else []
        if self.depth:
            lines += [
                f"format = {LEVEL_FORMAT}",
                f'agent = "{SEARCH_AGENT}"',
                f"depth = {self.depth}",
                *epsilon,
            ]
        else:
            lines += [f"format = {WEIGHTS_FORMAT}", *epsilon, "", "[weights]"]
            lines += [f"{name} = {self.weights[name]:z.3f}" for name in FEATURE_NAMES if name in self.weights]
        return "".join(f"{line}\n" for line in lines).encode()


def _on_one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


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
        return _FINAL_GAMES_IF_SLOW if self.is_slow else _FINAL_GAMES

    def play(self, candidates: Sequence[Candidate], games: int, seed: int) -> list[list[MatchResult]]:
        """Play every candidate on the same dice, and return the results by candidate and matchup."""
        matches = [
            Match(matchup.fixture(agent, seed, self.max_rolls), games)
            for agent in (candidate.agent() for candidate in candidates)
            for matchup in self.matchups
        ]
        results = iter(play_matches(matches, self.executor))
        return [[next(results) for _ in self.matchups] for _ in candidates]


def _seat_assignments(opponents: int, seats: int) -> list[tuple[int, ...]]:
    """List the opponents' numbers for each line-up. A lone opponent is named once, as in a match."""
    if opponents == 1:
        return [(0,)]
    turns = (sorted((first + seat) % opponents for seat in range(seats)) for first in range(opponents))
    return list(dict.fromkeys(map(tuple, turns)))


def derived_seeds(seed: int, count: int) -> list[int]:
    """Derive seeds for a search, so that `seed` itself stays fresh for measuring what the search finds."""
    return (np.random.SeedSequence(seed).generate_state(count, np.uint64) >> 1).tolist()  # type: ignore[no-any-return]


def starting_weights(rules: Rules, path: PathLike | None, jobs: int | None) -> dict[str, float]:
    """Return the weights in a file, or without a file the weights that `heuristic` plays by."""
    agent = Heuristic(epsilon=0) if path is None else WeightsAgent(Path(path))
    learn_all(agent.recipes(rules), jobs)
    return dict(agent.policy(rules).weights)


def measured_rate(result: MatchResult) -> dict[str, float]:
    """Return the first agent's win rate and its bounds, among the games that had a winner."""
    return {key: float(result.standings[key][0]) for key in ("win_rate", "win_rate_low", "win_rate_high")}


def lineup_words(result: MatchResult) -> str:
    return result.lineup.rpartition(", in ")[0]


def seed_and_games(seed: int, games: int) -> str:
    return f"Seed {seed}; {games:,} games a figure, on dice that the search never saw"


def warnings_of(results: Mapping[str, MatchResult]) -> tuple[str, ...]:
    """Collect the warnings of several matches. Each warning begins with its match's key in `results`."""
    return tuple(result_warnings(result._figures._replace(name=name) for name, result in results.items()))


def win_rate_comment(result: MatchResult) -> str:
    no_winner, games = result.stats["no_winner"], result.stats["games"]
    counted = f"{games:,} fresh games"
    if no_winner:
        counted = f"the {games - no_winner:,} that had a winner, of {counted}"
    rate = rate_with_interval(measured_rate(result))
    return f"Wins {rate} of {counted}: {lineup_words(result)}; {result.rules}."
