"""Files of the heuristic's weights, and which shipped one serves some rules."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from ludosim.agents.first_use import as_learned
from ludosim.features.move_features import FEATURE_NAMES, idle_features
from ludosim.loop.policy import MAX_WEIGHT
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_toml, real_number, with_known_keys
from ludosim.plumbing.models import Model, format_version, real_between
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
    """Name the preset whose tactics suit these rules best. Fields that hardly bear on play do not count."""
    rules = as_learned(rules)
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


@cache
def shipped_weights(preset: str) -> Mapping[str, float]:
    return WeightsFile(**read_toml(SHIPPED_WEIGHTS / f"{preset}.toml")).weights


def shipped_weights_for(rules: Rules) -> dict[str, float]:
    idle = idle_features(rules)
    weights = shipped_weights(preset_of_weights(rules))
    return {name: weight for name, weight in weights.items() if name not in idle}
