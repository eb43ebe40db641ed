"""Fields that no game from the usual opening can show, though a position that is set up might."""

from collections.abc import Iterator

from ludosim.rules.rules import Rules, board_of, pieces_needed


def is_yard_unused(rules: Rules) -> bool:
    """Say whether no piece ever stands in a yard, in games from the usual opening."""
    return (
        rules.start_out == rules.pieces and rules.captured_to == "start" and rules.three_sixes != "send_back"
    )


def can_form_pairs(rules: Rules) -> bool:
    """Even where no move may join two pieces, they can begin on their start together, or be sent there."""
    share_a_start = rules.start_out > 1 or rules.captured_to == "start"
    return rules.pieces > 1 and (rules.stacking != "never" or share_a_start)


def idle_fields(rules: Rules) -> Iterator[str]:
    """Yield the fields that no game can show, apart from those whose `needs` are not met."""
    has_stars = bool(board_of(rules).stars)
    if not has_stars:
        yield "safe_stars"
    if is_yard_unused(rules):
        yield from ("entry", "entry_tries", "must_enter", "clear_start")
    if rules.pieces == 1:
        yield "pass_in_lane"
    has_pairs = can_form_pairs(rules)
    if not has_pairs and rules.pairs != "barriers":  # barriers also limit how many share a square
        yield "pairs"
    has_shields = has_pairs and rules.pairs == "shielded"
    if not (rules.safe_starts or (rules.safe_stars and has_stars) or has_shields):
        yield "repel"
    if pieces_needed(rules) == 1 and not rules.teams:
        yield from ("home_bonus", "home_rolls_again")
