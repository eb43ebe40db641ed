"""The built-in agents play as they did when released, with the weights and evaluators that they ship with."""

import json
import tomllib
from pathlib import Path

import pytest

import ludosim
from ludosim.rules.presets import PRESETS

PINNED = tomllib.loads(Path(__file__).with_name("built_in_play.toml").read_text())
MATCHES = [(heading, entry) for heading, rows in PINNED.items() for entry in rows]


def rules_of(heading):
    preset, *changes = heading.split()
    return ludosim.Rules.preset(preset, **dict(change.split("=") for change in changes))


@pytest.mark.parametrize(("heading", "entry"), MATCHES)
def test_a_built_in_plays_as_released(heading, entry):
    pinned = PINNED[heading][entry]
    result = ludosim.match(
        [entry, "rival=random@1"],
        rules_of(heading),
        games=pinned["games"],
        seed=1,
        jobs=1,
        luck_adjusted="luck_adjusted" in pinned,
    )
    standing = result.standings.iloc[0]
    assert (standing["wins"], result.stats["signature"]) == (pinned["wins"], pinned["signature"])
    if "luck_adjusted" in pinned:
        assert standing["luck_adjusted_win_rate"] == pytest.approx(pinned["luck_adjusted"], abs=1e-9)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_version_of_every_built_in_is_pinned_under_a_preset(command, preset):
    listed = json.loads(command("agents", "--json").out)["agents"]
    # An installed agent gives its package's name and version in place of a number.
    latest = {agent["name"]: int(agent["version"]) for agent in listed if agent["version"].isdigit()}
    built_ins = {f"{name}@{version}" for name, last in latest.items() for version in range(1, last + 1)}
    pinned = {entry.partition(":")[0] for heading, entry in MATCHES if heading.split()[0] == preset}
    assert pinned == built_ins
