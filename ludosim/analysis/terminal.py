"""Analyses and reviews, for the terminal."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from ludosim.analysis.position import Analysis
from ludosim.analysis.review import Review
from ludosim.arena.result import MatchResult
from ludosim.report.terminal import console, print_warnings, table
from ludosim.report.wording import number, percent, shown
from ludosim.rules.rules import spelled

_STAKES = {1: "winning", 2: "second place", 3: "third place"}
_GRAPH_WIDTH, _GRAPH_BANDS = 70, 20
_NOTABLE_THROWS = 8


def print_analysis(analysis: Analysis) -> None:
    out, heading = console(), f"chance of {_STAKES[analysis.place]}"
    out.print(Text(analysis.position, "bold"), soft_wrap=True)
    if analysis.moves:
        rows = [
            (each.move, _figure(vars(each), "chance"), _figure(vars(each), "cost") if rank else "")
            for rank, each in enumerate(analysis.moves)
        ]
        out.print(table([f"move of seat {analysis.turn}"], [heading, "below the best"], rows))
        heading += " after the best move"
    out.print(
        table(["seat"], [heading], [(each.seat, _figure(vars(each), "chance")) for each in analysis.seats])
    )
    print_warnings(analysis.warnings)
    if not analysis.rollouts:
        out.print(_estimates(analysis.depth, analysis.evaluator))
        return
    out.print(
        f"{analysis.rollouts:,} luck-adjusted rollouts{' of each move' * bool(analysis.moves)}, with 95% "
        f"intervals; seed {analysis.seed}.\nEvery seat was played by expectimax:depth={analysis.depth} "
        f"with the evaluator {analysis.evaluator}."
    )
    if analysis.unfinished:
        out.print(f"{analysis.unfinished:,} rollouts did not end, and count as the evaluator judged them.")


def _figure(row: Mapping[str, Any], name: str) -> str:
    """Its bounds may be negative, so no dash parts them."""
    value, low, high = (row[name + ending] for ending in ("", "_low", "_high"))
    return percent(value) + (
        "" if low is None or math.isnan(low) else f" ({100 * low:.2f} to {100 * high:.2f})"
    )


def _estimates(depth: int, evaluator: str) -> str:
    return f"These are estimates, by a search of depth {depth} with the evaluator {evaluator}."


def print_luck_adjusted(result: MatchResult) -> None:
    rows = [
        (
            row["agent"],
            _figure(row, "win_rate"),
            _figure(row, "luck_adjusted_win_rate"),
            number(row["luck_adjusted_saving"], 1),
        )
        for row in result._rows["standings"]
    ]
    console().print(table(["agent"], ["win rate (95%)", "luck-adjusted (95%)", "times fewer games"], rows))


def print_review(review: Review, every_throw: bool) -> None:
    out = console()
    out.print(Text("Chance of winning, by seat (# where seats meet)", "bold"))
    out.print(_graph(review.chances), soft_wrap=True)
    out.print(Text("\nErrors" if review.errors else "\nNo errors\n", "bold"))
    errors = [
        (
            each.step,
            each.seat,
            each.played,
            each.better,
            each.grade + " (late)" * each.late,
            _at(each.place, percent(each.cost)),
        )
        for each in review.errors
    ]
    if errors:
        out.print(table(["step", "seat", "played", "better", "grade"], ["cost"], errors))
    notable = sorted(review.throws, key=lambda throw: (throw.place, -abs(throw.luck)))[:_NOTABLE_THROWS]
    throws = [
        (each.step, each.seat, spelled(each.faces), _at(each.place, f"{each.luck:+.2%}"))
        for each in review.throws
        if every_throw or each in notable
    ]
    out.print(Text("Throws" if every_throw else "The throws that mattered most (--throws lists all)", "bold"))
    out.print(table(["step", "seat", "throw"], ["thrower's luck"], throws))
    totals = [
        (each.seat, shown(each.agent), each.decisions, each.errors, percent(each.cost), f"{each.luck:+.2%}")
        for each in review.players
    ]
    out.print(Text("In the race for the win", "bold"))
    out.print(table(["seat", "agent"], ["decisions", "errors", "their cost", "luck of all throws"], totals))
    out.print(_estimates(review.depth, review.evaluator))
    print_warnings(review.warnings)


def _at(place: int, figure: str) -> str:
    return figure if place == 1 else f"for {_STAKES[place]}: {figure}"


def _graph(chances: Sequence[Sequence[float]]) -> str:
    """It ends where the game is won."""
    last = next((step for step, by_seat in enumerate(chances) if by_seat == chances[-1]), 0)
    cells = [[" "] * _GRAPH_WIDTH for _ in range(_GRAPH_BANDS + 1)]
    for column in range(_GRAPH_WIDTH):
        for seat, chance in enumerate(chances[column * last // (_GRAPH_WIDTH - 1)]):
            row = cells[round(chance * _GRAPH_BANDS)]
            row[column] = str(seat) if row[column] == " " else "#"
    labels = (f"{band / _GRAPH_BANDS:.0%}" * (band % 5 == 0) for band in range(_GRAPH_BANDS + 1))
    lines = [f"{label:>4} |{''.join(row)}".rstrip() for label, row in zip(labels, cells, strict=True)]
    return "\n".join([*reversed(lines), f"      step 0{last:>{_GRAPH_WIDTH - 6}}"])
