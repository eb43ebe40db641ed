"""manifest.json, by which a run folder explains itself. docs/formats/run-folders.md describes every key."""

import json
import platform
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt, ValidationError

from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.arena.fixture import describe_fixture
from ludosim.arena.match import Match
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import text_hash, write_whole
from ludosim.plumbing.version import versions
from ludosim.report.formats import as_json
from ludosim.rules.rules import Rules
from ludosim.runs.config.experiment import Config
from ludosim.runs.plan import Key, Plan
from ludosim.runs.store import format_1
from ludosim.runs.store.agent_files import (
    CHANGED,
    changed_shipped_weights,
    describe_files,
    option_file_hashes,
    shipped_weights,
)
from ludosim.runs.store.chunks import ChunkSizes, ChunkStore

RUN_FORMAT = 2
MANIFEST = "manifest.json"

_LIBRARIES = ("joblib", "llvmlite", "numba", "numpy", "pandas", "pyarrow", "scipy")
# What decides a match's games and rows, and what to call it when it differs. The count of games does not.
_IDENTITY_FIELDS = {
    "variant": "other variants",
    "match": "other line-ups",
    "seed": "another seed",
    "rules": "other rules",
    "agents": "other agents",
    "files": "another version of an agent's file",
    "seatings": "other seatings",
    "max_rolls": "another max_rolls",
    "start": "another start",  # only a match that has one has this key, and likewise the rest
    "further_counts": "other counts",
    "luck_adjusted": "another luck_adjusted",
}
_DEFAULT_RULES = Rules().model_dump(mode="json")

Manifest = dict[str, Any]


def libraries() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in _LIBRARIES}


def manifest_of(plan: Plan, seed_drawn: bool) -> Manifest:
    """As it stands before any game is played, in the types that JSON gives back."""
    matches = [describe_match(key, match) for key, match in plan.matches.items()]
    manifest = {
        "format": RUN_FORMAT,
        "kind": plan.config.kind,
        "finished": False,
        "seed": plan.seed,
        "seed_drawn": seed_drawn,
        "versions": versions(),
        "agent_versions": dict(plan.agent_versions),
        "libraries": libraries(),
        "config": plan.config.model_dump() | {"seed": plan.seed},
        "files": describe_files(matches),
        "shipped_weights": shipped_weights(),
        "matches": matches,
        "skipped": plan.skipped,
        "tables": {},
    }
    return dict(json.loads(json.dumps(manifest)))


def describe_match(key: Key, match: Match) -> dict[str, Any]:
    fixture, entries = match.fixture, match.fixture.lineup.entries
    options = {label: option_file_hashes(agent, fixture.rules) for label, agent in entries}
    hashes = {label: agent.file_hashes(fixture.rules) | options[label] for label, agent in entries}
    named = {label: list(each) for label, each in options.items()}
    return {
        **key._asdict(),
        "games": match.games,
        "precision": match.precision,
        "seed": fixture.seed,
        **describe_fixture(fixture),
        "rules": fixture.rules.model_dump(),
        "entries": {label: agent.spelling() for label, agent in entries},
        "files": {label: each for label, each in hashes.items() if each},
        **({"option_files": named} if any(named.values()) else {}),
        "warnings": fixture.agent_warnings,
        "counted": fixture.counted,
        **({"further_counts": fixture.further_counts} if fixture.further_counts else {}),
        **({"luck_adjusted": True} if fixture.luck_adjusted else {}),
        **({"screening": True} if match.is_screening else {}),
        "chunk_games": ChunkSizes.of(match),
    }


def config_of(manifest: Manifest) -> Config:
    return Config(**without_nulls(manifest["config"]))


def without_nulls(config: Any) -> Any:
    """A null is a key that was not given, perhaps one that another version does not have."""
    if isinstance(config, dict):
        return {key: without_nulls(each) for key, each in config.items() if each is not None}
    return list(map(without_nulls, config)) if isinstance(config, list) else config


def agent_versions_of(manifest: Manifest) -> dict[str, int]:
    """What bare names meant when the run began. An agent that is not listed has version 1."""
    return dict.fromkeys(BUILT_INS, 1) | (manifest.get("agent_versions") or {})


def why_not_playable(manifest: Manifest) -> str | None:
    """Why this version can neither add to the folder's games nor repeat its results, if it cannot."""
    if manifest["format"] == 1 and (changed := format_1.what_has_changed(manifest)):
        return changed_since(manifest, changed)
    return None


def changed_since(manifest: Manifest, what: str) -> str:
    return f"ludosim {manifest['versions']['ludosim']} made it, and {what} has changed since"


def carry_over(old: Manifest, new: Manifest) -> None:
    """The checksum of a chunk covers the rules as its manifest spells them, perhaps with fewer fields.

    The agents are the same as before, so what was said against them still holds.
    """
    for was, now in zip(old["matches"], new["matches"], strict=False):
        now["rules"] = was["rules"]
        now["warnings"] = list(dict.fromkeys([*was.get("warnings", ()), *now["warnings"]]))


