"""Rules as the compiled code reads them: a record of small numbers.

Rules are run-time data, so one compiled engine plays every variant. A branch on a rule goes the same
way in every lane and in every step, and so costs next to nothing.
"""

from functools import lru_cache
from typing import Any, TypeAlias

import numba
import numpy as np

from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.rules import FIELDS, Rules, board_of, corners, pieces_needed
from ludosim.rules.values import MAX_PIECES, in_lowest_terms

# These codes follow the order of the values of their rule fields.
EXPOSED, PROTECTED, WALLS, BLOCKADES, BARRIERS = range(5)
RANDOM, HIGHEST_ROLL, HOST = range(3)
ANYWHERE, ON_SAFE_SQUARES, NEVER = range(3)
DISTANCE, SCORE, POINTS = range(3)
NO_SQUARE = 127


class Rulebook:
    """The fields of the record. Those without a comment are as in `Rules` and `Board`."""

    loop: int
    quarter: int
    turn_off: int
    home: int
    finish_line: int  # the last step: the centre or the lane's last square
    finish_place: int  # the progress of a piece that takes that last step
    first_home: int  # the least progress that counts as home
    has_goal: int
    gap_shift: int  # a gap square's progress less its distance from the yard
    safe_start: int  # these three: squares past each start, or NO_SQUARE
    safe_near_star: int
    safe_far_star: int
    own_start_protects: int  # a start square protects only its owner
    jumps: int  # how many in each quarter
    near_jump: int  # these two: squares past each start, or NO_SQUARE
    far_jump: int
    near_jump_length: int
    far_jump_length: int
    has_arrows: int  # a jump has a fixed length
    jump_rolls_again: int
    players: int
    corner_stride: int  # corners from one seat to the next
    rivals: int  # bit k: a rival may sit k corners after the mover
    others: int  # as `rivals`, but with a partner included
    pieces: int
    home_to_finish: int  # counting the pieces that pad a colour to four, which lie at home
    finishers_to_end: int
    first_player: int
    dice: int
    combine_dice: int
    weight_1: int  # these six: `die_weights`, in their lowest terms
    weight_2: int
    weight_3: int
    weight_4: int
    weight_5: int
    weight_6: int
    is_loaded: int
    sure_six_after: int  # 0 if there is no sure six
    sure_six_if_idle: int
    no_third_six: int
    slots: int  # pieces times subsets of the dice
    entry: int  # bit f: face f enters
    entry_tries: int
    must_enter: int
    clear_start: int
    must_capture: int
    six_rolls_again: int
    unplayable_six_rolls_again: int
    six_counts_seven: int
    third_six_is_void: int  # also where it cannot come
    third_six_sends_back: int
    capture_rolls_again: int
    home_rolls_again: int
    doubles_roll_again: int
    capture_bonus: int
    home_bonus: int
    pairs: int  # what pairs stop; shielded pairs stop nothing, like exposed ones
    shielded: int
    stacking: int
    repel: int
    captor_goes_home: int
    victim_rows: int  # how many rows of `Batch.victim` are in use
    captures_one: int
    captured_to: int  # as progress
    capture_to_unlock: int
    exact_finish: int
    bounces: int
    pass_in_lane: int
    turn_limit: int  # 0 if there is no limit
    ranking: int
    home_points: int
    teams: int
    partner_moves: int

    # Each of these stands for several rules, so that a game without them takes one branch.
    only_adds_steps: int  # a target is the source plus the steps, and must not pass the finish
    dice_vary: int  # a die's chances depend on the position
    has_unfair_dice: int
    has_bonus: int
    has_duties: int
    closes_squares: int
    more_shelter: int  # something protects a piece besides the squares that are safe for all
    diverts: int  # a move may end elsewhere than on its target


# The fields are signed, because numba turns a mix of signed and unsigned into a float.
# Without the compiler nothing widens a byte before arithmetic, so the fields are wide from the start.
_FIELD = np.int64 if numba.config.DISABLE_JIT else np.int8
RULEBOOK = np.dtype((np.record, [(name, _FIELD) for name in Rulebook.__annotations__]))

# An array of one Rulebook, which is the form that enters a kernel fastest.
CompiledRules: TypeAlias = Any


