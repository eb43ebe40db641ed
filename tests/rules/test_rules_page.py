"""docs/formats/rules.md agrees with the code."""

import re
import shlex
from pathlib import Path

import pytest

from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS

PAGE = (Path(__file__).parents[2] / "docs/formats/rules.md").read_text("utf-8")
DEFINITIONS = PAGE[PAGE.index("## Boards and progress") : PAGE.index("## Other games")]
OTHER_GAMES = re.findall(r"^\| [^|]+ \| `(\w+)` \| `(\w+=.*?)`", PAGE, re.MULTILINE)
MATCHES = [
    *map(shlex.split, re.findall(r"^\$ ludosim (match .*)", PAGE, re.MULTILINE)),
    *(["match", "heuristic", "random", "--rules", f"{preset} {changes}"] for preset, changes in OTHER_GAMES),
]


def test_the_page_defines_every_field_and_names_every_preset():
    assert [field for field in FIELDS if not re.search(f"`{field}[` ]", DEFINITIONS)] == []
    assert [preset for preset in PRESETS if f"`{preset}`" not in PAGE] == []


@pytest.mark.slow
@pytest.mark.parametrize("words", MATCHES, ids=range(len(MATCHES)))
def test_each_game_on_the_page_can_be_played(words, command):
    done = command(*words, "--games", 100, "--seed", 1, "--jobs", 1)
    assert done.code == 0, done.err
