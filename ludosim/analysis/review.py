"""A game looked over afterwards: who stood to win when, who erred, and whom the dice favoured."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ludosim.agents.loading.evaluators import expectimax
from ludosim.analysis.endgames import earliest_endgame
from ludosim.analysis.parts import review_parts
from ludosim.arena.luck.estimator import UNIT, WinEstimator, place_at_stake, positions_of
from ludosim.errors import InputError
from ludosim.game.move import Move
from ludosim.game.record import Record
from ludosim.game.state import State
from ludosim.interrupts import unwrapping_interrupts
from ludosim.report.display import Displayed, Part

# The least cost of each grade. Below the last, a move is as good as the evaluator can tell.
GRADES = {"blunder": 0.04, "mistake": 0.02, "inaccuracy": 0.005}


@dataclass(frozen=True)
class Error:
    """A move that was worse than the best. Its `grade` is "inaccuracy", "mistake" or "blunder"."""

    step: int  # from 1, so it leads from `chances[step - 1]` to `chances[step]`
    seat: int
    position: str  # before the move
    played: Move
    better: Move
    cost: float  # the chance of `place` that it gave up
    place: int  # 1, or a lower one once the win is gone
    grade: str
    late: bool  # the move was made at random, for a player out of time


@dataclass(frozen=True)
class Throw:
    """A throw, and how lucky it was."""

    step: int
    seat: int
    faces: tuple[int, ...]
    luck: float  # the chance of `place` that it gave the thrower, above an average throw
    place: int


@dataclass(frozen=True)
class Player:
    """A seat's totals over the race for the win."""

    seat: int
    agent: str
    decisions: int
    errors: int
    cost: float  # of those errors
    luck: float  # what the opening draw and everyone's throws gave it


@dataclass(frozen=True)
class Review(Displayed):
    """What `ludosim.review` returns. It is plain data. Before `exact_from`, its figures are estimates."""

    evaluator: str
    depth: int
    chances: tuple[tuple[float, ...], ...]  # of winning, by seat, in each of the record's `states()`
    errors: tuple[Error, ...]
    throws: tuple[Throw, ...]
    players: tuple[Player, ...]
    warnings: tuple[str, ...]
    exact_from: int | None = None  # the first step of a solved endgame, whose costs and luck are exact

    def _parts(self) -> Iterator[Part]:
        return review_parts(self, every_throw=False)


@unwrapping_interrupts()
def review(record: Record, depth: int | None = None, evaluator: Any = None) -> Review:
    """Go through a game's `Record`: each seat's chances, the moves that were errors, and each throw's luck.

    `depth` and `evaluator` are as for `analyse`.

        ludosim.review(ludosim.match(["heuristic", "random"], games=1, seed=1).replay(0)).errors
    """
    if not isinstance(record, Record):
        raise InputError(f"a review needs a Record, such as Record.load(path), not {record!r}")
    searcher, states = expectimax(depth, evaluator), list(record.states())
    searcher.check_suits(record.rules)
    solved = earliest_endgame(states, searcher)
    endgames = {place_at_stake(states[solved[0]]): solved[1]} if solved else {}
    estimator_of = cache(lambda place: WinEstimator(record.rules, searcher, place, endgames.get(place)))
    estimator = estimator_of(1)
    luck, decisions = estimator.opening_luck()[record.first], [0] * record.rules.players
    if record.start:  # a given start has no opening draw
        luck[:] = 0
    errors, throws = [], []
    for number, (state, step) in enumerate(zip(states, record.steps, strict=False), 1):
        place = place_at_stake(state)
        if not isinstance(step, Move):
            (by_seat,) = estimator_of(place).luck(state._position, np.array([step]))
            throws.append(Throw(number, state.turn, step, int(by_seat[state.turn]) / UNIT, place))
            if place == 1:
                luck += by_seat
        elif len(state.moves) > 1:
            if place == 1:
                decisions[state.turn] += 1
            if error := _error(estimator_of(place), state, step, number, number in record.timeouts):
                errors.append(error)
    players = []
    for seat, agent in enumerate(record.agents):
        costs = [error.cost for error in errors if (error.seat, error.place) == (seat, 1)]
        players.append(
            Player(seat, agent, decisions[seat], len(costs), sum(costs, 0.0), int(luck[seat]) / UNIT)
        )
    chances = tuple(map(tuple, (estimator.chances(positions_of(states)) / UNIT).tolist()))
    return Review(
        estimator.evaluator,
        estimator.depth,
        chances,
        tuple(errors),
        tuple(throws),
        tuple(players),
        estimator.warnings,
        solved[0] + 1 if solved and solved[0] < len(record.steps) else None,
    )


def _error(estimator: WinEstimator, state: State, played: Move, step: int, late: bool) -> Error | None:
    moves = state.moves
    chances = estimator.chances(positions_of([state.play(move) for move in moves]))[:, state.turn]
    better, cost = moves[chances.argmax()], int(chances.max() - chances[moves.index(played)]) / UNIT
    for grade, least in GRADES.items():
        if cost >= least:
            return Error(step, state.turn, str(state), played, better, cost, estimator.place, grade, late)
    return None
