"""One game against chosen opponents, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.envs.rendering import RENDER_MODES, rendered
from ludosim.envs.vector import Info, LudoVectorEnv
from ludosim.features.encoding import Masks, Observations
from ludosim.game.state import State
from ludosim.rules.rules import Rules


class LudoEnv(gymnasium.Env[Observations, Any]):
    """An episode is a game, a step is one of the learner's decisions, and the reward is its share of the win.

    `opponents` is one entry for all the other seats, or a list with one for each. An illegal action is
    refused: nothing moves and `info["illegal_action"]` is true. With `strict` it raises.
    """

    metadata = {"render_modes": [*RENDER_MODES], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponents: object = "random",
        rules: Rules | str = "classic",
        *,
        rotate: bool = True,
        max_rolls: int = DEFAULT_MAX_ROLLS,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._one = one = LudoVectorEnv(
            1, opponents, rules, rotate=rotate, max_rolls=max_rolls, strict=strict, render_mode=render_mode
        )
        self.encoding, self.rules, self.render_mode = one.encoding, one.rules, one.render_mode
        self.observation_space, self.action_space = one.single_observation_space, one.single_action_space
        self._is_done = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observations, Info]:
        observations, infos = self._one.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None else self._one.np_random_seed)
        self._is_done = False
        return observations[0], _first(infos)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._is_done:
            raise ResetNeeded("the game is over; call reset()")
        observations, rewards, terminated, truncated, infos = self._one.step(np.ravel(action))
        self._is_done = bool(terminated[0] or truncated[0])
        return observations[0], rewards.item(), terminated.item(), truncated.item(), _first(infos)

    def action_masks(self) -> Masks:
        """The mask of `info`, as booleans."""
        return self._one.action_masks().ravel()

    def after(self) -> Observations:
        """By action: the observation just after that move. Zeros for an illegal one."""
        return self._one.after().squeeze(0)

    def features(self) -> Observations:
        """By action and `Feature`. Zeros for an illegal action."""
        return self._one.features().squeeze(0)

    def position(self) -> State:
        """The present position, as a `State`."""
        return self._one.position(0)

    def timeouts(self) -> int:
        """How often an opponent has been late for `turn_seconds` since the last seed."""
        return self._one.timeouts()

    def render(self) -> Any:
        return self.render_mode and rendered(self.position(), self.render_mode)

    def close(self) -> None:
        self._one.close_extras()


def _first(infos: Info) -> Info:
    own = {key: values for key, values in infos.items() if not key.startswith("_")}
    return {key: values[0] if values.ndim > 1 else values.item() for key, values in own.items()}
