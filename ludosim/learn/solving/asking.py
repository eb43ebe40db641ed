"""Asking an agent about positions outside any game, and making sure that it always answers alike."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.builtin.perfect import Perfect
from ludosim.agents.builtin.responder import Responder
from ludosim.agents.contract import Questions
from ludosim.agents.loading.entries import Entry
from ludosim.agents.solver.plays import Chooser
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.runner import warm_up
from ludosim.arena.watchdog import Watchdog
from ludosim.engine.packed import SIXES, PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import masks_of
from ludosim.game.state import State
from ludosim.learn.solving.sampled import decisions_against_perfect
from ludosim.loop.game_loop import Slots
from ludosim.loop.scored_slots import scored_slots
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules

_TRIAL_GAMES = 100
_ASKED_TWICE = 32  # one position in so many


def check_deterministic(entry: Entry, rules: Rules) -> None:
    """A plug-in must make again, out of order and with other luck, the moves that it made in some games."""
    policy = entry.agent.policy(rules)
    can_be_fixed = isinstance(entry.agent, AnyExpectimax | Perfect | Responder) or entry.agent.is_plug_in
    if policy.epsilon or not (can_be_fixed if policy.asks else not policy.random_ties):
        raise InputError(
            f"{entry.label} may choose at random, so it has no exact figure; use `ludosim match`"
        )
    if policy.asks and entry.agent.is_plug_in:
        decisions = decisions_against_perfect(entry, rules, 0, 0, _TRIAL_GAMES)[::-1]
        positions = decisions["position"].copy()
        if rules.three_sixes == "off":  # the solver then knows no run of sixes
            positions["flags"] &= ~SIXES.mask
        _check_alike(entry, rules, positions, decisions["slot"], chooser_of(alone(entry, rules))(positions))


def _check_alike(entry: Entry, rules: Rules, positions: PackedPositions, once: Slots, again: Slots) -> None:
    if len(differing := np.flatnonzero(once != again)):
        state = State._at(rules, positions[differing[:1]])
        raise InputError(
            f"{entry.label} made two different moves at '{state}', so it has no exact figure. It may choose "
            "at random, or remember earlier steps; use `ludosim match`"
        )


def alone(entry: Entry, rules: Rules) -> Fixture:
    return Fixture(rules, Lineup.of((entry,), rules), seed=1)


def chooser_of(fixture: Fixture) -> Chooser:
    if not fixture.is_slow:
        return partial(scored_slots, compiled_rules(fixture.rules), fixture.compiled_policies())
    warm_up(fixture)
    return partial(_asked_slots, fixture)


def _asked_slots(fixture: Fixture, positions: PackedPositions) -> Slots:
    masks = masks_of(compiled_rules(fixture.rules), positions)
    slots = masks.argmax(axis=1).astype(np.uint8)
    if len(rows := np.flatnonzero(np.count_nonzero(masks, axis=1) > 1)):
        slots[rows] = fixture.in_its_place(_checked_answers, fixture, positions.take(rows))
    return slots  # type: ignore[no-any-return]


def _checked_answers(fixture: Fixture, positions: PackedPositions) -> Slots:
    answers = _answers(fixture, positions)
    if fixture.has_plug_in:
        some = positions[::-_ASKED_TWICE].copy()
        again = _answers(replace(fixture, seed=fixture.seed + 1), some)
        _check_alike(fixture.lineup.entries[0], fixture.rules, some, answers[::-_ASKED_TWICE], again)
    return answers


def _answers(fixture: Fixture, positions: PackedPositions) -> Slots:
    watchdog, games = Watchdog(fixture, can_replay=False), np.zeros(len(positions), np.int64)
    with closing(fixture.new_deciders()[0]) as decider:
        if not decider.follows_games:
            return watchdog.ask(0, decider, Questions(positions, games))
        watchdog.begin(0, decider, Questions(positions[:1], games[:1]))
        questions = (Questions(position, games[:1]) for position in positions[:, None])
        return np.concatenate([watchdog.ask(0, decider, question) for question in questions])
