"""manifest.json, by which a run folder explains itself. docs/formats/run-folders.md describes every key."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import text_hash, write_whole

RUN_FORMAT = 2
MANIFEST = "manifest.json"

# The keys that decide a match's games and rows, with the words for a difference in each.
# Stored chunks' checksums depend on this order.
DECISIVE_KEYS = {
    "variant": "other variants",
    "match": "other line-ups",
    "seed": "another seed",
    "rules": "other rules",
    "agents": "other agents",
    "files": "another version of an agent's file",
    "seatings": "other seatings",
    "max_rolls": "another max_rolls",
    "start": "another start",
    "further_counts": "other counts",
    "luck_adjusted": "another luck_adjusted",
}


class _Stored(BaseModel):
    model_config = ConfigDict(extra="allow")

    def as_dict(self) -> dict[str, Any]:
        """Unknown keys are kept and absent keys stay absent, since checksums cover what was stored."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


class Versions(_Stored):
    ludosim: str
    behaviour: int


class StoredFile(_Stored):
    """A plug-in or weights file. `kept_at` is the path of its copy within the run folder."""

    entry: str
    name: str
    sha256: str
    path: str
    kept_at: str = Field(alias="copy")
    changed: str | None = None


class StoredTable(_Stored):
    sha256: str
    columns: dict[str, str]


class StoredMatch(_Stored):
    variant: str
    match: str
    games: PositiveInt
    precision: float | None = None
    seed: int
    rules: dict[str, Any]  # This is no `Rules`, since the chunks' checksums cover the fields as stored.
    lineup: str
    agents: dict[str, str]
    seatings: tuple[tuple[int, ...], ...]
    max_rolls: int
    start: str | None = None
    entries: dict[str, str | None]
    files: dict[str, dict[str, str]]
    option_files: dict[str, list[str]] = {}
    warnings: tuple[str, ...] = ()
    counted: bool = False
    further_counts: tuple[str, ...] = ()
    luck_adjusted: bool = False
    screening: bool = False
    chunk_games: tuple[PositiveInt, PositiveInt]

    def decisive(self) -> dict[str, Any]:
        """Files that options name are left out, so a folder which did not hash them keeps its chunks."""
        own_files = {}
        for label, hashes in self.files.items():
            named = self.option_files.get(label, ())
            if own := {name: digest for name, digest in hashes.items() if name not in named}:
                own_files[label] = own
        stored = {key: getattr(self, key) for key in DECISIVE_KEYS if key in self.model_fields_set}
        return stored | {"files": own_files}


class Manifest(_Stored):
    format: int
    kind: str
    finished: bool
    seed: int
    seed_drawn: bool
    versions: Versions
    agent_versions: dict[str, PositiveInt] = {}
    libraries: dict[str, str]
    config: dict[str, Any]
    files: list[StoredFile]
    shipped_weights: dict[str, str]
    matches: list[StoredMatch]
    skipped: dict[str, str] = {}
    tables: dict[str, StoredTable]
    checksum: str

    def right_checksum(self) -> str:
        return _checksum(self.as_dict())

    def as_bytes(self) -> bytes:
        content = self.as_dict()
        content["checksum"] = _checksum(content)
        return f"{json.dumps(content, indent=2, allow_nan=False)}\n".encode()


def _checksum(content: dict[str, Any]) -> str:
    return text_hash(json.dumps(content | {"checksum": None}, sort_keys=True).encode())


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, manifest.as_bytes())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}; give one that `ludosim run` wrote")
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(
            f"{folder} is not a run folder: cannot read its {MANIFEST} ({error.strerror})"
        ) from None
    except ValueError:
        content = None
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, int) and version > RUN_FORMAT:
        raise InputError(
            f"{folder} has format {version}, newer than this ludosim reads ({RUN_FORMAT}); upgrade ludosim"
        )
    try:
        return Manifest.model_validate(content)
    except ValidationError:
        raise InputError(
            f"{path} is damaged, or is not ludosim's; restore it, or run into a new folder"
        ) from None


def finished_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if not manifest.finished:
        raise InputError(
            f"the run in {folder} is unfinished; give the command that began it again to finish it"
        )
    return manifest


def without_nulls(config: Any) -> Any:
    """A null is a key that was not given, perhaps one that another version does not have."""
    if isinstance(config, dict):
        return {key: without_nulls(each) for key, each in config.items() if each is not None}
    return list(map(without_nulls, config)) if isinstance(config, list) else config
