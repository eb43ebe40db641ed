"""A game, step by step, for the terminal and as JSON."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from ludosim.game.narration import no_move_words
from ludosim.game.record import Record, Step
from ludosim.game.state import State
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
        pieces = "/".join(map(spelled, state.pieces))
        action = f"throws {spelled(step)}" if isinstance(step, tuple) else f"  moves {step} at {pieces}"
        note = ", at random, being late" if number in late else ""
        if isinstance(step, tuple) and not state.roll(*step).moves:
            note = f": {no_move_words(state, step)}"
        print(f"{number:4} seat {state.turn} ({printable(agents[state.turn])}) {action}{note}", flush=True)
        if boards and not isinstance(step, tuple):
            print(f"\n{state.play(step).picture()}\n")


def print_places(agents: Sequence[str], places: Iterable[int]) -> None:
    by_seat = zip(agents, places, strict=False)
    print("Places:", ", ".join(f"{printable(agent)} {place or 'unfinished'}" for agent, place in by_seat))


def print_record(record: Record, boards: bool) -> None:
    print(f"Rules: {record.rules}")
    print_steps(zip(record.states(), record.steps, strict=False), record.agents, record.timeouts, boards)
    print_places(record.agents, record.places)


def record_data(record: Record) -> dict[str, Any]:
    steps = [{"throw": step} if isinstance(step, tuple) else asdict(step) for step in record.steps]
    return vars(record) | {"rules": dict(record.rules), "steps": steps, "timeouts": sorted(record.timeouts)}
