"""`ludosim.analyse`: the moves of one position, ranked by search or by rollouts."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.loading.evaluators import expectimax
from ludosim.analysis.endgames import solved_endgame
from ludosim.analysis.endings.ending import TURNS_FOR_ONE_POSITION, Ending
from ludosim.analysis.options import AnalyseOptions
from ludosim.analysis.rollouts import roll_out
from ludosim.arena.luck.estimator import UNIT, WinEstimator, place_at_stake, positions_of
from ludosim.arena.options import given_or_drawn
from ludosim.game.move import Move
from ludosim.game.state import State, check_turns_are_given
from ludosim.game.unreachable import unreachable_remarks
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.progress import no_progress
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import rate_with_interval
from ludosim.rules.board import YARD
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import adjusted_mean

EXACT = "These figures are exact: the endgame is solved, with best play by every seat."
STAKES = {1: "winning", 2: "second place", 3: "third place"}


@dataclass(frozen=True)
class RankedMove:
    """A move and its chance, with the bounds of 95% intervals if those come from rollouts."""

    move: Move
    chance: float  # the chance of the seat that moves, after this move
    chance_low: float | None
    chance_high: float | None
    cost: float  # how far `chance` lies below the best move's chance
    cost_low: float | None
    cost_high: float | None


@dataclass(frozen=True)
class SeatChance:
    """A seat's chance, with the bounds of its 95% interval if it comes from rollouts."""

    seat: int
    chance: float
    chance_low: float | None
    chance_high: float | None


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    """What `ludosim.analyse` returns. It is plain data: `dataclasses.asdict` makes it fit for JSON."""

    position: str
    turn: int
    place: int  # the chances are of this place: 1, or a lower place once the win is gone
    moves: tuple[RankedMove, ...]  # the best first; none while a throw is awaited
    seats: tuple[SeatChance, ...]  # each seat's chance, after the best move if there is one to make
    evaluator: str
    depth: int  # the depth of the search, or of the expectimax that plays the rollouts
    rollouts: int | None  # the number of rollouts for each move
    seed: int | None
    unfinished: int  # rollouts that were cut short, and judged by the evaluator
    warnings: tuple[str, ...]
    exact: bool = False  # the position was solved, so `evaluator` and `depth` had no part in the figures
    margin: float | None = None  # the widest 95% margin of a chance, only if the last turns were played out

    def _parts(self) -> Iterator[Part]:
        heading = f"Chance of {STAKES[self.place]}"
        yield Heading(self.position)
        if self.moves:
            figures: dict[str, Column] = {
                heading: _chance,
                "Below the best": lambda row: (
                    "" if row is self.moves[0] else rate_with_interval(vars(row), "cost")
                ),
            }
            yield Table(
                self.moves, {f"Move of seat {self.turn}": lambda row: move_with_end(row.move)}, figures
            )
            heading += " after the best move"
        yield Table(self.seats, {"Seat": lambda row: row.seat}, {heading: _chance})
        if Sides.of(State.parse(self.position).rules).may_share_a_win:
            yield "A place that is shared counts in part: as a half, if two sides share it."
        yield Paragraph(self._method())
        if self.unfinished:
            yield f"{self.unfinished:,} rollouts did not end, and count as the evaluator judged them."

    def _method(self) -> str:
        if self.rollouts:
            return (
                f"{self.rollouts:,} luck-adjusted rollouts{' of each move' if self.moves else ''}, with 95% "
                f"intervals; seed {self.seed}.\nEvery seat was played by expectimax:depth={self.depth} "
                f"with the evaluator {self.evaluator}."
            )
        if self.exact:
            return EXACT
        if self.margin is None:
            return estimate_words(self.depth, self.evaluator)
        points = max(math.ceil(1000 * self.margin), 1) / 10
        return (
            "These are estimates, by a search and then playouts to the end of the game with the evaluator "
            f"{self.evaluator}.\nThe luck of the playouts gives them a 95% margin of up to {points} points."
        )

    def _json(self) -> dict[str, Any]:
        return asdict(self) | {"rules": dict(State.parse(self.position).rules), "versions": versions()}


def _chance(row: RankedMove | SeatChance) -> str:
    return rate_with_interval(vars(row), "chance")


def move_with_end(move: Move) -> str:
    """A move's notation gives only its target, so this adds where the piece ends."""
    if move.end == move.target:
        return str(move)
    return f"{move}, then {'the yard' if move.end == YARD else move.end}"


def estimate_words(depth: int, evaluator: str) -> str:
    return f"These are estimates, by a search of depth {depth} with the evaluator {evaluator}."


@public_function(AnalyseOptions)
def analyse(options: AnalyseOptions) -> Analysis:
    """Rank a position's moves by the chance of winning, and give each seat's chance.

    `state` is a `State` or its notation, and `evaluator` may be an object. The result says if it is `exact`.

        ludosim.analyse("classic players=2: 0,0,10,30/0,0,0,42 dice=6").moves[0]
    """
    state = options.state if isinstance(options.state, State) else State.parse(options.state)
    if state.over:
        raise InputError("the game is over, so there is nothing to analyse")
    check_turns_are_given(state)
    searcher = expectimax(options.depth, options.evaluator)
    if options.rollouts and searcher.depth is None:
        searcher = searcher.replace(depth=1)
    searcher.check_suits(state.rules)
    endgame = None if options.rollouts else solved_endgame(state, searcher)
    estimator = WinEstimator(state.rules, searcher, place_at_stake(state), endgame)
    starts = positions_of([state.play(move) for move in state.moves] or [state])
    ending = Ending(estimator, TURNS_FOR_ONE_POSITION[state.rules.dice] if options.depth is None else None)
    is_in_ending = not (options.rollouts or endgame) and bool(ending.covers(state._position)[0])
    if options.rollouts:
        seed, on_progress = given_or_drawn(options.seed), options.on_progress or no_progress
        samples, unfinished = roll_out(searcher, estimator, starts, options.rollouts, seed, on_progress)
    else:
        seed, samples, unfinished = None, (ending if is_in_ending else estimator).chances(starts)[:, None], 0
    own = samples[:, :, state.turn]
    order, is_exact, margin = np.argsort(own.sum(axis=1), kind="stable")[::-1], endgame is not None, None
    if is_in_ending:
        order, is_exact = ending.ranking(starts, state.turn), bool(ending.are_exact(starts).all())
        margin = None if is_exact else ending.margin(starts)
    best = order[0]
    is_decided = estimator.is_decided(starts)
    moves = tuple(
        RankedMove(
            state.moves[at],
            *_estimate(own[at], is_certain=is_decided[at]),
            *_estimate(own[best] - own[at], is_certain=np.array_equal(own[best], own[at]), lowest=-1),
        )
        for at in order[: len(state.moves)]
    )
    seats = tuple(
        SeatChance(seat, *_estimate(values, is_certain=is_decided[best]))
        for seat, values in enumerate(samples[best].T)
    )
    warn_caller(remarks := unreachable_remarks(state))
    warnings = (*remarks, *estimator.warnings)
    method = estimator.evaluator, estimator.depth, options.rollouts, seed, unfinished, warnings
    return Analysis(str(state), state.turn, estimator.place, moves, seats, *method, is_exact, margin)


def _estimate(
    samples: NDArray[Any], is_certain: bool, lowest: float = 0
) -> tuple[float, float | None, float | None]:
    value, low, high = map(float, adjusted_mean(samples / UNIT, lowest, 1))
    if len(samples) == 1:
        return value, None, None
    return (value, value, value) if is_certain else (value, low, high)
