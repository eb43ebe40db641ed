"""An ordered list of rules of thumb, played as an agent."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field

from ludosim.agents.contract import BuiltIn, Decider, Questions
from ludosim.engine.packed import POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.merits import CompiledMerits, Merit, Slots, compiled_merits, first_choices
from ludosim.features.move_features import Feature
from ludosim.features.threats import NEAR
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of
from ludosim.plumbing.models import between
from ludosim.rules.rules import Rules
from ludosim.rules.values import FACES, MAX_DICE

MOST_RULES = 6


class RuleOfThumb(NamedTuple):
    words: str  # a template, which may name the `reach`
    merit: Merit


RULES_OF_THUMB = {
    "capture": RuleOfThumb(
        "Capture, and of two victims take the more advanced.", Merit(by=Feature.CAPTURE_WORTH)
    ),
    "enter": RuleOfThumb("Bring a new piece out.", Merit(by=Feature.ENTERS)),
    "home": RuleOfThumb("Bring a piece home.", Merit(by=Feature.REACHES_HOME)),
    "escape": RuleOfThumb(
        "Move a piece out of danger, the one with most to lose first.",
        Merit(by=Feature.RISK_BEFORE, unless=(Feature.RISK_AFTER,)),
    ),
    "avoid": RuleOfThumb("Do not move into danger.", Merit(unless=(Feature.RISK_AFTER,))),
    "shelter": RuleOfThumb(
        "Move to safety, or into your lane.", Merit(if_any=(Feature.SAFE_AFTER, Feature.REACHES_LANE))
    ),
    "stay": RuleOfThumb(
        "Leave alone a piece that is safe or in your lane.",
        Merit(unless=(Feature.SAFE_BEFORE, Feature.IN_LANE)),
    ),
    "lane": RuleOfThumb("Move a piece into your lane.", Merit(by=Feature.REACHES_LANE)),
    "wait": RuleOfThumb("Do not move within your lane.", Merit(unless=(Feature.IN_LANE,))),
    "chase": RuleOfThumb(
        "Land 1 to {reach} squares behind a rival that can be captured.",
        Merit(if_any=(Feature.HIT_WORTH_AFTER,)),
    ),
    "pair": RuleOfThumb("Make a pair.", Merit(by=Feature.MAKES_PAIR)),
    "hold": RuleOfThumb("Do not break a pair.", Merit(unless=(Feature.BREAKS_PAIR,))),
    "spread": RuleOfThumb("Do not put two pieces on one square.", Merit(unless=(Feature.MAKES_PAIR,))),
    "jump": RuleOfThumb("Take a jump, and of two the longer.", Merit(by=Feature.STEPS_GAINED)),
    "dodge": RuleOfThumb("Do not land where you would be sent back.", Merit(unless=(Feature.REPELLED,))),
}
LAST_RESORT = RuleOfThumb("If a choice is left, move your most advanced piece.", Merit(by=Feature.PROGRESS))


def merits_of(names: Iterable[str], reach: int, last_resort: Merit = LAST_RESORT.merit) -> CompiledMerits:
    return compiled_merits([*(RULES_OF_THUMB[name].merit for name in names), last_resort], reach)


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
    reach: Annotated[int, between(NEAR, MAX_DICE * max(FACES))] = Field(
        NEAR, description="The squares within which a rival is a danger, or can be chased."
    )

    @property
    def names(self) -> list[str]:
        return [name for name in self.order.split("+") if name != "none"]

    def decider(self, rules: Rules, seed: int) -> Decider:
        return ThumbDecider(rules, merits_of(self.names, self.reach))

    def warm_up(self, rules: Rules) -> None:
        first_choices(compiled_rules(rules), merits_of([], self.reach), np.empty(0, POSITION))

    def chunk_games(self, rules: Rules) -> int:
        return 4096 // rules.dice**2


class ThumbDecider(Decider):
    def __init__(self, rules: Rules, merits: CompiledMerits) -> None:
        self._rulebook, self.merits = compiled_rules(rules), merits

    def decide(self, questions: Questions) -> Slots:
        return first_choices(self._rulebook, self.merits, questions.positions)
