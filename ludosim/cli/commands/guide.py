"""`ludosim guide`."""

from pathlib import Path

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
    option,
    rules_from,
)
from ludosim.cli.output import print_result


def guide(
    preset: Preset = "classic",
    settings: Settings = None,
    claims: list[Path] | None = option("--claim FILE", "Test your own advice too; may be given many times."),
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Out = None,
    json: Json = False,
) -> None:
    """Write a strategy guide for any rules, as guide.html and guide.md.

    They go to a run folder (runs/guide by default), with the figures and the CSV behind each.
    The default size takes about half a minute on two cores; --games 1000 gives a rough guide in seconds.
    """
    from ludosim.runs import api

    options = given(
        claim=claims, games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls, out=out
    )
    print_result(api.guide(rules_from(preset, settings), **options), json)
