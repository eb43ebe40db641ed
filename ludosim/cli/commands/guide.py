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
    from ludosim.cli.run_output import print_run
    from ludosim.runs import api

    options = given(claim=claims, games=games, seed=seed, jobs=jobs, max_rolls=max_rolls, out=out)
    print_run(api.guide(rules_from(preset, settings), **options), json)
