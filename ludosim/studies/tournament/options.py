"""The options of `tournament`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from ludosim.arena.options import AUTO, DEFAULT_MAX_ROLLS, LINEUP, Device, Jobs, MaxRolls, Seed, game_count
from ludosim.plumbing.options import Purpose
from ludosim.runs.config.keys import BaseRules, Config, KeepGames, Out, Precision, Scheduler, Sweep, Variants


@dataclass
class TournamentOptions(Config):
    """Rate agents by playing every line-up that they can make.

    By default the command saves its results in runs/tournament, and the function saves nothing.
    """

    kind, purpose = "tournament", Purpose.BOTS

    agents: Annotated[
        Any, LINEUP._replace(meaning="Two or more, such as heuristic, my/bot.py or LABEL=random.")
    ]
    rules: BaseRules = "classic"
    games: Annotated[
        int | None,
        game_count("The games that the line-ups share, in whole rounds: 100,000, or 2,000 with slow agents."),
    ] = None
    seed: Seed = None
    jobs: Jobs = None
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    device: Device = AUTO
    _: KW_ONLY
    variants: Variants = None
    sweep: Sweep = ()
    precision: Precision = None
    keep_games: KeepGames = False
    out: Out = None
    scheduler: Scheduler = None
