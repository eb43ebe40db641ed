"""The heuristic agent, and the files that hold its weights."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator

from ludosim.agents.contract import BuiltIn
from ludosim.errors import InputError, located
from ludosim.features.move_features import FEATURE_NAMES, idle_features
from ludosim.inputs import Model, format_version, read_toml, real_between, real_number, with_known_keys
from ludosim.loop.policy import MAX_WEIGHT, Policy
from ludosim.rules.rules import Rules, pieces_needed

WEIGHTS_FORMAT = 1
SHIPPED_WEIGHTS = Path(__file__).with_name("weights")


def _checked_weights(table: object) -> dict[str, float]:
    if not isinstance(table, Mapping):
        raise InputError(f"must be a table of features, such as capture = 20, not {table!r}")
    weights = {}
    for name, value in with_known_keys("feature", table, FEATURE_NAMES).items():
        with located(name):
            weights[name] = real_number(value, -MAX_WEIGHT, MAX_WEIGHT)
    return weights


Weights = Annotated[dict[str, float], BeforeValidator(_checked_weights)]


class WeightsFile(Model):
    format: Annotated[int, format_version(WEIGHTS_FORMAT)] = WEIGHTS_FORMAT
    epsilon: Annotated[float, real_between(0, 1)] = 0  # the chance of a random move instead
    weights: Weights


def preset_of_weights(rules: Rules) -> str:
    """The preset whose tactics suit these rules best. Fields that hardly bear on play do not count."""
    if rules.repel:
        return "danish" if rules.entry_tries > 1 else "ludopy"
    if rules.turn_limit != "off" and rules.captured_to == "start":
        return "points"
    if rules.home_square == "goal" and not rules.safe_starts:
        return "german"
    if rules.board == "parchis" or rules.pairs == "barriers":
        return "parchis"
    if pieces_needed(rules) < rules.pieces:
        return "playgridia-quick"
    return "classic" if rules.pairs == "exposed" else "playgridia"


def unsuited_fields(rules: Rules) -> Iterator[str]:
    """Those with which the shipped weights have been seen to lose to a simple player."""
    tuned_for, needed = Rules.preset(preset_of_weights(rules)), pieces_needed(rules)
    if needed < rules.pieces and (needed == 1 or tuned_for.pieces_to_win == "all"):
        yield "pieces_to_win"
    if rules.turn_limit != "off":
        if tuned_for.turn_limit == "off" or rules.turn_limit < tuned_for.turn_limit:
            yield "turn_limit"
        elif rules.ranking == "score":
            yield "ranking"
    for field in ("must_enter", "safe_starts"):
        if getattr(tuned_for, field) and not getattr(rules, field):
            yield field


@cache
def shipped_weights(preset: str) -> Mapping[str, float]:
    return WeightsFile(**read_toml(SHIPPED_WEIGHTS / f"{preset}.toml")).weights


class Heuristic(BuiltIn):
    """Plays the move with the highest weighted sum of features. FEATURE=NUMBER changes a weight."""

    name = "heuristic"

    weights: Weights = {}  # noqa: RUF012 (pydantic copies it)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        weights = with_known_keys("option", options, ("epsilon", *FEATURE_NAMES))
        return cls(epsilon=weights.pop("epsilon", 0), weights=weights)

    def options(self) -> dict[str, Any]:
        options = super().options()
        return options.pop("weights", {}) | options  # type: ignore[no-any-return]

    def basis(self, rules: Rules) -> str:
        return f"weights for {preset_of_weights(rules)}"

    def warnings(self, rules: Rules) -> tuple[str, ...]:
        has_own_weights = len(self.weights) == len(FEATURE_NAMES)
        if has_own_weights or not (fields := list(unsuited_fields(rules))):
            return ()
        return (
            f"Its {self.basis(rules)} can lose to simple players with this setting of "
            f"{' and '.join(fields)}. "
            "`ludosim tune` fits them to these rules, and `expectimax` learns them.",
        )

    def flawless_policy(self, rules: Rules) -> Policy:
        idle = idle_features(rules)
        shipped = {
            name: weight
            for name, weight in shipped_weights(preset_of_weights(rules)).items()
            if name not in idle
        }
        return Policy(shipped | self.weights, random_ties=False)
