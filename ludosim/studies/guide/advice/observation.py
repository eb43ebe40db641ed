"""Watching a player that is left to itself: how often a habit applies, and what the player does then."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.habit_files import Habit
from ludosim.agents.contract import Agent, Decider, Questions
from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.runner import GameRunner
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.features.move_arrays import Flags, Moves, Numbers, decisions_and_slots, starts_in_danger
from ludosim.rules.rules import Rules

_MOST_EXCEPTIONS, _LEAST_SHARE = 3, 0.05
_ANY_OTHER = "advances a piece in the open"


class Decisions(NamedTuple):
    positions: PackedPositions
    games: Numbers
    slots: NDArray[np.uint8]  # These are the slots that were played.


def watch(fixture: Fixture, games: int) -> Decisions:
    """Play the fixture's first games, and return the decisions of its first entry."""
    (label, agent), *rivals = fixture.lineup.entries
    watched = _Watched(agent.decider(fixture.rules, fixture.seed))
    lineup = replace(fixture.lineup, entries=(Entry(label, watched), *rivals))
    GameRunner(replace(fixture, lineup=lineup), 0, games).play()
    return Decisions(*map(np.concatenate, zip(*watched.seen, strict=True)))


class _Watched(Agent, Decider):
    def __init__(self, decider: Decider | None) -> None:
        assert decider
        self._decider = decider
        self.seen = [Decisions(np.empty(0, POSITION), np.arange(0), np.empty(0, np.uint8))]

    def identity(self, rules: Rules) -> str:
        return "watched"

    def decider(self, rules: Rules, seed: int) -> Decider:
        return self

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        self.seen.append(Decisions(*questions, self._decider.decide(questions)))
        return self.seen[-1].slots


class HabitCounts(NamedTuple):
    """How often a habit came up. `decisions`, `applied` and `followed` are counts by game."""

    decisions: Numbers
    applied: Numbers
    followed: Numbers
    exceptions: dict[str, float]  # These are the commonest kinds of move that broke the habit, with shares.


class Observer:
    def __init__(self, fixture: Fixture, games: int) -> None:
        self._seen, self._games = watch(fixture, games), games
        self._moves = Moves.of(fixture.rules, self._seen.positions)
        decisions, slots = decisions_and_slots(self._moves)
        self._played = slots == self._seen.slots[decisions]
        self._kinds = _kinds_of_move(self._moves)
        self._kind_played = np.argmax([flags[self._played] for flags in self._kinds.values()], axis=0)

    def habit_counts(self, habit: Habit) -> HabitCounts:
        moves, games = self._moves, self._seen.games
        follows = habit.follows(moves) if len(moves) else np.empty(0, bool)
        has_both = moves.any(follows) & moves.any(~follows)
        applied = has_both[self._played]
        followed = applied & follows[self._played]
        return HabitCounts(
            self._by_game(games),
            self._by_game(games[applied]),
            self._by_game(games[followed]),
            self._exceptions(self._kind_played[applied & ~followed], has_both & ~follows),
        )

    def _exceptions(self, played: Numbers, breaking: Flags) -> dict[str, float]:
        """Find the commonest kinds of move that broke a habit, except a kind that all such moves have."""
        counts, names = np.bincount(played), list(self._kinds)
        telling = [
            kind
            for kind in np.argsort(-counts, kind="stable")
            if counts[kind] > len(played) * _LEAST_SHARE
            and (names[kind] == _ANY_OTHER or not self._kinds[names[kind]][breaking].all())
        ]
        return {names[kind]: counts[kind] / len(played) for kind in telling[:_MOST_EXCEPTIONS]}

    def _by_game(self, games: Numbers) -> Numbers:
        return np.bincount(games, minlength=self._games)


def _kinds_of_move(moves: Moves) -> dict[str, Flags]:
    """Flag the moves of each kind. A move counts as the first kind that fits it."""
    is_chased = starts_in_danger(moves)
    return {
        "captures with a piece that is being chased": moves.capture & is_chased,
        "captures": moves.capture,
        "brings a piece home": moves.reaches_home,
        "takes a jump": moves.steps_gained > 0,
        "lets a piece be sent back": moves.repelled,
        "enters a new piece": moves.enters,
        "escapes a chaser into the lane": moves.reaches_lane & is_chased,
        "turns into the lane": moves.reaches_lane,
        "moves a piece to safety": moves.safe_after,
        "runs from a chaser": is_chased,
        "moves within the lane": moves.in_lane,
        "closes in on a rival": moves.hit_worth_after > 0,
        "takes a piece out of safety": moves.safe_before,
        _ANY_OTHER: np.ones(len(moves), bool),
    }
