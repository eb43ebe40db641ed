"""`ludosim ladder`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ludosim.cli.options import (
    Device,
    Jobs,
    Json,
    MaxRolls,
    Preset,
    Seed,
    Settings,
    given,
    option,
    rules_from,
)
from ludosim.cli.output import print_result


def ladder(
    against: Annotated[
        list[str], Option(metavar="AGENT", help="The opponent; give one, or one for each other seat.")
    ],
    targets: Annotated[list[str], Option(metavar="LIST", help="Win rates, such as 0.3,0.5,0.7.")],
    preset: Preset = "classic",
    settings: Settings = None,
    start: Path | None = option("FILE", "The weights to weaken; by default those of heuristic."),
    games: str | None = option("N", "Games for each trial (200,000; fewer with slow agents)."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Path = option("DIR", "The folder to write.", Path("ladder")),
    force: bool = option("--force", "Replace files that exist.", False),
    json: Json = False,
) -> None:
    """Make difficulty levels, up to the strong player, that win given shares of their games."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.learn.weights.ladder import ladder as make_ladder

    options = given(
        start=start,
        games=games,
        seed=seed,
        jobs=jobs,
        device=device,
        max_rolls=max_rolls,
        out=out,
        force=force,
    )
    rules = rules_from(preset, settings)
    with prints_to_stderr():
        result = make_ladder(against=against, targets=",".join(targets), rules=rules, **options)
    print_result(result, json)
