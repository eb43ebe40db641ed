"""Counters of turns, choices, waits and the lead. docs/tasks/judge-a-house-rule.md defines each count."""

from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.batch import EMPTY_CORNER, PARTNER, PIECES, Batch, sort_pieces
from ludosim.engine.ending import colour_of, merit_of
from ludosim.engine.moves import steps_of
from ludosim.engine.packed import POSITION, pack
from ludosim.engine.rulebook import Rulebook
from ludosim.engine.squares import is_home
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.lanes import (
    TRUE,
    Block,
    Lanes,
    Mask,
    RowArray,
    Rows,
    filled,
    first_lane,
    lanes_in,
    maximum,
    minimum,
    where,
    widened,
)
from ludosim.engine.vector.lowering import compiled_block
from ludosim.engine.vector.records import local_copy
from ludosim.loop.games import Summaries
from ludosim.rules.board import CORNERS, YARD
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import Sides

# The words of a game's counters: its counts, then what they must remember while the game is out of its lane.
COUNTS = ("turns", "no_moves", "forced_moves", "choices", "longest_wait", "lead_changes", "squares")
_TURNS, _NO_MOVES, _FORCED_MOVES, _CHOICES, _LONGEST_WAIT, _LEAD_CHANGES, _SQUARES = range(len(COUNTS))
_THROWER, _LEADER, _LAST_AT_HALFWAY = range(len(COUNTS), len(COUNTS) + 3)  # a corner plus one; 0 at first
_WAITS = _LAST_AT_HALFWAY + 1  # one for each corner
_WORDS = _WAITS + CORNERS
_TIED = TRUE  # in place of a corner plus one
_FAR = 1 << 16  # beyond any steps to go, and any merit

Counters = NDArray[np.uint32]  # a row of words for each game

_BLANK = np.zeros(1, POSITION)


@compiled_block
class LaneCounters(Block):
    words = RowArray(_WORDS, np.uint32)
    behind = RowArray(CORNERS, np.uint32)  # by colour; the side with the least has the lead


def new_counters(games: int) -> Counters:
    return np.zeros((games, _WORDS), np.uint32)


@inlined
def load_counters(counters: Counters, game: int, counting: LaneCounters, lane: int) -> None:
    for word in range(_WORDS):
        counting.words[word, lane] = counters[game, word]


@inlined
def store_counters(counting: LaneCounters, games: Rows, counters: Counters, lanes: int) -> None:
    while lanes:
        lane = first_lane(lanes)
        for word in range(_WORDS):
            counters[games[0, lane], word] = counting.words[word, lane]
        lanes &= lanes - 1


@inlined
def count_step(rules: Rulebook, batch: Batch, words: Rows, throwing: Mask, ready: Mask) -> None:
    """A lane that waits for its agent repeats the step, but is `throwing` only once and `ready` only once."""
    new_turn = throwing & (words[_THROWER] != widened(batch.turn + 1))
    words[_THROWER] = where(throwing, widened(batch.turn + 1), words[_THROWER])
    words[_TURNS] += widened(new_turn & 1)
    words[_NO_MOVES] += widened(throwing & (batch.move_count == 0) & 1)
    words[_FORCED_MOVES] += widened(ready & (batch.move_count == 1) & 1)
    words[_CHOICES] += widened(ready & (batch.move_count > 1) & 1)
    _count_waits(rules, batch, words, new_turn)


@inlined
def count_squares(rules: Rulebook, batch: Batch, words: Rows, slot: Lanes) -> None:
    """Count the steps that the move in `slot` spends. Coming out is one step, and a jump adds none."""
    walked = filled(0)
    for spend in range(1, 1 << rules.dice):
        steps = steps_of(rules, batch, spend)
        for piece in range(PIECES):
            walked |= where(batch.pieces[piece] == YARD, 1, steps) & (slot == PIECES * (spend - 1) + piece)
    words[_SQUARES] += widened(walked)


@inlined
def _count_waits(rules: Rulebook, batch: Batch, words: Rows, new_turn: Mask) -> None:
    """A wait lasts until a piece is out. A move within a goal, or one that is repelled, does not end it."""
    by_colour = (
        _is_shut_in(rules, batch, 0),
        _is_shut_in(rules, batch, 1),
        _is_shut_in(rules, batch, 2),
        _is_shut_in(rules, batch, 3),
    )
    for corner in range(CORNERS):
        shut_in = filled(0)
        for colour in range(CORNERS):
            shut_in |= by_colour[colour] & (batch.mover == (corner - colour) % CORNERS)
        wait = words[_WAITS + corner] + widened(new_turn & (batch.mover == corner) & 1)
        words[_WAITS + corner] = where(shut_in, wait, 0)
        words[_LONGEST_WAIT] = maximum(words[_LONGEST_WAIT], words[_WAITS + corner])


@inlined
def _is_shut_in(rules: Rulebook, batch: Batch, colour: int) -> Mask:
    shut_in = filled(TRUE)
    for row in range(PIECES * colour, PIECES * (colour + 1)):
        shut_in &= (batch.pieces[row] == YARD) | is_home(rules, batch.pieces[row])
    return shut_in


