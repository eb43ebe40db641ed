"""What an agent gives up in a game that has too many positions to ask it about each.

In a game against `perfect`, the table says exactly what each of the agent's moves costs. The mean sum of
those costs is what it gives up, and varies far less from game to game than the winner does.
"""

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.loading.entries import Entry
from ludosim.agents.solver.backups import WIN
from ludosim.agents.solver.edges import in_threads
from ludosim.agents.solver.sizes import solvable_part
from ludosim.agents.solver.solution import Solution
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.engine.packed import TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings, seats_to_act
from ludosim.learn.solving.rates import Rates
from ludosim.loop.decisions import DecisionLog, Decisions
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.rules import Rules
from ludosim.stats.intervals import adjusted_mean

_GAMES_AT_ONCE = 512


def starts_of(rules: Rules) -> PackedPositions:
    """The openings of the solved part, by first seat. They suit `rules` too, since absent pieces are home."""
    return openings(solvable_part(rules))


def _fixture(entry: Entry, rules: Rules, seed: int) -> Fixture:
    return Fixture(rules, Lineup.of((entry, Entry(f"perfect against {entry.label}", Perfect())), rules), seed)


def _seats(fixture: Fixture, games: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the agent's seat in each game, and the seat that throws first."""
    by_seating = np.array([seating.index(0) for seating in fixture.lineup.seatings])
    return by_seating[games % 2], games // 2 % 2 * (fixture.rules.first_player != "host")


def decisions_against_perfect(entry: Entry, rules: Rules, seed: int, first: int, count: int) -> Decisions:
    """Return the agent's own decisions in some games, which count from `first`."""
    fixture = _fixture(entry, rules, seed)
    return fixture.in_its_place(_decisions, fixture, first, count)


def _decisions(fixture: Fixture, first: int, count: int) -> Decisions:
    own_seats, first_seats = _seats(fixture, first + np.arange(count))
    log = DecisionLog()
    warm_up(fixture)
    GameRunner(fixture, first, count, log=log, starts=starts_of(fixture.rules).take(first_seats)).play()
    decisions = log.decisions()
    is_own = seats_to_act(fixture.rules, decisions["position"]) == own_seats[decisions["game"]]
    return decisions.compress(is_own)


def sampled_rates(
    entry: Entry, solved: Solution, games: int, seed: int, jobs: int, on_progress: OnProgress
) -> Rates:
    def costs_from(first: int) -> NDArray[np.float64]:
        count = min(games - first, _GAMES_AT_ONCE)
        decisions = decisions_against_perfect(entry, solved.rules, seed, first, count)
        return np.bincount(decisions["game"], _costs(solved, decisions), count)  # type: ignore[return-value]

    fixture = _fixture(entry, solved.rules, seed)
    jobs = 1 if fixture.plays_one_at_a_time else jobs
    firsts, words = range(0, games, _GAMES_AT_ONCE), f"Playing {entry.label} against perfect"
    costs = np.concatenate([*in_threads(costs_from, firsts, jobs, on_progress, words)])
    own_seats, first_seats = _seats(fixture, np.arange(games))
    throwers_chance = solved.values(starts_of(solved.rules))[np.unique(first_seats)].mean() / WIN
    first = throwers_chance - costs[own_seats == first_seats].mean()
    second = 1 - throwers_chance - costs[own_seats != first_seats].mean()
    gives_up = tuple(map(float, adjusted_mean(costs, 0, 0.5)))
    return Rates(entry.label, float(first), float(second), 0.5 - gives_up[0], *gives_up)


def _costs(solved: Solution, decisions: Decisions) -> NDArray[np.float64]:
    before = decisions["position"].copy()
    after = after_moves(compiled_rules(solved.rules), before, decisions["slot"].copy()).positions
    given_up = solved.search.values(before, 0) - solved.search.values(after, 0)
    return np.asarray(given_up[np.arange(len(before)), flag(before["flags"], TURN)] / CERTAIN)
