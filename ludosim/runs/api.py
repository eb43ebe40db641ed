"""`ludosim.run`, `balance`, `design` and `guide`, which each play an experiment into a folder."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, overload

from ludosim.arena.match import MatchOptions
from ludosim.plumbing.errors import located
from ludosim.plumbing.notices import warn_caller
from ludosim.rules.rules import Rules, as_rules
from ludosim.runs.config.experiment import find_config, read_config
from ludosim.runs.dict_config import config_from_dict
from ludosim.runs.dry_run import RunEstimate, estimate_run
from ludosim.runs.load import PathLike, Run, as_path
from ludosim.runs.run import run_experiment
from ludosim.studies.balance.options import Settings, as_settings, rule_tables


@overload
def run(config: PathLike | Mapping[str, Any], *, dry_run: Literal[False] = False, **options: Any) -> Run: ...
@overload
def run(config: PathLike | Mapping[str, Any], *, dry_run: Literal[True], **options: Any) -> RunEstimate: ...
def run(  # type: ignore[misc]
    config: PathLike | Mapping[str, Any],
    *,
    out: PathLike | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    keep_games: bool = False,
    scheduler: str | None = None,
    dry_run: bool = False,
) -> Run | RunEstimate:
    """Play an experiment into a folder, and return its `Run`.

    The same call resumes a run that was stopped, and with more games plays only the new ones.

    `config` is the path of a TOML file, the name of a ready experiment such as "quickstart", or a dict with
    the keys of such a file. In a dict, `rules` and each of the `variants` may be a `Rules`, and a file may
    be a `Path`, which starts from the working folder. An agent must be a name, a file or a command: a folder
    cannot load an object again, so one is refused.

    `out` is the folder. By default it is runs/NAME, after the file or else the config's kind, with a number
    added if that holds another experiment. `games`, `precision` and `seed` replace the config's own:
    `games` is the count for each match, and `precision` plays until each win rate is known to plus or minus
    that much. `jobs` is the number of cores, all by default, and `device` is as in `match`; neither changes
    a result. `keep_games` saves a row for each game. `scheduler` is the address of a Dask cluster to play on.
    With `dry_run`, nothing is written, and the result is a `RunEstimate` of the games and the CPU's time.

        run = ludosim.run({"agents": ["heuristic", "random"], "sweep": {"dice": [1, 2]}}, games=1000, seed=1)
        run.standings
    """
    options = MatchOptions(games=games, seed=seed, jobs=jobs, device=device, keep_games=keep_games)
    if isinstance(config, Mapping):
        source, experiment = None, config_from_dict(config)
    else:
        source = find_config(as_path("config, if not a dict,", config))
        experiment = read_config(source)
    if options.seed is not None:
        experiment = experiment.replace(seed=options.seed)
    if options.keep_games:
        experiment = experiment.replace(keep_games=True)
    if precision is not None:
        experiment = experiment.replace(precision=precision, games=None)
    if options.games:
        experiment = experiment.with_games(options.games)
    if dry_run:
        return estimate_run(experiment, source, out, options.jobs)
    result = run_experiment(experiment, source, out, options, scheduler)
    warn_caller(result._faults)
    return result


def balance(
    rules: Rules | str = "classic",
    *,
    set: Settings = None,
    base: Settings = None,
    sweep: Settings = None,
    agent: PathLike | Sequence[PathLike] | None = None,
    confirm: bool = False,
    confirm_games: int | None = None,
    retune: bool = False,
    threshold: float | None = None,
    threshold_percent: float | None = None,
    pace: float | None = None,
    throw_seconds: float | None = None,
    choice_seconds: float | None = None,
    square_seconds: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int | None = None,
    out: PathLike | None = None,
) -> Run:
    """Judge a house rule against its base by fairness, length, skill, agency, drama and hope, in a `Run`.

    `rules` is the base: a `Rules` or a preset's name. `base` is a dict of changes to it. `set` is a dict of
    the changes to judge, which together make one house rule. `sweep` gives a list of values for each of some
    fields, and every combination is tried. With neither `set` nor `sweep`, every house rule is surveyed.

    Up to three variants are played by a player that learns them, and checked with two others. More are
    played by "heuristic". `agent` names another player, or a list of it and the weak player ("random"). Each
    is a name, a file or a command, not an object. `confirm` plays the rules with expectimax at full depth
    too, for `confirm_games` in each match (4,000). `retune` plays by the heuristic, fitted to each variant.
    A change matters if it is over `threshold` points of a win rate (1), or `threshold_percent` of anything
    else (5). People take `throw_seconds` (2.5), `choice_seconds` (2) and `square_seconds` (0.5) for each
    throw, choice and square walked; or else `pace` seconds for a throw with all that follows it.

    `games` is the count for each match (at most 160,000; of many rules, 100,000). A game is unfinished after
    `max_rolls` throws (20,000). `seed`, `jobs`, `device` and `out` (runs/balance) are as in `run`.

        run = ludosim.balance("classic", set={"pairs": "walls"}, base={"players": 2}, games=10_000, seed=1)
        run.differences
    """
    config = {
        "kind": "balance",
        **rule_tables(as_rules(rules), base, set, sweep),
        "agents": agent,
        "confirm": confirm or bool(confirm_games) or None,
        "confirm_games": confirm_games,
        "retune": retune or None,
        "threshold": threshold,
        "threshold_percent": threshold_percent,
        "pace": pace,
        "throw_seconds": throw_seconds,
        "choice_seconds": choice_seconds,
        "square_seconds": square_seconds,
        "games": games,
        "seed": seed,
        "max_rolls": max_rolls,
    }
    result = run_experiment(config_from_dict(config), None, out, MatchOptions(jobs=jobs, device=device))
    warn_caller(result._faults)
    return result


def design(
    rules: Rules | str = "classic",
    *,
    vary: Settings = None,
    want: Settings = None,
    maximise: str | None = None,
    minimise: str | None = None,
    throw_seconds: float | None = None,
    choice_seconds: float | None = None,
    square_seconds: float | None = None,
    pace: float | None = None,
    screen_games: int | None = None,
    trials: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int | None = None,
    out: PathLike | None = None,
) -> Run:
    """Search the rules for the mode that you want, and return the `Run`. Its `designs` has the best first.

    `rules` is a `Rules` or a preset's name. `vary` gives the values to try for each of some fields. With
    none, the one mode is described. `want` gives a range for each of some measures, such as (7, 9) or
    "10%..". Of the modes that have them all, the best is the one with most of `maximise` ("skill"), or
    else with least of `minimise`. `throw_seconds`, `choice_seconds`, `square_seconds` and `pace` are as in
    `balance`.

    `screen_games` is the count for each match of the first screening (400), and later stages grow with it.
    `trials` is the most candidates whose rules are learned (20). `games` is the count for each match of a
    finalist; by default, short modes get more. A game is unfinished after `max_rolls` throws (20,000).
    `seed`, `jobs`, `device` and `out` (runs/design) are as in `run`.

        run = ludosim.design("playgridia", vary={"pieces_to_win": [1, 2]}, want={"minutes": (7, 9)}, seed=1)
        run.designs
    """
    with located("--vary"):
        fields = [vary] if isinstance(vary, str) else vary
        if isinstance(fields, list | tuple):
            fields = [each if "=" in str(each) else f"{each}=*" for each in fields]
        values = as_settings(fields)
    with located("--want"):
        ranges = as_settings(want)
    config = {
        "kind": "design",
        "rules": as_rules(rules),
        "vary": values or None,
        "want": ranges or None,
        "maximise": maximise,
        "minimise": minimise,
        "throw_seconds": throw_seconds,
        "choice_seconds": choice_seconds,
        "square_seconds": square_seconds,
        "pace": pace,
        "screen_games": screen_games,
        "trials": trials,
        "games": games,
        "seed": seed,
        "max_rolls": max_rolls,
    }
    result = run_experiment(config_from_dict(config), None, out, MatchOptions(jobs=jobs, device=device))
    warn_caller(result._faults)
    return result


def guide(
    rules: Rules | str = "classic",
    *,
    claim: PathLike | Sequence[PathLike] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int | None = None,
    out: PathLike | None = None,
) -> Run:
    """Write a strategy guide for any rules, and return the `Run` that has its figures.

    The guide is guide.html and guide.md in the run's `folder`. `rules` is a `Rules` or a preset's name.
    `claim` is a file of your own advice to test too, or a list of them. `games` is the count for each match
    (20,000); 1,000 give a rough guide. A game is unfinished after `max_rolls` throws (20,000). `seed`,
    `jobs`, `device` and `out` (runs/guide) are as in `run`.

        run = ludosim.guide(ludosim.Rules(players=2), games=1000, seed=1)
        run.advice
    """
    config = {
        "kind": "guide",
        "rules": as_rules(rules),
        "claims": claim,
        "games": games,
        "seed": seed,
        "max_rolls": max_rolls,
    }
    result = run_experiment(config_from_dict(config), None, out, MatchOptions(jobs=jobs, device=device))
    warn_caller(result._faults)
    return result
