"""docs/formats/rules.md agrees with the code."""

import re
import shlex
from pathlib import Path

import pytest

from ludosim import Rules
from ludosim.rules.rules import FIELDS, field_value

PAGE = (Path(__file__).parents[2] / "docs/formats/rules.md").read_text("utf-8")
MATCHES = re.findall(r"^\$ ludosim (match .*)", PAGE.replace("\\\n", ""), re.MULTILINE)


def test_the_table_has_every_field_with_the_presets_values():
    heading, _, *lines = (
        re.search(r"^\| field \|.*?\n\n", PAGE, re.MULTILINE | re.DOTALL)[0].strip().split("\n")
    )
    presets, *rows = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in (heading, *lines))
    assert [row[0] for row in rows] == list(FIELDS)
    for field, _, _, *values in rows:
        for preset, value in zip(presets[3:], values, strict=True):
            assert field_value(field, value or values[0]) == getattr(Rules.preset(preset), field), preset


@pytest.mark.slow
@pytest.mark.parametrize("line", MATCHES, ids=range(len(MATCHES)))
def test_each_match_on_the_page_can_be_played(line, command):
    done = command(*shlex.split(line), "--games", 100, "--seed", 1, "--jobs", 1)
    assert done.code == 0, done.err
