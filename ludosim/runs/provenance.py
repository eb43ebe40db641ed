"""What a reader needs to play a run again."""

from collections.abc import Mapping
from typing import Any

import tomli_w

from ludosim.runs.store.manifest import Manifest, without_nulls


def agents(manifest: Manifest) -> list[tuple[str, str]]:
    """Each label with what played under it, which may differ by variant."""
    return sorted({pair for match in manifest.matches for pair in match.agents.items()})


def file_hashes(manifest: Manifest) -> list[tuple[str, str]]:
    used = (hashes for match in manifest.matches for hashes in match.files.values())
    return sorted({pair for hashes in used for pair in hashes.items()})


def config_as_toml(config: Mapping[str, Any]) -> str:
    given = {key: value for key, value in config.items() if value not in ([], {})}
    return tomli_w.dumps(without_nulls(given)).rstrip()
