"""Choosing a move by playing the game out after each, many times. This is how `rollout` decides."""

import math

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.base import Decider, Questions
from ludosim.agents.policy import Policy, compiled_policies
from ludosim.arena.games import GAME, PLAYING, Games
from ludosim.arena.loop import STEPS_PER_CALL, advance
from ludosim.arena.scored_slots import scored_slots
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.compiling import kernel
from ludosim.engine.packed import PIECE_ROWS, TURN, Positions, flag
from ludosim.engine.positions import after_moves, places_in, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import AGENT_STREAM, DICE_STREAM, seeded, splitmix
from ludosim.rules.rules import Rules, corners

MAX_PLAYOUT_ROLLS = 2_000
_PLAYOUTS_AT_ONCE = 32_768
_PLAYOUT_KEY = 1  # the games' own streams come from output 0 of the match's seed

Numbers = NDArray[np.int64]


class PlayoutDecider(Decider):
    def __init__(self, rules: Rules, policy: Policy, playouts: int, seed: int) -> None:
        self._rules, self._rulebook = rules, compiled_rules(rules)
        self._policies, self._playouts, self._seed = compiled_policies([policy]), playouts, seed
        # Moves differ by less than the playouts' noise, so the policy's own move has about two standard
        # errors in hand. Without that, the agent is far weaker than its playouts.
        self._head_start = math.isqrt(2 * playouts) * rules.players * playouts

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        legal = settled(self._rulebook, questions.positions).targets != 0
        asked, slots = np.nonzero(legal)
        positions = questions.positions.take(asked)
        seeds = _playout_seeds(self._seed, questions.games.take(asked), positions)
        seats = np.searchsorted(corners(self._rules), flag(positions["flags"], TURN))
        starts = after_moves(self._rulebook, positions, slots.astype(np.uint8)).positions
        merits = np.full(legal.shape, -1)
        size = max(_PLAYOUTS_AT_ONCE // self._playouts, 1)
        for first in range(0, len(asked) or 1, size):  # no questions still compile the kernels
            some = slice(first, first + size)
            merits[asked[some], slots[some]] = self._merits(starts[some], seeds[some], seats[some])
        if not self._policies[0].random_ties:
            favoured = scored_slots(self._rulebook, self._policies, questions.positions)
            merits[np.arange(len(merits)), favoured] += self._head_start
        return (legal.shape[1] - 1 - merits[:, ::-1].argmax(axis=1)).astype(np.uint8)  # type: ignore[no-any-return]

    def _merits(self, starts: Positions, seeds: Numbers, seats: Numbers) -> Numbers:
        """Wins come first, and places part the moves with equal wins. No place counts as the last."""
        games, players = deal_playouts(starts, seeds, self._playouts), self._rules.players
        while len(queue := np.flatnonzero(games["status"] == PLAYING)):
            advance(self._rulebook, self._policies, games, queue, MAX_PLAYOUT_ROLLS, STEPS_PER_CALL)
        by_seat = places_in(self._rulebook, games["position"].copy()).reshape(-1, self._playouts, players)
        places = by_seat[np.arange(len(starts)), :, seats].astype(np.int64)
        places_above_last = np.where(places == 0, 0, players - places).sum(axis=1)
        return (places == 1).sum(axis=1) * players * self._playouts + places_above_last  # type: ignore[no-any-return]


@kernel
def _playout_seeds(seed: int, games: Numbers, positions: Positions) -> Numbers:
    """A hash of the match's seed, the game's number and the position. The real dice play no part."""
    seeds = np.empty(len(positions), np.int64)
    for index in range(len(positions)):
        key = splitmix(splitmix(np.uint64(seed), _PLAYOUT_KEY), games[index])
        key = splitmix(key, positions[index]["flags"])
        for row in range(PIECE_ROWS):
            key = splitmix(key, np.int64(positions[index].pieces[row]))  # type: ignore[arg-type]
        seeds[index] = key >> np.uint64(1)
    return seeds


@kernel
def deal_playouts(starts: Positions, seeds: Numbers, playouts: int) -> Games:
    """Starts with equal seeds get the same dice, playout by playout."""
    games = np.zeros(len(starts) * playouts, GAME)
    for start in range(len(starts)):
        for playout in range(playouts):
            game = games[start * playouts + playout]
            game.dice_stream[0], game.dice_stream[1] = seeded(seeds[start], playout, DICE_STREAM)
            game.agent_stream[0], game.agent_stream[1] = seeded(seeds[start], playout, AGENT_STREAM)
            game.position, game.answer = starts[start], NO_SLOT
    return games
