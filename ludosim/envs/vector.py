"""Thousands of games against chosen opponents or the learner itself, as a Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.envs.learner_games import (
    Flags,
    LearnerGames,
    against,
    is_self_play,
    observation_box,
    self_play,
    start_in,
)
from ludosim.envs.rendering import RENDER_MODES, checked_render_mode, rendered
from ludosim.features.encoding import Encoding, Masks, Observations
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number, yes_or_no
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.rules.rules import Rules

MAX_ENVS = 1_000_000

Info = dict[str, Any]


class LudoVectorEnv(VectorEnv[Observations, NDArray[Any], NDArray[Any]]):
    """`num_envs` copies of `LudoEnv` on the vector engine. The step after a game's last starts a new one.

    With `opponents="self"` the learner plays every seat, and `info` has `seat`, `rewards` and `places`.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": [*RENDER_MODES],
        "render_fps": 1,
    }

    def __init__(
        self,
        num_envs: int = 4096,
        opponents: object = "random",
        rules: Rules | str = "classic",
        *,
        rotate: bool = True,
        max_rolls: int = DEFAULT_MAX_ROLLS,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        with located("num_envs"):
            self.num_envs = whole_number(num_envs, 1, MAX_ENVS)
        with located("strict"):
            self._strict = yes_or_no(strict)
        self.encoding = Encoding(rules)
        self.rules, self.render_mode = self.encoding.rules, checked_render_mode(render_mode)
        self._is_self_play = is_self_play(opponents)
        lineup = self_play(self.rules) if self._is_self_play else against(opponents, self.rules, rotate)
        self._games = LearnerGames(self.rules, lineup, self.num_envs, max_rolls, self._is_self_play)
        self.single_observation_space = observation_box(self.encoding)
        self.single_action_space = spaces.Discrete(self.encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @unwrapping_interrupts()
    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        if options and "reset_mask" in options:
            raise InputError("reset_mask is not offered, for games start anew by themselves; leave it out")
        self._games.reset(seed, start_in(options, self.rules))
        super().reset(seed=None if seed is None else self._games.seed)
        return self._games.observations, self._info(np.zeros(self.num_envs, np.bool_), *self._games.results())

    @unwrapping_interrupts()
    def step(self, actions: NDArray[Any]) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Info]:
        refused = self._games.step(actions, self._strict)
        places, shares = self._games.results()
        info, rewards = self._info(refused, places, shares), self._games.of_learner(shares)
        terminated = (places.min(axis=1) if self._is_self_play else info["place"]) > 0
        truncated = self._games.closed & ~terminated
        return self._games.observations, rewards, terminated, truncated, info

    def _info(self, refused: Flags, places: NDArray[np.int64], shares: NDArray[np.float64]) -> Info:
        info: Info = {
            "action_mask": self._games.masks.astype(np.int8),
            "illegal_action": refused,
            "place": self._games.of_learner(places),
            "game": self._games.numbers.copy(),
        }
        if self._is_self_play:
            info |= {"places": places, "rewards": shares, "seat": self._games.seats.copy()}
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}  # every env has each key

    def action_masks(self) -> Masks:
        """The mask of `info`, as booleans."""
        return self._games.action_masks()

    @unwrapping_interrupts()
    def after(self) -> Observations:
        """By environment and action: the observation just after that move. Zeros for an illegal one."""
        return self._games.after()

    @unwrapping_interrupts()
    def features(self) -> Observations:
        """By environment, action and `Feature`. Zeros for an illegal action."""
        return self._games.features()

    def position(self, index: int) -> State:
        """The present position of one environment, as a `State`."""
        return self._games.state(index)

    def timeouts(self) -> int:
        """How often an opponent has been late for `turn_seconds` since the last seed."""
        return self._games.opponents.timeouts()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(rendered(self.position(index), self.render_mode) for index in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_games"):  # Gymnasium 1.1 closes even an env whose arguments were refused
            self._games.close()
