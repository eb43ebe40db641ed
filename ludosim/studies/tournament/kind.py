"""The kind `tournament`, which plays every line-up that the agents can make."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, permutations

import pandas as pd

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, default_games
from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.common_tables import with_swept_columns
from ludosim.runs.config.agent_options import AgentOptions
from ludosim.runs.config.variants import Variant
from ludosim.runs.kind import Kind
from ludosim.runs.plan import MAX_MATCHES, AgentLoader, Key, games_for, match_seed
from ludosim.runs.study import StudyResult, play_study
from ludosim.studies.tournament.options import TournamentOptions
from ludosim.studies.tournament.output import parts
from ludosim.studies.tournament.tables import tournament_tables

# The limits go by the sides in a game, and each makes nearly 5,000 line-ups.
MAX_AGENTS = {2: 100, 3: 32, 4: 20}


def tournament_plan(
    options: TournamentOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    agent_options, precision = AgentOptions(variants.values(), agents), options.precision
    with located("agents"):
        entries = agent_options.prepare(options.agents)
    matches: dict[Key, Match] = {}
    for _, group in groupby(variants, lambda label: variants[label].options):
        rules = {label: variants[label].rules for label in group}
        varied = agent_options.entries_in(variants[next(iter(rules))], entries)
        matches |= tournament_matches(varied, rules, seed, options.games, options.max_rolls)
        if len(matches) > MAX_MATCHES:
            raise InputError(f"that makes more line-ups than the limit of {MAX_MATCHES:,}; sweep less")
    if not precision:
        return matches
    return {key: _for_precision(match, precision, bool(options.games)) for key, match in matches.items()}


def _for_precision(match: Match, precision: float, capped: bool) -> Match:
    """Play whole rounds that are enough for any rate. Line-ups that stopped apart would skew the matrix."""
    seatings = len(match.fixture.lineup.seatings)
    games = math.ceil(games_for(precision) / seatings) * seatings
    return match._replace(
        games=min(games, match.games) if capped else games, precision=precision, stops_early=False
    )


def tournament_matches(
    entries: Sequence[Entry],
    variants: Mapping[str, Rules],
    seed: int,
    games: int | None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> dict[Key, Match]:
    """Plan a match for each line-up of each variant. They share a variant's `games`, in whole rounds."""
    _check_size(len(entries), variants)
    entries = sorted(entries, key=lambda entry: entry.label)  # The order of naming must not matter.
    matches = {}
    for variant, rules in variants.items():
        fixtures: dict[str, Fixture] = {}
        for sides in _agents_by_side(len(entries), Sides.of(rules).count):
            name = unique_label(" vs ".join(entries[agent].label for agent in sides), fixtures)
            lineup = _lineup(entries, sides, rules)
            fixtures[name] = Fixture(rules, lineup, match_seed(seed, variant, name), max_rolls)
        total = games or min(map(default_games, fixtures.values()))
        for name, fixture in fixtures.items():
            seatings = len(fixture.lineup.seatings)
            rounds = math.ceil(total / (len(fixtures) * seatings))
            matches[Key(variant, name)] = Match(fixture, rounds * seatings)
    return matches


def _check_size(agents: int, variants: Mapping[str, Rules]) -> None:
    if agents < 2:
        raise InputError("a tournament needs two agents or more; name others, such as heuristic and random")
    sides = [Sides.of(rules).count for rules in variants.values()]
    if agents > (limit := MAX_AGENTS[max(sides)]):
        raise InputError(
            f"a tournament with {max(sides)} sides in a game takes at most {limit} agents, not {agents:,}; "
            "split them into groups"
        )
    lineups = sum(math.comb(agents, count) or 1 for count in sides)
    if lineups > MAX_MATCHES:
        raise InputError(
            f"that makes {lineups:,} line-ups, and the limit is {MAX_MATCHES:,}; use fewer agents or variants"
        )


def _agents_by_side(agents: int, sides: int) -> Iterator[list[int]]:
    """Yield each line-up's agent by side. Too few agents all sit, and take turns in the seats left over."""
    each, left_over = divmod(sides, agents)
    return (sorted([*range(agents)] * each + [*extra]) for extra in combinations(range(agents), left_over))


def _lineup(entries: Sequence[Entry], sides: list[int], rules: Rules) -> Lineup:
    seated = sorted(set(sides))
    orders = sorted(set(permutations(map(seated.index, sides))))
    seatings = tuple(map(Sides.of(rules).seating, orders))
    return Lineup(tuple(entries[agent] for agent in seated), seatings)


KIND = Kind(tournament_plan, lambda results, _: tournament_tables(results), has_swept_columns=True)


@dataclass(frozen=True, repr=False, eq=False)
class Tournament(StudyResult):
    """What `ludosim.tournament` returns. docs/tasks/benchmark-a-bot.md defines every column.

    `ratings` has a row for each agent, best first, with its Elo rating and that rating's 95% interval.
    `win_matrix` has a row for each agent against each other one, and `rank_changes` for each pair whose order
    differs between variants.
    """

    ratings: pd.DataFrame
    win_matrix: pd.DataFrame
    rank_changes: pd.DataFrame

    def _own_parts(self) -> Iterable[Part]:
        return parts(vars(self))


@public_function(TournamentOptions)
def tournament(options: TournamentOptions) -> Tournament:
    """Rate agents by playing every line-up that they can make.

    For example:

        ludosim.tournament(["heuristic", "fast", "random"], games=10_000, seed=1).ratings
    """
    played = play_study(options)
    tables = with_swept_columns(tournament_tables(played.results), played.plan.config)
    warn_caller(warnings := played.faults())
    return Tournament(**tables, seed=played.plan.seed, warnings=warnings, folder=played.folder)
