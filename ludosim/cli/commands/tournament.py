"""`ludosim tournament`."""

from typing import Annotated

from typer import Argument

from ludosim.cli.options import Games, Jobs, Json, MaxRolls, Out, Preset, Seed, Settings, given, rules_from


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
    """Rate agents by playing every table that they can make up.

    The tables share --games evenly. The results go to a run folder (runs/tournament by default).
    """
    from ludosim.arena.match import MatchOptions
    from ludosim.rules.rules import nearest_preset
    from ludosim.runs.run import run_experiment
    from ludosim.studies.config.experiment import Config

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs, max_rolls=max_rolls))
    name, changes = nearest_preset(rules_from(preset, settings))
    config = Config(
        kind="tournament",
        agents=agents,
        rules={"preset": name, **changes},
        **options.model_dump(include={"games", "seed", "max_rolls"}),
    )
    run_experiment(config, out=out, jobs=options.jobs, json=json)
