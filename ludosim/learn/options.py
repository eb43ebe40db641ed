"""The options of `tune`, `ladder`, `train`, `solve` and `export`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

from ludosim.arena.options import (
    AUTO,
    LINEUP,
    MAX_GAMES,
    AnyRules,
    Device,
    Force,
    Jobs,
    MatchGames,
    MatchRules,
    PlayOptions,
    Rotate,
    Seed,
    Start,
    game_count,
)
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of, share, split_list
from ludosim.plumbing.options import (
    Option,
    Options,
    PathLike,
    Purpose,
    as_path,
    real,
    switch,
    whole,
)

TUNED_FILE = "tuned.toml"
_MAX_TARGETS, _TARGET_DECIMALS = 100, 4


def _as_list(given: object) -> list[object]:
    """Flatten a value, a text such as "2,4" or "30 %, 50 %", or a list of either into a list."""
    if isinstance(given, str):
        return list(split_list(given.replace(" %", "%")))
    return [item for each in given for item in _as_list(each)] if isinstance(given, Iterable) else [given]


def _target(given: object) -> float:
    with suppress(InputError):
        if 0 < (target := round(share(given, 0, 1), _TARGET_DECIMALS)) < 1:
            return target
    raise InputError(f"each must lie between 0 and 1, as in 0.3,0.5 or 30%,50%; not {given!r}")


def _targets(given: object) -> list[float]:
    targets = set(map(_target, _as_list(given)))
    if not 1 <= len(targets) <= _MAX_TARGETS:
        raise InputError(f"give from 1 to {_MAX_TARGETS} win rates, such as 0.3,0.5,0.7")
    return sorted(targets)


def _features(given: object) -> list[str]:
    from ludosim.features.move_features import FEATURE_NAMES, Feature

    names = (each.name if isinstance(each, Feature) else each for each in _as_list(given))
    if not (named := {one_of("feature", name, FEATURE_NAMES) for name in names}):
        raise InputError("name at least one, such as capture,enters")
    return [name for name in FEATURE_NAMES if name in named]


def _parquet_path(given: object) -> Path:
    path = as_path(given)
    if path.suffix.lower() in (".csv", ".json", ".jsonl", ".npz"):
        raise InputError(f"the file is Parquet, not {path.suffix}; name it {path.stem}.parquet")
    return path


@dataclass(kw_only=True)
class TuneOptions(PlayOptions):
    """Fit the heuristic's weights to rules and opponents, and write a weights file."""

    purpose = Purpose.LEARNING

    against: Annotated[
        Any, Option("An opponent. Several fill the other seats in turn.", "AGENT", repeats=True)
    ] = "heuristic"
    rules: AnyRules = "classic"
    players: Annotated[
        Any, Option("Fit one set of weights to these numbers of players, such as 2,4.", "LIST", _as_list)
    ] = None
    start: Annotated[
        PathLike | None, Option("The weights to start from, if not those of heuristic.", "FILE", as_path)
    ] = None
    features: Annotated[
        Any, Option("Fit only these features, such as capture,enters.", "LIST", _features)
    ] = None
    games: Annotated[
        int | None, game_count("The games for each candidate: 10,000, or 200 against slow opponents.")
    ] = None
    generations: Annotated[int, Option("The rounds of the search.", "N", whole(1, 10_000))] = 50
    population: Annotated[int, Option("The candidates in a round.", "N", whole(4, 1_000))] = 24
    final_games: Annotated[
        int | None,
        game_count("The fresh games for each reported figure: 200,000, or 4,000 against slow opponents."),
    ] = None
    out: Annotated[
        PathLike, Option(f"The .toml file to write, or a folder for {TUNED_FILE}.", "FILE", as_path)
    ] = TUNED_FILE
    force: Force = False


@dataclass(kw_only=True)
class LadderOptions(PlayOptions):
    """Make difficulty levels that win given shares of their games.

    A level plays by weights if they can reach its target, and otherwise by the search of expectimax.
    """

    purpose = Purpose.LEARNING

    against: Annotated[Any, Option("The opponent, or one for each other seat.", "AGENT", repeats=True)]
    targets: Annotated[
        Any,
        Option(
            "The win rates, such as 0.3,0.5 or 30%,50%, to four decimals.", "LIST", _targets, repeats=True
        ),
    ]
    rules: AnyRules = "classic"
    start: Annotated[
        PathLike | None, Option("The weights to weaken, if not those of heuristic.", "FILE", as_path)
    ] = None
    games: Annotated[
        int | None,
        game_count(
            "The games for each trial and each final figure: 200,000, or 20,000 for a level that searches, "
            "or 4,000 against slow opponents."
        ),
    ] = None
    out: Annotated[PathLike, Option("The folder for files such as level-30.toml.", "DIR", as_path)] = "ladder"
    force: Annotated[
        bool, switch("Replace files that exist, and remove that of a target that is now out of reach.")
    ] = False


@dataclass(kw_only=True)
class TrainOptions(Options):
    """Train an evaluator for expectimax by self-play, or a best response to a bot, on up to two cores.

    After an interruption, the same command goes on from the last checkpoint.
    """

    purpose = Purpose.LEARNING

    rules: AnyRules = "classic"
    against: Annotated[
        Any,
        Option(
            "Learn a best response to this agent, and measure how much more it wins.", "AGENT", repeats=True
        ),
    ] = None
    games: Annotated[int, game_count("The games to learn from.")] = 100_000
    start: Annotated[
        PathLike | None,
        Option(
            "An evaluator to start from, in place of random weights or, with `against`, of expectimax's.",
            "FILE",
            as_path,
        ),
    ] = None
    rate: Annotated[
        float, Option("The first learning rate, which falls as training goes on.", "X", real(0.00001, 0.05))
    ] = 0.008
    seed: Seed = None
    out: Annotated[
        PathLike,
        Option("The folder to write. It must be empty, or hold this training's checkpoint.", "DIR", as_path),
    ] = "trained"
    jobs: Jobs = None


@dataclass
class SolveOptions(Options):
    """Solve a game of two players, one die and up to three pieces each, and measure agents in it.

    For example: ludosim solve heuristic --set players=2 --set pieces=2
    """

    purpose = Purpose.RULES

    agents: Annotated[
        Any,
        LINEUP._replace(
            meaning="Agents to measure against perfect play. In a small game they also meet their best "
            "response, and must always make the same move in the same position."
        ),
    ] = ()
    _: KW_ONLY
    rules: AnyRules = "classic"
    games: Annotated[
        int,
        Option(
            "Only for a large game: each agent's games against perfect play, at least 4.",
            "N",
            whole(4, MAX_GAMES),
        ),
    ] = 10_000
    seed: Seed = None
    jobs: Jobs = None
    device: Device = AUTO


@dataclass
class ExportOptions(PlayOptions):
    """Play a match, and write a row for each of its decisions to a Parquet file."""

    purpose = Purpose.LEARNING

    agents: Annotated[Any, LINEUP]
    rules: MatchRules = None
    _: KW_ONLY
    out: Annotated[PathLike, Option("The Parquet file to write.", "FILE", _parquet_path)] = "games.parquet"
    games: MatchGames = None
    features: Annotated[bool, switch("Add the features of each move.")] = False
    chances: Annotated[bool, switch("Add each seat's chance of winning, by expectimax:depth=1.")] = False
    cost: Annotated[bool, switch("Add the chance that the move played gave up, by the same judge.")] = False
    rotate: Rotate = True
    start: Start = None
    force: Force = False
