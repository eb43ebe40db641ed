"""Analyses and reviews, as parts of output."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.report.display import Heading, Paragraph, Part, TextTable
from ludosim.report.wording import percent, printable, rate_with_interval
from ludosim.rules.board import YARD
from ludosim.rules.rules import spelled
from ludosim.rules.sides import Sides

if TYPE_CHECKING:
    from ludosim.analysis.position import Analysis
    from ludosim.analysis.review import Review, Throw

_EXACT = "These figures are exact: the endgame is solved, with best play by every seat."
_STAKES = {1: "winning", 2: "second place", 3: "third place"}
_GRAPH_WIDTH, _GRAPH_BANDS = 70, 20
_NOTABLE_THROWS = 8


def analysis_parts(analysis: "Analysis") -> Iterator[Part]:
    heading = f"chance of {_STAKES[analysis.place]}"
    yield Heading(analysis.position)
    if analysis.moves:
        moves = [
            (
                _with_end(row["move"]),
                rate_with_interval(row, "chance"),
                rate_with_interval(row, "cost") if rank else "",
            )
            for rank, row in enumerate(map(vars, analysis.moves))
        ]
        yield TextTable([f"move of seat {analysis.turn}"], [heading, "below the best"], moves)
        heading += " after the best move"
    seats = [(each.seat, rate_with_interval(vars(each), "chance")) for each in analysis.seats]
    yield TextTable(["seat"], [heading], seats)
    if Sides.of(State.parse(analysis.position).rules).may_share_a_win:
        yield "A place that is shared counts in part: as a half, if two sides share it."
    if not analysis.rollouts:
        yield Paragraph(search_method(analysis))
        return
    yield Paragraph(
        f"{analysis.rollouts:,} luck-adjusted rollouts{' of each move' if analysis.moves else ''}, with 95% "
        f"intervals; seed {analysis.seed}.\nEvery seat was played by expectimax:depth={analysis.depth} "
        f"with the evaluator {analysis.evaluator}."
    )
    if analysis.unfinished:
        yield f"{analysis.unfinished:,} rollouts did not end, and count as the evaluator judged them."


def _with_end(move: Move) -> str:
    """The notation gives only the target."""
    if move.end == move.target:
        return str(move)
    return f"{move}, then {'the yard' if move.end == YARD else move.end}"


def _estimates(depth: int, evaluator: str) -> str:
    return f"These are estimates, by a search of depth {depth} with the evaluator {evaluator}."


def search_method(analysis: "Analysis") -> str:
    """Of one that had no rollouts."""
    if analysis.exact:
        return _EXACT
    if analysis.margin is None:
        return _estimates(analysis.depth, analysis.evaluator)
    points = max(math.ceil(1000 * analysis.margin), 1) / 10
    return (
        "These are estimates, by a search and then playouts to the end of the game with the evaluator "
        f"{analysis.evaluator}.\nThe luck of the playouts gives them a 95% margin of up to {points} points."
    )


def review_method(review: "Review") -> str:
    if review.exact_from == 1 and all(throw.place == 1 for throw in review.throws):
        return _EXACT
    words = _estimates(review.depth, review.evaluator)
    if review.played_out_from:
        words += f" From step {review.played_out_from} on, they come from playouts to the end of the game."
    if review.exact_from:
        words += f" From step {review.exact_from} on, the endgame is solved and the figures are exact."
    return words


def notable_throws(review: "Review") -> list["Throw"]:
    """The throws that mattered most, in the order of play. The win counts before any lower place."""
    ranked = sorted(review.throws, key=lambda throw: (throw.place, -abs(throw.luck)))
    return sorted(ranked[:_NOTABLE_THROWS], key=lambda throw: throw.step)


def review_parts(review: "Review", every_throw: bool) -> Iterator[Part]:
    errors = [
        (
            each.step,
            each.seat,
            _with_end(each.played),
            _with_end(each.better),
            f"{each.grade} (late)" if each.late else each.grade,
            _at(each.place, percent(each.cost)),
        )
        for each in review.errors
    ]
    yield Heading("Errors" if errors else "No errors")
    yield TextTable(["step", "seat", "played", "better", "grade"], ["cost"], errors) if errors else ""
    throws = [
        (each.step, each.seat, spelled(each.faces), _at(each.place, f"{each.luck:+.2%}"))
        for each in (review.throws if every_throw else notable_throws(review))
    ]
    yield Heading("Throws" if every_throw else "The throws that mattered most (--throws lists all)")
    yield TextTable(["step", "seat", "throw"], ["thrower's luck"], throws)
    totals = [
        (row.seat, printable(row.agent), row.decisions, row.errors, percent(row.cost), f"{row.luck:+.2%}")
        for row in review.players
    ]
    yield Heading("In the race for the win")
    yield TextTable(["seat", "agent"], ["decisions", "errors", "their cost", "luck of all throws"], totals)
    yield Paragraph(review_method(review))


def _at(place: int, figure: str) -> str:
    return figure if place == 1 else f"for {_STAKES[place]}: {figure}"


def chances_graph(chances: Sequence[Sequence[float]]) -> str:
    """In characters, for a terminal. It ends where the game is won."""
    last = next((step for step, by_seat in enumerate(chances) if by_seat == chances[-1]), 0)
    cells = [[" "] * _GRAPH_WIDTH for _ in range(_GRAPH_BANDS + 1)]
    for column in range(_GRAPH_WIDTH):
        for seat, chance in enumerate(chances[column * last // (_GRAPH_WIDTH - 1)]):
            row = cells[round(chance * _GRAPH_BANDS)]
            row[column] = str(seat) if row[column] == " " else "#"
    labels = ("" if band % 5 else f"{band / _GRAPH_BANDS:.0%}" for band in range(_GRAPH_BANDS + 1))
    lines = [f"{label:>4} |{''.join(row)}".rstrip() for label, row in zip(labels, cells, strict=True)]
    return "\n".join([*reversed(lines), f"      step 0{last:>{_GRAPH_WIDTH - 6}}"])