@inlined
def _measure_steps_to_go(rules: Rulebook, batch: Batch, scratch: Batch, to_go: Rows) -> None:
    """Sum the steps that each colour still needs. With teams, rows 0 and 1 hold the sums of the sides."""
    for colour in range(CORNERS):
        for row in range(PIECES * colour, PIECES * (colour + 1)):
            progress = where(batch.pieces[row] > rules.home, rules.turn_off, batch.pieces[row])
            scratch.pieces[row] = rules.first_home - minimum(progress, rules.first_home)
        sort_pieces(scratch, colour)
        steps = widened(filled(0))
        for piece in range(rules.home_to_finish):  # the padding is among them, with no steps to go
            steps += widened(scratch.pieces[PIECES * colour + piece])
        to_go[colour] = steps
    if rules.teams:
        for colour in range(PARTNER):
            to_go[colour] += to_go[colour + PARTNER]


@inlined
def _is_halfway(rules: Rulebook, batch: Batch, to_go: Rows) -> Mask:
    sides = PARTNER if rules.teams else CORNERS
    whole_way = (rules.home_to_finish - PIECES + rules.pieces) * rules.first_home * (CORNERS // sides)
    halfway = batch.turns_left <= rules.players * rules.turn_limit // 2 if rules.turn_limit else filled(0)
    for colour in range(sides):
        halfway |= (batch.finished[colour] != EMPTY_CORNER) & (to_go[colour] <= whole_way // 2)
    return halfway


@inlined
def _measure_by_ranking(rules: Rulebook, batch: Batch, lanes: int, behind: Rows) -> None:
    """Rank the sides as if the turns ran out now. The engine ranks one packed position at a time."""
    position = local_copy(_BLANK[0])
    while lanes:
        lane = first_lane(lanes)
        pack(rules, batch, lane, position)
        for seat in range(rules.players):
            behind[colour_of(rules, position, seat), lane] = _FAR - 1 - merit_of(rules, position, seat)
        lanes &= lanes - 1


@inlined
def follow_the_lead(rules: Rulebook, batch: Batch, counting: LaneCounters, lanes: Mask) -> None:
    _measure_steps_to_go(rules, batch, Batch(), counting.behind)
    is_halfway = _is_halfway(rules, batch, counting.behind)
    if rules.turn_limit:
        _measure_by_ranking(rules, batch, lanes_in(lanes), counting.behind)
    words, sides = counting.words, PARTNER if rules.teams else CORNERS
    least, most = widened(filled(0)) + _FAR, widened(filled(0))
    leader, last = filled(0), filled(0)
    for colour in range(sides):
        side = ((batch.mover + colour) & (sides - 1)) + 1
        plays, behind = batch.finished[colour] != EMPTY_CORNER, counting.behind[colour]
        leader = where(plays & (behind <= least), side | (behind == least), leader)  # true is _TIED
        last = where(plays & (behind >= most), side | (behind == most), last)
        least, most = where(plays, minimum(least, behind), least), where(plays, maximum(most, behind), most)
    new_leader = lanes & (leader != _TIED) & (words[_LEADER] != widened(leader))
    words[_LEAD_CHANGES] += widened(new_leader & (words[_LEADER] != 0) & 1)
    words[_LEADER] = where(new_leader, widened(leader), words[_LEADER])
    halfway = lanes & is_halfway & (words[_LAST_AT_HALFWAY] == 0)
    words[_LAST_AT_HALFWAY] = where(halfway, widened(last), words[_LAST_AT_HALFWAY])


def game_counts(rules: Rules, counters: Counters, summaries: Summaries) -> dict[str, NDArray[np.int64]]:
    """Return each count for each game. Comebacks are in parts of a win: see `Sides`."""
    is_last = counters[:, [_LAST_AT_HALFWAY]] == np.array(corners(rules)) + 1
    won, has_last = Sides.of(rules).parts_won(summaries["places"][:, : rules.players]), is_last.any(axis=1)
    counts = dict(zip(COUNTS, counters.T, strict=False)) | {
        "games": np.ones(len(counters)),
        "rolls": summaries["rolls"],
        "captures": summaries["captures"],
        "moves": counters[:, _FORCED_MOVES] + counters[:, _CHOICES],
        "trailers": has_last,
        "comebacks": (is_last * won).sum(axis=1),
        "undecided": has_last & ~won.any(axis=1),
    }
    return {name: values.astype(np.int64) for name, values in counts.items()}


def summed_products(counts: dict[str, NDArray[np.int64]]) -> Counter[str]:
    """Sum the product of each two counts over the games. Intervals of means and ratios need only these."""
    pairs = combinations_with_replacement(counts, 2)
    return +Counter({product_name(one, other): int(counts[one] @ counts[other]) for one, other in pairs})


def product_name(one: str, other: str) -> str:
    return "*".join(sorted((one, other)))
