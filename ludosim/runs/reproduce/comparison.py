"""Comparing a folder's chunks and tables with those of its matches played again."""

from io import BytesIO
from pathlib import Path

import pandas as pd

from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.arena.executor import Executor
from ludosim.arena.scheduler import play_all
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of
from ludosim.plumbing.progress import OnProgress
from ludosim.plumbing.storage import text_hash
from ludosim.plumbing.version import versions
from ludosim.report.formats import as_csv
from ludosim.runs.kinds import KINDS
from ludosim.runs.reproduce.agents import RecordedAgents
from ludosim.runs.reproduce.causes import NO_KNOWN_CAUSE, possible_causes, version_changes
from ludosim.runs.reproduce.rerun import Rerun, sample_chunks
from ludosim.runs.reproduce.result import Reproduction
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.describing import config_of
from ludosim.runs.store.format_1 import why_not_playable
from ludosim.runs.store.manifest import MANIFEST, finished_manifest

_MATCH_TABLES = ("standings", "stats", "by_order", "by_seat")


def reproduce_run(
    folder: Path, sample: int | None, kept_files: bool, executor: Executor, on_progress: OnProgress
) -> Reproduction:
    """With `sample`, only so many chunks are played, and the saved ones stand in for the rest.

    Another version may work out other figures from the same games, so its folder is judged by the games.
    """
    manifest = finished_manifest(folder)
    if why := why_not_playable(manifest):
        raise InputError(f"{folder} cannot be reproduced: {why}; install that version to reproduce it")
    kind = KINDS[one_of("kind", manifest.kind, KINDS)]
    agents = RecordedAgents(folder, manifest, kept_files)
    matches = list(zip(manifest.matches, chunk_stores(folder, manifest), strict=True))
    spans = [list(store.sizes.spans(match.games)) for match, store in matches]
    if sample:
        spans = sample_chunks(spans, sample)
    reruns = [
        Rerun(match, agents.fixture(match), store, chosen)
        for (match, store), chosen in zip(matches, spans, strict=True)
    ]
    executor.check_device(rerun.fixture for rerun in reruns)
    with prints_to_stderr():
        play_all(reruns, executor, on_progress)
    tables = kind.tables({rerun.key: rerun.result() for rerun in reruns}, config_of(manifest), executor.jobs)
    mismatches = [rerun.describe() for rerun in reruns if rerun.differing_chunks]
    altered_files = []
    if manifest.checksum != manifest.right_checksum():
        altered_files.append(f"{MANIFEST} was changed after the run")
    altered_files += [f"{path} is damaged" for rerun in reruns for path in rerun.damaged]
    written_by = manifest.versions.ludosim
    judged_by_games = written_by != versions()["ludosim"] and not mismatches
    has_all_chunks = all(rerun.has_all_chunks for rerun in reruns)
    recalculated = []
    for name, described in manifest.tables.items():
        path = folder / f"{name}.csv"
        content = path.read_bytes() if path.is_file() else b""
        found = _table_differences(content, tables.get(name))
        if text_hash(content) != described.sha256:
            words = next(iter(found.values()), "its figures are still right")
            altered_files.append(f"{path.name} was changed after the run: {words}")
            continue
        for column, words in found.items():
            # Without its chunks, a run keeps only these counts and signatures of its games.
            is_count = name in _MATCH_TABLES and (
                column in (None, "signature") or described.columns[column] == "int64"
            )
            if judged_by_games and (has_all_chunks or not is_count):
                recalculated.append(
                    f"{path.name} is worked out otherwise than in ludosim {written_by}: {words}"
                )
            else:
                mismatches.append(f"{path.name}: {words}")
    changes = [*agents.changes, *version_changes(manifest)]
    causes = [*changes, *possible_causes(manifest)] or [NO_KNOWN_CAUSE]
    return Reproduction(
        sum(rerun.games for rerun in reruns),
        sum(match.games for match in manifest.matches),
        mismatches + altered_files,
        causes if mismatches else [],
        [*agents.notes, *recalculated, *([] if mismatches else changes)],
    )


def _table_differences(content: bytes, table: pd.DataFrame | None) -> dict[str | None, str]:
    """By column, or under None for the whole table. A column added to ludosim since is no difference."""
    if table is None:
        return {None: "this ludosim makes no such table"}
    try:
        old, new = (
            pd.read_csv(BytesIO(each), dtype=str, keep_default_na=False)  # cells as they are written
            for each in (content, as_csv(table).encode())
        )
    except ValueError:
        return {None: "it is missing, or not CSV"}
    if len(old) != len(new):
        return {None: f"it has {len(old):,} rows, and now there are {len(new):,}"}
    found: dict[str | None, str] = {}
    for column in old.columns:
        if column not in new:
            found[column] = f"this ludosim makes no column {column}"
        elif rows := old.index[old[column] != new[column]].tolist():
            was, now = old[column][rows[0]], new[column][rows[0]]
            first = f"first {column} on line {rows[0] + 2}, which has {was} and is now {now}"
            found[column] = f"{len(rows):,} of a column's cells differ, {first}"
    return found
