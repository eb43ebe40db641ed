"""The options of `guide`."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ludosim.arena.options import game_count
from ludosim.plumbing.options import Option, Purpose, as_path
from ludosim.runs.config.keys import BaseRules, KeepGames, StudyOptions, one_or_more


def _files(given: object) -> list[Path]:
    return list(map(as_path, one_or_more(given)))


@dataclass
class GuideOptions(StudyOptions):
    """Write a strategy guide for any rules, as guide.html and guide.md.

    They go to runs/guide, with the figures and the CSV file behind each.
    """

    kind, purpose = "guide", Purpose.RULES

    rules: BaseRules = "classic"
    _: KW_ONLY
    claim: Annotated[
        Any,
        Option("Test the advice in this file of your own too.", "FILE", _files, repeats=True, key="claims"),
    ] = ()
    games: Annotated[
        int | None, game_count("The games in each match: 20,000. With 1,000, a rough guide takes seconds.")
    ] = None
    keep_games: KeepGames = False
