"""A run's agents, loaded again from its manifest."""

import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path

from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.game.state import checked_start
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.storage import file_hash
from ludosim.rules.rules import Rules
from ludosim.runs.store.agent_files import entry_for_copies
from ludosim.runs.store.manifest import Manifest, StoredFile, StoredMatch


class RecordedAgents:
    """Each is loaded as the manifest spells it, so a built-in plays in the version of the run."""

    def __init__(self, folder: Path, manifest: Manifest, kept_files: bool) -> None:
        self._folder, self._files, self._kept_files = folder, manifest.files, kept_files
        self._loaded: dict[str, Entry] = {}
        self.changes: dict[str, None] = {}  # dicts, as sets that keep their order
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
        """The files where they were, if they are still there, and else the copies."""
        files = [file for file in self._files if file.entry == text]
        gone = [file.path for file in files if not Path(file.path).is_file()]
        use_copies = bool(gone) or self._kept_files
        if gone:
            self.notes[f"{gone[0]} is not there, so the run's copy played"] = None
        for file in files:
            path = self._folder / file.kept_at if use_copies else Path(file.path)
            if file_hash(path) != file.sha256:
                mend = "" if use_copies else "; --kept-files plays the run's own copy"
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
