"""The parts of training: a round of play, the choice of positions, and a step of descent."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.inputs import inputs_by_entry, roles_for
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.agents.self_play import rounds
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.gradient import descend
from ludosim.agents.self_play.layers import in_floats, in_integers, with_every_unit_alive
from ludosim.agents.self_play.lessons import lessons_of, lessons_without_luck
from ludosim.engine.packed import MOVER, flag
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.throws import after_every_throw

pytestmark = pytest.mark.slow
NARROW_EVALUATOR = Path(__file__).parents[2] / "release" / "stored" / "evaluator-1.npz"
SHORT = Rules(players=2, pieces=2, entry="any")


def nearest_large(rules):
    return Expectimax(learning=0).evaluator_for(rules)


def played_round(rules, games=300, count=3):
    rng, evaluator = Draws(1, 0), nearest_large(rules)
    pool, ages = rounds.drawn_openings(rules, games, rng), np.zeros(games, np.int64)
    for _ in range(count):
        played = rounds.play_round(rules, evaluator, pool, ages, rng)
        pool, ages = played.pool, played.ages
    return played


@pytest.mark.parametrize(
    "rules", [SHORT, SHORT.replace(dice=2), Rules.preset("parchis", teams=True)], ids=str
)
def test_a_round_plays_a_throw_as_the_search_would(rules):
    played, search = played_round(rules), Search(rules, nearest_large(rules))
    for game in np.flatnonzero(~played.ended[5])[::10]:
        ends, chances = search.finish_throws(after_every_throw(rules, played.positions[5, game : game + 1]))
        assert played.chances[5, game].tolist() in chances[ends == played.positions[6, game]].tolist()


def test_a_round_is_the_same_after_its_tree_has_had_to_grow(monkeypatch):
    roomy = played_round(SHORT)
    monkeypatch.setattr(rounds, "FIRST_CAPACITY", 64)
    assert [each.tobytes() for each in played_round(SHORT)] == [each.tobytes() for each in roomy]


def test_the_drawn_positions_stand_for_all_of_them():
    played = played_round(SHORT)
    assert played.ended.any()
    targets = played.chances.astype(float)
    for throw in reversed(range(rounds.ROUND_THROWS - 1)):
        targets[throw] += 0.75 * ~played.ended[throw, :, None] * (targets[throw + 1] - targets[throw])
    drawn = [lessons_of(played, Draws(seed, 1), 192) for seed in range(200)]
    assert 0.3 < len(drawn[0].weights) / played.ended.size < 0.7
    weighted = np.mean([each.weights @ each.targets.astype(float) ** 2 for each in drawn], axis=0)
    np.testing.assert_allclose(weighted, (targets**2).sum(axis=(0, 1)), rtol=0.01)


def test_targets_without_luck_lie_far_nearer_to_the_chances_before_the_throw():
    rules = Rules(players=2)
    played, evaluator = played_round(rules), nearest_large(rules)
    expected = Search(rules, evaluator).values(played.positions.ravel(), 1).reshape(played.chances.shape)

    def errors(aims):
        lessons = lessons_without_luck(played, aims, Draws(1, 1), 160)
        return (lessons.targets - evaluator.chances(compiled_rules(rules), lessons.positions))[:, 0] / CERTAIN

    assert errors(expected).std() < errors(played.chances).std() / 4
    assert abs(errors(expected).mean()) < 0.001


@pytest.mark.parametrize("rules", [SHORT, Rules(play_on=False)], ids=str)
def test_descent_brings_the_network_at_play_to_its_targets(rules):
    positions, roles = played_round(rules).pool[:20].copy(), roles_for(rules.players)
    shipped, rulebook = nearest_large(rules), compiled_rules(rules)
    is_mover = np.arange(4) == flag(positions["flags"], MOVER)[:, None]
    targets = shipped.chances(rulebook, positions) * np.where(is_mover, 0.3, 1)
    targets = (targets / targets.sum(axis=1, keepdims=True) * CERTAIN).astype(np.int32)
    layers, weights = in_floats(shipped.layers), np.ones(len(positions), np.float32)
    for _ in range(1500):
        descend(
            rulebook,
            layers,
            inputs_by_entry(roles),
            np.array(roles),
            True,
            positions,
            targets,
            weights,
            0.002,
            8,
        )
    learned = Evaluator(in_integers(layers), rules.board, rules.players, rules)
    np.testing.assert_allclose(learned.chances(rulebook, positions), targets, atol=0.02 * CERTAIN)


def test_a_widened_network_gets_new_units_that_can_learn_and_still_judges_as_before():
    rules, narrow = Rules(players=2), Evaluator.read(NARROW_EVALUATOR)
    layers = in_integers(with_every_unit_alive(in_floats(narrow.layers), 1))
    assert layers.first.any(axis=0).all()
    assert not narrow.layers.first.any(axis=0).all()
    asked = compiled_rules(rules), played_round(rules).pool
    assert (replace(narrow, layers=layers).chances(*asked) == narrow.chances(*asked)).all()
