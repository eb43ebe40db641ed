"""A plug-in that decides for thousands of games in one call: any object with `choose_batch`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Agent, Decider, Fault, Questions, Workers
from ludosim.agents.plugins.python_bot import CLOCK_SEAT, seat_generator
from ludosim.agents.plugins.user_code import Overdue, in_time
from ludosim.agents.signatures import named_parameters
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.errors import InputError
from ludosim.features.encoding import ENCODING_VERSION, Masks, measure_features, observe, observe_after
from ludosim.rules.rules import Rules

# What `choose_batch` is also given if it has a parameter of that name.
_EXTRAS: dict[str, Callable[[Rules, PackedPositions], Any]] = {
    "after": lambda rules, positions: observe_after(compiled_rules(rules), positions),
    "features": lambda rules, positions: measure_features(compiled_rules(rules), positions),
    "rules": lambda rules, positions: rules,
}


class BatchPolicy(Agent):
    is_plug_in = True
    workers = Workers.CALLER

    def __init__(self, model: Any) -> None:
        version = getattr(model, "encoding_version", ENCODING_VERSION)
        if version != ENCODING_VERSION:
            raise InputError(
                f"the policy has encoding_version {version!r}, but this ludosim has {ENCODING_VERSION}; "
                "upgrade ludosim, or train the policy again"
            )
        self.model = model
        self._extras: list[str] = []
        with suppress(ValueError):  # a compiled function may have no signature
            self._extras = [name for name in [*named_parameters(model.choose_batch)][2:] if name in _EXTRAS]

    def identity(self, rules: Rules) -> str:
        return f"{type(self.model).__module__}.{type(self.model).__qualname__}"

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _BatchDecider(self, rules, seed)

    def warm_up(self, rules: Rules) -> None:
        self.prepare(rules, np.empty(0, POSITION))

    def chunk_games(self, rules: Rules) -> int:
        return 8192

    def prepare(self, rules: Rules, positions: PackedPositions) -> tuple[Callable[[], Any], Masks]:
        """The call that asks the policy, and masks that the policy cannot write to."""
        observations, masks = observe(compiled_rules(rules), positions)
        extras = {name: _EXTRAS[name](rules, positions) for name in self._extras}
        return lambda: self.model.choose_batch(observations, masks.copy(), **extras), masks


class _BatchDecider(Decider):
    def __init__(self, agent: BatchPolicy, rules: Rules, seed: int) -> None:
        self._agent, self._rules, self._seed = agent, rules, seed
        self._generators: dict[int, np.random.Generator] = {}

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        self.busy_with = None
        ask, masks = self._agent.prepare(self._rules, questions.positions)
        try:  # all the decisions of a call are put at one moment, so they share one clock
            answer = ask() if self._rules.turn_seconds == "off" else in_time(self._rules.turn_seconds, ask)
        except Overdue:
            self.timeouts += len(masks)
            return np.array(list(map(self._random_action, questions.games.tolist(), masks)), np.uint8)
        actions = checked_actions(answer, len(masks))
        legal = are_legal(actions, masks)
        if not legal.all():
            self.busy_with = row = int(legal.argmin())
            raise Fault(illegal_words(actions[row], masks[row]))
        return actions.astype(np.uint8)

    def _random_action(self, game: int, mask: Masks) -> int:
        if game not in self._generators:
            self._generators[game] = seat_generator(self._seed, game, CLOCK_SEAT)
        return int(self._generators[game].choice(np.flatnonzero(mask)))


def checked_actions(given: Any, count: int) -> NDArray[np.integer[Any]]:
    """An array of so many integers, or a Fault."""
    actions = np.asarray(given)
    if actions.shape != (count,):
        found = f"an array of shape {actions.shape}" if actions.ndim else f"{given!r:.200}"
        raise Fault(f"gave {found}; give one action for each observation, in the shape ({count},)")
    if actions.dtype.kind not in "iu":
        raise Fault(f"gave actions of the type {actions.dtype}; give integers, as argmax does")
    return actions


def are_legal(actions: NDArray[np.integer[Any]], masks: Masks) -> Masks:
    count, width = masks.shape
    exist = (actions >= 0) & (actions < width)
    legal: Masks = exist & masks.take(np.arange(0, count * width, width) + actions.astype(np.intp) * exist)
    return legal


def illegal_words(action: object, mask: Masks) -> str:
    return f"chose the illegal action {action}; the mask allows {np.flatnonzero(mask).tolist()}"
