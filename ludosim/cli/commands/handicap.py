"""`ludosim handicap`."""

from typing import Annotated

from typer import Argument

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


def handicap(
    strong: Annotated[
        str, Argument(help="The better player: a name, a file or LABEL=either. It has seat 0.")
    ],
    weak: Annotated[str, Argument(help="The player that gets the head start. It has the other seats.")],
    preset: Preset = "classic",
    settings: Settings = None,
    games: str | None = option("N", "Games that confirm it (20,000); the search takes twelve times as many."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    json: Json = False,
) -> None:
    """Find the simplest head start that makes WEAK even with STRONG, and confirm it on fresh dice."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.studies.handicap import api

    options = given(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls)
    with prints_to_stderr():
        result = api.handicap(strong, weak, rules=rules_from(preset, settings), **options)
    print_result(result, json)
