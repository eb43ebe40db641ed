"""`ludosim.review`: who stood to win when, who erred, and whom the dice favoured."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ludosim.agents.loading.evaluators import expectimax
from ludosim.agents.search.races import races_run
from ludosim.analysis.endgames import earliest_endgame
from ludosim.analysis.endings.ending import Ending
from ludosim.analysis.options import ReviewOptions
from ludosim.analysis.position import EXACT, STAKES, estimate_words, move_with_end
from ludosim.arena.luck.estimator import (
    UNIT,
    BySeat,
    Judge,
    WinEstimator,
    opening_luck,
    place_at_stake,
    positions_of,
)
from ludosim.game.move import Move
from ludosim.game.record import Record
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import public_function
from ludosim.plumbing.version import versions
from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import percent, printable
from ludosim.rules.rules import spelled

# Each grade begins at this cost. A move that costs less than them all is as good as the evaluator can tell.
GRADES = {"blunder": 0.04, "mistake": 0.02, "inaccuracy": 0.005}
_NOTABLE_THROWS = 8
_GRAPH_WIDTH, _GRAPH_BANDS = 70, 20


@dataclass(frozen=True)
class Error:
    """A move that was worse than the best. Its `grade` is "inaccuracy", "mistake" or "blunder"."""

    step: int  # counted from 1, so the move leads from `chances[step - 1]` to `chances[step]`
    seat: int
    position: str  # before the move
    played: Move
    better: Move
    cost: float  # the chance of `place` that the move gave up
    place: int  # 1, or a lower place once the win is gone
    grade: str
    late: bool  # the move was made at random, for a player out of time


@dataclass(frozen=True)
class Throw:
    """A throw, and how lucky it was."""

    step: int
    seat: int
    faces: tuple[int, ...]
    luck: float  # the chance of `place` that the throw gave the thrower, above an average throw
    place: int


@dataclass(frozen=True)
class Player:
    """A seat's totals over the race for the win."""

    seat: int
    agent: str
    decisions: int
    errors: int
    cost: float  # the errors' costs, added up
    luck: float  # the chance that the opening draw and everyone's throws gave this seat


@dataclass(frozen=True, repr=False)
class Review(Result):
    """What `ludosim.review` returns. It is plain data. Before `exact_from`, its figures are estimates."""

    evaluator: str
    depth: int
    chances: tuple[tuple[float, ...], ...]  # each seat's chance of winning, in each of `record.states()`
    errors: tuple[Error, ...]
    throws: tuple[Throw, ...]
    players: tuple[Player, ...]
    warnings: tuple[str, ...]
    rules: dict[str, Any] = field(hash=False)  # the value of each field of the game's `Rules`
    exact_from: int | None = None  # the first step of a solved endgame, from which all is exact, or None
    played_out_from: int | None = None  # the first step that rests on playouts to the game's end, or None

    def _parts(self) -> Iterator[Part]:
        yield Heading("Chance of winning, by seat (# where seats meet)")
        yield _graph(self.chances)
        yield _errors_table(self.errors) if self.errors else Heading("No errors")
        yield _throws_table(self._notable_throws(), "The throws that mattered most")
        totals: dict[str, Column] = {
            "Decisions": "decisions",
            "Errors": "errors",
            "Their cost": lambda row: percent(row["cost"]),
            "Luck of all throws": lambda row: f"{row['luck']:+.2%}",
        }
        names: dict[str, Column] = {"Seat": "seat", "Agent": lambda row: printable(row["agent"])}
        yield Table(list(map(vars, self.players)), names, totals, title="In the race for the win")
        yield Paragraph(self._method())

    def _table_of_all_throws(self) -> Table:
        """`ludosim review --throws` adds this table to the summary."""
        return _throws_table(self.throws, "All throws")

    def _notable_throws(self) -> list[Throw]:
        """Pick the throws that mattered most, in the order of play. The win counts before any lower place."""
        ranked = sorted(self.throws, key=lambda throw: (throw.place, -abs(throw.luck)))
        return sorted(ranked[:_NOTABLE_THROWS], key=lambda throw: throw.step)

    def _method(self) -> str:
        if self.exact_from == 1 and all(throw.place == 1 for throw in self.throws):
            return EXACT
        words = estimate_words(self.depth, self.evaluator)
        if self.played_out_from:
            words += f" From step {self.played_out_from} on, they come from playouts to the end of the game."
        if self.exact_from:
            words += f" From step {self.exact_from} on, the endgame is solved and the figures are exact."
        return words

    def _json(self) -> dict[str, Any]:
        return asdict(self) | {"versions": versions()}


