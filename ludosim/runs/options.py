"""The options of `run` and `reproduce`."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from ludosim.arena.options import AUTO, MAX_GAMES, SEED, Device, Jobs, game_count
from ludosim.plumbing.options import Option, Options, PathLike, Purpose, switch, whole
from ludosim.runs.config.keys import KeepGames, Out, Precision, Scheduler

if TYPE_CHECKING:
    from ludosim.runs.load import Run

FOLDER = Option("A run folder.", "DIR", is_argument=True)


@dataclass
class RunOptions(Options):
    """Run an experiment into a folder, by default runs/NAME.

    The same command resumes a run that was stopped, and with more games plays only the new ones.
    """

    purpose = Purpose.EXPERIMENTS

    config: Annotated[
        PathLike | Mapping[str, Any],
        Option(
            "An experiment's TOML file, or a ready experiment such as quickstart.", "CONFIG", is_argument=True
        ),
    ]
    _: KW_ONLY
    out: Out = None
    games: Annotated[int | None, game_count("The games in each match, in place of the config's.")] = None
    precision: Precision = None
    seed: Annotated[int | None, SEED._replace(meaning="The seed, in place of the config's.")] = None
    jobs: Jobs = None
    device: Device = AUTO
    keep_games: KeepGames = False
    scheduler: Scheduler = None
    dry_run: Annotated[bool, switch("Write nothing, but list the matches and estimate the time.")] = False


@dataclass
class ReproduceOptions(Options):
    """Play a run again, and say that it is identical, or what differs and why.

    The exit status is 1 if it differs. This runs the plug-ins that the folder names, so use it on folders
    that you trust.
    """

    purpose = Purpose.EXPERIMENTS

    folder: Annotated["PathLike | Run", FOLDER]
    _: KW_ONLY
    sample: Annotated[
        int | None,
        Option(
            "Play only so many chunks, picked at random, and take the rest as saved.",
            "N",
            whole(1, MAX_GAMES),
        ),
    ] = None
    kept_files: Annotated[bool, switch("Play the folder's own copies of plug-in and weights files.")] = False
    jobs: Jobs = None
    device: Device = AUTO
    scheduler: Scheduler = None
