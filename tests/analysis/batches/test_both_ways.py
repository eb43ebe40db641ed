"""Observations become positions again, and any entry chooses in a batch."""

import random

import numpy as np
import pandas as pd
import pytest

import ludosim
from lively_games import lively_states
from ludosim import Encoding, InputError, Positions, Rules, State
from ludosim.engine.rulebook import compiled_rules
from ludosim.features.encoding import observations_of
from ludosim.rules.rules import corners
from rule_strategies import random_rarer_rules, random_rules


@pytest.mark.parametrize("seed", range(20))
def test_observations_give_their_positions_back(seed):
    rng = random.Random(seed)
    rules = (random_rarer_rules if seed % 2 else random_rules)(rng)
    batch = Positions.of([after for *_, after in lively_states(rules, rng)])
    assert list(Positions.from_observations(rules, batch.observations, batch.turn)) == list(batch)
    assert np.array_equal(
        Positions.from_observations(rules, batch.observations).observations, batch.observations
    )
    viewers = np.full(len(batch), corners(rules)[-1], np.uint8)  # as an environment shows one seat the game
    seen = observations_of(compiled_rules(rules), batch._packed, viewers)
    assert list(Positions.from_observations(rules, seen, batch.turn)) == list(batch)


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("colour_0_piece_3", 0.5, "row 1 has 0.5 as colour_0_piece_3"),
        ("colour_0_piece_3", 200, "has 200 as"),
        ("colour_0_piece_0", 40, "not ascending"),
        ("colour_1_piece_0", 3, "more pieces than the rules"),
        ("seated_1", 1, "other seats"),
        ("turn", 1, "other seats"),
        ("die_1", 2, "at most 1 of its dice"),
        ("die_0", np.nan, "has nan as die_0"),
        ("unlocked_0", 0, "no position that can arise"),
    ],
)
def test_an_observation_that_cannot_be_is_refused(column, value, words):
    state = State.parse("classic players=2: 0,0,10,30/0,0,0,42 dice=6")
    observations = Positions.of([state] * 2).observations.copy()
    assert Positions.from_observations(state.rules, observations[:, :38])[1] == state
    observations[1, Encoding.columns.index(column)] = value
    with pytest.raises(InputError, match=f"observations: .*{words}"):
        Positions.from_observations(state.rules, observations)


class Last:
    def choose(self, state, rng):
        return state.moves[-1]


@pytest.mark.slow
@pytest.mark.parametrize("entry", ["mixed", "expectimax:depth=1,learning=0", "thumb", Last()])
@pytest.mark.parametrize("rules", [Rules.preset("parchis", players=2), Rules(dice=2, play_on=False)], ids=str)
@pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")
def test_a_batch_chooses_as_the_agent_does_alone(entry, rules):
    states = [after for *_, after in lively_states(rules, random.Random(1))]
    agent, encoding = ludosim.agent(entry), Encoding(rules)
    for state, action in zip(states, Positions.of(states).choose(entry, seed=1), strict=True):
        assert encoding.moves(state)[action] == agent.choose(state) if state.moves else action == -1


def test_a_seed_fixes_the_luck_of_the_choices():
    batch = Positions.of([State.parse("0,5,17,30/0,0,9,20/0,0,0,3/0,0,12,40 dice=6")] * 400)
    actions = batch.choose("random", seed=1)
    assert np.array_equal(actions, batch.choose("random", seed=1))
    assert not np.array_equal(actions, batch.choose("random", seed=2))
    assert np.bincount(actions).min() > 60
    assert len(batch[:0].choose("random")) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "places"), [(Rules(), {1, 2}), (Rules.preset("points", players=2), {1})])
def test_an_exported_row_has_the_cost_that_a_review_gives(rules, places, tmp_path):
    exported = ludosim.export("random", rules, games=1, seed=2, cost=True, out=tmp_path / "a.parquet")
    rows = pd.read_parquet(exported.path)
    batch = Positions.from_observations(rules, rows["observation"], rows["seat"])
    costs = dict(zip(zip(map(str, batch), rows["action"], strict=True), rows["cost"], strict=True))
    review = ludosim.review(exported.match.replay(0), depth=1)
    errors = [error for error in review.errors if error.step < (review.exact_from or np.inf)]
    assert {error.place for error in errors} >= places
    for error in errors:
        actions = {
            move: action for action, move in Encoding(rules).moves(State.parse(error.position)).items()
        }
        assert costs[error.position, actions[error.played]] == pytest.approx(error.cost)
