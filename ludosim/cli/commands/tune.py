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
    from ludosim.inputs import split_list
    from ludosim.learn.command_line import made_by
    from ludosim.learn.weights import tuning
    from ludosim.learn.weights.candidates import Candidate, Opponents, starting_weights
    from ludosim.learn.weights.files import check_writable, write_weights
    from ludosim.learn.weights.output import tuning_data, tuning_parts, win_rate_comment
    from ludosim.progress import progress_bar

    search = given(
        features=features,
        games=games,
        generations=generations,
        population=population,
        final_games=final_games,
        max_rolls=max_rolls,
    )
    options = tuning.TuningOptions(**search, **given(seed=seed, jobs=jobs))
    rules, against = rules_from(preset, settings), against or ["heuristic"]
    opponents = Opponents.of(against, rules, split_list(players or ""), options.jobs, options.max_rolls)
    weights = starting_weights(rules, start)
    path = out if out.suffix.lower() == ".toml" else out / _FILE_NAME
    check_writable(path, force)
    with progress_bar() as on_progress, prints_to_stderr():
        tuned = tuning.fit_weights(opponents, weights, options, on_progress)
    setup = {"rules": preset, "set": settings, "players": players, "against": against, "start": start}
    command = made_by("tune", setup | search | {"seed": options.seed})
    write_weights(path, Candidate(tuned.weights), [command, *map(win_rate_comment, tuned.after)])
    data = tuning_data(tuned, path)
    if json:
        print_json(data)
    else:
        print_parts(tuning_parts(data))
    print_warnings(data["warnings"])
