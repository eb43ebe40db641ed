"""A plug-in that decides for thousands of games in one call: any object with `choose_batch`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.contract import Agent, Decider, Fault, Place, Questions, Workers
from ludosim.agents.plugins.batch_clock import BatchClock
from ludosim.agents.plugins.clock import Late
from ludosim.agents.signatures import named_parameters
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import ENCODING_VERSION, Masks, measure_features, observe, observe_after
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules

# What `choose_batch` is also given if it has a parameter of that name.
_EXTRAS: dict[str, Callable[[Rules, PackedPositions], Any]] = {
    "after": lambda rules, positions: observe_after(compiled_rules(rules), positions),
    "features": lambda rules, positions: measure_features(compiled_rules(rules), positions),
    "rules": lambda rules, positions: rules,
}


class BatchPolicy(Agent):
    is_plug_in = True
    workers = Workers.ONE_PROCESS
    place = Place.CALLER

    def __init__(self, model: Any) -> None:
        check_encoding_version(model, "policy")
        self.model = model
        self._extras = [name for name in extra_parameters(model.choose_batch, 2) if name in _EXTRAS]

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


def check_encoding_version(model: object, kind: str) -> None:
    version = getattr(model, "encoding_version", ENCODING_VERSION)
    if version != ENCODING_VERSION:
        raise InputError(
            f"the {kind} has encoding_version {version!r}, but this ludosim has {ENCODING_VERSION}; "
            f"CHANGELOG.md says how to upgrade the {kind}"
        )


def extra_parameters(method: Callable[..., Any], usual: int) -> list[str]:
    """The names of the parameters after the `usual` first ones."""
    try:
        return [*named_parameters(method)][usual:]
    except ValueError:  # a compiled function may have no signature
        return []


class _BatchDecider(Decider):
    def __init__(self, agent: BatchPolicy, rules: Rules, seed: int) -> None:
        self._agent, self._rules, self._clock = agent, rules, BatchClock(rules, seed)

    def decide(self, questions: Questions) -> NDArray[np.uint8]:
        self.busy_with = None
        ask, masks = self._agent.prepare(self._rules, questions.positions)
        try:
            answer = self._clock.answer(ask)
        except Late:
            self.timeouts += len(masks)
            return self._clock.random_slots(questions)
        actions = checked_actions(answer, len(masks))
        legal = are_legal(actions, masks)
        if not legal.all():
            self.busy_with = row = int(legal.argmin())
            raise Fault(illegal_words(actions[row], masks[row]))
        return actions.astype(np.uint8)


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
