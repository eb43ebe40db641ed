"""Rules as the compiled code reads them: a record of small numbers.

Rules are run-time data, so one compiled engine plays every variant. A branch on a rule goes the same
way in every lane and in every step, and so costs next to nothing.
"""

from functools import lru_cache
from typing import Any, TypeAlias

import numba
import numpy as np

from ludosim.rules.board import BOARDS, CORNERS, START, YARD
from ludosim.rules.rules import FIELDS, MAX_PIECES, Rules, corners, pieces_needed

# In the order of their fields' values.
EXPOSED, PROTECTED, WALLS, BLOCKADES, BARRIERS = range(5)
RANDOM, HIGHEST_ROLL, HOST = range(3)
NO_SAFE_SQUARE = 127


class Rulebook:
    """The fields of the record. Those without a comment are as in `Rules` and `Board`."""

    loop: int
    quarter: int
    turn_off: int
    home: int
    finish_line: int  # the step that counts as home: the centre or the lane's last square
    gap_shift: int  # a gap square's progress less its distance from the yard
    safe_start: int  # these three: squares past each start, or NO_SAFE_SQUARE
    safe_near_star: int
    safe_far_star: int
    players: int
    corner_stride: int  # corners from one seat to the next
    rivals: int  # bit k: a rival may sit k corners after the mover
    others: int  # the same, a partner included
    pieces: int
    home_to_finish: int  # counting the pieces that pad a colour to four, which lie at home
    finishers_to_end: int
    first_player: int
    dice: int
    combine_dice: int
    slots: int  # pieces times subsets of the dice
    entry: int  # bit f: face f enters
    must_enter: int
    six_rolls_again: int
    six_counts_seven: int
    third_six_is_void: int
    third_six_sends_back: int
    capture_rolls_again: int
    home_rolls_again: int
    doubles_roll_again: int
    capture_bonus: int
    home_bonus: int
    pairs: int
    captures_one: int
    captured_to: int  # as progress
    capture_to_unlock: int
    exact_finish: int
    ranks_by_score: int
    teams: int
    partner_moves: int


# Signed, because numba turns a mix of signed and unsigned into a float.
# Without the compiler nothing widens a byte before arithmetic, so the fields are wide from the start.
_FIELD = np.int64 if numba.config.DISABLE_JIT else np.int8
_RECORD = np.dtype((np.record, [(name, _FIELD) for name in Rulebook.__annotations__]))

# An array of one Rulebook, which is the form that enters a kernel fastest.
CompiledRules: TypeAlias = Any


@lru_cache(maxsize=1024)
def compiled_rules(rules: Rules) -> CompiledRules:
    rules = Rules(**dict(rules))  # kernels check no bounds, and pydantic has ways to skip the checks
    fields = dict(rules) | _board_fields(rules) | _seat_fields(rules) | _play_fields(rules)
    return np.array([tuple(fields[name] for name in Rulebook.__annotations__)], _RECORD)


def _board_fields(rules: Rules) -> dict[str, int]:
    board = BOARDS[rules.board]
    return {
        "loop": board.loop,
        "quarter": board.quarter,
        "turn_off": board.turn_off,
        "home": board.home,
        "finish_line": board.home - (rules.home_square == "lane_end"),
        "gap_shift": board.home - board.turn_off,
        "safe_start": 0 if rules.safe_starts else NO_SAFE_SQUARE,
        "safe_near_star": board.stars[0] if rules.safe_stars else NO_SAFE_SQUARE,
        "safe_far_star": board.stars[-1] if rules.safe_stars else NO_SAFE_SQUARE,
    }


def _seat_fields(rules: Rules) -> dict[str, int]:
    taken = corners(rules)
    others = sum({1 << (other - own) % CORNERS for own in taken for other in taken if other != own})
    partner = 1 << CORNERS // 2
    return {
        "corner_stride": taken[1],
        "others": others,
        "rivals": others & ~partner if rules.teams else others,
        "home_to_finish": MAX_PIECES - rules.pieces + pieces_needed(rules),
        "finishers_to_end": rules.players - 1 if rules.play_on else 1,
        "first_player": FIELDS["first_player"].values.index(rules.first_player),
        "ranks_by_score": rules.ranking == "score",
        "partner_moves": rules.teams and rules.partner_moves,
    }


def _play_fields(rules: Rules) -> dict[str, int]:
    return {
        "slots": MAX_PIECES * (2**rules.dice - 1),
        "entry": sum(1 << face for face in rules.entry),
        "third_six_is_void": rules.three_sixes != "off",
        "third_six_sends_back": rules.three_sixes == "send_back",
        "pairs": FIELDS["pairs"].values.index(rules.pairs),
        "captures_one": rules.captures_per_landing == "one",
        "captured_to": START if rules.captured_to == "start" else YARD,
        "exact_finish": rules.finish == "exact",
    }
