"""Ctrl-C reaches the caller as itself, though numba wraps it as a kernel returns."""

import pytest

import ludosim

FUNCTIONS = {
    "match": lambda record: ludosim.match("random", games=10, jobs=1),
    "tournament": lambda record: ludosim.tournament(["fast", "random"], games=10, jobs=1),
    "compare": lambda record: ludosim.compare("fast", "random", jobs=1),
    "analyse": lambda record: ludosim.analyse(ludosim.State.start(record.rules)),
    "review": ludosim.review,
}


def wrapped_interrupt(*arguments):
    raise SystemError("returned a result with an exception set") from KeyboardInterrupt()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrapped_interrupt_is_raised_as_an_interrupt(monkeypatch, name):
    record = ludosim.match("random", games=1, seed=1).replay(0)
    monkeypatch.setattr("ludosim.arena.runner.summarise", wrapped_interrupt)
    monkeypatch.setattr("ludosim.arena.luck.estimator.WinEstimator.chances", wrapped_interrupt)
    with pytest.raises(KeyboardInterrupt):
        FUNCTIONS[name](record)
