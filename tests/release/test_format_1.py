"""Which matches of a folder in format 1 would now be played otherwise."""

from pathlib import Path

import pytest

from ludosim.runs.store.format_1 import changed_play
from ludosim.runs.store.manifest import read_manifest

MATCH = read_manifest(Path(__file__).with_name("folders") / "unsafe-starts").matches[0]
HEURISTIC, LEARNED = "heuristic@1 (weights for classic)", "expectimax@2 (evaluator learned from classic-2)"


@pytest.mark.parametrize(
    ("identity", "changes", "has_changed"),
    [
        (HEURISTIC, {}, False),
        (HEURISTIC, {"safe_starts": False}, True),
        ("tuned.toml:epsilon=0.1", {"safe_starts": False}, True),
        ("mixed@1", {"safe_starts": False}, False),
        (HEURISTIC, {"safe_starts": False, "home_points": 7}, False),
        (HEURISTIC, {"safe_starts": False, "board": "mini"}, False),
        (LEARNED, {"safe_starts": False}, False),
        (LEARNED, {"pieces_to_win": 1, "home_bonus": 10}, True),
        (LEARNED, {"home_bonus": 10}, False),
    ],
)
def test_only_corrected_play_is_refused(identity, changes, has_changed):
    match = MATCH.model_copy(update={"agents": {"bot": identity}, "rules": MATCH.rules | changes})
    assert bool(changed_play(match)) == has_changed
