"""`ludosim run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Games, Jobs, Json, Out, Seed, given

Scheduler = Annotated[str | None, Option(metavar="tcp://HOST:PORT", help="Play on this Dask cluster.")]


def run(
    config: Annotated[Path, Argument(help="An experiment's TOML file, or a ready one such as quickstart.")],
    out: Out = None,
    games: Games = None,
    precision: Annotated[
        str | None, Option(metavar="X", help="Play until each win rate is known to ±X, such as 0.001.")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    keep_games: Annotated[
        bool, Option("--keep-games", help="Write a row for each game, in Parquet.")
    ] = False,
    scheduler: Scheduler = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the variants and estimate the time.")] = False,
    json: Json = False,
) -> None:
    """Run an experiment into a folder (runs/NAME by default).

    The same command resumes a run that was stopped, and with more games plays only the new ones.
    """
    from ludosim.arena.match import MatchOptions
    from ludosim.runs.dry_run import print_dry_run
    from ludosim.runs.run import run_experiment
    from ludosim.studies.config.experiment import find_config, read_config

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs))
    source = find_config(config)
    experiment = read_config(source).replace(**given(seed=options.seed, keep_games=keep_games or None))
    if precision is not None:
        experiment = experiment.replace(precision=precision, games=None)
    if options.games:
        experiment = experiment.with_games(options.games)
    if dry_run:
        print_dry_run(experiment, source, out, options.jobs, json)
    else:
        run_experiment(experiment, source, out=out, jobs=options.jobs, scheduler=scheduler, json=json)
