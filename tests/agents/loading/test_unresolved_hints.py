"""Users' code whose hints name what is imported only under TYPE_CHECKING."""

import re
import sys
from pathlib import Path

import pytest

import ludosim
from ludosim.agents.loading.entries import load_entries

# From Python 3.14 on, hints are put off without being asked, and evaluated when something looks at them.
HEADER = f"""
{"" if sys.version_info >= (3, 14) else "from __future__ import annotations"}
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from absent import Array, Device, Move, State
"""
BOTS = {
    "class": """
class Bot:
    def __init__(self, device: Device | None = "cpu", tag: str | None = None) -> None:
        self.options = device, tag

    def choose(self, state: State, rng: Array) -> Move:
        return state.moves[-1]
""",
    "function": "def choose(state: State, rng: Array, device: Device = 0) -> Move: return state.moves[-1]",
    "batch policy": """
def choose_batch(observations: Array, mask: Array, features: Array) -> Array:
    return (mask * (1 + features[:, :, 0])).argmax(axis=1)
""",
    "scorer": "def score(features: Array, position: Array) -> float: return features[0]",
}


@pytest.fixture
def write(tmp_path):
    def write(code):
        (tmp_path / "bot.py").write_text(HEADER + code)
        return tmp_path / "bot.py"

    return write


@pytest.mark.slow
@pytest.mark.parametrize("kind", BOTS)
def test_each_kind_of_bot_plays(write, kind):
    result = ludosim.match([write(BOTS[kind]), "random"], games=2, seed=1, jobs=1)
    assert result.standings.wins.sum() == 2


def test_a_file_of_habits_loads(write):
    claims = write("def take(moves: Array) -> Array: return moves.capture")
    assert len(load_entries(f"habits:follow=take,file={claims}")) == 1


def test_one_module_reads_all_signatures():
    """Before Python 3.14, no other test would notice a call that evaluates hints."""
    sources = Path(ludosim.__file__).parent.rglob("*.py")
    reads = re.compile(r"inspect\.(signature|getfullargspec|get_annotations)|from inspect import")
    readers = {path.name for path in sources if reads.search(path.read_text("utf-8"))}
    assert readers == {"signatures.py", "options.py"}  # The second reads only ludosim's own functions.


def test_options_keep_their_types(write):
    (entry,) = load_entries(f"{write(BOTS['class'])}:device=none,tag=007")
    assert entry.agent.agent.bot.options == (None, "007")
