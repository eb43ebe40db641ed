"""The options of `handicap`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ludosim.arena.options import game_count
from ludosim.plumbing.options import Option, Purpose
from ludosim.runs.config.keys import BaseRules, StudyOptions


@dataclass
class HandicapOptions(StudyOptions):
    """Find the simplest head start that makes two players even, and confirm it on fresh dice."""

    kind, purpose = "handicap", Purpose.RULES

    strong: Annotated[
        Any, Option("The better agent. It has seat 0, or that seat's team.", "STRONG", is_argument=True)
    ]
    weak: Annotated[
        Any, Option("The agent that gets the head start. It has the other seats.", "WEAK", is_argument=True)
    ]
    _: KW_ONLY
    rules: BaseRules = "classic"
    games: Annotated[
        int | None,
        game_count(
            "The games that confirm the head start: 20,000, or fewer with several dice or a plug-in. The "
            "search takes about twelve times as many."
        ),
    ] = None
