"""Whether the yard has any part in a game."""

from ludosim.rules.rules import Rules


def is_yard_unused(rules: Rules) -> bool:
    """From the usual opening, no piece of a seat that still plays is ever there."""
    return (
        rules.start_out == rules.pieces and rules.captured_to == "start" and rules.three_sixes != "send_back"
    )
