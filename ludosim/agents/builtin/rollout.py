"""The Monte Carlo agent."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from ludosim.agents.builtin.baselines import Aggressive, Defensive, Fast, Mixed, Random
from ludosim.agents.builtin.heuristic import Heuristic, Heuristic1
from ludosim.agents.contract import Agent, BuiltIn, Decider, Questions
from ludosim.agents.first_use import Learnable
from ludosim.agents.plugins.weights import WeightsAgent
from ludosim.agents.spec import AgentSpec
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.positions import after_moves, places_in, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.move_features import best_slots
from ludosim.game.layout import seats_to_act
from ludosim.loop.game_loop import GameLoop
from ludosim.loop.games import MAX_PLAYOUT_ROLLS, Numbers, deal_playouts, playout_seeds
from ludosim.loop.policy import Policy, compiled_policies
from ludosim.loop.scored_slots import scored_slots
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of
from ludosim.plumbing.models import between
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

MAX_PLAYOUTS = 100_000
_PLAYOUTS_PER_CHUNK = 1_600  # playouts a move, times games

# These are named by class, so that a later version of one of them leaves rollout's play alone.
_PLAYOUT_AGENTS = {
    kind.name: kind(epsilon=0) for kind in (Random, Fast, Aggressive, Defensive, Mixed, Heuristic1)
}


def _name_or_file(given: object) -> str:
    if str(given).lower().endswith(".toml"):
        return str(Path(str(given)).expanduser().absolute())
    try:
        return one_of("value", given, _PLAYOUT_AGENTS)
    except InputError as error:
        raise InputError(f"{error} (or name a .toml file of weights)") from None


class Rollout1(BuiltIn):
    """Plays the game out many times after each legal move, and picks the move that won most often."""

    name = "rollout"

    playouts: Annotated[int, between(1, MAX_PLAYOUTS)] = Field(
        default=100, description="Games after each move."
    )
    playout_policy: Annotated[str, BeforeValidator(_name_or_file)] = Field(
        default="heuristic",
        description=f"Who plays them, in every seat: {', '.join(_PLAYOUT_AGENTS)}, or a weights file.",
    )
    _player: Agent

    def model_post_init(self, context: Any) -> None:
        self._player = _PLAYOUT_AGENTS.get(self.playout_policy) or WeightsAgent(Path(self.playout_policy))

    def spec(self) -> AgentSpec:
        if self.playout_policy in _PLAYOUT_AGENTS:
            return super().spec()
        return self._spec_with(self.playout_policy)

    def identity(self, rules: Rules) -> str:
        if self.playout_policy in _PLAYOUT_AGENTS:
            return super().identity(rules)
        return str(self._spec_with(Path(self.playout_policy).name))

    def _spec_with(self, file: str) -> AgentSpec:
        """Add the file as a separate option, since a path keeps its letter case and may hold commas."""
        return self.replace(playout_policy="heuristic").spec().with_option("playout_policy", file)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return self._player.file_hashes(rules)

    def decider(self, rules: Rules, seed: int) -> Decider:
        return PlayoutDecider(rules, self._player.policy(rules), self.playouts, seed)

    def warm_up(self, rules: Rules) -> None:
        self.decider(rules, 0).decide(Questions(np.empty(0, POSITION), np.empty(0, np.int64)))

    def chunk_games(self, rules: Rules) -> int:
        return max(_PLAYOUTS_PER_CHUNK // (self.playouts * rules.dice**2), 1)


class Rollout(Rollout1):
    """Plays the game out many times after each legal move, and picks the move that won most often."""

    version = 2

    def model_post_init(self, context: Any) -> None:
        super().model_post_init(context)
        if self.playout_policy == "heuristic":
            self._player = Heuristic(epsilon=0)

    def recipes(self, rules: Rules) -> Sequence[Learnable[Any]]:
        return self._player.recipes(rules)

    def unlearned(self) -> Rollout1:
        return Rollout1(**dict(self))


_PLAYOUTS_AT_ONCE = 32_768


class PlayoutDecider(Decider):
    def __init__(self, rules: Rules, policy: Policy, playouts: int, seed: int) -> None:
        self._rules, self._rulebook = rules, compiled_rules(rules)
        self._policies, self._playouts, self._seed = compiled_policies([policy]), playouts, seed
        self._sides = Sides.of(rules)
        # Moves differ by less than the playouts' noise, so the policy's own move has about two standard
        # errors in hand. Without that, the agent is far weaker than its playouts.
        self._head_start = math.isqrt(2 * playouts) * self._sides.win_parts * rules.players * playouts

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        legal = settled(self._rulebook, questions.positions).targets != 0
        asked, slots = np.nonzero(legal)
        positions = questions.positions.take(asked)
        seeds = playout_seeds(self._seed, questions.games.take(asked), positions)
        seats = seats_to_act(self._rules, positions)
        starts = after_moves(self._rulebook, positions, slots.astype(np.uint8)).positions
        merits = np.full(legal.shape, -1)
        size = max(_PLAYOUTS_AT_ONCE // self._playouts, 1)
        for first in range(0, len(asked) or 1, size):  # with no questions, still compile the kernels
            some = slice(first, first + size)
            merits[asked[some], slots[some]] = self._merits(starts[some], seeds[some], seats[some])
        if not self._policies[0].random_ties:
            favoured = scored_slots(self._rulebook, self._policies, questions.positions)
            merits[np.arange(len(merits)), favoured] += self._head_start
        return best_slots(merits)

    def _merits(self, starts: PackedPositions, seeds: Numbers, seats: Numbers) -> Numbers:
        """Rank starts by wins, and equal wins by places. An unfinished playout counts as the last place."""
        games, players = deal_playouts(starts, seeds, self._playouts), self._rules.players
        loop = GameLoop(self._rulebook, self._policies, games)
        loop.play(np.arange(len(games)), MAX_PLAYOUT_ROLLS, {})
        by_seat = places_in(self._rulebook, loop.positions(slice(None))).reshape(-1, self._playouts, players)
        places = by_seat[np.arange(len(starts)), :, seats].astype(np.int64)
        places_above_last = np.where(places == 0, 0, players - places).sum(axis=1)
        won = self._sides.parts_won(by_seat)[np.arange(len(starts)), :, seats]
        return won.sum(axis=1) * players * self._playouts + places_above_last  # type: ignore[no-any-return]
