"""Games of the strong player against itself, watched piece by piece, up to the first winner."""

import threading
from typing import NamedTuple

import numpy as np

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import OVER, RAW_POSITION, TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves, after_throws, places_in, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS
from ludosim.engine.successors import Indices, has_moves, successors
from ludosim.engine.throws import Numbers, drawn_faces
from ludosim.features.move_features import Bytes, measure_positions
from ludosim.features.move_list import list_moves
from ludosim.game.layout import openings
from ludosim.loop.game_loop import Cancelled
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.rules.values import FACES
from ludosim.studies.guide.trails import Array, Sample, Trails

LONGEST_GAME = 5000  # A game is cut at so many throws, which bounds the memory.
_THROWS_KEPT, _MOVES_KEPT = 1 / 32, 1 / 4  # Neighbouring positions of a game tell much the same.


class Choices(NamedTuple):
    """Decisions, by position and slot."""

    games: Indices
    positions: PackedPositions
    pieces: Bytes  # These are the mover's.
    targets: Bytes
    features: Bytes
    chances: Array  # These are the decider's after each move, or -1 where a slot has no move.


class SelfPlay:
    """Making one of these plays its games, and keeps a sample of their positions."""

    def __init__(
        self,
        rules: Rules,
        games: int,
        rng: np.random.Generator,
        player: AnyExpectimax,
        cancel: threading.Event | None = None,
    ) -> None:
        self.rules, self.games, self.rng = rules.replace(play_on=False), games, rng
        self._rulebook = compiled_rules(self.rules)
        self._search = Search(self.rules, player.evaluator_for(rules))
        live = Sample(np.arange(games), openings(self.rules)[rng.integers(rules.players, size=games)])
        self.trails = Trails(live.positions)
        nothing = live.where(np.zeros(games, bool))
        self._before_throws, self._before_moves, self._ends = [nothing], [nothing], [nothing]
        for _ in range(LONGEST_GAME):
            if cancel and cancel.is_set():
                raise Cancelled
            live = self._play_a_throw(live)
            if not len(live.games):
                break
        ends = Sample.joined(self._ends)
        shares = Sides.of(self.rules).win_shares(places_in(self._rulebook, ends.positions))
        self.win_shares = np.zeros((games, CORNERS))  # An unfinished game gives no corner a share.
        self.win_shares[ends.games[:, None], Geometry.of(self.rules).corners] = shares

    def chances(self, positions: PackedPositions, corners: Array) -> Array:
        """Return the evaluator's chance of winning, for one corner in each position."""
        return self._search.values(positions, 0)[np.arange(len(positions)), corners] / CERTAIN

    def after_a_round(self, positions: PackedPositions, dice_of: Indices) -> PackedPositions:
        """Play a turn for each seat. Positions with the same number in `dice_of` get the same dice."""
        positions, _ = self._search.finish_throws(positions)
        streams = dice_of.max(initial=0) + 1
        for _ in range(self.rules.players):
            turn = flag(positions["flags"], TURN)
            rows = np.flatnonzero(flag(positions["flags"], OVER) == 0)
            while len(rows):
                thrown = self._thrown(positions.take(rows), self._draws(streams)[dice_of[rows]])
                played, _ = self._search.finish_throws(thrown)
                positions.view(RAW_POSITION)[rows] = played.view(RAW_POSITION)
                rows = rows[(flag(played["flags"], TURN) == turn[rows]) & (flag(played["flags"], OVER) == 0)]
        return positions

    def before_throws(self) -> Sample:
        return Sample.joined(self._before_throws)

    def before_moves(self) -> Sample:
        return Sample.joined(self._before_moves)

    def choices(self) -> Choices:
        moving = self.before_moves()
        games, positions = moving.where((settled(self._rulebook, moving.positions).targets != 0).sum(1) > 1)
        pieces, targets, features = measure_positions(self._rulebook, positions)
        features[targets == 0] = 0
        moves, chances = successors(self._rulebook, positions), np.full(targets.shape, -1.0)
        deciders = flag(positions["flags"], TURN)[moves.parents]
        chances[moves.parents, moves.slots] = self.chances(moves.positions, deciders)
        return Choices(games, positions, pieces[:, :PIECES], targets, features, chances)

    def _some_of(self, sample: Sample, share: float) -> Sample:
        return sample.where(self.rng.random(len(sample.games)) < share)

    def _draws(self, count: int) -> Numbers:
        """Draw one of some equal parts of the range, by throw and die. A fair die needs only six parts."""
        parts = 1 << DRAW_BITS if self._rulebook["has_unfair_dice"].item() else len(FACES)
        drawn = self.rng.integers(parts, size=(count, self.rules.dice))
        least_of_its_part: Numbers = ((drawn << DRAW_BITS) + parts - 1) // parts
        return least_of_its_part

    def _thrown(self, positions: PackedPositions, draws: Numbers) -> PackedPositions:
        return after_throws(self._rulebook, positions, drawn_faces(self.rules, positions, draws)).positions

    def _play_a_throw(self, before: Sample) -> Sample:
        """Play one throw in each game, and return the games that go on."""
        self._before_throws.append(self._some_of(before, _THROWS_KEPT))
        now = Sample(before.games, self._thrown(before.positions, self._draws(len(before.games))))
        if self.rules.three_sixes == "send_back":
            self.trails.note_throws(*now)
        while np.count_nonzero(moving := has_moves(now.positions)):
            now.positions.view(RAW_POSITION)[moving] = self._move(now.where(moving)).view(RAW_POSITION)
        over = now.positions["flags"] & OVER.mask != 0
        if not np.count_nonzero(over):
            return now
        self._ends.append(now.where(over))
        return now.where(~over)

    def _move(self, before: Sample) -> PackedPositions:
        self._before_moves.append(self._some_of(before, _MOVES_KEPT))
        slots = self._search.best_slots(before.positions, 1)
        after = after_moves(self._rulebook, before.positions, slots).positions
        self.trails.note_moves(*before, list_moves(self._rulebook, before.positions), slots, after)
        return after
