"""Which games can be solved, and what that takes."""

import math

import psutil

from ludosim.agents.solver.edges import CANNOT
from ludosim.agents.solver.layout import table_shape
from ludosim.agents.solver.space import distinct_seats, position_count, side_count
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules, pieces_needed

MOST_PIECES = 3
_MOST_POSITIONS_OF_A_SMALL_GAME = 2**29
_BYTES_OF_A_VALUE = 4
_WITH_SCRATCH = 1.5  # times the table's size, at most


def is_small(rules: Rules) -> bool:
    """A small game is solved whenever it is needed, and agents are measured in it exactly."""
    return position_count(rules) <= _MOST_POSITIONS_OF_A_SMALL_GAME


def solvable_part(rules: Rules) -> Rules:
    """Return these rules, or with four pieces the game that is left once each side has one of them home."""
    part = rules
    if rules.pieces > MOST_PIECES and rules.home_square != "goal" and pieces_needed(rules) > 1:
        to_win = "all" if pieces_needed(rules) == rules.pieces else pieces_needed(rules) - 1
        part = rules.replace(
            pieces=MOST_PIECES, pieces_to_win=to_win, start_out=min(rules.start_out, MOST_PIECES)
        )
    if part.players > 2 or part.pieces > MOST_PIECES:
        raise too_large(rules)
    if rules.dice > 1:
        raise InputError("only games with one die can be solved; set dice=1")
    if rules.turn_limit != "off":
        raise InputError("a game with a limit on turns cannot be solved; set turn_limit=off")
    return part


def too_large(rules: Rules, other_way: str = "") -> InputError:
    return InputError(
        f"this game has {position_count(rules):,} positions, which is too large to solve; set players=2 and "
        f"pieces to {MOST_PIECES} or fewer{other_way}"
    )


def bytes_to_solve(rules: Rules) -> int:
    return round(math.prod(table_shape(rules, distinct_seats(rules))) * _BYTES_OF_A_VALUE * _WITH_SCRATCH)


def check_memory(rules: Rules, needed: int) -> None:
    free = psutil.virtual_memory().available
    if needed > free or side_count(rules) > CANNOT:
        limit = f"the {free / 1e9:.1f} GB that are free" if needed > free else "the solver"
        raise InputError(
            f"this game has {position_count(rules):,} positions and would take {needed / 1e9:,.1f} GB, which "
            f"is too large for {limit}; use fewer pieces, or do without sure_six_after, entry_tries, "
            "three_sixes=send_back, capture_to_unlock or adjacent seats"
        )
