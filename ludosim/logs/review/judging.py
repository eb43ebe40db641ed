"""Judging the throws and the decisions of many games, in the race for the win."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import MAX_DEPTH
from ludosim.analysis.batches.costs import MoveJudge
from ludosim.arena.luck.estimator import UNIT, opening_luck
from ludosim.arena.workers import on_threads
from ludosim.features.move_arrays import Moves, decisions_and_slots
from ludosim.game.layout import openings, seats_to_act
from ludosim.logs.histories import FACES_OF_CODE, GAMES_IN_A_BATCH, Histories, Steps, replayed
from ludosim.logs.review.kinds import kinds_that_fit
from ludosim.plumbing.progress import OnProgress

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

# A mistake's `decision` counts all those of its game, and `better` is a slot.
MISTAKE = np.dtype(
    [
        ("game", np.int32),
        ("decision", np.uint16),
        ("seat", np.uint8),
        ("better", np.uint8),
        ("kinds", np.uint32),
        ("cost", np.float32),
    ]
)
_THROWS_AT_ONCE = 8192  # the positions after them then stay in the CPU's cache
_SECOND_OPINIONS = 4000  # decisions, with one die


class Judged(NamedTuple):
    """All but the mistakes go by game and seat."""

    decisions: NDArray[np.int32]
    losses: Floats
    luck: Floats
    mistakes: NDArray[Any]  # of MISTAKE: every move that was worse than the best


def judged(
    histories: Histories, held: Flags, judge: MoveJudge, jobs: int | None, on_progress: OnProgress
) -> Judged:
    """Judge the decisions of the seats that are `held`, and the luck of all throws."""
    size = max(GAMES_IN_A_BATCH // (histories.rules.players * judge.work), 1)

    def of_batch(first: int, _: object = None) -> Judged:
        part = _judged(histories.take(games := slice(first, first + size)), held[games], judge)
        part.mistakes["game"] += first
        return part

    # Any decision may be a mistake. Room that stays unused takes no memory, and nothing is held twice.
    mistakes, count = np.empty(histories.choices.lengths.sum(), MISTAKE), 0
    decisions, losses, luck = np.empty(held.shape, np.int32), np.empty(held.shape), np.empty(held.shape)
    firsts, jobs = range(0, len(histories), size), jobs or joblib.cpu_count()
    results: Iterator[Judged] = map(of_batch, firsts) if jobs == 1 else on_threads(of_batch, firsts, jobs)
    for first, part in zip(firsts, results, strict=True):
        on_progress(first + len(part.luck), len(histories), "Judging the games")
        games = slice(first, first + size)
        decisions[games], losses[games], luck[games] = part.decisions, part.losses, part.luck
        mistakes[count : count + len(part.mistakes)] = part.mistakes
        count += len(part.mistakes)
    return Judged(decisions, losses, luck, mistakes[:count])


def _judged(histories: Histories, held: Flags, judge: MoveJudge) -> Judged:
    throws, decisions = replayed(histories)
    numbers = np.arange(len(decisions.games)) - np.searchsorted(decisions.games, decisions.games)
    counts = counted_decisions(decisions, held, judge)
    decisions, numbers = decisions.where(counts), numbers[counts]
    by_slot = judge.costs(decisions.positions)
    costs = by_slot[np.arange(len(by_slot)), decisions.played]
    seats, wrong = np.ravel_multi_index((decisions.games, decisions.seats), held.shape), costs > 0
    mistakes = np.empty(wrong.sum(), MISTAKE)
    mistakes["game"], mistakes["seat"] = decisions.games[wrong], decisions.seats[wrong]
    mistakes["decision"], mistakes["cost"] = numbers[wrong], costs[wrong]
    mistakes["better"] = by_slot[wrong].argmin(axis=1)
    mistakes["kinds"] = _kinds(histories, decisions.where(wrong), mistakes["better"])
    return Judged(
        np.bincount(seats, minlength=held.size).reshape(held.shape).astype(np.int32),
        np.bincount(seats, costs, held.size).reshape(held.shape).astype(np.float64),
        _luck(histories, throws, judge),
        mistakes,
    )


def counted_decisions(decisions: Steps, held: Flags, judge: MoveJudge) -> Flags:
    """Only the race for the win counts, as in the totals of one game's review."""
    return held[decisions.games, decisions.seats] & ~judge.of_the_win.is_decided(decisions.positions)


def _kinds(histories: Histories, mistakes: Steps, better: NDArray[np.uint8]) -> NDArray[np.uint32]:
    moves = Moves.of(histories.rules, mistakes.positions)
    of_mistake, slots = decisions_and_slots(moves)
    played, best = (np.flatnonzero(slots == each[of_mistake]) for each in (mistakes.played, better))
    return kinds_that_fit(moves, played, best)


def _luck(histories: Histories, throws: Steps, judge: MoveJudge) -> Floats:
    rules, estimator = histories.rules, judge.of_the_win
    throws = throws.where(~estimator.is_decided(throws.positions))
    firsts = seats_to_act(rules, histories.starts)
    was_drawn = histories.starts == openings(rules).take(firsts)  # A given start has no opening draw.
    luck = opening_luck(estimator)[firsts] * was_drawn[:, None]
    for first in range(0, len(throws.games), _THROWS_AT_ONCE):
        games, _, positions, codes = (column[first : first + _THROWS_AT_ONCE] for column in throws)
        by_throw = estimator.luck(positions, FACES_OF_CODE[codes, : rules.dice])
        begins = np.flatnonzero(np.diff(games, prepend=-1))
        luck[games[begins]] += np.add.reduceat(by_throw, begins)
    return luck / UNIT  # type: ignore[no-any-return]


def second_opinion(histories: Histories, held: Flags, judge: MoveJudge) -> tuple[int, Floats, Floats]:
    """Let a search of another depth judge some games. Return its depth, and each game's gap and decisions.

    Where the two pick different moves, the gap is what each says that the other's move costs, added up.
    """
    rules, depth = histories.rules, judge.of_the_win.depth
    deeper = depth + (2 if depth == rules.dice == 1 else 1)
    other = deeper if deeper <= MAX_DEPTH[rules.dice] else depth - 1
    per_game = histories.choices.lengths.mean() * held.mean()
    wanted = _SECOND_OPINIONS // (judge.work if depth > 1 else rules.dice**2)
    wanted //= 1 if rules.turn_limit == "off" else 10  # A deep search of the last turns is very slow.
    games = np.unique(np.linspace(0, len(histories) - 1, 2 + int(wanted / max(per_game, 1))).astype(np.int64))
    decisions = replayed(histories.take(games))[1]
    decisions = decisions.where(counted_decisions(decisions, held[games], judge))
    own, others = (each.costs(decisions.positions) for each in (judge, judge.at_depth(other)))
    rows = np.arange(len(own))
    gaps = own[rows, others.argmin(axis=1)] + others[rows, own.argmin(axis=1)]
    gap_by_game = np.bincount(decisions.games, gaps, len(games)).astype(np.float64)
    return other, gap_by_game, np.bincount(decisions.games, minlength=len(games)).astype(np.float64)
