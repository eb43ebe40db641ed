"""`ludosim match`."""

import sys
from typing import Annotated

from typer import Argument, Option

from ludosim.cli.options import Games, Jobs, Json, MaxRolls, Preset, Seed, Settings, given, rules_from


def match(
    agents: Annotated[list[str], Argument(help="Such as heuristic, expectimax:depth=2 or LABEL=random.")],
    preset: Preset = "classic",
    settings: Settings = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    rotate: Annotated[bool, Option(help="Let the agents take turns in the seats.")] = True,
    max_rolls: MaxRolls = None,
    json: Json = False,
) -> None:
    """Play agents against each other.

    Name one for each seat, or one to play itself, or two, of which the second takes all the seats but one.
    """
    from ludosim.arena.match import MatchOptions, plan_match, play_matches
    from ludosim.progress import progress_bar
    from ludosim.report.data import as_json, match_data
    from ludosim.report.layout import print_warnings
    from ludosim.report.terminal import print_match

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs, rotate=rotate, max_rolls=max_rolls))
    planned = plan_match(agents, rules_from(preset, settings), options)
    if seed is None:
        print(f"Drew the seed {planned.fixture.seed}.", file=sys.stderr)
    with progress_bar() as on_progress:
        (result,) = play_matches([planned], options.jobs, on_progress)
    if json:
        print(as_json(match_data(result)))
    else:
        print_match(result)
    print_warnings(result.warnings)
