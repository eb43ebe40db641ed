"""The saved chunks of one match: which games each holds, and its files."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import file_hash, text_hash, write_whole
from ludosim.runs.store.manifest import Manifest

if TYPE_CHECKING:
    from ludosim.arena.tally import Tally

CHUNKS, GAMES = "chunks", "games"

_CHUNK_FORMAT = 1
_COUNTERS = ("outcomes", "rolls", "captures", "timeouts")
_NAME = re.compile(r"(\d+)-(\d+)\.json")
_GROWTH = 8  # a larger chunk holds at most an eighth as many games as came before it
_LARGEST = 256  # tasks in the largest chunk, which are some seconds of compiled play
_FIRST_CHECK = 1024  # games after which a precision is first checked


class Span(NamedTuple):
    """Games `start` up to, but without, `stop`."""

    start: int
    stop: int

    @property
    def games(self) -> int:
        return self.stop - self.start


class ChunkSizes(NamedTuple):
    """Where chunks begin. They grow, so that a short run is saved often and a long one makes few files."""

    smallest: int
    largest: int

    @classmethod
    def of(cls, task_games: int, precision: float | None) -> "ChunkSizes":
        return cls(min(task_games, _FIRST_CHECK) if precision else task_games, task_games * _LARGEST)

    def spans(self, games: int) -> Iterator[Span]:
        """The chunks of a match of so many games. Only the last chunk depends on `games`."""
        start, size = 0, self.smallest
        while start < games:
            if 2 * size <= min(start // _GROWTH, self.largest):
                size *= 2
            yield Span(start, min(start + size, games))
            start += size


class SavedChunk(NamedTuple):
    tally: "Tally"
    rows_hash: str | None  # of the Parquet file, if it was written


class ChunkStore:
    """`identity` goes into each checksum, so that a chunk of some other match does not pass for one's own."""

    def __init__(self, folder: Path, number: int, identity: str, sizes: ChunkSizes) -> None:
        self.sizes = sizes
        self._number, self._identity = f"{number:05}", identity
        self._tallies, self._rows = folder / CHUNKS / self._number, folder / GAMES

    def tally_path(self, span: Span) -> Path:
        return self._tallies / f"{span.start:013}-{span.stop:013}.json"

    def rows_path(self, span: Span) -> Path:
        return self._rows / f"{self._number}-{self.tally_path(span).stem}.parquet"

    def spare_rows_path(self, span: Span) -> Path:
        """Where a chunk's rows lie while the folder's tables do not count them."""
        return self.tally_path(span).with_suffix(".rows")

    def find_rows(self, span: Span) -> Path:
        spare = self.spare_rows_path(span)
        return spare if spare.exists() else self.rows_path(span)

    def spans(self) -> list[Span]:
        """The chunks that have a file, sound or not."""
        names = (_NAME.fullmatch(path.name) for path in self._tallies.glob("*.json"))
        return sorted(Span(int(name[1]), int(name[2])) for name in names if name)

    def read(self, span: Span) -> SavedChunk | None:
        """None if the file is missing or damaged."""
        from ludosim.arena.tally import Tally  # Tally needs numba, and `require_rows` must not.

        if not (content := self._sound_content(span)):
            return None
        outcomes, rolls, captures, timeouts = (Counter(dict(content[name])) for name in _COUNTERS)
        counter_sums = Counter(dict(content.get("course", ())))
        figures = Counter({(entry, total): games for entry, total, games in content.get("figures", ())})
        signature = int(content["signature"], 16)
        luck = Counter({(entry, name): total for entry, name, total in content.get("luck", ())})
        tally = Tally(outcomes, rolls, captures, timeouts, signature, counter_sums, luck, figures)
        if "parts_won" in content:
            tally.parts_won.frombytes(zlib.decompress(b64decode(content["parts_won"])))
        tally.luck_by_game.extend(content.get("luck_by_game", ()))
        return SavedChunk(tally, content["rows_sha256"])

    def require(self, span: Span, mend: str) -> SavedChunk:
        if not (saved := self.read(span)):
            raise InputError(f"{self.tally_path(span)} is missing or damaged; {mend}")
        return saved

    def require_rows(self, span: Span, mend: str) -> Path:
        if not (content := self._sound_content(span)):
            raise InputError(f"{self.tally_path(span)} is missing or damaged; {mend}")
        if not self.has_rows(span, content["rows_sha256"]):
            raise InputError(f"{self.rows_path(span)} is missing or damaged; {mend}")
        return self.find_rows(span)

    def has_rows(self, span: Span, rows_hash: str | None) -> bool:
        return rows_hash is not None and file_hash(self.find_rows(span)) == rows_hash

    def write(self, span: Span, saved: SavedChunk) -> None:
        content = {
            "format": _CHUNK_FORMAT,
            **{name: sorted(getattr(saved.tally, name).items()) for name in _COUNTERS},
            "signature": f"{saved.tally.signature:016x}",
            "rows_sha256": saved.rows_hash,
        }
        if saved.tally.counter_sums:
            content["course"] = sorted(saved.tally.counter_sums.items())
        if saved.tally.figures:
            content["figures"] = sorted((*key, games) for key, games in saved.tally.figures.items())
        if saved.tally.luck:
            content["luck"] = sorted((*key, int(total)) for key, total in saved.tally.luck.items())
        if saved.tally.parts_won:
            content["parts_won"] = b64encode(zlib.compress(saved.tally.parts_won)).decode()
        if saved.tally.luck_by_game:
            content["luck_by_game"] = saved.tally.luck_by_game.tolist()
        text = _compact(content | {"checksum": self._checksum(span, content)})
        write_whole(self.tally_path(span), text, durable=False)

    def remove(self, span: Span) -> None:
        for path in (self.tally_path(span), self.rows_path(span), self.spare_rows_path(span)):
            path.unlink(missing_ok=True)

    def select_rows(self, wanted: Iterable[Span]) -> None:
        """Leave only the wanted chunks' rows in games/, which is read as one table. Set the rest aside."""
        selected = set(wanted)
        for span in self.spans():
            source = self.find_rows(span)
            target = self.rows_path(span) if span in selected else self.spare_rows_path(span)
            if source != target and source.exists():
                target.parent.mkdir(exist_ok=True)
                source.replace(target)

    def remove_beginnings(self, of: Iterable[Span]) -> None:
        """Remove each chunk that holds only the first games of a chunk in `of`."""
        stops = dict(of)
        for span in self.spans():
            if span.stop < stops.get(span.start, 0):
                self.remove(span)

    def _sound_content(self, span: Span) -> dict[str, Any] | None:
        try:
            content = json.loads(self.tally_path(span).read_bytes())
            return content if content.pop("checksum") == self._checksum(span, content) else None
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def _checksum(self, span: Span, content: dict[str, Any]) -> str:
        return text_hash(_compact([self._identity, span, content]))


def chunk_stores(folder: Path, manifest: Manifest, first: int = 0) -> list[ChunkStore]:
    """A store for each of the manifest's matches, from number `first` on."""
    stores = []
    for number, match in enumerate(manifest.matches[first:], first):
        identity = text_hash(json.dumps([manifest.versions.behaviour, *match.decisive().values()]).encode())
        stores.append(ChunkStore(folder, number, identity, ChunkSizes(*match.chunk_games)))
    return stores


def _compact(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()
