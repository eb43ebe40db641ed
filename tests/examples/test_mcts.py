"""The tree search of the gallery."""

from pathlib import Path

import pytest

import ludosim

MCTS = Path(__file__).parents[2] / "agents/mcts.py"


@pytest.mark.slow
def test_even_a_small_search_clearly_beats_mixed():
    result = ludosim.match([f"{MCTS}:rounds=2", "mixed"], ludosim.Rules(players=2), games=60, seed=11)
    assert result.standings["win_rate_low"][0] > 0.5
