"""The guide's own games, shared among threads."""

import threading

import numpy as np
import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.loop.game_loop import Cancelled
from ludosim.studies.guide.self_play import SelfPlay


@pytest.mark.slow
def test_the_tables_are_the_same_for_any_jobs(tmp_path, monkeypatch):
    monkeypatch.setattr("ludosim.studies.guide.watching._BATCH_GAMES", 20)
    monkeypatch.setattr("ludosim.studies.guide.output.write_files", None)  # the plots would take longest

    def csv_files(jobs):
        run = ludosim.guide(Rules(players=2), games=48, seed=1, jobs=jobs, out=tmp_path / str(jobs))
        return {path.name: path.read_bytes() for path in run.folder.glob("*.csv")}

    on_one_core = csv_files(1)
    assert {"examples.csv", "worth.csv", "advice.csv"} < on_one_core.keys()
    assert csv_files(3) == on_one_core


def test_a_cancelled_batch_stops():
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(Cancelled):
        SelfPlay(Rules(), 10, np.random.default_rng(1), Expectimax(), cancel)
