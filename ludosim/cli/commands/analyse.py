"""`ludosim analyse`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import ludosim
from ludosim.analysis.options import AnalyseOptions
from ludosim.arena.options import RULES
from ludosim.cli.flags import Json
from ludosim.cli.output import print_result, print_warnings
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import split_list, whole_number
from ludosim.plumbing.options import Option, switch

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules


def _faces(text: str) -> tuple[int, ...]:
    with located("a face"):
        return tuple(whole_number(face, 1, 6) for face in split_list(text))


@dataclass(kw_only=True)
class AnalyseFlags(AnalyseOptions):
    __doc__ = AnalyseOptions.__doc__

    throw: Annotated[
        tuple[int, ...] | None,
        Option("Throw this first: 6, or 3,5.", "FACES", _faces, flags=("--throw", "--roll", "--dice")),
    ] = None
    rules: Annotated["Rules | None", RULES._replace(meaning="The rules, if the position names none.")] = None
    board: Annotated[bool, switch("Draw the board too.")] = False
    json: Json = False


def analyse(flags: AnalyseFlags) -> None:
    from ludosim.game.narration import no_move_words
    from ludosim.plumbing.progress import progress_bar

    state = ludosim.State.parse(" ".join(flags.state), flags.rules)  # type: ignore[arg-type]
    if 6 in state.dice and not state.sixes:
        print_warnings(
            ["this 6 earns no throw, and is no part of a run of sixes; if it should, write --throw 6"]
        )
    if flags.throw is not None:
        with located("throw"):
            if state.moves:
                raise InputError(
                    "the position already has dice or a bonus to play; leave out one or the other"
                )
            before, state = state, state.roll(*flags.throw)
        if not state.moves:
            print_warnings(
                [f"{no_move_words(before, flags.throw)}; the position after that throw is analysed"]
            )
    with progress_bar() as on_progress:
        found = ludosim.analyse(state, flags.depth, flags.rollouts, flags.seed, flags.evaluator, on_progress)
    if flags.board and not flags.json:
        print(state.picture(), end="\n\n")
    print_result(found, flags.json)
