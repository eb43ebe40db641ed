"""The simplest plug-in: any object with `choose(state, rng)`."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Agent, Decider, Fault, Place, Questions, Workers
from ludosim.agents.plugins.clock import Late, in_time
from ludosim.agents.signatures import signature_of
from ludosim.engine.batch import MAX_SLOTS
from ludosim.engine.packed import TURN
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.game.stepper import stepper_for
from ludosim.plumbing.errors import InputError
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

CLOCK_SEAT = -1  # the seat whose generator draws the moves of a late bot
_OPTIONAL_METHODS = {"observe": ("state", "step"), "game_over": ("state",)}
_TURN_BITS = TURN.mask
_ANSWERS = [np.array([slot], np.uint8) for slot in range(MAX_SLOTS)]


class Bot(Protocol):
    def choose(self, state: State, rng: np.random.Generator) -> Move: ...


def seat_generator(seed: int, game: int, seat: int) -> np.random.Generator:
    """Seeded through a hash, so that an agent cannot read the seed of the dice from it."""
    digest = hashlib.sha256(f"ludosim agent {seed} {game} {seat}".encode()).digest()
    return np.random.Generator(np.random.PCG64(int.from_bytes(digest[:16])))


class PythonBot(Agent):
    is_plug_in = True
    workers = Workers.PROCESSES
    place = Place.CALLER
    remembers = True

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        for name, parameters in _OPTIONAL_METHODS.items():
            try:
                if method := _method(bot, name):
                    signature_of(method).bind(*parameters)
            except TypeError:
                raise InputError(
                    f"ludosim calls {name}({', '.join(parameters)}), which this bot's {name} cannot take; "
                    "give it those parameters, or another name if it has another purpose"
                ) from None

    def identity(self, rules: Rules) -> str:
        return f"{type(self.bot).__module__}.{type(self.bot).__qualname__}"

    def decider(self, rules: Rules, seed: int) -> Decider:
        return BotDecider(self.bot, rules, seed)

    def warm_up(self, rules: Rules) -> None:
        State.start(rules)

    def chunk_games(self, rules: Rules) -> int:
        return 64


def _method(bot: object, name: str) -> Callable[..., object] | None:
    """An attribute that is no method, such as a flag `game_over`, is the bot's own business."""
    method = getattr(bot, name, None)
    return method if callable(method) else None


class BotDecider(Decider):
    follows_games = True

    def __init__(self, bot: Bot, rules: Rules, seed: int) -> None:
        self._bot, self._rules, self._seed = bot, rules, seed
        self._stepper = stepper_for(rules)
        self._seconds = None if rules.turn_seconds == "off" else float(rules.turn_seconds)
        self._generators: dict[int, np.random.Generator] = {}  # by a position's bits for the turn
        self.observe, self.game_over = _method(bot, "observe"), _method(bot, "game_over")

    def begin(self, game: int) -> None:
        self._game = game
        self._generators.clear()
        if self._seconds:
            self._clock_generator = seat_generator(self._seed, game, CLOCK_SEAT)
        getattr(self._bot, "reset", lambda: None)()

    def draw_from(self, rng: np.random.Generator) -> None:
        """Use `rng` in place of the seats' own generators, until the next game."""
        self._generators = {corner << TURN.shift: rng for corner in range(CORNERS)}

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        state = State(self._stepper, self._stepper.step(questions.positions.tobytes()))
        turn_bits = state._flags & _TURN_BITS
        if not (rng := self._generators.get(turn_bits)):
            rng = self._generators[turn_bits] = seat_generator(self._seed, self._game, state.turn)
        if self._seconds is None:
            move = self._bot.choose(state, rng)
        else:
            move = self._choose_in_time(state, rng, self._seconds)
        slot = state._slot_of(move)
        if slot is None:
            legal = ", ".join(map(str, state.moves))
            raise Fault(f"chose {move!r:.200}, an illegal move; return one of state.moves ({legal})")
        return _ANSWERS[slot]

    def _choose_in_time(self, state: State, rng: np.random.Generator, seconds: float) -> Move:
        with suppress(Late):
            return in_time(seconds, lambda: self._bot.choose(state, rng))
        self.timeouts += 1
        self._after_time_out()
        return state.moves[self._clock_generator.integers(len(state.moves))]

    def _after_time_out(self) -> None:
        """A program starts afresh here."""
