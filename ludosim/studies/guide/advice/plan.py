"""The matches that test claims: one player with one habit, against heuristics as fallible as it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ludosim.agents.builtin.habit_files import NOT, Habit, habits_in
from ludosim.agents.builtin.habits import Habits2
from ludosim.agents.builtin.registry import AgentVersions
from ludosim.agents.contract import Fault
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.call_thread import CallThread
from ludosim.agents.plugins.user_code import Overdue, hang_seconds, hang_words, prints_to_stderr
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match
from ludosim.engine.packed import PackedPositions
from ludosim.features.move_arrays import Moves, decisions_and_slots
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.rules import Rules
from ludosim.runs.config.variants import BASE
from ludosim.runs.plan import Key
from ludosim.studies.guide.advice.claims import claims_that_can_apply
from ludosim.studies.guide.advice.observation import watch

DEFAULT_GAMES = 30_000  # for each match
PREFIX = "advice: "  # of these matches' names
PLAYERS: dict[str, dict[str, Any]] = {
    "strong": {"player": "expectimax"},
    "fallible": {"player": "heuristic", "epsilon": 0.25},
}

# The seatings are repeated up to the most that a tally tells apart, which sorts the games into batches.
_SEATINGS = 24
_TRIAL_GAMES, _TRIAL_ROLLS = 48, 1000


def advice_matches(
    rules: Rules,
    seed: int,
    games: int | None = None,
    max_rolls: int = DEFAULT_MAX_ROLLS,
    claim_files: Sequence[Path] = (),
    versions: AgentVersions | None = None,
) -> dict[Key, Match]:
    """For each player: left to itself, and always and never following each claim. All share their dice."""
    rules = rules.replace(play_on=False)  # only the win counts
    plain = load_entries("habits", versions=versions)[0].agent
    assert isinstance(plain, Habits2)
    trial = habit_fixture(rules, "fallible", plain.replace(**PLAYERS["fallible"]), seed, _TRIAL_ROLLS)
    agents = {"left to itself": plain}
    for name, agent in _claims(plain, claim_files, trial).items():
        agents |= {name: agent.replace(follow=name), NOT + name: agent.replace(follow=NOT + name)}
    return {
        Key(BASE, f"{PREFIX}{label}, {name}"): Match(
            habit_fixture(rules, label, agent.replace(**player), seed, max_rolls),
            games or DEFAULT_GAMES,
        )
        for label, player in PLAYERS.items()
        for name, agent in agents.items()
    }


def habit_fixture(rules: Rules, label: str, agent: Habits2, seed: int, max_rolls: int) -> Fixture:
    lineup = Lineup.of(
        (Entry(label, agent), Entry("rival", agent.heuristic.replace(epsilon=agent.epsilon))), rules
    )
    seatings = lineup.seatings * (_SEATINGS // len(lineup.seatings))
    return Fixture(rules, replace(lineup, seatings=seatings), seed, max_rolls)


def _claims(plain: Habits2, files: Sequence[Path], trial: Fixture) -> dict[str, Habits2]:
    """By each claim's name, an agent that knows it."""
    claims = dict.fromkeys(claims_that_can_apply(trial.rules), plain)
    for path in files:
        agent, positions = plain.replace(file=path), watch(trial, _TRIAL_GAMES).positions
        for name, habit in habits_in(agent.file).items():
            with located(path):
                if name in claims or name in habits_in(None):
                    raise InputError(f"another claim is named {name}; rename this one")
                _try_out(habit, trial.rules, positions)
            claims[name] = agent
    return claims


def _try_out(habit: Habit, rules: Rules, positions: PackedPositions) -> None:
    """Find a user's mistake before any match is played."""

    def is_consistent() -> bool:
        moves = Moves.of(rules, positions)
        together, decisions = habit.follows(moves), decisions_and_slots(moves)[0]
        return all(
            np.array_equal(habit.follows(Moves.of(rules, positions[at : at + 1])), together[decisions == at])
            for at in range(0, len(positions), len(positions) // 100 + 1)
        )

    try:
        with prints_to_stderr():
            if not len(positions) or CallThread().within(hang_seconds(), is_consistent):
                return
    except Overdue as line:
        raise InputError(f"habit {habit.name} {hang_words(hang_seconds())}{line}") from None
    except Fault as fault:
        raise InputError(str(fault)) from None
    raise InputError(
        f"habit {habit.name} depends on chance, or on the other decisions that it is given at once; "
        "in place of x.max() and x.any(), use moves.most(x) and moves.any(x)"
    )
