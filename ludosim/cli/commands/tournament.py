"""`ludosim tournament`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Games, Jobs, Json, MaxRolls, Out, Preset, Seed, Settings, rules_from


def tournament(
    agents: Annotated[list[str], Argument(help="Two or more, such as heuristic, my/bot.py or LABEL=random.")],
    preset: Preset = "classic",
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Rate agents by playing every line-up that they can make up.

    The line-ups share --games evenly. The results go to a run folder (runs/tournament by default).
    """
    from ludosim.cli.run_output import print_run
    from ludosim.runs.api import run

    config = {
        "kind": "tournament",
        "agents": agents,
        "rules": rules_from(preset, settings),
        "max_rolls": max_rolls,
    }
    print_run(run(config, out=out, games=games, seed=seed, jobs=jobs), json)
