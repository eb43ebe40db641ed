"""The built-in habits, written just as a user's file of habits is.

Each function says which moves follow the habit. Its docstring is the advice and then the exact definition.
The `habits` agent knows every function here by name; studies/guide/advice/plan.py says which a guide tests.
"""

# mypy: disable-error-code="no-any-return"

import numpy as np

from ludosim.features.move_arrays import Flags, Moves, ends_in_danger, longest_throw, starts_in_danger


def always_enter(moves: Moves) -> Flags:
    """Always bring a new piece out.

    The move brings a piece out of the yard, with whichever face the rules ask for.
    """
    return moves.enters


def always_capture(moves: Moves) -> Flags:
    """Always capture.

    The move captures a piece.
    """
    return moves.capture


def capture_only_advanced(moves: Moves) -> Flags:
    """Capture only advanced pieces.

    The move captures nothing, or a piece that is more than halfway to its turn-off.
    """
    return ~moves.capture | (2 * moves.capture_worth > moves.board.turn_off)


def race_one_piece(moves: Moves) -> Flags:
    """Race one piece.

    Of the pieces that can move, the one that has come furthest does.
    """
    return moves.most(moves.progress)


def spread_pieces(moves: Moves) -> Flags:
    """Spread your pieces.

    The move leaves own pieces in as many quarters of the loop as any move does. Beyond the turn-off counts
    as the last quarter.
    """
    quarters = np.minimum((moves.own_after - 1) // moves.board.quarter, 3)  # the yard is -1
    return moves.most(np.sum([(quarters == quarter).any(axis=1) for quarter in range(4)], axis=0))


def keep_paired(moves: Moves) -> Flags:
    """Keep your pieces paired.

    No move does better in making a pair on the loop, or in not breaking one there.
    """
    made = moves.makes_pair & moves.on_loop(moves.end)
    broken = moves.breaks_pair & moves.on_loop(moves.source)
    return moves.most(made.astype(int) - broken)


def take_safe_square(moves: Moves) -> Flags:
    """Always take a safe square.

    The move ends on a safe start or star. Entering does not count.
    """
    return moves.on_safe_square(moves.end) & ~moves.enters & ~moves.repelled


def stay_ahead(moves: Moves) -> Flags:
    """Stay seven or more ahead of a chaser.

    No move leaves fewer rival pieces 1 to 6 squares behind the own pieces that are not safe.
    """
    return moves.least(moves.chasers_left)


def sit_behind(moves: Moves) -> Flags:
    """Sit one to six behind a rival.

    The move ends on the loop, 1 to 6 squares behind a rival's piece, safe or not, that stands on its path.
    """
    return moves.prey(moves.end) <= 6


def stay_out_of_reach(moves: Moves) -> Flags:
    """Stay more than one throw ahead of a chaser.

    No move does better in taking its piece out of danger, or in not putting it there. A piece is in danger
    if it is not safe and a rival is no further behind it than the longest throw.
    """
    return moves.most(starts_in_danger(moves).astype(int) - ends_in_danger(moves))


def sit_within_reach(moves: Moves) -> Flags:
    """Sit within one throw behind a rival.

    The move ends on the loop, no further than the longest throw behind a rival's piece, safe or not, that
    stands on its path.
    """
    return moves.prey(moves.end) <= longest_throw(moves.rules)


def expose_rearmost(moves: Moves) -> Flags:
    """Expose the rearmost piece.

    Where every move takes a piece that is safe to a loop square where it is not, the rearmost of them moves.
    """
    exposes = moves.safe_before & moves.on_loop(moves.end) & ~moves.safe_after
    return ~moves.any(~exposes) & moves.least(moves.progress)


def hold_wall(moves: Moves) -> Flags:
    """Hold a wall as long as possible.

    The move breaks no pair on the loop that rivals cannot pass. Only walls, blockades and barriers are such
    pairs.
    """
    blocks = moves.on_loop(moves.source) & (moves.rules.pairs in ("walls", "blockades", "barriers"))
    if moves.rules.pairs == "walls":
        blocks &= ~moves.on_safe_square(moves.source)
    return ~(moves.breaks_pair & blocks)


def delay_lane(moves: Moves) -> Flags:
    """Delay entering the lane.

    The move does not take a piece from the loop into its lane, or home.
    """
    return ~moves.reaches_lane


def never_move_in_lane(moves: Moves) -> Flags:
    """Never move within the lane while another move exists.

    The piece that moves is not in its lane. Going home from the lane is such a move too.
    """
    return ~moves.in_lane


def attack_leader(moves: Moves) -> Flags:
    """Attack the leader.

    Where a trailing rival could be captured, the move captures a piece of the leading rival instead. The
    leader has the greatest sum of its pieces' progress, each divided by 4 and rounded down. It takes three
    or four players.
    """
    hits_leader = moves.capture & (moves.victim_standing == moves.leader_standing)
    return hits_leader & moves.any(moves.capture & ~hits_leader)
