"""`ludosim run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Games, Jobs, Json, Out, Seed, given
from ludosim.cli.output import print_json, print_parts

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
    from ludosim.cli.run_output import print_run
    from ludosim.runs import api

    options = given(
        out=out,
        games=games,
        precision=precision,
        seed=seed,
        jobs=jobs,
        keep_games=keep_games,
        scheduler=scheduler,
    )
    if not dry_run:
        print_run(api.run(config, **options), json)
    elif json:
        print_json(api.run(config, dry_run=True, **options)._data())
    else:
        print_parts(api.run(config, dry_run=True, **options)._parts())
