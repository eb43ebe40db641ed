"""The options of `analyse` and `review`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from ludosim.arena.options import Seed
from ludosim.plumbing.options import Option, Options, Purpose, whole

if TYPE_CHECKING:
    from ludosim.game.record import Record
    from ludosim.game.state import State
    from ludosim.plumbing.progress import OnProgress

Depth = Annotated[int | None, Option("The depth of the search, as for the agent expectimax.", "N")]
Evaluator = Annotated[
    Any, Option("Judge by this: a file from `ludosim train`, or a plug-in with evaluate_batch.", "FILE")
]


@dataclass
class AnalyseOptions(Options):
    """Rank a position's moves by the chance of winning, and give each seat's chance.

    With neither rollouts nor an evaluator, a small endgame of two seats is solved, and the last turns under a
    turn limit are searched and played out to the end.
    """

    purpose = Purpose.GAMES

    state: Annotated[
        "State | str",
        Option(
            "The position, such as '0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 dice=6'.",
            "POSITION",
            is_argument=True,
            repeats=True,
        ),
    ]
    depth: Depth = None
    rollouts: Annotated[
        int | None,
        Option(
            "Play so many games after each move, for figures with intervals. The depth is then 1 by default.",
            "N",
            whole(2, 1_000_000),
        ),
    ] = None
    seed: Seed = None
    evaluator: Evaluator = None
    on_progress: Annotated[
        "OnProgress | None",
        Option("Is called with the rollouts done, their total and a few words.", flags=()),
    ] = None


@dataclass
class ReviewOptions(Options):
    """Judge a game: the chances of winning, each player's errors, and the luck of each throw."""

    purpose = Purpose.GAMES

    record: Annotated["Record", Option("The game.")]
    depth: Depth = None
    evaluator: Evaluator = None
