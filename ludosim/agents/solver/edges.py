"""All the moves of a game in little memory, drawn by the engine's own move generator.

An *edge* is one way to play a face from a stance, against all the rival's sides at once. It names the stance
that it reaches, and an *effect*: against which rival sides it can be played, and what it leaves of each.
Millions of edges share a few effects, such as "captures on square 20" and "finds square 20 empty".
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.solver.plays import Chooser, play_out_throws
from ludosim.agents.solver.space import Space
from ludosim.engine.packed import OVER, flag
from ludosim.engine.rulebook import EXPOSED, compiled_rules
from ludosim.engine.streams import splitmix
from ludosim.engine.throws import Numbers
from ludosim.engine.vector.compiling import inlined, quick_kernel
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress
from ludosim.rules.values import FACES

CANNOT = (1 << 16) - 1  # in an effect, in place of a rival's side; so no game may have more sides
WON = -1  # in place of a stance
FACE_COUNT = len(FACES)
MOST_EDGES = 255  # of one throw, so that a choice among them fits a byte

_POSITIONS_AT_ONCE, _BLOCKS_IN_A_SMALL_GAME = 2048, 1024
_PASSES, _TAKES, _MOVES_SHIFT, _TARGET_SHIFT = 1, 2, 2, 8  # the parts of a key

T = TypeVar("T")
R = TypeVar("R")


class Edges(NamedTuple):
    """The edges of one seat. A *throw* is numbered as `stance * 6 + face - 1`."""

    firsts: Numbers  # by throw, and one more: where its edges begin
    # By edge. Those of a throw that leave the rival alone come first.
    targets: NDArray[np.int32]  # a stance or WON. If the turn passes, its phase is 0
    passes: NDArray[np.bool_]
    takes: NDArray[np.bool_]  # whether it changes the rival's side
    effect_numbers: NDArray[np.int32]
    effects: NDArray[np.uint16]  # by number and the rival's side

    @property
    def throws(self) -> NDArray[np.int32]:
        return np.arange(len(self.firsts) - 1, dtype=np.int32).repeat(np.diff(self.firsts))


class Plays(NamedTuple):
    """Ways to play the throws of some stances against some rival sides."""

    rows: Numbers  # the index of the stance, times 6, plus the face less 1
    rivals: Numbers
    keys: Numbers  # the stance reached, the number of moves, _TAKES and _PASSES
    rivals_after: Numbers


class _Grouped(NamedTuple):
    """Plays that are grouped into edges. Plays of one edge have the same key."""

    keys: Numbers  # by row and edge
    hashes: NDArray[np.uint64]  # likewise: of the effect
    counts: Numbers  # by row
    edges: Numbers  # by play: its edge, counted within its row


def edges_of(space: Space, seat: int, jobs: int, on_progress: OnProgress) -> Edges:
    rivals = _telling_rivals(space)
    blocks = blocks_of_stances(space, len(rivals))
    found = in_threads(partial(_edges_in, space, seat, rivals), blocks, jobs, on_progress, "Generating moves")
    counts, keys, hashes = map(np.concatenate, zip(*found, strict=True))
    firsts = np.concatenate([[0], counts.cumsum()])
    _, examples, numbers = np.unique(hashes, return_index=True, return_inverse=True)
    effects = _effects(space, seat, firsts, keys, examples, jobs, on_progress)
    targets = (keys >> _TARGET_SHIFT).astype(np.int32)
    return Edges(firsts, targets, keys & _PASSES != 0, keys & _TAKES != 0, numbers.astype(np.int32), effects)


def _telling_rivals(space: Space) -> Numbers:
    """List enough rival sides to bring out every edge, and to tell all effects apart.

    Where a move depends only on what stands on its target, the sides with one place each are enough.
    """
    rules = compiled_rules(space.rules)[0]
    looks_further = rules.has_duties or rules.has_bonus or rules.jumps or rules.pairs != EXPOSED
    return np.arange(space.sides) if looks_further else space.sides_on_one_place()


def blocks_of_stances(space: Space, rivals: int) -> list[Numbers]:
    """A larger game can spare the memory for larger blocks, which need the GIL less often."""
    size = max(_POSITIONS_AT_ONCE // rivals, space.stances // _BLOCKS_IN_A_SMALL_GAME, 1)
    size = min(size, max(16 * _POSITIONS_AT_ONCE // rivals, 1))
    return np.split(np.arange(space.stances), range(size, space.stances, size))


def in_threads(
    work: Callable[[T], R], tasks: Sequence[T], jobs: int, on_progress: OnProgress, words: str
) -> Iterator[R]:
    results = joblib.Parallel(jobs, backend="threading", return_as="generator")(
        map(joblib.delayed(work), tasks)
    )
    for done, result in enumerate(results, 1):
        on_progress(done, len(tasks), words)
        yield result


def plays_of(space: Space, seat: int, stances: Numbers, rivals: Numbers, chooser: Chooser | None) -> Plays:
    parts = []
    played = play_out_throws(space.rules, space.positions(seat, stances, rivals), chooser)
    for moves, (throws, reached) in enumerate(played):
        parts.append(plays := np.empty((len(Plays._fields), len(throws)), np.int64))
        located = space.locate(reached)
        _describe(seat, space.phases, moves, rivals, throws, reached, *located, plays)
    return Plays(*np.concatenate(parts, axis=1))


@quick_kernel
def _describe(
    seat: int,
    phase_count: int,
    moves: int,
    rivals_before: Numbers,
    throws: Numbers,
    reached: Any,
    seats: Numbers,
    owns: Numbers,
    phases: Numbers,
    rivals: Numbers,
    plays: Numbers,
) -> None:
    """Write the columns of `Plays`. The last arrays but one say where each position that was reached lies."""
    for play in range(len(throws)):
        position, face = divmod(np.uint32(throws[play]), np.uint32(FACE_COUNT))
        stance, rival = divmod(np.uint32(position), np.uint32(len(rivals_before)))
        before, passes = rivals_before[rival], seats[play] != seat
        own, after = (rivals[play], owns[play]) if passes else (owns[play], rivals[play])
        target = own * phase_count + phases[play]
        if flag(reached[play]["flags"], OVER):
            target, after, passes = WON, before, False
        key = target << _TARGET_SHIFT | moves << _MOVES_SHIFT | _TAKES * (after != before) | _PASSES * passes
        plays[0, play], plays[1, play] = np.int64(stance) * FACE_COUNT + np.int64(face), before
        plays[2, play], plays[3, play] = key, after


def _grouped(plays: Plays, stances: int) -> _Grouped:
    shape = stances * FACE_COUNT, MOST_EDGES
    keys, hashes, counts = np.empty(shape, np.int64), np.empty(shape, np.uint64), np.zeros(shape[0], np.int64)
    grouped = _Grouped(keys, hashes, counts, np.empty_like(plays.rows))
    if not _group(*plays, *grouped, np.empty(shape, np.int64)):
        raise InputError(f"a throw can be played in over {MOST_EDGES} ways, which is too many to solve")
    return grouped


@quick_kernel
def _group(
    rows: Numbers,
    rivals: Numbers,
    play_keys: Numbers,
    rivals_after: Numbers,
    keys: Numbers,
    hashes: NDArray[np.uint64],
    counts: Numbers,
    edges: Numbers,
    last_rivals: Numbers,
) -> bool:
    """Give each play to the first edge with its key that has no play against that rival yet."""
    for play in range(len(rows)):
        row, key, rival, edge = rows[play], play_keys[play], rivals[play], np.int64(0)
        while edge < counts[row] and (keys[row, edge] != key or last_rivals[row, edge] == rival):
            edge += 1
        if edge == MOST_EDGES:
            return False
        if edge == counts[row]:
            keys[row, edge], hashes[row, edge], counts[row] = key, 0, edge + 1
        edges[play], last_rivals[row, edge] = edge, rival
        hashes[row, edge] += _hash(rival, rivals_after[play])
    return True


@inlined
def _hash(rival: Any, rival_after: Any) -> Any:
    return splitmix(np.uint64(rival << 16 | rival_after), 1)


def _edges_in(space: Space, seat: int, rivals: Numbers, stances: Numbers) -> tuple[Numbers, Numbers, Any]:
    """Return the count of each throw's edges, and then the edges' keys and hashes."""
    keys, hashes, counts, _ = _grouped(plays_of(space, seat, stances, rivals, None), len(stances))
    rows, edges = np.nonzero(np.arange(counts.max()) < counts[:, None])
    order = np.lexsort([keys[rows, edges], keys[rows, edges] & _TAKES, rows])
    return counts, keys[rows, edges][order], hashes[rows, edges][order]


def _effects(
    space: Space,
    seat: int,
    firsts: Numbers,
    keys: Numbers,
    examples: Numbers,
    jobs: int,
    on_progress: OnProgress,
) -> NDArray[np.uint16]:
    """Work out each effect by playing one edge that has it against every rival side."""
    effects = np.full((len(examples), space.sides), CANNOT, np.uint16)
    throws = np.searchsorted(firsts, examples, side="right") - 1
    stances, faces = np.divmod(throws, FACE_COUNT)

    def fill_in(stance: int) -> None:
        plays = plays_of(space, seat, np.array([stance]), np.arange(space.sides), None)
        grouped = _grouped(plays, 1)
        for number in np.flatnonzero(stances == stance):
            key, face = keys[examples[number]], faces[number]
            alike_before = np.count_nonzero(keys[firsts[throws[number]] : examples[number]] == key)
            edge = np.flatnonzero(grouped.keys[face, : grouped.counts[face]] == key)[alike_before]
            its_plays = (plays.rows == face) & (grouped.edges == edge)
            effects[number, plays.rivals[its_plays]] = plays.rivals_after[its_plays]

    list(in_threads(fill_in, np.unique(stances).tolist(), jobs, on_progress, "Generating captures"))
    return effects


def chosen_edges(space: Space, edges: Edges, stances: Numbers, plays: Plays) -> NDArray[np.uint8]:
    """Find the edge of each of a chooser's plays, by throw and rival side, counted within the throw."""
    chosen = np.empty((len(stances) * FACE_COUNT, space.sides), np.uint8)
    firsts = edges.firsts[stances[0] * FACE_COUNT :]
    if not _find_edges(
        firsts, edges.targets, edges.passes, edges.effect_numbers, edges.effects, *plays, chosen
    ):
        raise AssertionError("the engine made a move that the solver's edges lack")
    return chosen


@quick_kernel
def _find_edges(
    firsts: Numbers,
    targets: NDArray[np.int32],
    passes: NDArray[np.bool_],
    effect_numbers: NDArray[np.int32],
    effects: NDArray[np.uint16],
    rows: Numbers,
    rivals: Numbers,
    keys: Numbers,
    rivals_after: Numbers,
    chosen: NDArray[np.uint8],
) -> bool:
    for play in range(len(rows)):
        row, key, found = rows[play], keys[play], np.int64(-1)
        for edge in range(firsts[row], firsts[row + 1]):
            leads_there = (targets[edge] == key >> _TARGET_SHIFT) & (passes[edge] == key & _PASSES)
            if leads_there & (effects[effect_numbers[edge], rivals[play]] == rivals_after[play]):
                found = edge - firsts[row]
        if found < 0:
            return False
        chosen[row, rivals[play]] = found
    return True
