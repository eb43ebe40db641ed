"""The matches that test claims: one player with one habit, against heuristics as fallible as it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ludosim.agents.builtin import common_advice as advice
from ludosim.agents.builtin.habit_files import NOT, Habit, habits_in
from ludosim.agents.builtin.habits import Habits2
from ludosim.agents.builtin.registry import AgentVersions
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.user_code import watched
from ludosim.agents.plugins.worker_pool import in_a_worker
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match
from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.engine.packed import PackedPositions
from ludosim.features.move_arrays import Moves, decisions_and_slots, longest_throw
from ludosim.features.threats import NEAR
from ludosim.plumbing.errors import AgentError, InputError, located
from ludosim.plumbing.options import spelling_options
from ludosim.rules.board import START
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import can_form_pairs, is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.runs.config.variants import BASE
from ludosim.runs.plan import Key
from ludosim.studies.guide.advice.observation import watch

DEFAULT_GAMES = 30_000  # Each match has so many.
PREFIX = "advice: "  # The names of these matches begin so.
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
    """Plan each player left to itself, and always and never following each claim, all on the same dice."""
    rules = rules.replace(play_on=False)  # Only the win counts.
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
    """Return an agent that knows each claim, by the claim's name."""
    claims = dict.fromkeys(claims_that_can_apply(trial.rules), plain)
    for path in files:
        with spelling_options({"file": "claim"}):
            agent = plain.replace(file=path)
        positions = watch(trial, _TRIAL_GAMES).positions
        for name, habit in habits_in(agent.file).items():
            with located(path):
                if name in claims or name in habits_in(None):
                    raise InputError(f"another claim is named {name}; rename this one")
                in_a_worker(_try_out, habit, trial.rules, positions)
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
        if not len(positions) or watched(f"habit {habit.name}", is_consistent):
            return
    except AgentError as fault:
        raise InputError(str(fault)) from None
    raise InputError(
        f"habit {habit.name} depends on chance, or on the other decisions that it is given at once; "
        "in place of x.max() and x.any(), use moves.most(x) and moves.any(x)"
    )


def claims_that_can_apply(rules: Rules) -> list[str]:
    """Name the claims to test. Advice that counts six squares gives way to its twin for longer throws."""
    goes_further = longest_throw(rules) > NEAR
    may_pair = can_form_pairs(rules)
    can_apply = {
        advice.always_enter: rules.pieces > 1 and not (rules.must_enter or is_yard_unused(rules)),
        advice.always_capture: not rules.must_capture,
        advice.capture_only_advanced: True,
        advice.race_one_piece: True,
        advice.spread_pieces: True,
        advice.keep_paired: may_pair,
        advice.take_safe_square: _may_reach_a_safe_square(rules),
        advice.stay_out_of_reach if goes_further else advice.stay_ahead: True,
        advice.sit_within_reach if goes_further else advice.sit_behind: True,
        advice.expose_rearmost: True,
        advice.hold_wall: may_pair and rules.pairs in ("walls", "blockades", "barriers"),
        advice.delay_lane: True,
        advice.never_move_in_lane: True,
        advice.attack_leader: rules.players > 2,
    }
    return [habit.__name__ for habit, can in can_apply.items() if can]


def _may_reach_a_safe_square(rules: Rules) -> bool:
    """Only a locked colour comes round to its own start."""
    return bool(Geometry.of(rules).is_safe[START if rules.capture_to_unlock else START + 1 :].any())
