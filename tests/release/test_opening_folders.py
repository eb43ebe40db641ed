"""Every stored folder opens without the compiler, and its manifest comes back as it was stored."""

import json
from pathlib import Path

import pytest

import ludosim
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


def test_every_stored_folder_opens_and_shows_without_the_compiler(new_python):
    folders = [str(path.parent) for path in STORED]
    code = f"""
import json, sys
sys.modules["numba"] = sys.modules["llvmlite"] = sys.modules["matplotlib"] = None
import ludosim

for run in map(ludosim.load, {folders!r}):
    games = run.games is not None and len(run.games)
    print(json.dumps([run.manifest, list(run.tables), run.warnings, games, repr(run), run._repr_html_()]))
"""
    seen = list(map(json.loads, new_python(code).splitlines()))
    assert len(seen) >= 10
    for path, (manifest, tables, warnings, games, text, html) in zip(STORED, seen, strict=True):
        run = ludosim.load(path.parent)
        assert (manifest, tables) == (json.loads(path.read_bytes()), list(run.tables))
        assert (warnings, text.split(), html) == (list(run.warnings), repr(run).split(), run.to_html())
        assert games == (run.stats["games"].sum() if manifest["config"].get("keep_games") else False)
