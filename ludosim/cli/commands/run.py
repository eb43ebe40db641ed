"""`ludosim run`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from ludosim.cli.options import Games, Jobs, Json, Out, Seed, given
from ludosim.errors import located


def run(
    config: Annotated[Path, Argument(help="An experiment's TOML file.")],
    out: Out = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Run an experiment and write its run folder (runs/NAME by default)."""
    from ludosim.arena.match import MatchOptions, play_matches
    from ludosim.progress import progress_bar
    from ludosim.report.data import as_json
    from ludosim.report.layout import print_warnings
    from ludosim.report.terminal import print_variants
    from ludosim.studies.config import read_config
    from ludosim.studies.folder import claim_folder, manifest_of, write_tables
    from ludosim.studies.plan import plan_experiment, tidy_tables

    options = MatchOptions(**given(games=games, seed=seed, jobs=jobs))
    experiment = read_config(config).replace(**given(seed=options.seed))
    with located(config):
        plan = plan_experiment(experiment.with_games(options.games) if options.games else experiment)
    folder = claim_folder(plan, out, config.stem)
    if experiment.seed is None:
        print(f"Drew the seed {plan.seed}.", file=sys.stderr)
    print_warnings(f"skipped {label}: {why}" for label, why in plan.skipped.items())
    with progress_bar() as on_progress:
        results = dict(
            zip(
                plan.matches,
                play_matches(list(plan.matches.values()), options.jobs, on_progress),
                strict=True,
            )
        )
    tables = tidy_tables(list(results), list(results.values()))
    write_tables(folder, tables)
    if json:
        rows = {name: table.to_dict("records") for name, table in tables.items()}
        print(as_json(rows | manifest_of(plan) | {"folder": str(folder)}))
    else:
        for name in dict.fromkeys(key.match for key in results):
            own = {key.variant: result for key, result in results.items() if key.match == name}
            print_variants(f"{name}: {next(iter(own.values())).stats['games']:,} games in each variant", own)
        print(f"Seed {plan.seed}. Rates are for each seat held; ± is a 95% margin. Written to {folder}")
    print_warnings(f"{key.match}, {key.variant}: {each}" for key in results for each in results[key].warnings)
