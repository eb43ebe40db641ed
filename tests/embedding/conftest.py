from functools import partial

import pytest

import ludosim
from ludosim.agents.builtin.expectimax import Expectimax


@pytest.fixture
def no_learning(monkeypatch):
    """Learning random rules takes many seconds, and any network shows whether two builds agree."""
    monkeypatch.setattr("ludosim.embedding.module._JUDGE", Expectimax(depth=1, learning=0))
    monkeypatch.setattr("ludosim.analysis.batches.chances.Expectimax", partial(Expectimax, learning=0))


@pytest.fixture(scope="session")
def two_levels(tmp_path_factory):
    """The folder of a module for classic with two players."""
    agents = {"easy": "heuristic:epsilon=0.5", "hard": "expectimax"}
    return ludosim.embed(agents, "classic players=2", out=tmp_path_factory.mktemp("module")).path
