"""Which of the built-in habits a guide tests under some rules."""

from ludosim.agents.builtin import common_advice as advice
from ludosim.features.danger import longest_throw
from ludosim.features.threats import NEAR
from ludosim.rules.board import START
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import can_form_pairs, is_yard_unused
from ludosim.rules.rules import Rules


def claims_that_can_apply(rules: Rules) -> list[str]:
    """Their names. Advice that counts six squares gives way to its twin where a throw goes further."""
    goes_further = longest_throw(rules) > NEAR
    may_pair = can_form_pairs(rules)
    can_apply = {
        advice.always_enter: rules.pieces > 1 and not (rules.must_enter or is_yard_unused(rules)),
        advice.always_capture: not rules.must_capture,
        advice.capture_only_advanced: True,
        advice.race_one_piece: True,
        advice.spread_pieces: True,
        advice.keep_paired: may_pair,
        advice.take_safe_square: _may_reach_a_safe_square(rules),
        advice.stay_out_of_reach if goes_further else advice.stay_ahead: True,
        advice.sit_within_reach if goes_further else advice.sit_behind: True,
        advice.expose_rearmost: True,
        advice.hold_wall: may_pair and rules.pairs in ("walls", "blockades", "barriers"),
        advice.delay_lane: True,
        advice.never_move_in_lane: True,
        advice.attack_leader: rules.players > 2,
    }
    return [habit.__name__ for habit, can in can_apply.items() if can]


def _may_reach_a_safe_square(rules: Rules) -> bool:
    """Only a locked colour comes round to its own start."""
    return bool(Geometry.of(rules).is_safe[START if rules.capture_to_unlock else START + 1 :].any())
