"""`ludosim analyse`."""

from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Json, Seed, Settings, rules_from
from ludosim.cli.output import print_json, print_parts, print_warnings
from ludosim.cli.records import Depth, Evaluator
from ludosim.errors import InputError, located


def analyse(
    position: Annotated[list[str], Argument(help="Such as '0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 turn=0'.")],
    throw: Annotated[
        str | None,
        Option("--throw", "--roll", "--dice", metavar="FACES", help="Throw this first: 6, or 3,5."),
    ] = None,
    preset: Annotated[
        str | None, Option("--rules", metavar="PRESET", help="The preset, if the position names none.")
    ] = None,
    settings: Settings = None,
    depth: Depth = None,
    rollouts: Annotated[
        str | None, Option(metavar="N", help="Play so many games after each move, for intervals.")
    ] = None,
    seed: Seed = None,
    evaluator: Evaluator = None,
    board: Annotated[bool, Option("--board", help="Draw the board too.")] = False,
    json: Json = False,
) -> None:
    """Rank the moves for a throw by the chance of winning, by search or by rollouts.

    With no throw to play, give each seat's chance.
    """
    from dataclasses import asdict

    from ludosim.analysis.parts import analysis_parts
    from ludosim.analysis.position import analyse
    from ludosim.game.state import State
    from ludosim.inputs import split_list
    from ludosim.progress import progress_bar
    from ludosim.version import versions

    state = State.parse(
        " ".join(position), rules_from(preset or "classic", settings) if preset or settings else None
    )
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
            state = state.roll(*split_list(throw))  # type: ignore[arg-type]
        if not state.moves:
            print_warnings(["that throw allows no move, so the position after it is analysed"])
    with progress_bar() as on_progress:
        found = analyse(state, depth, rollouts, seed, evaluator, on_progress)  # type: ignore[arg-type]
    if json:
        print_json(asdict(found) | {"rules": dict(state.rules), "versions": versions()})
        return
    if board:
        print(state.picture(), end="\n\n")
    print_parts(analysis_parts(found))
    print_warnings(found.warnings)
