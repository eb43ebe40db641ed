"""One game of a run, played again from the manifest."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ludosim.arena.fixture import Fixture
from ludosim.arena.replay import replay
from ludosim.arena.runner import warm_up
from ludosim.arena.scheduler import LocalExecutor
from ludosim.errors import AgentError, located
from ludosim.game.record import Record
from ludosim.inputs import one_of, whole_number
from ludosim.runs.chunked_match import play_span
from ludosim.runs.load import finished_manifest
from ludosim.runs.reproduce.agents import RecordedAgents
from ludosim.runs.reproduce.causes import version_changes
from ludosim.runs.store.chunks import ChunkStore, Span
from ludosim.runs.store.manifest import Manifest, chunk_stores
from ludosim.storage import file_hash


def game_of_run(folder: Path, game: object, variant: str | None, match: str | None) -> Record:
    """Unless only unchanged built-ins play it, the game is checked against its saved chunk."""
    manifest = finished_manifest(folder)
    index = _chosen_match(manifest, variant=variant, match=match)
    files_changed = any(file_hash(Path(file["path"])) != file["sha256"] for file in manifest["files"])
    described, agents = manifest["matches"][index], RecordedAgents(folder, manifest, kept_files=files_changed)
    with located("--game"):
        number = whole_number(game, 0, described["games"] - 1)
    fixture = agents.fixture(described)
    warm_up(fixture)
    changes = [*agents.changes, *version_changes(manifest)]
    if not (changes or fixture.has_plug_in):
        return replay(fixture, number)
    store = chunk_stores(folder, manifest)[index]
    return replay(fixture, number, _SavedChunks(store, described["games"], changes))


def _chosen_match(manifest: Manifest, **wanted: str | None) -> int:
    """What is not named is the run's first."""
    matches = dict(enumerate(manifest["matches"]))
    for kind, name in wanted.items():
        if name is not None:
            known = dict.fromkeys(each[kind] for each in matches.values())
            label = name if name in known else one_of(kind, name, known)
            matches = {index: each for index, each in matches.items() if each[kind] == label}
    return min(matches)


class _SavedChunks(NamedTuple):
    store: ChunkStore
    games: int
    changes: list[str]

    def confirm(self, fixture: Fixture, game: int, fingerprint: np.uint64) -> bool:
        """A chunk keeps only the sum of its games' fingerprints, so the others are played too."""
        span = next(span for span in self.store.sizes.spans(self.games) if game < span.stop)
        saved = self.store.require(
            span, f"game {game} cannot be confirmed, so run the experiment into this folder again"
        )
        others = Span(span.start, game), Span(game + 1, span.stop)
        signature = sum(play_span(fixture, each, LocalExecutor(None)).signature for each in others)
        is_same = (signature + int(fingerprint)) % 2**64 == saved.tally.signature
        if self.changes and not is_same:
            raise AgentError(f"game {game} cannot be replayed, because {'; '.join(self.changes)}")
        return is_same