def difference(old: Manifest, new: Manifest) -> str | None:
    """Why the games of `old` are not those of `new`, in a few words."""
    if old["versions"]["behaviour"] != new["versions"]["behaviour"]:
        return f"the game behaviour of ludosim {old['versions']['ludosim']}"
    if old["kind"] != new["kind"]:
        return f"the kind {old['kind']}"
    if len(old["matches"]) != len(new["matches"]):
        return "other variants or line-ups"
    if changed_shipped_weights(old["shipped_weights"]):
        return f"the built-in weights of ludosim {old['versions']['ludosim']}"
    pairs = zip(old["matches"], new["matches"], strict=True)
    decisive = [(_decisive(was) | _all_rules(was), _decisive(now) | _all_rules(now)) for was, now in pairs]
    for field, words in _IDENTITY_FIELDS.items():
        for was, now in decisive:
            if was.get(field) == now.get(field):
                continue
            if field == "agents":
                return _changed_agent(was[field], now[field], old["versions"]["ludosim"]) or words
            return (_changed_files(old, new) or words) if field == "files" else words
    return _changed_files(old, new)


def _all_rules(match: Mapping[str, Any]) -> dict[str, Any]:
    """A field that is newer than the folder has its default."""
    return {"rules": _DEFAULT_RULES | match["rules"]}


def _changed_agent(old: Mapping[str, str], new: Mapping[str, str], release: str) -> str | None:
    for label, identity in old.items():
        if new.get(label, identity) != identity:
            return f"other agents ({label} was {identity} in ludosim {release}, and is now {new[label]})"
    return None


def _changed_files(old: Manifest, new: Manifest) -> str | None:
    """A file that an option names counts only if a finished run saw it stay the same.

    Any other may be one that the bot writes. Its play is then checked instead, on a saved chunk.
    """
    steady = {file["name"] for file in old["files"] if old["finished"] and CHANGED not in file}
    changed = {
        name
        for was, now in zip(old["matches"], new["matches"], strict=True)
        for label, hashes in was["files"].items()
        for name, digest in hashes.items()
        if now["files"].get(label, {}).get(name) != digest
        and (name in steady or name not in was.get("option_files", {}).get(label, ()))
    }
    return f"another version of {', '.join(sorted(changed))}" if changed else None


def _decisive(match: Mapping[str, Any]) -> dict[str, Any]:
    """Without the files that options name, so that a folder which did not hash them keeps its chunks."""
    named = match.get("option_files", {})
    own = {
        label: {name: digest for name, digest in hashes.items() if name not in named.get(label, ())}
        for label, hashes in match["files"].items()
    }
    files = {label: hashes for label, hashes in own.items() if hashes}
    return {field: match[field] for field in _IDENTITY_FIELDS if field in match} | {"files": files}


def chunk_stores(folder: Path, manifest: Manifest, first: int = 0) -> list[ChunkStore]:
    """One for each match, from number `first` on."""
    return [
        ChunkStore(folder, number, _identity(manifest, match), ChunkSizes(*match["chunk_games"]))
        for number, match in enumerate(manifest["matches"][first:], first)
    ]


def _identity(manifest: Manifest, match: Mapping[str, Any]) -> str:
    return text_hash(json.dumps([manifest["versions"]["behaviour"], *_decisive(match).values()]).encode())


def manifest_bytes(manifest: Manifest) -> bytes:
    sealed = manifest | {"checksum": _checksum(manifest)}
    return f"{as_json(sealed)}\n".encode()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_whole(folder / MANIFEST, manifest_bytes(manifest))


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}; give one that `ludosim run` wrote")
    try:
        manifest = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(
            f"{folder} is not a run folder: cannot read its {MANIFEST} ({error.strerror})"
        ) from None
    except ValueError:
        manifest = None
    version = manifest.get("format") if isinstance(manifest, dict) else None
    if isinstance(version, int) and version > RUN_FORMAT:
        raise InputError(
            f"{folder} has format {version}, newer than this ludosim reads ({RUN_FORMAT}); upgrade ludosim"
        )
    try:
        _ManifestSchema.model_validate(manifest)
    except ValidationError:
        raise InputError(
            f"{path} is damaged, or is not ludosim's; restore it, or run into a new folder"
        ) from None
    return dict(manifest)


def has_valid_checksum(manifest: Manifest) -> bool:
    return bool(manifest["checksum"] == _checksum(manifest))


def _checksum(manifest: Manifest) -> str:
    return text_hash(json.dumps(manifest | {"checksum": None}, sort_keys=True).encode())


class _MatchSchema(BaseModel):
    variant: str
    match: str
    games: PositiveInt
    seed: int
    rules: dict[str, Any]
    agents: dict[str, str]
    entries: dict[str, str | None]
    files: dict[str, dict[str, str]]
    seatings: list[list[int]]
    max_rolls: int
    start: str | None = None
    chunk_games: tuple[PositiveInt, PositiveInt]


class _ManifestSchema(BaseModel):
    """What readers rely on. Other keys are welcome."""

    format: int
    kind: str
    finished: bool
    seed: int
    seed_drawn: bool
    versions: dict[str, str | int]
    agent_versions: dict[str, PositiveInt] | None = None
    libraries: dict[str, str]
    config: dict[str, Any]
    files: list[dict[str, str]]
    shipped_weights: dict[str, str]
    matches: list[_MatchSchema]
    tables: dict[str, dict[str, Any]]
    checksum: str
