"""`ludosim tune`."""

from pathlib import Path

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

_FILE_NAME = "tuned.toml"


def tune(
    against: list[str] | None = option(
        "AGENT", "An opponent (heuristic); several fill the other seats in turn."
    ),
    preset: Preset = "classic",
    settings: Settings = None,
    players: str | None = option("LIST", "Fit one set to several numbers of players, such as 2,4."),
    start: Path | None = option("FILE", "The weights to start from; by default those of heuristic."),
    features: str | None = option("LIST", "Fit only these, such as capture,enters."),
    games: str | None = option("N", "Games for each candidate (10,000; 200 if opponents are slow)."),
    generations: str | None = option("N", "Rounds of the search (50)."),
    population: str | None = option("N", "Candidates in a generation (24)."),
    final_games: str | None = option("N", "Fresh games for each reported figure (200,000; 4,000 if slow)."),
    seed: Seed = None,
    jobs: Jobs = None,
    device: Device = None,
    max_rolls: MaxRolls = None,
    out: Path = option("FILE", f"The .toml file to write, or a folder for {_FILE_NAME}.", Path(_FILE_NAME)),
    force: bool = option("--force", "Replace the file if it exists.", False),
    json: Json = False,
) -> None:
    """Fit the heuristic's weights to rules and opponents, and write a weights file."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.learn.weights.tune import tune as tune_weights

    options = given(
        against=against,
        players=players,
        features=features,
        games=games,
        generations=generations,
        population=population,
        final_games=final_games,
        seed=seed,
        jobs=jobs,
        device=device,
        max_rolls=max_rolls,
    )
    rules = rules_from(preset, settings)
    with prints_to_stderr():
        result = tune_weights(rules=rules, start=start, out=out, force=force, **options)
    print_result(result, json)
