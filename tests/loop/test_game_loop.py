import numpy as np
import pytest

from ludosim import Rules
from ludosim.engine.positions import settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.game_loop import GameLoop
from ludosim.loop.games import ENDED, WAITING, deal
from ludosim.loop.policy import Policy, compiled_policies

RULES = Rules(players=2)
START, MAX_ROLLS = 100, 5_000


def new_games(count):
    rulebook = compiled_rules(RULES)
    games = deal(rulebook, openings(RULES), np.array([[0, 1]], np.uint8), 1, START, count)
    return games, GameLoop(rulebook, compiled_policies([Policy(asks=True)] * 2), games, START)


def first_slots(positions, numbers):
    assert numbers.min() >= START
    return (settled(compiled_rules(RULES), positions).targets != 0).argmax(axis=1).astype(np.uint8)


@pytest.mark.slow
@pytest.mark.parametrize("steps_per_call", [7, 400_000])
def test_the_three_ways_play_the_same_games(steps_per_call, monkeypatch):
    monkeypatch.setattr("ludosim.loop.game_loop.STEPS_PER_CALL", steps_per_call)
    deciders = {0: first_slots, 1: first_slots}
    together, loop = new_games(70)
    loop.play(np.arange(70), MAX_ROLLS, deciders)
    alone, loop = new_games(70)
    for index in range(70):
        loop.play_alone(index, MAX_ROLLS, deciders)
    stepped, loop = new_games(1)
    assert sum(1 for _ in loop.step_by_step(MAX_ROLLS, deciders)) > together["rolls"][0]
    assert (together["status"] == ENDED).all()
    for field in ("position", "rolls", "answers_hash"):
        assert np.array_equal(together[field], alone[field])
        assert np.array_equal(together[field][:1], stepped[field])


def test_games_are_left_waiting_for_an_entry_with_no_decider():
    games, loop = new_games(10)
    loop.play(np.arange(10), MAX_ROLLS, {1: first_slots})
    assert games[["status", "asked"]].tolist() == [(WAITING, 0)] * 10
