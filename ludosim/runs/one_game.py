"""One game of a run, played again from the manifest."""

from pathlib import Path

from ludosim.arena.replay import CountedGames, replay
from ludosim.arena.runner import warm_up
from ludosim.game.record import Record
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of, whole_number
from ludosim.plumbing.storage import file_hash
from ludosim.runs.reproduce.agents import RecordedAgents
from ludosim.runs.reproduce.causes import version_changes
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.format_1 import why_not_playable
from ludosim.runs.store.manifest import Manifest, finished_manifest


def game_of_run(folder: Path, game: object, variant: str | None, match: str | None) -> Record:
    """Unless only unchanged built-ins play it, the game is checked against its saved chunk."""
    manifest = finished_manifest(folder)
    index = _chosen_match(manifest, variant=variant, match=match)
    if why := why_not_playable(manifest, only=manifest.matches[index]):
        raise InputError(f"the game cannot be played again: {why}; install that version")
    files_changed = any(file_hash(Path(file.path)) != file.sha256 for file in manifest.files)
    described, agents = manifest.matches[index], RecordedAgents(folder, manifest, kept_files=files_changed)
    with located("--game"):
        number = whole_number(game, 0, described.games - 1)
    fixture = agents.fixture(described)
    warm_up(fixture)
    changes = [*agents.changes, *version_changes(manifest)]
    if not (changes or fixture.has_plug_in):
        return replay(fixture, number)
    store = chunk_stores(folder, manifest)[index]
    span = next(span for span in store.sizes.spans(described.games) if number < span.stop)
    mend = f"game {number} cannot be confirmed, so run the experiment into this folder again"
    counted = CountedGames(*span, store.require(span, mend).tally.signature)
    return replay(fixture, number, counted, jobs=None, cause="; ".join(changes))


def _chosen_match(manifest: Manifest, **wanted: str | None) -> int:
    """What is not named is the run's first."""
    matches = dict(enumerate(manifest.matches))
    for kind, name in wanted.items():
        if name is not None:
            known = dict.fromkeys(getattr(each, kind) for each in matches.values())
            label = name if name in known else one_of(kind, name, known)
            matches = {index: each for index, each in matches.items() if getattr(each, kind) == label}
    return min(matches)
