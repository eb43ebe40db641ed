"""One game of a run, played again from the manifest."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ludosim.arena.fixture import Fixture
from ludosim.arena.replay import replay
from ludosim.arena.runner import warm_up
from ludosim.arena.workers import chunks_of, play_chunks
from ludosim.errors import AgentError, InputError, located
from ludosim.game.record import Record
from ludosim.inputs import one_of, whole_number
from ludosim.runs.load import finished_manifest
from ludosim.runs.reproduce import Agents, other_changes
from ludosim.runs.store.chunks import ChunkStore, Grid
from ludosim.runs.store.manifest import Manifest, chunk_stores
from ludosim.storage import file_hash


def game_of_run(folder: Path, game: object, variant: str | None, match: str | None) -> Record:
    """Unless only unchanged built-ins play it, the game is checked against its saved chunk."""
    manifest = finished_manifest(folder)
    index = _chosen_match(manifest, variant=variant, match=match)
    files_changed = any(file_hash(Path(file["path"])) != file["sha256"] for file in manifest["files"])
    described, agents = manifest["matches"][index], Agents(folder, manifest, kept_files=files_changed)
    with located("--game"):
        number = whole_number(game, 0, described["games"] - 1)
    fixture = agents.fixture(described)
    warm_up(fixture)
    changes = [*agents.changes, *other_changes(manifest)]
    if not (changes or fixture.has_plug_in):
        return replay(fixture, number)
    return replay(fixture, number, _SavedChunks(described, chunk_stores(folder, manifest)[index], changes))


def _chosen_match(manifest: Manifest, **wanted: str | None) -> int:
    """What is not named is the run's first."""
    matches = dict(enumerate(manifest["matches"]))
    for kind, name in wanted.items():
        if name is not None:
            known = dict.fromkeys(each[kind] for each in matches.values())
            label = name if name in known else one_of(kind, name, known)
            matches = {index: each for index, each in matches.items() if each[kind] == label}
    return min(matches)


class _SavedChunks:
    def __init__(self, described: Mapping[str, Any], store: ChunkStore, changes: list[str]) -> None:
        self._spans = list(Grid(*described["chunk_games"]).spans(described["games"]))
        self._store, self._changes = store, changes

    def confirm(self, fixture: Fixture, game: int, fingerprint: np.uint64) -> bool:
        """A chunk keeps only the sum of its games' fingerprints, so the others are played too."""
        span = next(span for span in self._spans if game < span.stop)
        if not (saved := self._store.read(span)):
            raise InputError(
                f"{self._store.tally_path(span)} is missing or damaged, so game {game} cannot be confirmed; "
                "run the experiment into this folder again"
            )
        others = chain(chunks_of(fixture, span.start, game), chunks_of(fixture, game + 1, span.stop))
        signatures = (played.tally.signature for played in play_chunks(others, fixture.workers, None))
        is_same = (sum(signatures) + int(fingerprint)) % 2**64 == saved.tally.signature
        if self._changes and not is_same:
            raise AgentError(f"game {game} cannot be replayed, because {'; '.join(self._changes)}")
        return is_same
