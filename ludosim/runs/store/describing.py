"""Describing a plan as a manifest."""

import platform
from importlib import metadata
from typing import Any

from ludosim.arena.fixture import describe_fixture
from ludosim.arena.match import Match
from ludosim.plumbing.version import versions
from ludosim.runs.config.files import config_table
from ludosim.runs.plan import Key, Plan
from ludosim.runs.store.agent_files import describe_files, option_file_hashes, shipped_weights
from ludosim.runs.store.chunks import ChunkSizes
from ludosim.runs.store.manifest import RUN_FORMAT, Manifest, StoredMatch, Versions

_LIBRARIES = ("joblib", "llvmlite", "numba", "numpy", "pandas", "pyarrow", "scipy")


def libraries() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in _LIBRARIES}


def manifest_of(plan: Plan, seed_drawn: bool) -> Manifest:
    """The manifest as it stands before any game is played."""
    matches = [describe_match(key, match) for key, match in plan.matches.items()]
    return Manifest(
        format=RUN_FORMAT,
        kind=plan.config.kind,
        finished=False,
        seed=plan.seed,
        seed_drawn=seed_drawn,
        versions=Versions(**versions()),
        agent_versions=dict(plan.agent_versions),
        libraries=libraries(),
        config=config_table(plan.config) | {"seed": plan.seed},
        files=describe_files(matches),
        shipped_weights=shipped_weights(),
        matches=matches,
        skipped=plan.skipped,
        tables={},
        checksum="",
    )


def describe_match(key: Key, match: Match) -> StoredMatch:
    fixture, entries = match.fixture, match.fixture.lineup.entries
    options = {label: option_file_hashes(agent, fixture.rules) for label, agent in entries}
    hashes = {label: agent.file_hashes(fixture.rules) | options[label] for label, agent in entries}
    named = {label: list(each) for label, each in options.items()}
    stored_only_if_used = {
        "option_files": named if any(named.values()) else None,
        "further_counts": fixture.further_counts,
        "luck_adjusted": fixture.luck_adjusted,
        "screening": match.is_screening,
    }
    more: dict[str, Any] = describe_fixture(fixture) | {"rules": fixture.rules.model_dump(mode="json")}
    more |= {name: value for name, value in stored_only_if_used.items() if value}
    return StoredMatch(
        variant=key.variant,
        match=key.match,
        games=match.games,
        precision=match.precision,
        seed=fixture.seed,
        entries={label: agent.spelling() for label, agent in entries},
        files={label: each for label, each in hashes.items() if each},
        warnings=tuple(fixture.agent_warnings),
        counted=fixture.counted,
        chunk_games=ChunkSizes.of(fixture.chunk_games, match.precision),
        **more,
    )
