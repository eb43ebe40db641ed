"""An evaluator as a plug-in, in the built-in search."""

import random
import time
from pathlib import Path

import numpy as np
import pytest

import ludosim
from lively_games import lively_game
from ludosim import AgentError, Encoding, InputError, Rules, State
from ludosim.agents.loading.entries import load_entry
from ludosim.rules.rules import corners
from rule_strategies import random_rarer_rules, random_rules

pytestmark = pytest.mark.slow

TWO = Rules(players=2)
CHOICE = "classic players=2: 0,0,10,30/0,0,0,42 dice=6"
FILE = """
class Distance:
    def __init__(self, power=1):
        self.power = power

    def evaluate_batch(self, observations):
        walked = (observations[:, :16].reshape(-1, 4, 4) ** self.power).sum(axis=2) + 1
        walked *= observations[:, 26:30]
        return walked / walked.sum(axis=1, keepdims=True)
"""
exec(FILE, _defined := {})


def evaluator(depth=None, function=None):
    model = _defined["Distance"](power=2)
    model.depth = depth
    if function:
        model.evaluate_batch = function
    return model


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text: Path("model.py").write_text(text)


@pytest.mark.parametrize("seed", range(6))
def test_each_colours_chance_goes_to_its_seat(seed):
    rng = random.Random(seed)
    rules = (random_rarer_rules if seed % 2 else random_rules)(rng)
    waiting = [state for state in lively_game(rules, rng) if not (state.moves or state.over)]
    for state in rng.sample(waiting, min(len(waiting), 10)):
        by_colour = evaluator().evaluate_batch(Encoding(rules).encode(state)[0][None])[0]
        colours = (np.array(corners(rules)) - corners(rules)[state.mover]) % 4
        by_seat = by_colour[colours]
        if rules.teams:
            by_seat = by_seat + np.roll(by_seat, 2)
        else:
            by_seat[list(state._layout().finished)] = 0
            by_seat /= by_seat.sum()
        found = ludosim.analyse(state, 1, evaluator=evaluator())
        assert [seat.chance for seat in found.seats] == pytest.approx(by_seat, abs=1e-6)


def constant(*by_colour):
    return evaluator(1, lambda seen: np.tile(by_colour, (len(seen), 1)))


@pytest.mark.parametrize(
    ("position", "by_colour", "by_seat"),
    [
        ("classic players=2: 0,0,0,9/0,0,0,5", (0.63, 1, 0.42, 1), (0.6, 0.4)),
        ("classic teams=true: 0,0,0,9/0,0,0,5/0,0,0,0/0,0,0,0", (0.64, 0.42, 0.62, 0.42), (0.6, 0.4) * 2),
        ("classic: 0,0,0,9/57,57,57,57/0,0,0,0/0,0,0,0", (0.5, 1, 0.3, 0.2), (0.5, 0, 0.3, 0.2)),
        ("points: 1,1,1,9/1,1,1,5/1,1,1,1/1,1,1,1 turns_left=2", (0.5, 0.5, 0, 0), (0.5, 0.5, 0, 0)),
    ],
    ids=["nearly right", "teams", "a seat has finished", "a shared win"],
)
def test_stated_chances_add_up_to_one_win(position, by_colour, by_seat):
    found = ludosim.analyse(position, evaluator=constant(*by_colour))
    assert [seat.chance for seat in found.seats] == pytest.approx(by_seat, abs=1e-6)


@pytest.mark.parametrize(("chance", "total"), [(1, "2"), (0.2, "0.4"), (0, "0")])
def test_scores_that_are_no_chances_can_play_but_are_not_stated(chance, total):
    model, words = constant(*[chance] * 4), f"gave chances that add up to {total} in 'classic players=2: "
    record = ludosim.match([model, "random"], TWO, games=2, seed=1).replay(0)
    with pytest.raises(AgentError, match=words):
        ludosim.analyse(CHOICE, evaluator=model)
    with pytest.raises(AgentError, match=words):
        ludosim.review(record, evaluator=model)


def test_depth_two_is_the_mean_over_the_next_throw():
    state = State.parse("classic players=2: 0,3,10,30/0,0,20,33 turn=1")

    def chance(state, depth):
        return ludosim.analyse(state, depth, evaluator=evaluator()).seats[0].chance

    assert chance(state, 2) == pytest.approx(np.mean([chance(state.roll(face), 1) for face in range(1, 7)]))


