"""A game, step by step, for the terminal and as JSON."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from ludosim.engine.rulebook import compiled_rules
from ludosim.game.drawing.text_board import count_words
from ludosim.game.move import Move, Step
from ludosim.game.narration import no_move_words, winner_words
from ludosim.game.record import Record
from ludosim.game.route import route_of
from ludosim.game.state import State, deciding_scores
from ludosim.report.wording import printable
from ludosim.rules.rules import spelled


def print_steps(
    steps: Iterable[tuple[State, Step]],
    agents: Sequence[str],
    late: Container[int] = (),
    boards: bool = False,
) -> None:
    """Each is printed as it comes, so those before a fault are seen."""
    for number, (state, step) in enumerate(steps, 1):
        after = state.play(step) if isinstance(step, Move) else state.roll(*step)
        if isinstance(step, Move):
            action = f"  moves {step} at {'/'.join(map(spelled, state.pieces))}{_flight_words(state, step)}"
        else:
            outcome = "" if after.moves else f": {no_move_words(state, step)}"
            action = f"throws {spelled(step)}{outcome}"
        note = ", at random, being late" if number in late else ""
        print(f"{number:4} seat {state.turn} ({printable(agents[state.turn])}) {action}{note}", flush=True)
        if boards and isinstance(step, Move):
            print(f"\n{after.picture()}\n")
        if after.over or after.turns_left != state.turns_left:
            _print_standing(after)


def _flight_words(state: State, move: Move) -> str:
    route = route_of(state, move)
    flights = {
        "bounces back to": route.bounced_to,
        "jumps to": route.jumped_to,
        "is repelled to": route.repelled_to,
        "goes home to": route.promoted_to,
    }
    return "".join(f", {words} {place}" for words, place in flights.items() if place is not None)


def _print_standing(state: State) -> None:
    if totals := deciding_scores(state):
        parts = [f"{state.rules.ranking} {'/'.join(map(str, totals))}"]
        parts += count_words(state.rules, state._layout())
        if state.over:
            parts.append(winner_words(state, [f"seat {seat}" for seat in range(state.rules.players)]))
        print(f"{'':4} {'; '.join(parts)}", flush=True)


def print_places(agents: Sequence[str], places: Iterable[int]) -> None:
    by_seat = zip(agents, places, strict=False)
    print("Places:", ", ".join(f"{printable(agent)} {place or 'unfinished'}" for agent, place in by_seat))


def print_record(record: Record, boards: bool) -> None:
    print(f"Rules: {record.rules}")
    if record.start:
        print(f"Start: {record.start}")
    print_steps(zip(record.states(), record.steps, strict=False), record.agents, record.timeouts, boards)
    if record.resigned is not None:
        print(f"{'':4} seat {record.resigned} ({printable(record.agents[record.resigned])}) resigns")
    print_places(record.agents, record.places)


def record_data(record: Record) -> dict[str, Any]:
    """A move's `end`, and `start`, `colours` and `resigned`, are there only if they can say something."""
    steps = [{"throw": step} if isinstance(step, tuple) else asdict(step) for step in record.steps]
    if not compiled_rules(record.rules)[0]["diverts"]:
        steps = [{name: value for name, value in step.items() if name != "end"} for step in steps]
    data = vars(record) | {
        "rules": record.rules.model_dump(),
        "steps": steps,
        "timeouts": sorted(record.timeouts),
    }
    if start := data.pop("start"):
        data["start"] = str(start)
    if not record.colours:
        del data["colours"]
    if record.resigned is None:
        del data["resigned"]
    return data
