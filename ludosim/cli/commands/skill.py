"""`ludosim skill`."""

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


def skill(
    preset: Preset = "classic",
    settings: Settings = None,
    games: str | None = option("N", "Games against each weaker player, and for the ratings (40,000)."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    json: Json = False,
) -> None:
    """Is it skill or chance? Measure how far each decides a game, under any rules."""
    from ludosim.studies.skill import api

    result = api.skill(
        rules_from(preset, settings),
        **given(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls),
    )
    print_result(result, json)
