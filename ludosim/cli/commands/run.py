"""`ludosim run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.cli.options import Device, Games, Jobs, Json, Out, Scheduler, Seed, given, option
from ludosim.cli.output import print_result


def run(
    config: Annotated[Path, Argument(help="An experiment's TOML file, or a ready one such as quickstart.")],
    out: Out = None,
    games: Games = None,
    precision: str | None = option("X", "Play until each win rate is known to ±X, such as 0.001."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    keep_games: bool = option("--keep-games", "Write a row for each game, in Parquet.", False),
    scheduler: Scheduler = None,
    dry_run: bool = option("--dry-run", "List the variants and estimate the time.", False),
    json: Json = False,
) -> None:
    """Run an experiment into a folder (runs/NAME by default).

    The same command resumes a run that was stopped, and with more games plays only the new ones.
    """
    from ludosim.runs import api

    options = given(
        out=out, games=games, precision=precision, seed=seed, jobs=jobs, device=device, scheduler=scheduler
    )
    if dry_run:
        estimate = api.run(config, keep_games=keep_games, dry_run=True, **options)
        print_result(estimate, json)
    else:
        print_result(api.run(config, keep_games=keep_games, **options), json)
