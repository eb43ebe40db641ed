"""`ludosim export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Device, Games, Jobs, Json, MaxRolls, Seed, Settings, given, option, rules_from
from ludosim.cli.output import print_result


def export(
    agents: Annotated[list[str], Argument(help="The line-up, as in `ludosim match`.")],
    out: Path = option("FILE", "The Parquet file to write.", Path("games.parquet")),
    preset: str | None = option("--rules PRESET", "The preset, classic by default; see `ludosim rules`."),
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    features: bool = option("--features", "Add the features of each move.", False),
    chances: bool = option("--chances", "Add each seat's chance of winning, by the strong player.", False),
    jobs: Jobs = None,
    device: Device = None,
    rotate: Annotated[bool, Option(help="Let the agents take turns in the seats.")] = True,
    start: str | None = option("NOTATION", "Begin every game in this position."),
    max_rolls: MaxRolls = None,
    force: bool = option("--force", "Replace the file if it exists.", False),
    json: Json = False,
) -> None:
    """Play a match, and write a row for each of its decisions to a Parquet file."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.learn.export.api import export

    rules = None if preset is None and not settings else rules_from(preset or "classic", settings)
    options = given(
        games=games, seed=seed, jobs=jobs, device=device, rotate=rotate, start=start, max_rolls=max_rolls
    )
    with prints_to_stderr():
        made = export(agents, rules, out=out, features=features, chances=chances, force=force, **options)
    print_result(made, json)
