"""`ludosim check --same-as`."""

import sys

import pytest

# The piece furthest ahead, but for a 3 late in the game.
PORT = """
def choose(state, rng):
    if {} and state.moves[-1].source > 40 and state.dice == (3,):
        return state.moves[0]
    return max(state.moves, key=lambda move: move.source)
"""
ORIGINAL = "def choose(state, rng):\n    return sorted(state.moves, key=lambda move: move.source)[-1]"


@pytest.fixture
def check(tmp_path, monkeypatch, command):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "original.py").write_text(ORIGINAL)

    def run(slips, original=tmp_path / "original.py"):
        (tmp_path / "port.py").write_text(PORT.format(slips))
        return command(
            "check", tmp_path / "port.py", "--same-as", original, "--rules", "classic", "--games", 3
        )

    return run


@pytest.mark.slow
def test_a_faithful_port_passes_and_a_slip_is_shown_with_its_position(check):
    assert "decisions as original makes them" in " ".join(check(slips=False).out.split())
    done = check(slips=True)
    assert (done.code, "(3) where original plays" in done.err, "dice=3" in done.err) == (1, True, True)


def test_it_does_not_pass_where_nothing_was_compared(check):
    done = check(slips=False, original="perfect")
    assert (done.code, "too large to solve" in done.err) == (2, True)
