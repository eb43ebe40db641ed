"""What things are worth: change one thing in positions from the bots' games, and ask the evaluator.

The subject of each position is the seat that throws last, so that every rival gets a turn first.
"""

import numpy as np

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import (
    FINISHED,
    MOVER,
    PIECE_ROWS,
    TURN,
    UNLOCKED,
    PackedPositions,
    flag,
    misses_of,
    piece_bytes,
    pieces_of,
)
from ludosim.engine.positions import Bytes, after_moves, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.move_arrays import Moves, decisions_and_slots, longest_throw
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.geometry import OFF_LOOP, Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules, board_of, pieces_needed
from ludosim.rules.sides import Sides
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import SelfPlay
from ludosim.studies.guide.text import STRETCHES
from ludosim.studies.guide.trails import Array, joined_records

_BAND = 6  # So many squares count as just beyond a throw, and so many after them as far.
_POSITIONS_PER_GAME = 3

_ROUNDS_AFTER_A_CAPTURE = 2  # With none played, the evaluator overrates a Parchís capture by a tenth.


def far_squares(rules: Rules) -> range:
    """Return the far distances from a rival, with which nearer ones are compared."""
    nearest = longest_throw(rules) + _BAND + 1
    return range(nearest, nearest + _BAND)


def add_by_stretch(
    means: GameMeans, rules: Rules, thing: str, games: Array, gains: Array, places: Array
) -> None:
    thirds = np.array(STRETCHES)[(places - START) * len(STRETCHES) // board_of(rules).turn_off]
    for stretch in ("anywhere", thirds):
        means.add("worth", "gain", games, gains, thing=thing, stretch=stretch)


def _zones(rules: Rules, ahead: Array) -> Array:
    reach = longest_throw(rules)
    bands = np.where(abs(ahead) <= reach, f"1 to {reach}", f"{reach + 1} to {reach + _BAND}")
    return np.char.add(bands, np.where(ahead > 0, " ahead", " behind"))


class WhatIf:
    """This changes positions and judges them. Arrays go by position, and a piece is a column of `_pieces`."""

    def __init__(self, play: SelfPlay) -> None:
        self._play, self._rules, self._geometry = play, play.rules, Geometry.of(play.rules)
        self._board, self._is_safe = self._geometry.board, self._geometry.is_safe
        sample = play.before_throws()
        sample = sample.where(play.rng.permutation(len(sample.games)) < _POSITIONS_PER_GAME * play.games)
        self._games, self._positions = sample
        flags, colours = self._positions["flags"][:, None], np.arange(PIECE_ROWS) // PIECES
        playing = flag(flags, FINISHED, colours) == 0  # type: ignore[arg-type]
        self._subject = (playing * colours).max(axis=1)
        self._corners = (flag(self._positions["flags"], MOVER) + self._subject) % CORNERS
        self._pieces = pieces_of(self._positions).reshape(-1, PIECE_ROWS).astype(np.int16)
        self._own = colours == self._subject[:, None]
        friends = Sides.of(self._rules).are_allied(colours, self._subject[:, None])
        self._rivals, self._rows = playing & ~friends, np.arange(len(self._games))
        self._on_loop = (self._pieces >= START) & (self._pieces <= self._board.turn_off)
        self._squares = self._geometry.square[colours, self._pieces]
        # The evaluator knows nothing of a yard that no game uses.
        self._rearmost_place = START if is_yard_unused(self._rules) else YARD

    def add_pieces(self, means: GameMeans) -> None:
        """Compare a piece on each place with the same piece on the rearmost place."""
        home, homes, rules = self._board.home, self._geometry.homes, self._rules
        is_home = np.isin(self._pieces, [*homes, home])  # The padding lies at home under any rules.
        piece, found = self._draw(self._own & ~is_home)
        if rules.capture_to_unlock:
            found &= flag(self._positions["flags"], UNLOCKED, self._subject) == 1
        at_home = (self._own & is_home).sum(axis=1) - (PIECES - rules.pieces)
        further = range(self._rearmost_place + 1, self._geometry.home_cell)
        places = [place for place in further if place not in homes]
        if pieces_needed(rules) > 1:  # The piece must not win the game by getting home.
            found &= at_home + 1 < pieces_needed(rules)
            places += homes
        at_the_rear = self._chances((piece, self._rearmost_place))
        kept = np.array([found & (self._is_free(place, piece) | (place == home)) for place in places])
        gains = np.array([self._chances((piece, place)) - at_the_rear for place in places])
        rows, cases = np.nonzero(kept)
        means.add("piece_worth", "gain", self._games[cases], gains[kept], progress=np.array(places)[rows])

    def add_safe_squares(self, means: GameMeans) -> None:
        """Compare a piece on the nearest safe square with the mean of one step short and one beyond."""
        safe = np.array([place for place in range(START + 1, self._board.turn_off) if self._is_safe[place]])
        if not len(safe):
            return
        piece, found = self._draw(self._own & self._on_loop)
        place = safe[abs(self._pieces[self._rows, piece][:, None] - safe).argmin(axis=1)]
        for step in (-1, 0, 1):
            found &= self._is_free(place + step, piece)
        short, on_it, beyond = (self._chances((piece, place + step)) for step in (-1, 0, 1))
        gains = on_it - (short + beyond) / 2
        add_by_stretch(means, self._rules, "safe square", self._games[found], gains[found], place[found])

    def add_pairs(self, means: GameMeans) -> None:
        """Compare two pieces together, midway between their places, with one a step short and one beyond."""
        if self._rules.stacking != "anywhere":
            return
        one, _ = self._draw(self._own & self._on_loop)
        other, found = self._draw(self._own & self._on_loop & (np.arange(PIECE_ROWS) != one[:, None]))
        middle = (self._pieces[self._rows, one] + self._pieces[self._rows, other]) // 2
        place = middle.clip(START + 1, self._board.turn_off - 1)
        for step in (-1, 0, 1):
            found &= self._is_free(place + step, one, other) & ~self._is_safe[place + step]
        together, apart = (self._chances((one, place - step), (other, place + step)) for step in (0, 1))
        gains = together - apart
        add_by_stretch(means, self._rules, "pair", self._games[found], gains[found], place[found])

    def add_distances(self, means: GameMeans) -> None:
        """Compare a piece near a rival's with one far from it.

        Each place is judged with the rival's piece there and with it at the rear. The difference leaves out
        what the place is worth for its progress, and for all the other pieces. A round is played first,
        because the evaluator takes a throw to reach six squares under any rules.
        """
        board, far_away = self._board, far_squares(self._rules)
        offsets = np.arange(-far_away[-1], far_away[-1] + 1)
        is_near = abs(offsets) < far_away[0]
        piece, has_piece = self._draw(self._own & self._on_loop)
        rival, has_rival = self._draw(self._rivals & self._on_loop & ~self._is_safe[self._pieces])
        level = (self._squares[self._rows, rival] - self._subject * board.quarter) % board.loop + START
        tried, with_rival, without = np.zeros((len(offsets), len(self._rows)), bool), [], []
        for row, offset in enumerate(offsets):
            place = (level + offset).clip(START, board.turn_off)
            kept = has_piece & has_rival & (place == level + offset) & (level <= board.turn_off)
            # The rival must pass that way.
            kept &= self._pieces[self._rows, rival] + offset <= board.turn_off
            if board.loop + offset < far_away[0]:  # On a short loop, so far behind can also be just ahead.
                kept &= self._pieces[self._rows, rival] + board.loop + offset > board.turn_off
            tried[row] = kept & self._is_free(place, piece) & ~self._is_safe[place]
            with_rival.append(self._changed((piece, place))[tried[row]])
            without.append(self._changed((piece, place), (rival, self._rearmost_place))[tried[row]])
        cases = np.tile(np.nonzero(tried)[1], 2)
        played = self._play.after_a_round(joined_records(with_rival + without), cases)
        chased, alone = np.split(self._play.chances(played, self._corners[cases]), 2)
        effects = np.full(tried.shape, np.nan)
        effects[tried] = chased - alone
        far = effects[~is_near]
        counts = np.isfinite(far).sum(axis=0)
        effects -= np.nansum(far, axis=0) / np.where(counts, counts, np.nan)
        rows, cases = np.nonzero(np.isfinite(effects) & is_near[:, None])
        games, gains, ahead = self._games[cases], effects[rows, cases], offsets[rows]
        means.add("by_distance", "gain", games, gains, ahead=ahead)
        means.add("by_zone", "gain", games, gains, zone=_zones(self._rules, ahead))

    def add_teamwork(self, means: GameMeans) -> None:
        """Compare a piece halfway round with the same piece captured, for both partners of a side."""
        halfway, colours = (self._board.turn_off + 1) // 2, np.arange(PIECE_ROWS) // PIECES
        distance = self._geometry.distance[pieces_of(self._positions)].sum(axis=2)
        lead = (distance - np.roll(distance, CORNERS // 2, axis=1))[:, colours]
        is_free = ~(self._squares[:, None] == self._geometry.square[:, halfway, None]).any(axis=2)[:, colours]
        can_go = is_free & ~np.isin(self._pieces, [*self._geometry.homes, self._board.home])
        back = START if self._rules.captured_to == "start" else YARD
        for whose, side, sign in (("partner", ~self._rivals, 1), ("rival", self._rivals, -1)):
            leading, has_leading = self._draw(side & can_go & (lead > 0))
            trailing, has_trailing = self._draw(side & can_go & (lead < 0))
            kept = has_leading & has_trailing
            for standing, piece in (("leading", leading), ("trailing", trailing)):
                gains = sign * (self._chances((piece, halfway)) - self._chances((piece, back)))
                means.add("teamwork", "gain", self._games[kept], gains[kept], whose=whose, standing=standing)

    def _draw(self, eligible: Array) -> tuple[Array, Array]:
        """Draw one eligible piece in each position. Also return whether the position has any."""
        piece = ((1 + self._play.rng.random(eligible.shape)) * eligible).argmax(axis=1)
        return piece, eligible[self._rows, piece]

    def _is_free(self, place: Array | int, *lifted: Array) -> Array:
        """Say whether a place on the subject's path is empty, once some pieces are lifted."""
        square = self._geometry.square[self._subject, place][:, None]
        in_lane = self._own & (self._pieces == np.reshape(place, (-1, 1)))
        taken = np.where(square == OFF_LOOP, in_lane, self._squares == square)
        for piece in lifted:
            taken[self._rows, piece] = False
        return ~taken.any(axis=1)  # type: ignore[no-any-return]

    def _chances(self, *changes: tuple[Array, Array | int]) -> Array:
        """Return the subject's chances with some pieces put on other places."""
        return self._play.chances(self._changed(*changes), self._corners)

    def _changed(self, *changes: tuple[Array, Array | int]) -> PackedPositions:
        pieces = self._pieces.copy()
        for piece, place in changes:
            pieces[self._rows, piece] = place
        return _with_pieces(self._positions, pieces.reshape(-1, CORNERS, PIECES))


def add_captures(means: GameMeans, play: SelfPlay) -> None:
    """Compare each capture on offer, taken or not, with the same move when no victim stands there."""
    sample = play.before_moves()
    moves = Moves.of(play.rules, sample.positions)
    decisions, slots = (each[moves.capture] for each in decisions_and_slots(moves))
    before = sample.positions.take(decisions)
    is_legal, spared = after_sparing(play.rules, before, slots)
    before, slots = before[is_legal], slots[is_legal]
    captured = after_moves(compiled_rules(play.rules), before, slots).positions
    both, cases = joined_records([captured, spared]), np.tile(np.arange(len(before)), 2)
    for _ in range(_ROUNDS_AFTER_A_CAPTURE):
        both = play.after_a_round(both, cases)
    with_capture, without = np.split(play.chances(both, flag(before["flags"], TURN)[cases]), 2)
    games, victims = sample.games[decisions][is_legal], moves.capture_worth[moves.capture][is_legal]
    add_by_stretch(means, play.rules, "capture", games, with_capture - without, victims)


def after_sparing(rules: Rules, before: PackedPositions, slots: Bytes) -> tuple[Array, PackedPositions]:
    """Make each move with the rivals lifted off the loop, so that it captures nothing. Then put them back.

    An empty loop may bring in a duty that forbids the move. So this gives a flag for each move, whether it
    stayed legal, and the positions after those that did.
    """
    rulebook, colours = compiled_rules(rules), np.arange(CORNERS)
    is_rival = ~Sides.of(rules).are_allied(colours, 0)
    pieces = pieces_of(before)
    is_lifted = is_rival[:, None] & Geometry.of(rules).on_loop[pieces]
    alone, targets = settled(rulebook, _with_pieces(before, np.where(is_lifted, YARD, pieces)))
    is_legal = targets[np.arange(len(slots)), slots] != 0
    after = after_moves(rulebook, alone[is_legal], slots[is_legal]).positions

    # The colours count from the mover, who is another once the turn has passed.
    passed = flag(after["flags"], MOVER) - flag(before["flags"][is_legal], MOVER)
    earlier_colours = (colours + passed[:, None]) % CORNERS
    earlier = np.take_along_axis(pieces[is_legal], earlier_colours[..., None], axis=1)
    restored = np.where(is_rival[earlier_colours][..., None], earlier, pieces_of(after))
    return is_legal, settled(rulebook, _with_pieces(after, restored)).positions


def _with_pieces(positions: PackedPositions, pieces: Array) -> PackedPositions:
    changed = positions.copy()
    changed["pieces"] = piece_bytes(np.sort(pieces), misses_of(positions))
    return changed
