"""A whole record in plain words, from who begins to how it ends."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ludosim.game.drawing.colours import seat_colour
from ludosim.game.narration import opening_words, step_words, winner_words
from ludosim.game.record import Record
from ludosim.game.state import State, earned_places
from ludosim.report.wording import printable

_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth"}


def story_of(record: Record, states: Sequence[State]) -> list[str]:
    """Return what is to be said at each of the record's `states`."""
    names = [_name(record, seat) for seat in range(record.rules.players)]
    opening = opening_words(record.rules, record.first, record.opening)
    story = [f"From a given position. {opening}" if record.start else opening]
    for number, (step, (before, after)) in enumerate(zip(record.steps, pairwise(states), strict=True), 1):
        words = step_words(before, step, after, late=number in record.timeouts)
        story.append(" ".join([words, *_outcomes(before, after, names)]))
    if record.resigned is not None:
        story[-1] += f" {names[record.resigned]} resigns."
    elif not states[-1].over:
        story[-1] += " The record ends here, with the game unfinished."
    return story


def _name(record: Record, seat: int) -> str:
    colour, agent = seat_colour(record.rules, seat).name, printable(record.agents[seat])
    return colour if agent.lower() == colour.lower() else f"{colour} ({agent})"


def _outcomes(before: State, after: State, names: Sequence[str]) -> Iterator[str]:
    if after.turns_left == 0:  # The step's own words have told who won.
        return
    if after.over:
        yield f"The game is over: {winner_words(after, names)}."
        return
    for name, had, has in zip(names, earned_places(before), earned_places(after), strict=True):
        if has and not had:
            yield f"{name} takes {_ORDINALS[has]} place."
