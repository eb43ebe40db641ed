"""What a capture is worth with all that it earns: the move as it is, against the same move with no victim."""

import numpy as np

from ludosim.engine.packed import MOVER, PIECE_ROWS, TURN, PackedPositions, flag
from ludosim.engine.positions import Bytes, Settled, after_moves, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.move_arrays import Moves, decisions_and_slots
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.sample import joined_records
from ludosim.studies.guide.self_play import Array, SelfPlay, pieces_of
from ludosim.studies.guide.worth import add_by_stretch

_ROUNDS = 2  # played before the evaluator judges. With none, it overrates a Parchís capture by a tenth


def add_captures(means: GameMeans, play: SelfPlay) -> None:
    """Every capture that was on offer counts, whether or not the strong player took it."""
    sample = play.before_moves()
    moves = Moves.of(play.rules, sample.positions)
    decisions, slots = (each[moves.capture] for each in decisions_and_slots(moves))
    before = sample.positions.take(decisions)
    is_legal, spared = after_sparing(play.rules, before, slots)
    before, slots = before[is_legal], slots[is_legal]
    captured = after_moves(compiled_rules(play.rules), before, slots).positions
    both, cases = joined_records([captured, spared]), np.tile(np.arange(len(before)), 2)
    for _ in range(_ROUNDS):
        both = play.after_a_round(both, cases)
    with_capture, without = np.split(play.chances(both, flag(before["flags"], TURN)[cases]), 2)
    games, victims = sample.games[decisions][is_legal], moves.capture_worth[moves.capture][is_legal]
    add_by_stretch(means, play.rules, "capture", games, with_capture - without, victims)


def after_sparing(rules: Rules, before: PackedPositions, slots: Bytes) -> tuple[Array, PackedPositions]:
    """The engine makes each move with the rivals off the loop, so it earns nothing. They are then put back.

    An empty loop may bring in a duty that forbids the move. So this gives a flag for each move, whether it
    stayed legal, and the positions after those that did.
    """
    rulebook, colours = compiled_rules(rules), np.arange(CORNERS)
    is_rival = ~Sides.of(rules).are_allied(colours, 0)
    pieces = pieces_of(before)
    is_lifted = is_rival[:, None] & Geometry.of(rules).on_loop[pieces]
    alone, targets = _with_pieces(rules, before, np.where(is_lifted, YARD, pieces))
    is_legal = targets[np.arange(len(slots)), slots] != 0
    after = after_moves(rulebook, alone[is_legal], slots[is_legal]).positions

    # The colours count from the mover, who is another once the turn has passed.
    passed = flag(after["flags"], MOVER) - flag(before["flags"][is_legal], MOVER)
    earlier_colours = (colours + passed[:, None]) % CORNERS
    earlier = np.take_along_axis(pieces[is_legal], earlier_colours[..., None], axis=1)
    restored = np.where(is_rival[earlier_colours][..., None], earlier, pieces_of(after))
    return is_legal, _with_pieces(rules, after, restored).positions


def _with_pieces(rules: Rules, positions: PackedPositions, pieces: Array) -> Settled:
    changed = positions.copy()
    changed["pieces"] = np.sort(pieces).reshape(-1, PIECE_ROWS)
    return settled(compiled_rules(rules), changed)
