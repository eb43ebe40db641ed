"""Run folders."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from ludosim.errors import InputError
from ludosim.report.data import as_csv, as_json, describe_fixture, versions
from ludosim.studies.plan import Plan

RUN_FORMAT = 1
MANIFEST = "manifest.json"


def manifest_of(plan: Plan) -> dict[str, Any]:
    return {
        "format": RUN_FORMAT,
        "kind": plan.config.kind,
        "seed": plan.seed,
        "versions": versions(),
        "config": plan.config.model_dump(),
        "matches": [
            {**key._asdict(), "games": match.games, **describe_fixture(match.fixture)}
            for key, match in plan.matches.items()
        ],
        "skipped": plan.skipped,
    }


def claim_folder(plan: Plan, out: Path | None, name: str) -> Path:
    """The folder to write to: `out`, or else the first of runs/NAME, runs/NAME-2, ... that can be used."""
    manifest = as_json(manifest_of(plan))
    numbered = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    try:
        folder = out or next(each for each in numbered if _is_free(each, manifest))
        if not _is_free(folder, manifest):
            raise InputError(f"{folder} holds something other than this experiment; choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MANIFEST).write_text(manifest, encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"cannot write to {error.filename} ({error.strerror}); choose another --out"
        ) from None
    return folder


def _is_free(folder: Path, manifest: str) -> bool:
    if (folder / MANIFEST).is_file():
        return (folder / MANIFEST).read_bytes() == manifest.encode()
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text(as_csv(table), encoding="utf-8", newline="")
