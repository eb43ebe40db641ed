"""What the guide's figures count, in words. A folder keeps them, so its pages stay true of its figures."""

from ludosim.features.move_arrays import longest_throw
from ludosim.report.wording import listed
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.studies.guide.watching import lead_for_a_piece_home
from ludosim.studies.guide.worth import far_squares


def terms_of(rules: Rules) -> dict[str, str]:
    far, for_home = far_squares(rules), lead_for_a_piece_home(rules)
    return {
        "origin": "This guide comes from games among bots.",
        "danger": _danger(rules),
        "example": "is a typical case of its rule",
        "home_rate": "get home before the game is decided, without being sent back",
        "capture": f"{_rewards(rules)}against the same move with nobody captured",
        "distance": (
            "One round was played, and the evaluator judged its outcome. "
            f"Far is {far[0]} to {far[-1]} squares away."
        ),
        "sent_back": "its start" if rules.captured_to == "start" else "the yard",
        "lead": f"squares, with {for_home} more for each piece home" if for_home else "squares",
    }


def _danger(rules: Rules) -> str:
    geometry = Geometry.of(rules)
    words = f"a rival is 1 to {longest_throw(rules)} squares behind it"
    starts_are_safe = set(geometry.starts) <= set(geometry.safe_squares)
    return (
        words if starts_are_safe or is_yard_unused(rules) else f"{words}, or could come out onto its square"
    )


def _rewards(rules: Rules) -> str:
    earned = {
        f"its bonus of {rules.capture_bonus} squares": rules.capture_bonus,
        "its extra throw": rules.capture_rolls_again,
        "the captor's way home": rules.captor_goes_home,
        "the lane that it may open": rules.capture_to_unlock,
    }
    words = listed(reward for reward, is_earned in earned.items() if is_earned)
    return f"with {words}, " if words else ""
