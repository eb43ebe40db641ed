"""The words that analyses and reviews share."""

from ludosim.game.move import Move
from ludosim.rules.board import YARD

EXACT = "These figures are exact: the endgame is solved, with best play by every seat."
STAKES = {1: "winning", 2: "second place", 3: "third place"}


def move_words(move: Move) -> str:
    """A move's notation gives only its target, so this adds where the piece ends."""
    if move.end == move.target:
        return str(move)
    return f"{move}, then {'the yard' if move.end == YARD else move.end}"


def estimate_words(depth: int, evaluator: str) -> str:
    return f"These are estimates, by a search of depth {depth} with the evaluator {evaluator}."
