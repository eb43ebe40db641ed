"""Ctrl-C reaches the caller as itself, though numba wraps it as a kernel returns."""

import pytest

import ludosim

FUNCTIONS = {
    "match": lambda record: ludosim.match("random", games=10, jobs=1),
    "tournament": lambda record: ludosim.tournament(["fast", "random"], games=10, jobs=1),
    "compare": lambda record: ludosim.compare("fast", "random", jobs=1),
    "analyse": lambda record: ludosim.analyse(ludosim.State.start(record.rules)),
    "review": ludosim.review,
    "train": lambda record: ludosim.train(games=10, seed=1),
    "solve": lambda record: ludosim.solve(rules=ludosim.Rules(players=2, pieces=1)),
}


def wrapped_interrupt(*arguments):
    raise SystemError("returned a result with an exception set") from KeyboardInterrupt()


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrapped_interrupt_is_raised_as_an_interrupt(monkeypatch, tmp_path, name):
    monkeypatch.chdir(tmp_path)
    record = ludosim.match("random", games=1, seed=1).replay(0)
    monkeypatch.setattr("ludosim.arena.runner.summarise", wrapped_interrupt)
    monkeypatch.setattr("ludosim.arena.luck.estimator.WinEstimator.chances", wrapped_interrupt)
    monkeypatch.setattr("ludosim.agents.self_play.learner.play_round", wrapped_interrupt)
    monkeypatch.setattr("ludosim.learn.solving.solve.solution", wrapped_interrupt)
    with pytest.raises(KeyboardInterrupt):
        FUNCTIONS[name](record)
