"""`ludosim tournament`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import (
    Device,
    Games,
    Jobs,
    Json,
    MaxRolls,
    Out,
    Preset,
    Seed,
    Settings,
    given,
    rules_from,
)
from ludosim.cli.output import print_result


def tournament(
    agents: Annotated[list[str], Argument(help="Two or more, such as heuristic, my/bot.py or LABEL=random.")],
    preset: Preset = "classic",
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Rate agents by playing every line-up that they can make up.

    The line-ups share --games evenly. The results go to a run folder (runs/tournament by default).
    """
    from ludosim.runs import api

    rules = rules_from(preset, settings)
    config = {"kind": "tournament", "agents": agents, "rules": rules, "max_rolls": max_rolls}
    print_result(api.run(config, out=out, **given(games=games, seed=seed, jobs=jobs, device=device)), json)
