"""`ludosim analyse`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Depth, Evaluator, Json, Seed, Settings, option, rules_from
from ludosim.cli.output import print_result, print_warnings
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.progress import progress_bar


def analyse(
    position: Annotated[list[str], Argument(help="Such as '0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 turn=0'.")],
    throw: str | None = option("--throw --roll --dice FACES", "Throw this first: 6, or 3,5."),
    preset: str | None = option("--rules PRESET", "The preset, if the position names none."),
    settings: Settings = None,
    depth: Depth = None,
    rollouts: str | None = option("N", "Play so many games after each move, for intervals."),
    seed: Seed = None,
    evaluator: Evaluator = None,
    board: bool = option("--board", "Draw the board too.", False),
    json: Json = False,
) -> None:
    """Rank the moves for a throw by the chance of winning, by search or by rollouts.

    With no throw to play, give each seat's chance.
    """
    from ludosim.analysis.position import analyse
    from ludosim.game.narration import no_move_words
    from ludosim.game.state import State
    from ludosim.plumbing.inputs import split_list, whole_number

    rules = rules_from(preset or "classic", settings) if preset or settings else None
    state = State.parse(" ".join(position), rules)
    if 6 in state.dice and not state.sixes:
        print_warnings(
            ["this 6 earns no throw, and is no part of a run of sixes; if it should, write --throw 6"]
        )
    if throw is not None:
        with located("--throw"):
            if state.moves:
                raise InputError(
                    "the position already has dice or a bonus to play; leave out one or the other"
                )
            with located("a face"):
                faces = tuple(whole_number(face, 1, 6) for face in split_list(throw))
            before, state = state, state.roll(*faces)
        if not state.moves:
            print_warnings([f"{no_move_words(before, faces)}; the position after that throw is analysed"])
    with progress_bar() as on_progress:
        found = analyse(state, depth, rollouts, seed, evaluator, on_progress)  # type: ignore[arg-type]
    if board and not json:
        print(state.picture(), end="\n\n")
    print_result(found, json)
