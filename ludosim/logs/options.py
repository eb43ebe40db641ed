"""The options of `read_games`, `review_games`, `imitate` and `audit_dice`."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from ludosim.analysis.options import Evaluator
from ludosim.arena.options import MAX_GAMES, Force, Jobs, checked_rules
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded
from ludosim.plumbing.options import (
    Option,
    Options,
    PathLike,
    Purpose,
    Settings,
    as_path,
    as_settings,
    whole,
)

if TYPE_CHECKING:
    from ludosim.rules.rules import Rules


def _headings_by_role(given: object) -> object:
    """The command gives a list of ROLE=HEADING, in which a role may come several times."""
    if not isinstance(given, list):
        return given
    headings: dict[str, list[str]] = {}
    for each in given:
        role, equals, heading = str(each).partition("=")
        if not equals:
            raise InputError(f"{each!r} is not ROLE=HEADING, such as player=user_id")
        headings.setdefault(folded(role), []).append(heading)
    return headings


def _names(given: object) -> list[str]:
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not (names := [str(name).strip() for name in several]):
        raise InputError("the list is empty; name a player, or leave it out for all")
    return names


def _toml_path(given: object) -> Path:
    if (path := as_path(given)).suffix.lower() != ".toml":
        raise InputError(f"must end in .toml, so that it can be named as an agent; not {str(path)!r}")
    return path


_COLUMNS = Option(
    "The heading of a log's column that has the game, player, dice, source or target.",
    "ROLE=HEADING",
    _headings_by_role,
    repeats=True,
    flags=("--column",),
)
_RULES = Option(
    "A log's rules. With only a preset's name, the log gives the number of players. Default: classic.",
    "PRESET",
)

Columns = Annotated[Mapping[str, Any] | None, _COLUMNS]
LogRules = Annotated["Rules | str | None", _RULES]
Set = Annotated[Settings, Option("Change a field of the rules.", "FIELD=VALUE", as_settings, repeats=True)]
AnyGames = Annotated[
    Any,
    Option(
        "A log, a run folder, or records. In Python also `Games`, a DataFrame, a `MatchResult` or a `Run`.",
        "GAMES",
        is_argument=True,
        repeats=True,
    ),
]
Players = Annotated[
    Any, Option("Take only this player's moves.", "NAME", _names, repeats=True, flags=("--player",))
]
First = Annotated[
    int | None,
    Option(
        "Take only the first so many games, or of a run so many from each match.", "N", whole(1, MAX_GAMES)
    ),
]
Variant = Annotated[str | None, Option("The variant of a run, if it has several.", "LABEL")]


@dataclass
class ReadGamesOptions(Options):
    purpose = Purpose.GAMES

    log: Annotated[Any, Option("A file of CSV, JSON lines or Parquet, or a DataFrame.")]
    rules: LogRules = None
    _: KW_ONLY
    set: Set = None
    columns: Columns = None


def rules_of_a_log(options: ReadGamesOptions, players: int) -> "Rules":
    """`players` is the log's usual number of them. It holds unless the options give one."""
    given, changes = options.rules or "classic", as_settings(options.set)
    with located("rules"):
        rules = checked_rules(given)
    with located("set"):
        rules = rules.replace(**changes)
    is_given = not isinstance(given, str) or "players" in folded(given) or "players" in map(folded, changes)
    return rules if is_given or rules.teams else rules.replace(players=players)


@dataclass
class GamesOptions(Options):
    """The options that say which games, and whose moves in them."""

    purpose = Purpose.GAMES

    games: AnyGames
    _: KW_ONLY
    rules: LogRules = None
    set: Set = None
    columns: Columns = None
    variant: Variant = None
    first: First = None
    players: Players = None


@dataclass(kw_only=True)
class ReviewGamesOptions(GamesOptions):
    depth: Annotated[int, Option("The depth of the judge's search, as for the agent expectimax.", "N")] = 1
    evaluator: Evaluator = None
    html: Annotated[
        PathLike | None, Option("Write a page that draws an example of each mistake.", "FILE", as_path)
    ] = None
    force: Force = False
    jobs: Jobs = None


@dataclass(kw_only=True)
class ImitateOptions(GamesOptions):
    """Fit a fast player to the moves in some games, and write it as a file."""

    purpose = Purpose.LEARNING

    out: Annotated[PathLike, Option("The weights file to write.", "FILE", _toml_path)] = "imitation.toml"
    force: Force = False


@dataclass
class DiceOptions(Options):
    """Are the dice rigged? Test their faces and their order, and in a log whether they suit the positions."""

    purpose = Purpose.GAMES

    throws: Annotated[
        Any,
        Option(
            "A file with a record, a list of faces, a table of throws, a tally or a log.",
            "FILE",
            is_argument=True,
        ),
    ]
    _: KW_ONLY
    columns: Annotated[
        Mapping[str, Any] | None,
        _COLUMNS._replace(
            meaning="The heading of the column that has the dice, the player or the count; or in a log, "
            "the game, the source or the target."
        ),
    ] = None
    rules: Annotated[
        "Rules | str | None",
        _RULES._replace(meaning="Test against these rules' dice, and see the positions in a log."),
    ] = None
    set: Set = None
