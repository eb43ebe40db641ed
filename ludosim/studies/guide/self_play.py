"""Games of the strong player against itself, watched piece by piece, up to the first winner."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.engine.batch import PIECES
from ludosim.engine.packed import MOVER, OVER, TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves, after_throws, places_in, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import Indices, has_moves, successors
from ludosim.features.measuring import Bytes, measure_positions
from ludosim.features.move_arrays import Moves, decisions_and_slots
from ludosim.game.layout import openings
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import MAX_DICE, Rules
from ludosim.rules.sides import Sides

BATCH_GAMES = 2048
LONGEST_GAME = 5000  # throws; it bounds the memory
_THROWS_KEPT, _MOVES_KEPT = 1 / 32, 1 / 4  # near positions of a game tell much the same

Array = NDArray[Any]


class Sample(NamedTuple):
    games: Indices
    positions: PackedPositions

    def where(self, kept: Array | np.bool_) -> Self:
        rows = np.flatnonzero(kept)
        return type(self)(self.games[rows], self.positions.take(rows))


class Choices(NamedTuple):
    """Decisions, by position and slot."""

    games: Indices
    positions: PackedPositions
    pieces: Bytes  # of the mover
    targets: Bytes
    features: Bytes
    chances: Array  # of whoever decides, after the move; -1 where there is none


def pieces_of(positions: PackedPositions) -> Array:
    """By position, colour and piece."""
    return positions["pieces"].reshape(-1, CORNERS, PIECES).astype(np.int16)


def _by_corner(positions: PackedPositions) -> Array:
    colours = (np.arange(CORNERS) - flag(positions["flags"], MOVER)[:, None]) % CORNERS
    return pieces_of(positions)[np.arange(len(positions))[:, None], colours]  # type: ignore[no-any-return]


class SelfPlay:
    """Plays when it is made. A piece's life ends when it is sent back."""

    def __init__(self, rules: Rules, games: int, rng: np.random.Generator, player: Expectimax) -> None:
        self.rules, self.games, self.rng = rules.replace(play_on=False), games, rng
        self._rulebook = compiled_rules(self.rules)
        self._search = Search(self.rules, player.evaluator_for(rules))
        start = Sample(np.arange(games), openings(self.rules)[rng.integers(rules.players, size=games)])
        self._places = _by_corner(start.positions)  # unlike the engine's, these keep their order
        self._lives = np.zeros_like(self._places)
        self._seen: dict[str, list[tuple[Array, ...]]] = {
            name: [] for name in ("throws", "moves", "landings", "captures")
        }
        self.win_shares = np.zeros((games, CORNERS))  # by corner; none in an unfinished game
        for _ in range(LONGEST_GAME):
            if len(start.games):
                start = self._play_a_throw(start)

    def chances(self, positions: PackedPositions, corners: Array) -> Array:
        """The evaluator's chance of winning, for one corner in each position."""
        return self._search.values(positions, 0)[np.arange(len(positions)), corners] / CERTAIN

    def before_throws(self) -> Sample:
        return Sample(*self._all("throws"))

    def choices(self) -> Choices:
        moving = Sample(*self._all("moves"))
        games, positions = moving.where((settled(self._rulebook, moving.positions).targets != 0).sum(1) > 1)
        pieces, targets, features = measure_positions(self._rulebook, positions)
        features[targets == 0] = 0
        moves, chances = successors(self._rulebook, positions), np.full(targets.shape, -1.0)
        deciders = flag(positions["flags"], TURN)[moves.parents]
        chances[moves.parents, moves.slots] = self.chances(moves.positions, deciders)
        return Choices(games, positions, pieces[:, :PIECES], targets, features, chances)

    def captures(self) -> list[Array]:
        """The game and the progress of each piece that was captured."""
        return self._all("captures")

    def landings(self) -> list[Array]:
        """The game and target of each move, and whether its piece then got home, or was sent back."""
        games, targets, pieces, lives = self._all("landings")
        sent_back = lives < self._lives.ravel()[pieces]
        got_home = ~sent_back & np.isin(self._places.ravel()[pieces], Geometry.of(self.rules).homes)
        return [games, targets, got_home, sent_back]

    def _all(self, name: str) -> list[Array]:
        return list(map(np.concatenate, zip(*self._seen[name], strict=True)))

    def _keep_some(self, name: str, sample: Sample, share: float) -> None:
        self._seen[name].append(sample.where(self.rng.random(len(sample.games)) < share))

    def _play_a_throw(self, before: Sample) -> Sample:
        """Returns the games that go on."""
        self._keep_some("throws", before, _THROWS_KEPT)
        faces = np.zeros((len(before.games), MAX_DICE), np.uint8)
        faces[:, : self.rules.dice] = self.rng.integers(1, 7, (len(faces), self.rules.dice))
        now = Sample(before.games, after_throws(self._rulebook, before.positions, faces).positions)
        if self.rules.three_sixes == "send_back":
            self._lives[self._send_back(now)[:3]] += 1
        while True:
            moving = has_moves(now.positions)
            now.positions[moving] = self._move(now.where(moving))
            if not has_moves(now.positions).any():
                break
        over = flag(now.positions["flags"], OVER) == 1
        if over.any():
            shares = Sides.of(self.rules).win_shares(places_in(self._rulebook, now.positions[over]))
            self.win_shares[np.ix_(now.games[over], Geometry.of(self.rules).corners)] = shares
        return now.where(~over)

    def _move(self, before: Sample) -> PackedPositions:
        self._keep_some("moves", before, _MOVES_KEPT)
        games, positions = before
        rows, slots = np.arange(len(games)), self._search.best_slots(positions, 1)
        sources = positions["pieces"][rows, slots % PIECES]
        targets = settled(self._rulebook, positions).targets[rows, slots]
        movers = flag(positions["flags"], MOVER)
        moved = games, movers, (self._places[games, movers] == sources[:, None]).argmax(axis=1)
        self._places[moved] = targets
        numbers = np.ravel_multi_index(moved, self._places.shape)
        self._seen["landings"].append((games, targets, numbers, self._lives[moved]))
        if self.rules.jumps or self.rules.repel or self.rules.captor_goes_home:
            moves = Moves.of(self.rules, positions)
            decisions, own_slots = decisions_and_slots(moves)
            played = own_slots == slots[decisions]
            self._places[moved] = moves.end[played]
            self._lives[moved] += moves.repelled[played]
        after = Sample(games, after_moves(self._rulebook, positions, slots).positions)
        hit, corners, pieces, progress = self._send_back(after)
        captured = corners != movers[np.searchsorted(games, hit)]  # or else a finished seat has left
        self._lives[hit, corners, pieces] += captured
        self._seen["captures"].append((hit[captured], progress[captured]))
        return after.positions

    def _send_back(self, now: Sample) -> tuple[Array, ...]:
        """Catch up with the engine. Returns the game, corner, number and progress of each piece that went."""
        true = _by_corner(now.positions)
        rows, corners = np.nonzero(np.einsum("gcp->gc", self._places[now.games] - true))
        games = now.games[rows]
        old, new = self._places[games, corners], true[rows, corners]
        among_equals = np.tril(old[:, :, None] == old[:, None, :]).sum(axis=2)
        cases, pieces = np.nonzero(among_equals > (old[:, :, None] == new[:, None, :]).sum(axis=2))
        to_start = (new == START).sum(axis=1) > (old == START).sum(axis=1)
        self._places[games[cases], corners[cases], pieces] = np.where(to_start[cases], START, YARD)
        return games[cases], corners[cases], pieces, old[cases, pieces]
