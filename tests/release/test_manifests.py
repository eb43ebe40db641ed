"""A manifest comes back from its types as it was stored, so its checksum holds."""

import json
from pathlib import Path

import pytest

from ludosim.runs.store.manifest import Manifest, read_manifest

STORED = sorted(Path(__file__).with_name("folders").glob("*/manifest.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.parent.name)
def test_a_stored_manifest_is_written_again_as_it_was(path):
    assert read_manifest(path.parent).as_bytes().decode() == path.read_text("utf-8")


def test_unknown_keys_are_kept():
    content = json.loads(STORED[0].read_bytes())
    for part in (content, content["versions"], content["matches"][0], content["tables"]["stats"]):
        part["later"] = [1, None]
    assert Manifest(**content).as_dict() == content
