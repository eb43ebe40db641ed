"""`ludosim tune`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ludosim.cli.options import Jobs, Json, MaxRolls, Preset, Seed, Settings, given, rules_from

_FILE_NAME = "tuned.toml"


def tune(
    against: Annotated[
        list[str] | None,
        Option(metavar="AGENT", help="An opponent (heuristic); several fill the other seats in turn."),
    ] = None,
    preset: Preset = "classic",
    settings: Settings = None,
    players: Annotated[
        str | None, Option(metavar="LIST", help="Fit one set to several numbers of players, such as 2,4.")
    ] = None,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="The weights to start from; by default the shipped ones.")
    ] = None,
    features: Annotated[
        str | None, Option(metavar="LIST", help="Fit only these, such as capture,enters.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games for each candidate (10,000; 200 if opponents are slow).")
    ] = None,
    generations: Annotated[str | None, Option(metavar="N", help="Rounds of the search (50).")] = None,
    population: Annotated[str | None, Option(metavar="N", help="Candidates in a generation (24).")] = None,
    final_games: Annotated[
        str | None, Option(metavar="N", help="Fresh games for each reported figure (200,000; 4,000 if slow).")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    out: Annotated[
        Path, Option(metavar="FILE", help=f"The .toml file to write, or a folder for {_FILE_NAME}.")
    ] = Path(_FILE_NAME),
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    json: Json = False,
) -> None:
    """Fit the heuristic's weights to rules and opponents, and write a weights file."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.cli.output import print_json, print_parts, print_warnings
    from ludosim.learn.weights.tune import tune as tune_weights

    options = given(
        against=against,
        players=players,
        start=start,
        features=features,
        games=games,
        generations=generations,
        population=population,
        final_games=final_games,
        seed=seed,
        jobs=jobs,
        max_rolls=max_rolls,
    )
    with prints_to_stderr():
        result = tune_weights(rules=rules_from(preset, settings), out=out, force=force, **options)
    if json:
        print_json(result._data)
    else:
        print_parts(result._parts())
    print_warnings(result.warnings)
