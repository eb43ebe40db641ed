"""The built-in agents play as they did when released, with the weights and evaluators that they ship with."""

import tomllib
from pathlib import Path

import pytest

import ludosim
from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.rules.presets import PRESETS

PINNED = tomllib.loads(Path(__file__).with_name("built_in_play.toml").read_text())
# Under the presets the heuristic is never fitted, so the versions that fit it play as the earlier ones do.
for preset in PRESETS:
    for entry, row in list(PINNED[preset].items()):
        if entry in ("heuristic@1", "rollout@1") or entry.startswith("rollout@1:playouts=4"):
            PINNED[preset][entry.replace("@1", "@2")] = row
        elif entry.startswith("habits@2") and "+" in entry:
            PINNED[preset][entry.replace("@2", "@3")] = row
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
def test_every_version_of_every_built_in_is_pinned_under_a_preset(preset):
    built_ins = {f"{name}@{kind.version}" for name, kinds in BUILT_INS.items() for kind in kinds}
    pinned = {entry.partition(":")[0] for heading, entry in MATCHES if heading.split()[0] == preset}
    assert pinned == built_ins


@pytest.mark.parametrize("entry", ["expectimax@1:depth=1", "Habits@1"])
def test_asking_for_a_version_that_is_gone_names_the_release_that_has_it(entry):
    with pytest.raises(ludosim.InputError, match=r"@1 is gone, and ludosim 0\.2\.0 \(commit 54bad01\)"):
        ludosim.match([entry, "random"], games=1)
