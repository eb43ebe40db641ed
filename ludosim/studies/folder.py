"""Choosing a run folder, holding it against other runs, and writing its tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

import filelock

from ludosim.errors import InputError
from ludosim.report.data import as_csv, column_types
from ludosim.storage import draft_of, remove_drafts, text_hash, write_whole
from ludosim.studies.manifest import (
    MANIFEST,
    Manifest,
    difference,
    manifest_of,
    read_manifest,
    write_manifest,
)
from ludosim.studies.plan import Plan, Tables

_LOCK = ".lock"


class Taken(InputError):
    """The folder holds something else."""


class Claim(NamedTuple):
    folder: Path
    plan: Plan
    manifest: Manifest
    resumed: bool


def choose_folder(plan: Plan, replan: Callable[[int], Plan], out: Path | None, name: str) -> Claim:
    """`out`, or else the first of runs/NAME, runs/NAME-2, ... that is free or holds this experiment.

    A config with no seed takes the one that the folder drew. `replan` gives its plan for that seed.
    """
    drawn = plan.config.seed is None
    manifest = manifest_of(plan, drawn)
    numbered = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    for folder in [out] if out else numbered:
        try:
            old = _occupant(folder)
            if old and drawn and old["seed_drawn"]:
                seeded = replan(old["seed"])
                return _checked(Claim(folder, seeded, manifest_of(seeded, drawn), True), old)
            return _checked(Claim(folder, plan, manifest, old is not None), old)
        except Taken:
            if out:
                raise
    raise AssertionError("there is no end of numbers")


def _occupant(folder: Path) -> Manifest | None:
    """None if the folder is free."""
    if (folder / MANIFEST).exists():
        try:
            return read_manifest(folder)
        except InputError as error:
            raise Taken(str(error)) from None
    leftovers = {folder / _LOCK, draft_of(folder / MANIFEST)}
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()) - leftovers):
        raise Taken(f"{folder} holds something other than a run, and is left alone; choose another --out")
    return None


def _checked(claim: Claim, old: Manifest | None) -> Claim:
    if old and (words := difference(old, claim.manifest)):
        raise Taken(
            f"{claim.folder} holds another experiment, with {words}, and is left alone; choose another --out"
        )
    return claim


@contextmanager
def holding(claim: Claim) -> Iterator[None]:
    """The lock is the operating system's, so it ends with the process however that ends."""
    claim.folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(claim.folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"{claim.folder} is in use by another run; wait for it, or choose another --out"
        ) from None
    try:
        _checked(claim, _occupant(claim.folder))  # another run may have come and gone since the choice
        remove_drafts(claim.folder)
        write_manifest(claim.folder, claim.manifest)
        yield
    finally:
        lock.release()


def write_tables(folder: Path, tables: Tables) -> Manifest:
    """What the manifest says of them."""
    described = {}
    for name, table in tables.items():
        content = as_csv(table).encode()
        write_whole(folder / f"{name}.csv", content)
        described[name] = {"sha256": text_hash(content), "columns": column_types(table)}
    return described
