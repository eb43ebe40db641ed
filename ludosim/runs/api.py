"""`ludosim.run`."""

from collections.abc import Mapping
from typing import Any

from ludosim.plumbing.errors import located
from ludosim.plumbing.options import as_path, public_function
from ludosim.runs.config.files import config_from, find_config, read_config
from ludosim.runs.config.tables import WHERE_TO_PLAY
from ludosim.runs.dry_run import estimate_run
from ludosim.runs.load import Run
from ludosim.runs.options import RunOptions
from ludosim.runs.run import run_study


@public_function(RunOptions)
def run(options: RunOptions) -> Run | Any:
    """Play an experiment into a folder, and return its `Run`, or with `dry_run` a `RunEstimate`.

    `config` may also be a dict with the keys of a file. In a dict, `rules` and each of the `variants` may be
    a `Rules`, and a file may be a `Path`, which starts from the working folder. An agent must be a name, a
    file or a command, since a folder cannot load an object again.

        run = ludosim.run({"agents": ["heuristic", "random"], "sweep": {"dice": [1, 2]}}, games=1000, seed=1)
        run.standings
    """
    if isinstance(options.config, Mapping):
        source, config = None, config_from(options.config)
    else:
        with located("config, if not a dict"):
            path = as_path(options.config)
        source = find_config(path)
        config = read_config(source)
    changes = {name: getattr(options, name) for name in WHERE_TO_PLAY}
    if options.seed is not None:
        changes["seed"] = options.seed
    if options.keep_games:
        changes["keep_games"] = True
    if options.precision:
        changes |= {"precision": options.precision, "games": None}
    config = config.replace(**changes)
    if options.games:
        config = config.with_games(options.games)
    return estimate_run(config, source) if options.dry_run else run_study(config, source)
