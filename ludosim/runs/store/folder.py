"""Choosing a run folder, locking it against other runs, and the files of its results."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import count, starmap
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.agents.builtin.registry import newest_versions
from ludosim.arena.match import Match
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.notices import log
from ludosim.plumbing.storage import text_hash
from ludosim.plumbing.writing import explaining_write_errors, is_unused, locked_folder
from ludosim.report.formats import as_csv, column_types
from ludosim.runs.config.experiment import Config
from ludosim.runs.kinds import KINDS, plan_experiment
from ludosim.runs.plan import Key, Plan, Tables
from ludosim.runs.store.manifest import (
    MANIFEST,
    Manifest,
    agent_versions_of,
    carry_over,
    describe_match,
    difference,
    manifest_bytes,
    manifest_of,
    read_manifest,
    why_not_playable,
    without_nulls,
    write_manifest,
)

# Keys of a config that have no say in which matches it plans.
_MAY_CHANGE = (
    "seed",
    "games",
    "precision",
    "keep_games",
    "confirm_games",
    "threshold",
    "threshold_percent",
    "pace",
    "throw_seconds",
    "choice_seconds",
    "square_seconds",
)
_MAY_CHANGE_IN_STAGES = ("seed", "games", "keep_games")  # any other may bear on what a later stage plays


class FolderOccupied(InputError):
    """The folder holds something else."""


class _FolderOutdated(FolderOccupied):
    """This version of ludosim cannot play as the folder began."""


class Destination(NamedTuple):
    folder: Path
    plan: Plan
    manifest: Manifest
    resumed: bool


def choose_folder(config: Config, source: Path | None, out: Path | None, jobs: int | None) -> Destination:
    """`out`, or else the first of runs/NAME, runs/NAME-2, ... that is free or holds this experiment.

    `source` is the config's file, if it has one: paths start from its folder, and NAME is its name.
    Nothing is written yet.
    """
    base, name = (source.parent, source.stem) if source else (Path(), config.kind)
    numbered = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    drawn = config.seed is None

    @cache  # planning can be slow, and most folders ask for the same plan
    def plan_with(seed: int | None, *versions: tuple[str, int]) -> Plan:
        with located(source or config.kind):
            return plan_experiment(config.replace(seed=seed), base, dict(versions), jobs)

    def resume(folder: Path, old: Manifest) -> Destination:
        """A folder keeps the seed that it drew, its agents' versions and its choice of matches."""
        if why := why_not_playable(old):
            raise _FolderOutdated(
                f"{folder} cannot be resumed: {why}. It is left alone, and still opens and reports"
            )
        seed = old["seed"] if drawn and old["seed_drawn"] else config.seed
        versions = agent_versions_of(old)
        try:
            plan = _with_matches_of(old, plan_with(seed, *versions.items()))
        except InputError as error:
            if versions == newest_versions():
                raise
            raise _FolderOutdated(
                f"{folder} began with other versions of the built-in agents, and is left alone: {error}"
            ) from None
        return _continue_experiment(Destination(folder, plan, manifest_of(plan, drawn), True), old)

    for folder in [out] if out else numbered:
        try:
            with explaining_write_errors(folder):
                old = _existing_manifest(folder)
            if old:
                return resume(folder, old)
        except FolderOccupied as refusal:
            if out:
                raise
            if isinstance(refusal, _FolderOutdated):
                log.info(str(refusal))
        else:
            plan = plan_with(config.seed, *newest_versions().items())
            return Destination(folder, plan, manifest_of(plan, drawn), False)
    raise AssertionError("there is no end of numbers")


def _with_matches_of(old: Manifest, plan: Plan) -> Plan:
    """A later version may plan more for the same config, as when a survey tries a new rule."""
    keys = [Key(match["variant"], match["match"]) for match in old["matches"]]
    plans_alike = _planning_settings(old["config"]) == _planning_settings(plan.config.model_dump())
    if not (plans_alike and plan.matches.keys() >= set(keys)):
        return plan
    return plan._replace(matches={key: plan.matches[key] for key in keys})


def _planning_settings(config: Mapping[str, Any], may_change: Collection[str] = _MAY_CHANGE) -> str:
    """The settings that may bear on which matches are played, as JSON."""
    defaults = Config().model_dump()
    given = {key: value for key, value in without_nulls(config).items() if value != defaults.get(key)}
    return json.dumps({key: given[key] for key in sorted(given) if key not in may_change})


def _existing_manifest(folder: Path) -> Manifest | None:
    """None if the folder is free."""
    if (folder / MANIFEST).exists():
        try:
            return read_manifest(folder)
        except InputError as error:
            raise FolderOccupied(str(error)) from None
    if not is_unused(folder, MANIFEST):
        raise FolderOccupied(
            f"{folder} holds something other than a run, and is left alone; choose another --out"
        )
    return None


def _continue_experiment(destination: Destination, old: Manifest | None) -> Destination:
    if old and (words := _difference(old, destination.manifest)):
        raise FolderOccupied(
            f"{destination.folder} holds another experiment, with {words}, and is left alone; "
            "choose another --out"
        )
    if old:
        carry_over(old, destination.manifest)
    return destination


def _difference(old: Manifest, new: Manifest) -> str | None:
    """Of a run in stages, only the matches that both have reached can be compared."""
    if old["kind"] != new["kind"] or not KINDS[new["kind"]].stages:
        return difference(old, new)
    if len({_planning_settings(each["config"], _MAY_CHANGE_IN_STAGES) for each in (old, new)}) > 1:
        return "other settings"
    reached = min(len(old["matches"]), len(new["matches"]))
    return difference(*(each | {"matches": each["matches"][:reached]} for each in (old, new)))


def add_stage(destination: Destination, matches: Mapping[Key, Match]) -> None:
    """Call it while the folder is locked."""
    destination.plan.matches.update(matches)
    destination.manifest["matches"] += json.loads(json.dumps(list(starmap(describe_match, matches.items()))))
    _continue_experiment(destination, _existing_manifest(destination.folder))


@contextmanager
def lock_folder(destination: Destination) -> Iterator[None]:
    """A finished run keeps its manifest, and so stays loadable, until the new results replace it."""
    with (
        explaining_write_errors(destination.folder, "Finished chunks are saved."),
        locked_folder(destination.folder),
    ):
        old = _existing_manifest(destination.folder)  # another run may have come and gone since the choice
        _continue_experiment(destination, old)
        if not (old and old["finished"]):
            write_manifest(destination.folder, destination.manifest)
        yield


def result_files(folder: Path, manifest: Manifest, tables: Tables) -> dict[Path, bytes]:
    """The tables, and last the manifest that describes them and calls the run finished."""
    files, described = {}, {}
    for name, table in tables.items():
        files[folder / f"{name}.csv"] = content = as_csv(table).encode()
        described[name] = {"sha256": text_hash(content), "columns": column_types(table)}
    return files | {folder / MANIFEST: manifest_bytes(manifest | {"finished": True, "tables": described})}
