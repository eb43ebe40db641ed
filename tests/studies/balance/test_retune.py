"""`--retune` keeps to `--jobs`, and does not need its cache."""

import pytest

import ludosim
from ludosim.studies.balance import fitting


class Fitting(Exception):
    pass


def test_retuning_uses_the_cores_that_were_given(monkeypatch, tmp_path):
    def fit(opponents, start, options, separable):
        raise Fitting(opponents.executor.jobs)

    (tmp_path / "a file").touch()
    monkeypatch.setattr(fitting, "cache_root", lambda: tmp_path / "a file")
    monkeypatch.setattr(fitting, "fit_weights", fit)
    with pytest.raises(Fitting, match="3"):
        ludosim.balance(set={"pairs": "walls"}, retune=True, jobs=3, out=tmp_path / "out")
