"""One game with a learner in every seat, as a PettingZoo AEC environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.envs.learner_games import LearnerGames, observation_box, self_play, start_in
from ludosim.envs.rendering import RENDER_MODES, checked_render_mode, rendered
from ludosim.features.encoding import ENCODING_VERSION, Encoding, Observations
from ludosim.game.state import State
from ludosim.plumbing.interrupts import unwrapping_interrupts
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

_API_TEST_OPTIONS = {"options": 1}  # PettingZoo's `api_test` demands that `reset` accept these


class LudoAECEnv(AECEnv):  # type: ignore[misc]
    """`player_0` and so on act when they have a choice. At the end, each earns its share of the win."""

    metadata = {  # noqa: RUF012
        "name": f"ludo_v{ENCODING_VERSION}",
        "render_modes": [*RENDER_MODES],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules | str = "classic",
        *,
        max_rolls: int = DEFAULT_MAX_ROLLS,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.encoding = Encoding(rules)
        self.rules, self.render_mode = self.encoding.rules, checked_render_mode(render_mode)
        self._games = LearnerGames(self.rules, self_play(self.rules), 1, max_rolls)
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        self.action_spaces = {agent: spaces.Discrete(self.encoding.actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(self.encoding),
                action_mask=spaces.Box(0, 1, (self.encoding.actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @unwrapping_interrupts()
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._games.reset(seed, None if options == _API_TEST_OPTIONS else start_in(options, self.rules))
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos = {agent: {"place": 0} for agent in self.agents}
        self._skip_agent_selection = None
        self._select()

    @unwrapping_interrupts()
    def step(self, action: Any) -> None:
        if self._games.closed[0]:
            if not self.agents:
                raise ResetNeeded("the game is over; call reset()")
            self._was_dead_step(action)
            return
        self._games.step(np.ravel(action), strict=True)
        self._select()
        if self._games.closed[0]:
            places = self._games.places(np.arange(1))[0].tolist()
            shares = Sides.of(self.rules).win_shares(places).tolist()
            for agent, place, share in zip(self.agents, places, shares, strict=True):
                self.rewards[agent], self.infos[agent] = share, {"place": place}
                self.terminations[agent], self.truncations[agent] = place > 0, place == 0
            self._accumulate_rewards()

    def _select(self) -> None:
        self.agent_selection = self.possible_agents[self._games.acting_seat(0)]

    @unwrapping_interrupts()
    def observe(self, agent: str) -> dict[str, Any]:
        seat, games = self.possible_agents.index(agent), self._games
        acts = seat == games.acting_seat(0) and not games.closed[0]
        return {
            "observation": (games.observations.copy() if acts else games.seen_by(seat))[0],
            "action_mask": (games.masks[0] & acts).astype(np.int8),
        }

    @unwrapping_interrupts()
    def after(self) -> Observations:
        """By action: the selected agent's observation just after that move. Zeros for an illegal one."""
        return self._games.after().squeeze(0)

    @unwrapping_interrupts()
    def features(self) -> Observations:
        """By action and `Feature`. Zeros for an illegal action."""
        return self._games.features().squeeze(0)

    def position(self) -> State:
        """The present position, as a `State`."""
        return self._games.state(0)

    def render(self) -> Any:
        return self.render_mode and rendered(self.position(), self.render_mode)

    def close(self) -> None:
        self._games.close()
