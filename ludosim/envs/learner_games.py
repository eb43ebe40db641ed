"""Games that stop at each decision of a learner. All the environments are built on them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ludosim.agents.contract import Agent, Fault, Place
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.agents.plugins.batch_policy import are_legal, checked_actions, illegal_words
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup, checked_opponents
from ludosim.arena.options import PlayOptions, draw_seed
from ludosim.arena.watchdog import Watchdog
from ludosim.engine.packed import PackedPositions
from ludosim.engine.positions import places_in
from ludosim.engine.rulebook import compiled_rules
from ludosim.envs.opponents import Opponents
from ludosim.features.encoding import (
    Encoding,
    Masks,
    Observations,
    measure_features,
    movers,
    observe,
    observe_after,
)
from ludosim.game.layout import seats_to_act
from ludosim.game.state import State, checked_start
from ludosim.loop.game_loop import GameLoop, Indices
from ludosim.loop.games import ENDED, GAME, WAITING
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, yes_or_no
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import Sides

LEARNER = 0  # the learner's entry in the line-up
PASS = 0  # the one legal action of a game that ended before the learner had a choice
MAX_REFUSALS = 1000

Flags = NDArray[np.bool_]


class _Learner(Agent):
    """An entry that asks, and has no decider: its games wait for the next `step`."""

    def identity(self, rules: Rules) -> str:
        return "learner"


def self_play(rules: Rules) -> Lineup:
    return Lineup.of((Entry("learner", _Learner()),), rules)


def is_self_play(opponents: object) -> bool:
    return isinstance(opponents, str) and folded(opponents) == "self"


def against(opponents: object, rules: Rules, rotate: bool) -> Lineup:
    with located("opponents"):
        # Each step asks them for a few moves, and asking a worker would take several times as long.
        entries = checked_opponents(load_entries(opponents, place=Place.CALLER), rules)
    with located("rotate"):
        rotate = yes_or_no(rotate)
    return Lineup.of((*self_play(rules).entries, *entries), rules, rotate)


def observation_box(encoding: Encoding) -> spaces.Box:
    return spaces.Box(np.zeros_like(encoding.high), encoding.high, dtype=np.float32)


def start_in(options: object, rules: Rules) -> State | None:
    """Return the starting position that the options of `reset` give, if any."""
    if not options:
        return None
    if not isinstance(options, Mapping) or set(options) != {"state"}:
        raise InputError(
            f"reset() takes only the option 'state', but got {options!r:.200}; "
            "give the rules and the opponents when you make the environment"
        )
    with located("state"):
        return None if options["state"] is None else checked_start(options["state"], rules)


class LearnerGames:
    """`count` environments, each with a game that waits for the learner or has ended.

    Games are dealt in the order of a match with the same seed and line-up, so they are that match's games.
    """

    def __init__(
        self, rules: Rules, lineup: Lineup, count: int, max_rolls: int, follows_the_turn: bool = False
    ) -> None:
        """With `follows_the_turn`, the learner's seat is the one that decides, or that decided last."""
        self._fixture = Fixture(rules, lineup, 0, PlayOptions(max_rolls=max_rolls).max_rolls)
        self._rulebook, self._sides = compiled_rules(rules), Sides.of(rules)
        self._seatings = np.array(lineup.seatings, np.uint8)
        self._has_games, self._dealt = False, 0
        self._games = np.zeros(count, GAME)
        self._policies = self._fixture.compiled_policies()
        self.numbers = np.zeros(count, np.int64)
        self.opponents = Opponents(self._fixture, self.numbers)
        self._refusals = np.zeros(count, np.int64)  # in a row
        self._corners = np.array(corners(rules), np.uint8)
        self.seats = np.zeros(count, np.int64)  # the learner's seat, or the first of its seats
        self._follows_the_turn = follows_the_turn
        self.closed = np.zeros(count, np.bool_)  # the learner has been told that the game is over

    def reset(self, seed: int | None, start: State | None) -> None:
        """Start a new game in every env. Without a seed, the same match goes on."""
        if seed is not None or not self._dealt:
            seed = PlayOptions(seed=seed).seed
            self._fixture = replace(self._fixture, seed=draw_seed() if seed is None else seed)
            self._has_games, self._dealt = False, 0
        if start != self._fixture.start:
            self._fixture = replace(self._fixture, start=start)
            self.opponents.watchdog = Watchdog(self._fixture)
        if not self._has_games:
            self.opponents.seat(self._fixture)
        everything = np.arange(len(self._games))
        self._play(everything, fresh=everything)

    def step(self, given: Any, strict: bool) -> Flags:
        """Play an action in each env, or deal anew if it is closed. Return where the action was refused."""
        self._need_games()
        reopened = self.closed
        actions, refused = self._checked(given, strict)
        answered = ~(refused | reopened) & (self._games["status"] == WAITING)
        np.copyto(self._games["answer"], actions, "unsafe", answered)
        stays_open = refused | reopened
        self._play(np.flatnonzero(answered | reopened), fresh=np.flatnonzero(reopened))
        self.closed = (self._games["status"] == ENDED) & ~stays_open
        return refused

    def _checked(self, given: Any, strict: bool) -> tuple[NDArray[Any], Flags]:
        try:
            actions = checked_actions(given, len(self._games))
        except Fault as fault:
            raise InputError(f"the learner {fault}") from None
        refused = ~(are_legal(actions, self.masks) | self.closed)
        self._refusals = (self._refusals + 1) * refused
        if refused.any():
            is_stuck = self._refusals >= MAX_REFUSALS
            is_no_action = (actions < 0) | (actions >= self.masks.shape[1])
            for env in np.flatnonzero(refused & (strict | is_no_action | is_stuck)).tolist():
                again = f" (the last of {MAX_REFUSALS:,} in a row)" if is_stuck[env] else ""
                raise InputError(
                    f"the learner {illegal_words(actions[env], self.masks[env])}{again}, "
                    f"in game {self.numbers[env]} at '{self.state(env)}'"
                )
        return actions, refused

    def _play(self, queue: Indices, fresh: Indices) -> None:
        """Deal in the `fresh` envs, and play all in `queue` until they wait for the learner or end."""
        self._has_games = False  # an opponent's fault or Ctrl-C leaves this False
        loop = GameLoop(self._rulebook, self._policies, self._games)  # a kept loop could not be copied
        self._advance(loop, queue, fresh)
        self._positions = loop.positions(slice(None))
        self._observe()
        self._has_games = True

    @unwrapping_interrupts()
    def _advance(self, loop: GameLoop, queue: Indices, fresh: Indices) -> None:
        if len(fresh):
            self._deal(fresh)
            self.opponents.begin(loop, fresh)
        self.opponents.play(loop, queue, self._fixture.max_rolls)

    def _deal(self, envs: Indices) -> None:
        start, self._dealt = self._dealt, self._dealt + len(envs)
        self._games.put(envs, self._fixture.deal(start, len(envs)))
        self.numbers[envs] = numbers = np.arange(start, self._dealt)
        self.seats[envs] = (self._seatings[numbers % len(self._seatings)] == LEARNER).argmax(axis=1)
        self.closed[envs], self._refusals[envs] = False, 0

    def _observe(self) -> None:
        ended = np.flatnonzero(self._games["status"] == ENDED)
        if self._follows_the_turn:
            deciding = seats_to_act(self._fixture.rules, self._positions)
            np.copyto(self.seats, deciding, where=self._games["status"] == WAITING)
        viewers = movers(self._positions)
        viewers[ended] = self._corners[self.seats[ended]]
        self.observations, self.masks = observe(self._rulebook, self._positions, viewers)
        self.masks[ended, PASS] = True

    def places(self, envs: Indices) -> NDArray[np.uint8]:
        """Return places by env and seat, with 0 for a place that was not earned before `max_rolls`."""
        return places_in(self._rulebook, self._positions.take(envs))

    def results(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Return the places and the shares of the win, by env and seat. Both are 0 until an env is closed."""
        shape = len(self.closed), len(self._corners)
        places, shares = np.zeros(shape, np.int64), np.zeros(shape)
        if len(closed := np.flatnonzero(self.closed)):
            places[closed] = by_seat = self.places(closed)
            shares[closed] = self._sides.win_shares(by_seat)
        return places, shares

    def of_learner(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        """Pick the learner's own figures out of figures by env and seat."""
        return by_seat.take(np.arange(len(self.seats)) * len(self._corners) + self.seats)

    @property
    def seed(self) -> int:
        return self._fixture.seed

    def acting_seat(self, env: int) -> int:
        return self.state(env).turn if self._games["status"][env] == WAITING else int(self.seats[env])

    def action_masks(self) -> Masks:
        self._need_games()
        return self.masks.copy()

    def seen_by(self, seat: int) -> Observations:
        """Return the observations from the corner of a seat."""
        return observe(self._rulebook, self._current(), self._corners[[seat] * len(self._games)])[0]

    def after(self) -> Observations:
        return observe_after(self._rulebook, self._current())

    def features(self) -> Observations:
        return measure_features(self._rulebook, self._current())

    def state(self, env: int) -> State:
        return State._at(self._fixture.rules, self._current().take([env]))

    def close(self) -> None:
        self.opponents.close()
        self._has_games = False

    def _current(self) -> PackedPositions:
        self._need_games()
        return self._positions

    def _need_games(self) -> None:
        if not self._has_games:
            raise ResetNeeded("there is no game; call reset() first")