@lru_cache(maxsize=1024)
def compiled_rules(rules: Rules) -> CompiledRules:
    rules = Rules(**dict(rules))  # kernels check no bounds, and pydantic has ways to skip the checks
    fields = dict(rules) | _board_fields(rules) | _seat_fields(rules) | _play_fields(rules)
    fields |= _jump_fields(rules) | _dice_fields(rules)
    fields |= _groups_of(fields)
    return np.array([tuple(fields[name] for name in Rulebook.__annotations__)], RULEBOOK)


def _board_fields(rules: Rules) -> dict[str, int]:
    board, has_goal = board_of(rules), rules.home_square == "goal"
    safe_stars = board.stars if rules.safe_stars and board.stars else (NO_SQUARE,)
    return {
        "loop": board.loop,
        "quarter": board.quarter,
        "turn_off": board.turn_off,
        "home": board.home,
        "finish_line": board.home - (rules.home_square != "centre"),
        "finish_place": board.home - has_goal,
        "first_home": board.turn_off + 1 if has_goal else board.home,
        "has_goal": has_goal,
        "gap_shift": board.home - board.turn_off,
        "safe_start": 0 if rules.safe_starts and rules.starts_protect == "all" else NO_SQUARE,
        "safe_near_star": safe_stars[0],
        "safe_far_star": safe_stars[-1],
        "own_start_protects": rules.safe_starts and rules.starts_protect == "owner",
    }


def _jump_fields(rules: Rules) -> dict[str, int]:
    quarter = board_of(rules).quarter
    near, far, *_ = (*rules.jumps, NO_SQUARE, NO_SQUARE)
    between = far - near if len(rules.jumps) == 2 else quarter
    has_arrows = rules.jump_length != "next"
    return {
        "jumps": len(rules.jumps),
        "near_jump": near,
        "far_jump": far,
        "near_jump_length": int(rules.jump_length) if has_arrows else between,
        "far_jump_length": int(rules.jump_length) if has_arrows else quarter - between,
        "has_arrows": has_arrows,
        "victim_rows": CORNERS * (2 if rules.jumps else 1),
    }


def _dice_fields(rules: Rules) -> dict[str, int]:
    weights = in_lowest_terms(rules.die_weights)
    return {
        **{f"weight_{face}": weight for face, weight in enumerate(weights, 1)},
        "is_loaded": max(weights) > 1,
        "sure_six_after": 0 if rules.sure_six_after == "off" else rules.sure_six_after,
        "sure_six_if_idle": rules.sure_six_when == "idle",
        "no_third_six": rules.three_sixes == "impossible",
    }


def _groups_of(fields: dict[str, Any]) -> dict[str, int]:
    def uses(*names: str) -> bool:
        return any(fields[name] for name in names)

    return {
        "only_adds_steps": fields["exact_finish"]
        and fields["finish_place"] == fields["finish_line"]
        and not fields["capture_to_unlock"],
        "dice_vary": uses("sure_six_after", "no_third_six"),
        "has_unfair_dice": uses("sure_six_after", "no_third_six", "is_loaded"),
        "has_bonus": uses("capture_bonus", "home_bonus"),
        "has_duties": uses("clear_start", "must_enter", "must_capture") or fields["pairs"] == BARRIERS,
        "closes_squares": uses("stacking", "jumps") or not fields["pass_in_lane"],
        "more_shelter": uses("own_start_protects", "shielded", "repel"),
        "diverts": uses("jumps", "repel", "captor_goes_home"),
    }


def _number_of(rules: Rules, field: str) -> int:
    return FIELDS[field].values.index(getattr(rules, field))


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
        "first_player": _number_of(rules, "first_player"),
        "ranking": _number_of(rules, "ranking"),
        "turn_limit": 0 if rules.turn_limit == "off" else rules.turn_limit,
        "partner_moves": rules.teams and rules.partner_moves,
    }


def _play_fields(rules: Rules) -> dict[str, int]:
    return {
        "slots": MAX_PIECES * (2**rules.dice - 1),
        "entry": sum(1 << face for face in rules.entry),
        "third_six_is_void": rules.three_sixes != "off",
        "third_six_sends_back": rules.three_sixes == "send_back",
        "pairs": EXPOSED if rules.pairs == "shielded" else _number_of(rules, "pairs"),
        "shielded": rules.pairs == "shielded",
        "stacking": _number_of(rules, "stacking"),
        "captures_one": rules.captures_per_landing == "one",
        "captured_to": START if rules.captured_to == "start" else YARD,
        "exact_finish": rules.finish == "exact",
        "bounces": rules.finish == "bounce",
    }
