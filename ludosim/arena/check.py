"""The contract that every agent keeps: legal moves, the same play from the same seed, and timely answers."""

import time
from typing import NamedTuple

from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import seated
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.rules.rules import Rules

DEFAULT_SECONDS = 1.0  # for a decision, where the rules set no limit
LEGAL, REPEATABLE, TIMELY = "legal moves", "same seed, same play", "time for a decision"
SAME_GAMES = "same games"


class Check(NamedTuple):
    rules: str
    check: str
    result: str  # passed, failed, or skipped if the agent refuses the rules
    detail: str


def check_agent(entry: Entry, rules: Rules, games: int, seed: int) -> list[Check]:
    """Play `random` for some games, then play each again by itself, last first, through `State`."""
    (rival,) = load_entries({f"random against {entry.label}": "random"})
    try:
        fixture = Fixture(rules, Lineup.of((entry, rival), rules), seed)
        return fixture.in_its_place(_checks, fixture, games)
    except InputError as refusal:
        return [Check(str(rules), LEGAL, "skipped", str(refusal))]
    except AgentError as fault:
        return [Check(str(rules), LEGAL, "failed", str(fault))]


def _checks(fixture: Fixture, games: int) -> list[Check]:
    warm_up(fixture)
    rules, runner = fixture.rules, GameRunner(fixture, 0, games)
    _ = runner.step_log  # its kernel may have to be compiled, which is no time of the agent's
    began = time.perf_counter()
    fingerprints = runner.play()["fingerprint"]
    seconds = time.perf_counter() - began
    again = {game: _play_again(fixture, game) for game in reversed(range(games))}
    decisions = sum(count for count, _ in again.values())
    changed = sum(again[game][1] != fingerprints[game] for game in again)
    each, late = seconds / max(decisions, 1), runner.timeouts().total()
    limit = DEFAULT_SECONDS if rules.turn_seconds == "off" else rules.turn_seconds
    repeats = f"{changed:,} of {games:,} games went otherwise when played again"
    if changed:
        repeats += "; depend only on the state, the given rng or seed, and what a new game clears"
    timing = f"{each * 1000:.3f} ms on average, of {limit:g} s allowed"
    if late:
        timing += f"; late {late:,} times"
    return [
        Check(str(rules), LEGAL, "passed", f"{decisions:,} decisions"),
        Check(str(rules), REPEATABLE, "failed" if changed else "passed", repeats),
        Check(str(rules), TIMELY, "failed" if late or each > limit else "passed", timing),
    ]


def _play_again(fixture: Fixture, game: int) -> tuple[int, int]:
    """The number of the agent's decisions in a game, and the game's fingerprint."""
    runner = GameRunner(fixture, game, 1)
    label, labels = fixture.lineup.entries[0].label, seated(fixture, game)
    decisions = sum(
        isinstance(step, Move) and labels[state.turn] == label and len(state.moves) > 1
        for state, step in runner.step_by_step()
    )
    return decisions, runner.summaries()["fingerprint"][0]


def check_same_games(entry: Entry, original: Entry, rules: Rules, games: int, seed: int) -> Check:
    """Each agent plays itself on the same dice, and every move is compared."""
    try:
        fixtures = [Fixture(rules, Lineup.of((each,), rules), seed) for each in (entry, original)]
        return max(fixtures, key=lambda each: each.place).in_its_place(_same_games, fixtures, games)
    except InputError as refusal:
        return Check(str(rules), SAME_GAMES, "skipped", str(refusal))


def _same_games(fixtures: list[Fixture], games: int) -> Check:
    for fixture in fixtures:
        warm_up(fixture)
    rules, original, decisions = fixtures[1].rules, fixtures[1].lineup.entries[0], 0
    for game in range(games):
        ours, theirs = (_steps(fixture, game) for fixture in fixtures)
        for (state, step), (_, wanted) in zip(ours, theirs, strict=True):
            if step != wanted:
                detail = f"in game {game} it plays {step} where {original.label} plays {wanted}\nat '{state}'"
                return Check(str(rules), SAME_GAMES, "failed", detail)
            decisions += isinstance(step, Move) and len(state.moves) > 1
    return Check(str(rules), SAME_GAMES, "passed", f"{decisions:,} decisions as {original.label} makes them")


def _steps(fixture: Fixture, game: int) -> list[tuple[State, Step]]:
    return list(GameRunner(fixture, game, 1).step_by_step())
