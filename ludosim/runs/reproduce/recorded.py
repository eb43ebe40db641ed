"""A run's agents and games, made again from its manifest."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path

from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.replay import CountedGames, replay
from ludosim.game.record import Record
from ludosim.game.state import checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import one_of, whole_number
from ludosim.plumbing.storage import file_hash
from ludosim.plumbing.version import versions
from ludosim.rules.rules import Rules
from ludosim.runs.store.agent_files import changed_shipped_weights, entry_for_copies
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.format_1 import why_not_playable
from ludosim.runs.store.manifest import Manifest, StoredFile, StoredMatch, finished_manifest


class RecordedAgents:
    """Loads each agent as the manifest spells it, so that a built-in plays in the version of the run."""

    def __init__(self, folder: Path, manifest: Manifest, kept_files: bool) -> None:
        self._folder, self._files, self._kept_files = folder, manifest.files, kept_files
        self._judge_version = manifest.agent_versions.get("expectimax", 1)
        self._loaded: dict[str, Entry] = {}
        # These dicts serve as sets that keep their order. `changes` says what is not as it was in the run.
        self.changes = dict.fromkeys(_version_changes(manifest))
        self.notes: dict[str, None] = {}

    def fixture(self, match: StoredMatch) -> Fixture:
        entries = tuple(self._entry(label, text) for label, text in match.entries.items())
        lineup = Lineup(entries, match.seatings)
        rules = Rules(**match.rules)
        for label, agent in entries:
            was, now = match.agents[label], agent.identity(rules)
            if was != now and not agent.is_plug_in:
                self.changes[f"{label} was {was}, and is now {now}"] = None
        return Fixture(
            rules,
            lineup,
            match.seed,
            match.max_rolls,
            match.counted,
            further_counts=match.further_counts,
            luck_adjusted=match.luck_adjusted,
            judge_version=self._judge_version,
            start=checked_start(match.start, rules) if match.start else None,
        )

    def _entry(self, label: str, text: str | None) -> Entry:
        if text is None:
            raise InputError(f"{label} was a Python object, so it cannot be loaded again")
        if text not in self._loaded:
            with located(label):
                (self._loaded[text],) = load_entries({label: self._spelling(text)})
        return Entry(label, self._loaded[text].agent)

    def _spelling(self, text: str) -> str:
        """The entry, with its files where they were if they are still there, and else with the copies."""
        files = [file for file in self._files if file.entry == text]
        gone = [file.path for file in files if not Path(file.path).is_file()]
        use_copies = bool(gone) or self._kept_files
        if gone:
            self.notes[f"{gone[0]} is not there, so the run's copy played"] = None
        for file in files:
            path = self._folder / file.kept_at if use_copies else Path(file.path)
            if file_hash(path) != file.sha256:
                mend = "" if use_copies else "; --kept-files, or kept_files=True, plays the run's own copy"
                self.changes[f"{path} has changed since the run (its hash differs){mend}"] = None
        return entry_for_copies(text, self._folder_of_copies(files), files) if use_copies else text

    def _folder_of_copies(self, files: Sequence[StoredFile]) -> Path:
        """A bot that may write to one of its files gets copies of the copies."""
        if not any(file.changed for file in files):
            return self._folder
        scratch = Path(tempfile.mkdtemp(prefix="ludosim-"))
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        for file in files:
            if (copy := self._folder / file.kept_at).is_file():
                (scratch / file.kept_at).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(copy, scratch / file.kept_at)
        return scratch


def _version_changes(manifest: Manifest) -> Iterator[str]:
    old, new = manifest.versions, versions()
    if old.behaviour != new["behaviour"]:
        yield (
            f"the run has game behaviour {old.behaviour}, and this ludosim has {new['behaviour']}; "
            f"install ludosim {old.ludosim}"
        )
    for name in changed_shipped_weights(manifest.shipped_weights):
        yield f"ludosim's own {name} has changed since {old.ludosim}"


def agents_as_recorded(folder: Path, manifest: Manifest, matches: Sequence[StoredMatch]) -> RecordedAgents:
    """The agents that can play these matches again. If a file has changed since, the run's copies play."""
    for match in matches:
        if why := why_not_playable(manifest, only=match):
            raise InputError(f"the game cannot be played again: {why}; install that version")
    files_changed = any(file_hash(Path(file.path)) != file.sha256 for file in manifest.files)
    return RecordedAgents(folder, manifest, kept_files=files_changed)


def game_of_run(folder: Path, game: object, variant: str | None, match: str | None) -> Record:
    """Play one game again. Unless only unchanged built-ins play it, check it against its saved chunk."""
    manifest = finished_manifest(folder)
    index = _chosen_match(manifest, variant=variant, match=match)
    described = manifest.matches[index]
    agents = agents_as_recorded(folder, manifest, [described])
    with located("game"):
        number = whole_number(game, 0, described.games - 1)
    fixture = agents.fixture(described)
    if not (agents.changes or fixture.has_plug_in):
        return replay(fixture, number)
    store = chunk_stores(folder, manifest)[index]
    span = next(span for span in store.sizes.spans(described.games) if number < span.stop)
    mend = f"game {number} cannot be confirmed, so run the experiment into this folder again"
    counted = CountedGames(*span, store.require(span, mend).tally.signature)
    return replay(fixture, number, counted, jobs=None, cause="; ".join(agents.changes))


def _chosen_match(manifest: Manifest, **wanted: str | None) -> int:
    """The index of the run's first match that has the wanted labels."""
    matches = dict(enumerate(manifest.matches))
    for kind, name in wanted.items():
        if name is not None:
            known = dict.fromkeys(getattr(each, kind) for each in matches.values())
            label = name if name in known else one_of(kind, name, known)
            matches = {index: each for index, each in matches.items() if getattr(each, kind) == label}
    return min(matches)