def _errors_table(errors: Sequence[Error]) -> Table:
    names: dict[str, Column] = {
        "Step": lambda error: str(error.step),
        "Seat": lambda error: error.seat,
        "Played": lambda error: move_with_end(error.played),
        "Better": lambda error: move_with_end(error.better),
        "Grade": lambda error: f"{error.grade} (late)" if error.late else error.grade,
    }
    return Table(errors, names, {"Cost": lambda error: _at(error.place, percent(error.cost))}, title="Errors")


def _throws_table(throws: Sequence[Throw], title: str) -> Table:
    names: dict[str, Column] = {
        "Step": lambda throw: str(throw.step),
        "Seat": lambda throw: throw.seat,
        "Throw": lambda throw: spelled(throw.faces),
    }
    luck = {"Thrower's luck": lambda throw: _at(throw.place, f"{throw.luck:+.2%}")}
    return Table(throws, names, luck, title=title)


def _at(place: int, figure: str) -> str:
    return figure if place == 1 else f"for {STAKES[place]}: {figure}"


def _graph(chances: Sequence[Sequence[float]]) -> str:
    """Draw the chances of winning in characters, up to the step at which the game is won."""
    last = next((step for step, by_seat in enumerate(chances) if by_seat == chances[-1]), 0)
    cells = [[" "] * _GRAPH_WIDTH for _ in range(_GRAPH_BANDS + 1)]
    for column in range(_GRAPH_WIDTH):
        for seat, chance in enumerate(chances[column * last // (_GRAPH_WIDTH - 1)]):
            row = cells[round(chance * _GRAPH_BANDS)]
            row[column] = str(seat) if row[column] == " " else "#"
    labels = ("" if band % 5 else f"{band / _GRAPH_BANDS:.0%}" for band in range(_GRAPH_BANDS + 1))
    lines = [f"{label:>4} |{''.join(row)}".rstrip() for label, row in zip(labels, cells, strict=True)]
    return "\n".join([*reversed(lines), f"      step 0{last:>{_GRAPH_WIDTH - 6}}"])


@public_function(ReviewOptions)
def review(options: ReviewOptions) -> Review:
    """Go through a game's `Record`: each seat's chances, the moves that were errors, and each throw's luck.

    For example:

        ludosim.review(ludosim.match(["heuristic", "random"], games=1, seed=1).replay(0)).errors
    """
    record = options.record
    if not isinstance(record, Record):
        raise InputError(f"a review needs a Record, such as Record.load(path), not {record!r}")
    searcher, states = expectimax(options.depth, options.evaluator), list(record.states())
    searcher.check_suits(record.rules)
    solved = earliest_endgame(states, searcher)
    endgames = {place_at_stake(states[solved[0]]): solved[1]} if solved else {}
    estimator_of = cache(lambda place: WinEstimator(record.rules, searcher, place, endgames.get(place)))
    ending_of = cache(lambda place: Ending(estimator_of(place)))
    estimator, ending = estimator_of(1), ending_of(1)
    luck, decisions = np.zeros(record.rules.players, np.int64), Counter[int]()
    if not record.start:  # a given start has no opening draw
        luck += opening_luck(ending if ending.covers(states[0]._position)[0] else estimator)[record.first]
    errors: list[Error] = []
    throws: list[Throw] = []
    inexact: list[int] = []  # the steps of the ending whose figures rest on playouts
    stages = _by_stage(record, states, ending)
    for (place, is_late), steps in stages.items():
        thrown = [each for each in steps if not isinstance(each.step, Move)]
        decided = [each for each in steps if len(each.state.moves) > 1]
        if not (thrown or decided):  # this stage needs no evaluator, and its own might have to learn first
            continue
        judge = ending_of(place) if is_late else estimator_of(place)
        by_throw = _luck_of(judge, thrown)
        for (number, state, faces), by_seat in zip(thrown, by_throw.tolist(), strict=True):
            throws.append(Throw(number, state.turn, faces, by_seat[state.turn] / UNIT, place))
        errors += _errors(judge, decided, record.timeouts)
        if is_late:
            inexact += [each.number for each in steps if not _is_exact(ending_of(place), each.state)]
        if place == 1:
            luck += by_throw.sum(axis=0)
            decisions.update(each.state.turn for each in decided)
    players = []
    for seat, agent in enumerate(record.agents):
        costs = [error.cost for error in errors if (error.seat, error.place) == (seat, 1)]
        own_luck = int(luck[seat]) / UNIT
        players.append(Player(seat, agent, decisions[seat], len(costs), sum(costs, 0.0), own_luck))
    late = [each.number for (_, is_late), steps in stages.items() if is_late for each in steps]
    exact_steps = [number for number in late if number > max(inexact, default=0)]
    if solved and solved[0] < len(record.steps):
        exact_steps.append(solved[0] + 1)
    return Review(
        estimator.evaluator,
        estimator.depth,
        _chances(estimator, ending, states),
        tuple(errors),
        tuple(throws),
        tuple(players),
        estimator.warnings,
        dict(record.rules),
        exact_from=min(exact_steps, default=None),
        played_out_from=late[0] if inexact else None,
    )


class _Played(NamedTuple):
    number: int  # from 1
    state: State  # before the step
    step: Any  # a move, or the faces of a throw


def _by_stage(record: Record, states: list[State], ending: Ending) -> dict[tuple[int, bool], list[_Played]]:
    """Group the steps by the place at stake and by whether the ending has begun, to judge them in batches."""
    stages, positions = defaultdict(list), positions_of(states)
    places, are_late = races_run(record.rules, positions) + 1, ending.covers(positions)
    for index, step in enumerate(record.steps):
        stages[int(places[index]), bool(are_late[index])].append(_Played(index + 1, states[index], step))
    return stages


def _chances(estimator: WinEstimator, ending: Ending, states: list[State]) -> tuple[tuple[float, ...], ...]:
    positions = positions_of(states)
    chances, is_late = estimator.chances(positions), ending.covers(positions)
    chances[is_late] = ending.chances(positions[is_late])
    return tuple(map(tuple, (chances / UNIT).tolist()))


def _is_exact(ending: Ending, state: State) -> bool:
    """Say whether the state's chances are exact, and the chances after each of its moves too."""
    return bool(ending.are_exact(positions_of([state, *map(state.play, state.moves)])).all())


def _luck_of(judge: Judge, thrown: list[_Played]) -> BySeat:
    faces = np.array([each.step for each in thrown], np.int64).reshape(-1, judge.rules.dice)
    return judge.luck(positions_of([each.state for each in thrown]), faces)


def _errors(judge: Judge, decided: list[_Played], timeouts: frozenset[int]) -> Iterator[Error]:
    children = [state.play(move) for _, state, _ in decided for move in state.moves]
    by_child = iter(judge.chances(positions_of(children)).tolist())
    for number, state, played in decided:
        chances = {move: next(by_child)[state.turn] for move in state.moves}
        better = max(chances, key=chances.__getitem__)
        cost = (chances[better] - chances[played]) / UNIT
        if grade := next((grade for grade, least in GRADES.items() if cost >= least), None):
            late = number in timeouts
            yield Error(number, state.turn, str(state), played, better, cost, judge.place, grade, late)
