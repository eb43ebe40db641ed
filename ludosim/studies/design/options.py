"""The options of `design`."""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Annotated, Any

from ludosim.arena.options import game_count
from ludosim.plumbing.inputs import folded
from ludosim.plumbing.options import Option, Purpose, Settings, as_settings, whole
from ludosim.runs.config.keys import BaseRules, KeepGames, one_or_more
from ludosim.runs.config.tables import plain
from ludosim.studies.balance.options import TimedOptions


class Stage(StrEnum):
    SCREENING = "screening"
    SECOND_SCREENING = "second screening"
    TRIAL = "trial"
    FINAL = "final"


def _table(given: object) -> dict[str, Any]:
    return dict(plain(as_settings(given)))


def _values_by_field(given: object) -> dict[str, Any]:
    """A bare FIELD stands for FIELD=*, which means the values that a survey tries."""
    texts = [given] if isinstance(given, str) else given
    if isinstance(texts, list | tuple):
        texts = [each if "=" in str(each) else f"{each}=*" for each in texts]
    return _table(texts)


@dataclass
class DesignOptions(TimedOptions):
    """Search the rules for a mode with the length, fairness and skill that you want.

    With nothing to vary, it describes one mode. The results go to runs/design.
    """

    kind, purpose = "design", Purpose.RULES

    rules: BaseRules = "classic"
    _: KW_ONLY
    vary: Annotated[
        Settings,
        Option(
            "The values to try, or a range such as 10..30. A bare FIELD tries the usual values.",
            "FIELD=A,B",
            _values_by_field,
            repeats=True,
        ),
    ] = None
    want: Annotated[
        Settings,
        Option(
            "A range that the mode must have, such as minutes=7..9, or comebacks=10%.. for at least that.",
            "MEASURE=LOW..HIGH",
            _table,
            repeats=True,
        ),
    ] = None
    maximise: Annotated[
        str | None,
        Option(
            "What to make as large as can be. Default: skill.",
            "MEASURE",
            folded,
            flags=("--maximise", "--maximize"),
        ),
    ] = None
    minimise: Annotated[
        str | None,
        Option(
            "What to make as small as can be instead.", "MEASURE", folded, flags=("--minimise", "--minimize")
        ),
    ] = None
    agent: Annotated[
        Any,
        Option(
            "Who plays the modes, such as a file from `ludosim imitate`. Skill is still the strong player's.",
            "AGENT",
            one_or_more,
            key="agents",
        ),
    ] = ()
    screen_games: Annotated[
        int,
        Option(
            "The games in each match of the first screening. Later stages grow with it.",
            "N",
            whole(30, 1_000_000),
        ),
    ] = 400
    trials: Annotated[int, Option("The most candidates whose rules are learned.", "N", whole(1, 1000))] = 20
    games: Annotated[
        int | None,
        game_count("The games in each match of a finalist. By default, short modes get more.")._replace(
            may_change=True
        ),
    ] = None
    keep_games: KeepGames = False
