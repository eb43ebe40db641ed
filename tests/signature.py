"""One number for how ludosim plays. `python tests/signature.py` prints it.

A speed-up or a tidying must leave SIGNATURE as it is. If it moves, a seed now gives other games: that is a
fault, or else BEHAVIOUR_VERSION in ludosim/plumbing/version.py must go up with it.
"""

import hashlib
import warnings

import ludosim
from ludosim import Rules
from ludosim.features.move_features import FEATURE_NAMES

SIGNATURE = "417a5f71a956550e"

_WEIGHTS = dict.fromkeys(FEATURE_NAMES, 0) | {
    "enters": 30,
    "steps": 0.5,
    "dice_spent": -2,
    "progress": -0.2,
    "rearmost": -5,
    "reaches_lane": 8,
    "in_lane": -3,
    "reaches_home": 20,
    "goes_round": -25,
    "capture": 40,
    "capture_worth": 0.5,
    "victim_standing": 0.6,
    "breaks_pair": 4,
    "safe_before": -9,
    "risk_before": 0.5,
    "far_risk_before": 0.2,
    "hit_worth_before": -0.2,
    "makes_pair": 6,
    "safe_after": 15,
    "risk_after": -0.4,
    "far_risk_after": -0.1,
    "hit_worth_after": 0.3,
    "chasers_left": -1,
}
# Every weight is given, so that the shipped ones play no part.
HEURISTIC = "fixed=heuristic:" + ",".join(f"{name}={weight}" for name, weight in _WEIGHTS.items())

LINEUPS = (["random"], [HEURISTIC, "random"], ["mixed@1", "defensive@1:epsilon=0.2"])

RULES = (
    Rules(),
    Rules.preset("parchis"),
    Rules.preset("parchis", teams=True, capture_to_unlock=True),
    Rules.preset("playgridia", pairs="walls", first_player="highest_roll"),
    Rules.preset("playgridia-quick", teams=True, first_player="host"),
    Rules(players=2, seating="adjacent", dice=2, doubles_roll_again=True, pairs="blockades", finish="any"),
    Rules(players=3, pieces=3, dice=3, entry=[1, 6], captured_to="start", home_square="lane_end"),
    Rules(players=2, dice=2, combine_dice=False, safe_starts=False, safe_stars=False, three_sixes="off"),
)


def signature(rule_sets=RULES, games=300, max_rolls=600):
    """The cap leaves some games unfinished, so that those count too."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* (were unfinished|had no winner)")
        results = [
            ludosim.match(agents, rules, games, seed=2024, jobs=1, max_rolls=max_rolls)
            for rules in rule_sets
            for agents in LINEUPS
        ]
    return hashlib.sha256(" ".join(each.stats["signature"] for each in results).encode()).hexdigest()[:16]


if __name__ == "__main__":
    print(signature())
