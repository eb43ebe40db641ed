"""Asking one agent for its move in each position of a batch."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.analysis.batches.playouts import fixture_of
from ludosim.arena.fixture import Fixture
from ludosim.arena.runner import GameRunner
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import masks_of
from ludosim.loop.decisions import DecisionLog
from ludosim.rules.rules import Rules

NO_ACTION = -1


def chosen_slots(
    rules: Rules, positions: PackedPositions, agent: Any, seed: int | np.random.Generator | None
) -> tuple[NDArray[np.int64], list[str]]:
    """Return a slot for each position, and warnings."""
    fixture = fixture_of(agent, rules, seed)
    return slots_chosen_in(fixture, positions), fixture.agent_warnings


def slots_chosen_in(fixture: Fixture, positions: PackedPositions) -> NDArray[np.int64]:
    """The fixture has one entry in every seat."""
    fixture, masks = replace(fixture, max_rolls=0), masks_of(compiled_rules(fixture.rules), positions)
    counts = np.count_nonzero(masks, axis=1)
    slots = np.where(counts == 1, masks.argmax(axis=1), NO_ACTION)
    for start in range(0, len(positions), fixture.chunk_games):
        rows = start + np.flatnonzero(counts[start : start + fixture.chunk_games] > 1)
        if len(rows):
            slots[rows] = fixture.in_its_place(_first_decisions, fixture, start, positions.take(rows))
    return slots


def _first_decisions(fixture: Fixture, start: int, positions: PackedPositions) -> NDArray[np.uint8]:
    """With no throw allowed, each game stops once its present throw is spent."""
    log = DecisionLog()
    GameRunner(fixture, start, len(positions), log=log, starts=positions).play()
    decisions = log.decisions()
    return decisions["slot"][np.unique(decisions["game"], return_index=True)[1]]
