"""The engine and the reference play the same games, and must agree after every throw and move."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lively_games import lively_steps, makes_a_pair, visible
from ludosim import Rules, State
from ludosim.rules.presets import PRESETS
from reference import Reference
from rule_strategies import any_rules, build_rarer_rules, random_rules

seeds = st.integers(0, 2**32)


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def assert_agreement(rules, seed):
    rng = random.Random(seed)
    first = rng.randrange(rules.players)
    state, reference = State.start(rules, first=first), Reference.start(rules, first)
    assert visible(state) == visible(reference)
    for before, step, after in lively_steps(reference, rng):
        state = state.play(state.moves[before.moves.index(step)]) if before.moves else state.roll(*step)
        assert visible(state) == visible(after), f"after {step} from {before}"


@pytest.mark.slow
@seeded(examples=150)
@given(rules=any_rules(build_rarer_rules), seed=seeds)
def test_the_engine_agrees_with_the_reference_under_any_rules(rules, seed):
    assert_agreement(rules, seed)


@pytest.mark.parametrize("preset", PRESETS)
@seeded(examples=3)
@given(seed=seeds)
def test_the_engine_agrees_with_the_reference_under_each_preset(preset, seed):
    assert_agreement(Rules.preset(preset), seed)


def test_lively_games_reach_the_events_that_are_worth_comparing():
    rng = random.Random(0)
    events = ("capture", "pair", "bonus", "gap", "finish", "partner's move", "end")
    reached = dict.fromkeys(events, False)
    for _ in range(200):  # a few dozen are enough, but which ones depends on the list of fields
        if all(reached.values()):
            break
        for before, step, after in lively_steps(Reference.start(random_rules(rng)), rng):
            if before.moves:
                reached["capture"] |= bool(step.captured)
                reached["pair"] |= makes_a_pair(before, step)
                reached["bonus"] |= not step.dice
                reached["gap"] |= step.target in before.board.gap
                reached["finish"] |= bool(after.finished) and not after.over
                reached["partner's move"] |= before.mover != before.turn
                reached["end"] |= after.over
    assert reached == dict.fromkeys(events, True)
