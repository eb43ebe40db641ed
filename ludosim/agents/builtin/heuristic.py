"""The heuristic agent."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from ludosim.agents.builtin.weights_files import Weights, preset_of_weights, shipped_weights_for
from ludosim.agents.contract import BuiltIn
from ludosim.agents.first_use import MAX_LEARNING, learned
from ludosim.agents.fitting.recipe import Fitting, fitting_for
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.loop.policy import Policy
from ludosim.plumbing.inputs import with_known_keys
from ludosim.plumbing.models import between
from ludosim.rules.rules import Rules


class Heuristic1(BuiltIn):
    """Plays the move with the highest weighted sum of features. FEATURE=NUMBER changes a weight."""

    name = "heuristic"

    weights: Weights = {}  # noqa: RUF012 (pydantic copies it)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        fields = [name for name in cls.model_fields if name != "weights"]
        weights = with_known_keys("option", options, (*fields, *FEATURE_NAMES))
        return cls(**{name: weights.pop(name) for name in fields if name in weights}, weights=weights)

    def options(self) -> dict[str, Any]:
        options = super().options()
        return options.pop("weights", {}) | options  # type: ignore[no-any-return]

    def basis(self, rules: Rules) -> str:
        return f"weights for {preset_of_weights(rules)}"

    def usual_weights(self, rules: Rules) -> Mapping[str, float]:
        """Return the weights that apply where no option gives another."""
        return shipped_weights_for(rules)

    def flawless_policy(self, rules: Rules) -> Policy:
        return Policy({**self.usual_weights(rules), **self.weights}, random_ties=False)


class Heuristic(Heuristic1):
    """Plays the move with the highest weighted sum of features. FEATURE=NUMBER changes a weight."""

    version = 2

    learning: Annotated[int, between(0, MAX_LEARNING)] = Field(
        default=1,
        description="0 plays the shipped weights. 1 fits them where a trial shows that they do not suit the "
        "rules. More fits them under any rules, so many times as long.",
    )

    def recipes(self, rules: Rules) -> list[Fitting]:
        has_own_weights = len(self.weights) == len(FEATURE_NAMES)
        fitting = None if has_own_weights else fitting_for(rules, self.learning)
        return [fitting] if fitting else []

    def unlearned(self) -> Self:
        return self.replace(learning=0)

    def basis(self, rules: Rules) -> str:
        if not self.recipes(rules):
            return super().basis(rules)
        return f"{super().basis(rules)}, fitted to these rules{' if need be' if self.learning == 1 else ''}"

    def usual_weights(self, rules: Rules) -> Mapping[str, float]:
        recipes = self.recipes(rules)
        return learned(recipes[0]) if recipes else super().usual_weights(rules)
