"""`ludosim reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ludosim.cli.commands.run import Scheduler
from ludosim.cli.options import Jobs, Json, given
from ludosim.errors import located

EXIT_DIFFERENT = 1
_MOST_LINES = 20


def reproduce(
    folder: Annotated[Path, Argument(metavar="DIR", help="A folder that `ludosim run` wrote.")],
    sample: Annotated[str | None, Option(metavar="N", help="Play only N chunks, picked at random.")] = None,
    kept_files: Annotated[
        bool, Option("--kept-files", help="Play the folder's own copies of plug-in and weights files.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Play a run again, and say that it is identical (exit 0), or what differs and why (exit 1).

    This runs the plug-ins that the folder names, so use it on folders that you trust.
    """
    from ludosim.arena.match import MAX_GAMES, MatchOptions
    from ludosim.inputs import whole_number
    from ludosim.progress import progress_bar
    from ludosim.report.formats import as_json
    from ludosim.runs.reproduce import reproduce_run
    from ludosim.runs.run import open_executor

    options = MatchOptions(**given(jobs=jobs))
    with located("--sample"):
        chunks = None if sample is None else whole_number(sample, 1, MAX_GAMES)
    with open_executor(options.jobs, scheduler) as executor, progress_bar() as on_progress:
        verdict = reproduce_run(folder, chunks, kept_files, executor, on_progress)
    if json:
        print(as_json({"identical": not verdict.differences, **verdict._asdict()}))
    else:
        word = "different" if verdict.differences else "identical"
        print(f"The run is {word}: {verdict.games:,} of its {verdict.of_games:,} games were played again.")
        for heading, lines in (
            ("Differs", verdict.differences),
            ("Why", verdict.causes),
            ("Note", verdict.notes),
        ):
            for line in lines[:_MOST_LINES]:
                print(f"{heading}: {line}")
            if len(lines) > _MOST_LINES:
                print(f"{heading}: and {len(lines) - _MOST_LINES:,} more; --json lists them")
    if verdict.differences:
        raise Exit(EXIT_DIFFERENT)
