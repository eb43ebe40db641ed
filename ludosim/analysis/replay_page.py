"""A game as one self-contained page to step through.

The page holds each distinct mark and sentence once, and for each step only the marks that come or go.
"""

import hashlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from ludosim.analysis.review import GRADES, Error, Review
from ludosim.game.drawing.colours import in_colours, seat_colour
from ludosim.game.drawing.marks import badge, piece_marks, svg, trail_mark
from ludosim.game.drawing.text_board import count_words
from ludosim.game.narration import move_words, step_marks
from ludosim.game.record import Record
from ludosim.game.route import route_of
from ludosim.game.state import State, deciding_scores
from ludosim.game.story import story_of
from ludosim.report.templating import template
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

_GRAPH_POINTS, _GRAPH_HEIGHT = 600, 1000


def replay_page(record: Record, review: Review | None = None) -> str:
    """With a review, the page also shows the chances of winning, the errors and the luck."""
    with in_colours(record.rules, record.colours):
        return _page(record, review)


def _page(record: Record, review: Review | None) -> str:
    rules, states = record.rules, list(record.states())
    frames, words = _frames(record, states), story_of(record, states)
    notes = [""] * len(states)
    for throw in review.throws if review else ():
        notes[throw.step] = f"Luck: {_points(throw.luck)} percentage points{_stake(throw.place)}."
    for error in review.errors if review else ():
        before = states[error.step - 1]
        frames[error.step - 1].append(trail_mark(rules, route_of(before, error.better), advised=True))
        notes[error.step - 1] += f" {_error_words(before, error)}"
    marks = sorted({mark for frame in frames for mark in frame}, key=lambda mark: ("data-seat" in mark, mark))
    timeline = {
        "changes": _changes(frames, marks),
        "words": _deduplicated(words),
        "notes": _deduplicated(notes),
    }
    counts = ["; ".join(count_words(rules, state._layout())) for state in states]
    if any(counts):
        timeline["counts"] = _deduplicated(counts)
    if deciding_scores(states[0]):
        timeline["totals"] = list(map(deciding_scores, states))
    if review:
        timeline["chances"] = np.rint(1000 * np.array(review.chances)).astype(int).tolist()
    colours = [seat_colour(rules, seat) for seat in range(rules.players)]
    return template("ludosim.analysis", "replay.html").render(
        record=record,
        review=review,
        method=review._method() if review else "",
        colours=colours,
        badges=list(map(badge, colours)),
        board=svg(rules, frames[0]),
        marks="\n".join(marks),
        timeline=timeline,
        bands=list(_bands(rules, review.chances)) if review else [],
        throws=review._notable_throws() if review else [],
        grades=GRADES,
        points=_points,
        stake=_stake,
        policy=content_policy(),
        style=_asset("replay.css"),
        script=_asset("replay.js"),
    )


def content_policy() -> str:
    """The page may run its own script and style, and load nothing."""
    script, style = (
        b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()
        for name in ("replay.js", "replay.css")
    )
    return f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:"


@cache
def _asset(name: str) -> str:
    return template("ludosim.analysis", name).render()


def _frames(record: Record, states: list[State]) -> list[list[str]]:
    extras = [states[0]._turn_marks(), *map(step_marks, states, record.steps, states[1:])]
    pieces = cache(lambda pieces: piece_marks(record.rules, pieces))
    return [[*extra, *pieces(state.pieces)] for state, extra in zip(states, extras, strict=True)]


def _changes(frames: list[list[str]], marks: list[str]) -> list[list[int]]:
    numbers = {mark: number for number, mark in enumerate(marks)}
    return [sorted(numbers[mark] for mark in {*old} ^ {*new}) for old, new in pairwise([[], *frames])]


def _deduplicated(sentences: list[str]) -> dict[str, Any]:
    numbers = {sentence: number for number, sentence in enumerate(dict.fromkeys(sentences))}
    return {"table": list(numbers), "steps": [numbers[sentence] for sentence in sentences]}


def _points(chance: float) -> str:
    return f"{100 * chance:+z.1f}"


def _stake(place: int) -> str:
    return f" for place {place}" if place > 1 else ""


def _error_words(before: State, error: Error) -> str:
    return (
        f"The next move, {move_words(before, error.played)}, costs {100 * error.cost:.1f} percentage points"
        f"{_stake(error.place)} ({error.grade}). Better, in gold: {move_words(before, error.better)}."
    )


def _bands(rules: Rules, chances: Sequence[Sequence[float]]) -> Iterator[dict[str, Any]]:
    """The graph stacks each side's share from the top: a band is all that lies below its upper edge."""
    sides = Sides.of(rules)
    steps = np.unique(np.linspace(0, len(chances) - 1, _GRAPH_POINTS).round().astype(int))
    shares = np.array(chances)[steps, : sides.count]
    tops = np.rint(_GRAPH_HEIGHT * (shares.cumsum(axis=1) - shares)).astype(int)
    for side in range(sides.count):
        edge = " ".join(f"{step} {top}" for step, top in zip(steps, tops[:, side], strict=True))
        colours = [seat_colour(rules, seat) for seat in sides.seats_of(side)]
        yield {
            "path": f"M{edge}V{_GRAPH_HEIGHT}H0Z",
            "colour": colours[0],
            "label": " and ".join(colour.name for colour in colours),
            "middle": f"{100 * (shares[0, :side].sum() + shares[0, side] / 2):.1f}%",
        }
