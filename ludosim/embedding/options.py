"""The options of `embed`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ludosim.arena.options import LINEUP, AnyRules, Jobs
from ludosim.plumbing.options import Option, Options, PathLike, Purpose, as_path, switch


@dataclass
class EmbedOptions(Options):
    """Write agents as a module for a web or mobile app, which needs no Python.

    For example: ludosim embed easy=ladder/level-30.toml hard=expectimax --set players=2 --out bot
    """

    purpose = Purpose.LEARNING

    agents: Annotated[
        Any,
        LINEUP._replace(
            meaning="The agents, such as heuristic, expectimax or easy=ladder/level-30.toml. "
            "The app names each by its label."
        ),
    ]
    rules: AnyRules = "classic"
    _: KW_ONLY
    out: Annotated[PathLike, Option("The folder to write.", "DIR", as_path)] = "bot"
    force: Annotated[bool, switch("Replace the module that the folder holds.")] = False
    jobs: Jobs = None
