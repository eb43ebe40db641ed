"""The scale of each feature's weight, in which searches for weights take their steps."""

from ludosim.features.move_features import FEATURE_NAMES, idle_features
from ludosim.rules.rules import Rules

# The size of a large weight, which is inverse to the feature's range.
_FLAG_UNIT, _PROGRESS_UNIT, _STEPS_UNIT = 100, 2, 10
_COUNT_PROGRESS = ("progress", "worth", "risk", "standing")
UNITS = {
    name: _PROGRESS_UNIT if any(word in name for word in _COUNT_PROGRESS) else _FLAG_UNIT
    for name in FEATURE_NAMES
} | {"steps": _STEPS_UNIT, "steps_gained": _STEPS_UNIT, "steps_lost": _PROGRESS_UNIT}


def features_worth_fitting(rules: Rules) -> list[str]:
    """`chasers_left` would slow every game."""
    return [name for name in FEATURE_NAMES if name not in idle_features(rules) | {"chasers_left"}]
