"""The simplest plug-in: any object with `choose(state, rng)`."""

import hashlib
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.base import Agent, Decider, Questions, Workers
from ludosim.agents.policy import Policy
from ludosim.engine.rulebook import compiled_rules
from ludosim.errors import AgentError
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.rules.rules import Rules


class Bot(Protocol):
    def choose(self, state: State, rng: np.random.Generator) -> Move: ...


def seat_generator(seed: int, game: int, seat: int) -> np.random.Generator:
    """Seeded through a hash, so that an agent cannot read the seed of the dice from it."""
    digest = hashlib.sha256(f"ludosim agent {seed} {game} {seat}".encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest[:16])))


class PythonBot(Agent):
    is_plug_in = True
    workers = Workers.PROCESSES

    def __init__(self, bot: Bot) -> None:
        self.bot = bot

    def identity(self, rules: Rules) -> str:
        return f"{type(self.bot).__module__}.{type(self.bot).__qualname__}"

    def policy(self, rules: Rules) -> Policy:
        return Policy(asks=True)

    def decider(self, rules: Rules, seed: int, label: str) -> Decider:
        return _BotDecider(self.bot, rules, seed, label)

    def warm_up(self, rules: Rules) -> None:
        _ = State.start(rules).moves

    def chunk_games(self, rules: Rules) -> int:
        return 64


class _BotDecider(Decider):
    follows_games = True

    def __init__(self, bot: Bot, rules: Rules, seed: int, label: str) -> None:
        self._bot, self._rules, self._seed, self._label = bot, rules, seed, label
        self._rulebook = compiled_rules(rules)
        self._generators: dict[int, np.random.Generator] = {}

    def begin(self, game: int) -> None:
        self._generators.clear()
        try:
            getattr(self._bot, "reset", lambda: None)()
        except Exception as error:
            raise AgentError(f"{self._label} raised {error!r} in reset() before game {game}") from error

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        state, game = State(self._rules, self._rulebook, questions.positions), int(questions.games[0])
        seat = state.turn
        if seat not in self._generators:
            self._generators[seat] = seat_generator(self._seed, game, seat)
        try:
            move = self._bot.choose(state, self._generators[seat])
        except Exception as error:
            raise AgentError(f"{self._label} raised {error!r} in game {game}, at '{state}'") from error
        slot = state._slot_of(move)
        if slot is None:
            raise AgentError(
                f"{self._label} chose {move!r}, not one of state.moves, in game {game}, at '{state}'"
            )
        return np.array([slot], np.uint8)
