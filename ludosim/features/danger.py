"""Danger as a player sees it: a rival within one throw. The features of a move stop at six squares."""

from ludosim.features.move_arrays import Flags, Moves
from ludosim.rules.rules import FACES, Rules


def longest_throw(rules: Rules) -> int:
    """The most squares that one throw can move a piece, before any extra throw or bonus."""
    return max(FACES) * rules.dice + rules.six_counts_seven


def starts_in_danger(moves: Moves) -> Flags:
    is_chased = moves.chaser(moves.source) <= longest_throw(moves.rules)
    return (moves.risk_before > 0) | (is_chased & ~moves.safe_before)  # type: ignore[no-any-return]


def ends_in_danger(moves: Moves) -> Flags:
    is_chased = moves.chaser(moves.end) <= longest_throw(moves.rules)
    return (moves.risk_after > 0) | (is_chased & ~moves.safe_after)  # type: ignore[no-any-return]