def test_it_is_asked_only_before_a_throw_and_search_makes_it_stronger():
    def checked(observations, rules):
        assert rules == TWO
        assert not observations[:, [16, 19, 23, 25]].any()
        return evaluator().evaluate_batch(observations)

    result = ludosim.match([evaluator(2, checked), evaluator(1)], TWO, games=10_000, seed=1)
    assert result.standings["win_rate_low"][0] > 0.5


@pytest.mark.parametrize(
    ("text", "options", "depth"),
    [
        (FILE, "", 2),
        (FILE, ":power=2,Depth=3", 3),
        (FILE, ":Distance,depth=1", 1),
        (FILE + "model = Distance(2)\ndel Distance", ":depth=1", 1),
        (FILE.replace("power=1", "power=1, depth=0"), ":depth=3", 3),
        ("def evaluate_batch(observations, scale=1):\n    pass", ":depth=1,scale=2", 1),
    ],
)
def test_a_file_takes_the_depth_beside_its_own_options(write, text, options, depth):
    write(text)
    assert load_entry(f"model.py{options}").agent.agent.depth_for(TWO) == depth


def test_a_file_plays_in_a_match_and_in_analyse_as_its_object_does(write, command):
    write(FILE)
    by_file, by_object = (
        ludosim.match([entry, "random"], TWO, games=50, seed=1).stats["signature"]
        for entry in ("model.py:power=2,depth=1", evaluator(1))
    )
    assert by_file == by_object
    found = ludosim.analyse(CHOICE, evaluator="model.py:power=2,depth=3")
    assert (found.depth, found.moves) == (3, ludosim.analyse(CHOICE, 3, evaluator=evaluator()).moves)
    assert "depth 2 with the evaluator model" in command("analyse", CHOICE, "--evaluator", "model.py").out
    with pytest.raises(InputError, match="the depth is at most 3"):
        ludosim.match(["model.py:depth=4", "random"], Rules(dice=2))


def test_a_bot_that_has_an_evaluator_as_its_helper_stays_a_bot(write):
    write(FILE + "def choose(state, rng):\n    return state.moves[0]")
    assert ludosim.agent("model.py").choose(State.parse(CHOICE)).source == 0
    with pytest.raises(InputError, match="model is no evaluator"):
        ludosim.analyse(CHOICE, evaluator="model.py")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda seen: np.full((len(seen), 4), np.nan), "gave NaN as a chance in 'classic players=2: "),
        (lambda seen: np.full((len(seen), 4), np.inf), "gave inf as a chance"),
        (lambda seen: np.full((len(seen), 4), -0.5), "gave -0.5 as a chance"),
        (lambda seen: np.full((len(seen), 2), 0.5), r"gave an array of shape \(\d+, 2\)"),
        (lambda seen: np.full((len(seen), 4), "a"), "gave an array of the type <U1"),
        (lambda seen: None, "gave None"),
        (lambda seen: {}[3], "raised KeyError: 3"),
    ],
)
def test_a_bad_answer_is_refused_by_name(function, words):
    with pytest.raises(AgentError, match=f"(?s)^mine {words}.*To replay"):
        ludosim.match({"mine": evaluator(2, function), "rest": "random"}, TWO, games=20, seed=1)
    with pytest.raises(AgentError, match=f"^the evaluator Distance {words}"):
        ludosim.analyse(CHOICE, evaluator=evaluator(2, function))


def test_the_chance_of_an_empty_corner_is_ignored():
    model = evaluator(1, lambda seen: np.where(seen[:, 26:30], 0.5, np.nan))
    assert [seat.chance for seat in ludosim.analyse(CHOICE, evaluator=model).seats] == [0.5, 0.5]


def test_a_late_evaluator_has_random_moves_played():
    def slow(observations):
        time.sleep(0.05)
        return np.zeros((len(observations), 4))

    rules = Rules(players=2, pieces=2, turn_seconds=0.01, start_out=2, turn_limit=3)
    with pytest.warns(UserWarning, match="was late"):
        ludosim.match([evaluator(1, slow), "random"], rules, games=4, seed=1)
