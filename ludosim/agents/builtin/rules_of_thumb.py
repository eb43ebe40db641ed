"""An ordered list of rules of thumb, played as an agent."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from ludosim.agents.contract import BuiltIn, Decider, Questions
from ludosim.engine.rulebook import compiled_rules
from ludosim.errors import InputError
from ludosim.features.measuring import Bytes, best_slots, measure_positions
from ludosim.features.move_features import ExtraFeature, Feature
from ludosim.inputs import one_of
from ludosim.rules.rules import Rules

MOST_RULES = 6  # each takes a byte of a move's rank


class RuleOfThumb(NamedTuple):
    words: str
    merit: Callable[[Bytes], NDArray[Any]]  # from 0 to 255, given arrays by feature


def _is_sheltered(features: Bytes) -> NDArray[Any]:
    return features[Feature.SAFE_AFTER] | features[Feature.REACHES_LANE]  # type: ignore[no-any-return]


def _if_measured(features: Bytes, feature: ExtraFeature) -> NDArray[Any]:
    """The last few features are left out under rules in which they are always 0."""
    return features[feature] if feature < len(features) else np.zeros_like(features[0])  # type: ignore[no-any-return]


RULES_OF_THUMB = {
    "capture": RuleOfThumb(
        "Capture, and of two victims take the more advanced.", lambda move: move[Feature.CAPTURE_WORTH]
    ),
    "enter": RuleOfThumb("Bring a new piece out.", lambda move: move[Feature.ENTERS]),
    "home": RuleOfThumb("Bring a piece home.", lambda move: move[Feature.REACHES_HOME]),
    "escape": RuleOfThumb(
        "Move a piece out of danger, the one with most to lose first.",
        lambda move: move[Feature.RISK_BEFORE] * (move[Feature.RISK_AFTER] == 0),
    ),
    "avoid": RuleOfThumb("Do not move into danger.", lambda move: move[Feature.RISK_AFTER] == 0),
    "shelter": RuleOfThumb("Move to safety, or into your lane.", _is_sheltered),
    "stay": RuleOfThumb(
        "Leave alone a piece that is safe or in your lane.",
        lambda move: (move[Feature.SAFE_BEFORE] | move[Feature.IN_LANE]) == 0,
    ),
    "lane": RuleOfThumb("Move a piece into your lane.", lambda move: move[Feature.REACHES_LANE]),
    "wait": RuleOfThumb("Do not move within your lane.", lambda move: move[Feature.IN_LANE] == 0),
    "chase": RuleOfThumb(
        "Land one to six squares behind a rival that can be captured.",
        lambda move: move[Feature.HIT_WORTH_AFTER] > 0,
    ),
    "pair": RuleOfThumb("Make a pair.", lambda move: move[Feature.MAKES_PAIR]),
    "hold": RuleOfThumb("Do not break a pair.", lambda move: move[Feature.BREAKS_PAIR] == 0),
    "spread": RuleOfThumb("Do not put two pieces on one square.", lambda move: move[Feature.MAKES_PAIR] == 0),
    "jump": RuleOfThumb(
        "Take a jump, and of two the longer.", lambda move: _if_measured(move, ExtraFeature.STEPS_GAINED)
    ),
    "dodge": RuleOfThumb(
        "Do not land where you would be sent back.",
        lambda move: _if_measured(move, ExtraFeature.REPELLED) == 0,
    ),
}
LAST_RESORT = "If a choice is left, move your most advanced piece."


def merits(names: Iterable[str], features: Bytes) -> dict[str, NDArray[np.int64]]:
    """Each rule's merits by position and slot, from features by position, slot and feature."""
    by_feature = np.moveaxis(features, -1, 0)
    return {name: RULES_OF_THUMB[name].merit(by_feature).astype(np.int64) for name in names}


def first_choices(ordered: Iterable[NDArray[np.int64]], targets: Bytes, features: Bytes) -> Bytes:
    """The slot for each position. Each rule decides only among the moves that the earlier ones leave."""
    ranks = (targets != 0).astype(np.int64)
    for merit in (*ordered, features[..., Feature.PROGRESS]):
        ranks = ranks << 8 | merit
    return best_slots(ranks)


def _checked_order(given: object) -> str:
    words = str(given).replace("+", " ").split()
    names = dict.fromkeys(one_of("rule of thumb", word, [*RULES_OF_THUMB, "none"]) for word in words)
    if len(names) > MOST_RULES:
        raise InputError(f"that is {len(names)} rules, and the limit is {MOST_RULES}; leave some out")
    return "+".join(name for name in names if name != "none") or "none"


class Thumb(BuiltIn):
    """Follows a short ordered list of rules of thumb, such as `ludosim guide` finds."""

    name = "thumb"

    order: Annotated[str, BeforeValidator(_checked_order)] = Field(
        "enter+capture+escape+stay+avoid+chase",
        description=f"Up to {MOST_RULES}, joined by +, of: {', '.join(RULES_OF_THUMB)}.",
    )

    @property
    def names(self) -> list[str]:
        return [name for name in self.order.split("+") if name != "none"]

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _ThumbDecider(rules, self.names)

    def chunk_games(self, rules: Rules) -> int:
        return 4096 // rules.dice**2


class _ThumbDecider(Decider):
    def __init__(self, rules: Rules, names: Sequence[str]) -> None:
        self._rulebook, self._names = compiled_rules(rules), names

    def decide(self, questions: Questions) -> Bytes:
        _, targets, features = measure_positions(self._rulebook, questions.positions)
        return first_choices(merits(self._names, features).values(), targets, features)
