"""`ludosim guide`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ludosim.cli.options import Games, Jobs, Json, MaxRolls, Out, Preset, Seed, Settings, given, rules_from


def guide(
    preset: Preset = "classic",
    settings: Settings = None,
    claims: Annotated[
        list[Path] | None,
        Option("--claim", metavar="FILE", help="Test your own advice too; may be given many times."),
    ] = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Write a strategy guide for any rules, as guide.html and guide.md.

    They go to a run folder (runs/guide by default), with the figures and the CSV behind each.
    The default size takes about two minutes on two cores; --games 1000 gives a rough guide in seconds.
    """
    from ludosim.arena.match import MatchOptions
    from ludosim.rules.rules import nearest_preset
    from ludosim.runs.run import run_experiment
    from ludosim.studies.config.experiment import Config

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs, max_rolls=max_rolls))
    name, changes = nearest_preset(rules_from(preset, settings))
    config = Config(
        kind="guide",
        rules={"preset": name, **changes},
        claims=list(map(str, claims or [])),
        **options.model_dump(include={"games", "seed", "max_rolls"}),
    )
    run_experiment(config, out=out, jobs=options.jobs, json=json)
