"""`ludosim ladder`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ludosim.cli.options import Jobs, Json, MaxRolls, Preset, Seed, Settings, given, rules_from


def ladder(
    against: Annotated[
        list[str], Option(metavar="AGENT", help="The opponent; give one, or one for each other seat.")
    ],
    targets: Annotated[list[str], Option(metavar="LIST", help="Win rates, such as 0.3,0.5,0.7.")],
    preset: Preset = "classic",
    settings: Settings = None,
    start: Annotated[
        Path | None, Option(metavar="FILE", help="The weights to weaken; by default the shipped ones.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Games for each trial (200,000; 4,000 if opponents are slow).")
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    max_rolls: MaxRolls = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")] = Path("ladder"),
    force: Annotated[bool, Option("--force", help="Replace files that exist.")] = False,
    json: Json = False,
) -> None:
    """Make difficulty levels: weights files that win given shares of their games."""
    from ludosim.agents.plugins.user_code import prints_to_stderr
    from ludosim.cli.output import print_json, print_parts, print_warnings
    from ludosim.learn.command_line import made_by
    from ludosim.learn.weights.candidates import Opponents, starting_weights
    from ludosim.learn.weights.files import check_writable, write_weights
    from ludosim.learn.weights.levels import LadderOptions, find_levels
    from ludosim.learn.weights.output import ladder_data, ladder_parts, win_rate_comment
    from ludosim.progress import progress_bar

    search = given(targets=",".join(targets), games=games, max_rolls=max_rolls)
    options = LadderOptions(**search, **given(seed=seed, jobs=jobs))
    rules = rules_from(preset, settings)
    opponents = Opponents.of(against, rules, jobs=options.jobs, max_rolls=options.max_rolls)
    weights = starting_weights(rules, start)
    paths = {target: out / f"level-{100 * target:02g}.toml" for target in options.targets}
    for path in paths.values():
        check_writable(path, force)
    with progress_bar() as on_progress, prints_to_stderr():
        levels = find_levels(opponents, weights, options, on_progress)
    setup = {"rules": preset, "set": settings, "against": against, "start": start}
    command = made_by("ladder", setup | search | {"seed": options.seed})
    for level in levels:
        if level.in_reach:
            write_weights(paths[level.target], level.candidate, [command, win_rate_comment(level.result)])
        elif force:
            paths[level.target].unlink(missing_ok=True)  # an earlier ladder's would pass for this one's
    data = ladder_data(levels, paths)
    if json:
        print_json(data)
    else:
        print_parts(ladder_parts(data))
    print_warnings(data["warnings"])
