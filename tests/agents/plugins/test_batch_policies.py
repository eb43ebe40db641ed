import re
import time

import numpy as np
import pytest

import ludosim
from ludosim import AgentError, InputError, Rules, State
from ludosim.envs import Encoding


class Batch:
    def __init__(self, function):
        self.choose_batch = function


def last_action(observations, mask):
    return mask.shape[1] - 1 - mask[:, ::-1].argmax(axis=1)


class LastAction:
    def choose(self, state, rng):
        return max(Encoding(state.rules).moves(state).items())[1]


def games(agent, rules="classic", count=12, **options):
    played = ludosim.match([{"me": agent}, "random"], rules, count, seed=3, keep_games=True, **options)
    return played.games


@pytest.mark.parametrize("rules", ["parchis", Rules(dice=3, teams=True)], ids=str)
def test_it_plays_as_the_same_bot_does_one_state_at_a_time(rules):
    assert games(Batch(last_action), rules).equals(games(LastAction(), rules))


def test_thousands_of_decisions_come_at_once_to_the_calling_process():
    sizes = []
    games(Batch(lambda *arrays: sizes.append(len(arrays[0])) or last_action(*arrays)), count=3000, jobs=2)
    assert max(sizes) > 2900


def test_it_is_given_what_its_parameters_name():
    def choose_batch(observations, mask, rules, features, after):
        assert rules == Rules(dice=2)
        assert after.shape == (*mask.shape, observations.shape[1])
        assert features.shape == (*mask.shape, len(ludosim.Feature))
        return np.where(mask, after[:, :, :4].sum(axis=2), -1).argmax(axis=1).tolist()

    result = ludosim.match([Batch(choose_batch), "random"], Rules(dice=2), 20, seed=1)
    assert result.replay(7).places


def fails_at_30(answer):
    def choose_batch(observations, mask):
        doomed = observations[:, 3] == 30
        return answer(doomed, mask) if doomed.any() else mask.argmax(axis=1)

    return Batch(choose_batch)


def unmasks(doomed, mask):
    actions = np.where(doomed, mask.argmin(axis=1), mask.argmax(axis=1))
    mask[:] = True
    return actions


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda doomed, mask: 1 / 0, "raised ZeroDivisionError"),
        (lambda doomed, mask: mask.argmax(axis=1) + 256 * doomed, "illegal action 25"),
        (lambda doomed, mask: mask.argmax(axis=1) - 4 * doomed, "illegal action -"),
        (unmasks, "illegal action"),
        (lambda doomed, mask: mask.argmax(axis=1) * 1.0, "float64; give integers"),
        (lambda doomed, mask: mask[:, 0], "bool; give integers"),
        (lambda doomed, mask: mask.astype(int), r"shape \(\d+, 4\)"),
        (lambda doomed, mask: None, "gave None"),
    ],
)
def test_a_fault_names_the_policy_the_game_and_the_position(answer, words):
    with pytest.raises(AgentError, match=rf"(?s)^me .*{words}.*Game \d+") as caught:
        games(fails_at_30(answer), count=100)
    state = State.parse(re.search(r"at '(classic:.*)'", str(caught.value))[1])
    assert state.pieces[state.turn][-1] == 30


def test_a_policy_that_answers_only_after_the_limit_has_hung(monkeypatch):
    monkeypatch.setenv("LUDOSIM_HANG_SECONDS", "0.01")
    with pytest.raises(AgentError, match="me hung"):
        games(Batch(lambda *arrays: time.sleep(0.02) or last_action(*arrays)))


def test_each_decision_of_a_late_call_is_a_time_out():
    sizes = []

    def late(observations, mask):
        sizes.append(len(mask))
        time.sleep(0.002)  # and then no answer, which would be a fault if it came in time

    rules = Rules(players=2, pieces=2, turn_seconds=0.001)
    with pytest.warns(UserWarning, match="late"):
        result = ludosim.match([Batch(late), "random"], rules, 5, seed=1)
    assert result.standings.timeouts[0] >= sum(sizes) > 0


def test_a_policy_for_another_encoding_is_refused():
    policy = Batch(last_action)
    policy.encoding_version = 1
    with pytest.raises(InputError, match="encoding_version 1"):
        games(policy)
