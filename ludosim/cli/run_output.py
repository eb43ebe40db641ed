"""What the commands that write a run folder print."""

from ludosim.cli.output import print_json, print_parts, print_warnings
from ludosim.runs.load import Run
from ludosim.studies.kinds import KINDS


def print_run(run: Run, json: bool) -> None:
    folder, games, seconds = run._new_play
    if json:
        rows = {name: table.to_dict("records") for name, table in run.tables.items()}
        work = {"folder": str(folder), "new_games": games, "seconds": seconds, "warnings": run.warnings}
        print_json(rows | run.manifest | work)
    else:
        print_parts(KINDS[run.manifest["kind"]].parts(run.tables))
        print(f"Seed {run.manifest['seed']}. Played {games:,} games in {seconds:.1f} s.")
        print(f"Written to {folder}; open {folder / 'report.html'}")
    print_warnings(run.warnings)
