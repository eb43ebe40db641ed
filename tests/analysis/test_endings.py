"""The last turns under a turn limit, against playouts and a plain recursion."""

import random
from functools import cache, partial
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import ludosim
from lively_games import throws_with_chances
from ludosim import Positions, Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.analysis.endings.best_play import best_play
from ludosim.analysis.endings.ending import judge_of
from ludosim.analysis.endings.forecast import playout_draw
from ludosim.analysis.replay_page import replay_page
from ludosim.arena.luck.estimator import WinEstimator
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.streams import DRAW_BITS
from ludosim.web.views import analysis_view
from rule_strategies import DICE_AND_BOARDS, build_rarer_rules, random_rarer_rules

LAST_ROUND = "points: 9,20,29,29/15,22,26,57/1,1,41,57/1,2,2,19 turn=3 turns_left=4"
BY_PLAYOUTS = [0, 0.825, 0.175, 0]  # the evaluator gives seat 2 far less
MERCY = Rules(players=2, arm=4, sure_six_after=3, die_weights="3,1,4,1,5,2")
UNLEARNED = "expectimax:depth=1,learning=0"


@pytest.fixture
def no_learning(monkeypatch):
    """Learning random rules takes many seconds, and the end of a game can be judged without it."""
    for module in ("agents.loading.evaluators", "analysis.batches.chances"):
        monkeypatch.setattr(f"ludosim.{module}.Expectimax", partial(Expectimax, learning=0))


def stated(state, **options):
    return np.array([seat.chance for seat in ludosim.analyse(state, **options).seats])


def limited_rules(seed):
    """In which pieces soon meet, and the turns run out before the pieces are home."""
    rng = random.Random(seed)
    rules = random_rarer_rules(rng).replace(turn_seconds="off", pieces_to_win="all")
    rules = rules.replace(turn_limit=6 // rules.dice)
    return rules.replace(entry="any") if rng.random() < 0.7 else rules


def before_throws(rules, seed, turns_left):
    """Of a few games, the first position with so many turns left in which the win is still open."""
    played = ludosim.match(["random"], rules, games=4, seed=seed, jobs=1)
    for game in range(4):
        for state in played.replay(game).states():
            if state.turns_left == turns_left and not (state.over or state._layout().finished):
                yield state
                break


def test_every_interface_gives_the_chances_of_playouts(command):
    state = State.parse(LAST_ROUND)
    record = ludosim.match(["random"], start=state, games=1, seed=1).replay(0)
    batch, found, review = Positions.of([state]), ludosim.analyse(state), ludosim.review(record)
    assert batch.playouts(20_000, "expectimax:depth=1", seed=1)[0] == pytest.approx(BY_PLAYOUTS, abs=0.01)
    for chances in (stated(state), review.chances[0], batch.chances()[0], batch.chances(2)[0]):
        assert chances == pytest.approx(BY_PLAYOUTS, abs=0.015)
    assert not found.exact
    assert 0 < found.margin < 0.012
    assert "playouts to the end of the game" in command("analyse", LAST_ROUND).out
    assert "playouts to the end of the game" in analysis_view(state, found)["method"]
    assert "From step 1 on, they come from playouts" in replay_page(record, review)


@pytest.mark.slow
def test_an_export_has_them_too(tmp_path):
    state = State.parse(LAST_ROUND).roll(1)
    out = ludosim.export(["random"], start=state, games=1, seed=1, chances=True, out=tmp_path / "a.parquet")
    played = Positions.of([state]).playouts(20_000, "expectimax:depth=1", seed=1)[0]
    assert pd.read_parquet(out.path)["chances"][0] == pytest.approx(played, abs=0.03)


@pytest.mark.usefixtures("no_learning")
@pytest.mark.filterwarnings("ignore:.*may play badly")
@pytest.mark.parametrize("turns_left", [1, 2, 4, 7])
def test_stated_chances_agree_with_playouts_late_in_a_game_under_random_rules(turns_left):
    """Now and then the search finds a move that those who play out miss, so a few positions may differ."""
    errors = []
    for seed in range(20):
        rules = limited_rules(seed)
        for state in islice(before_throws(rules, seed, turns_left), 1):
            chances = stated(state)
            assert chances.sum() == pytest.approx(1 + rules.teams, abs=1e-5)
            played = Positions.of([state]).playouts(4000 // rules.dice, UNLEARNED, seed)[0]
            errors.append(np.abs(chances - played).max())
    assert len(errors) >= 10
    assert np.median(errors) < 0.015
    assert np.mean(np.less(errors, 0.05)) > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 5, 0])
def test_stated_chances_agree_with_playouts_all_through_a_game_under_random_rules(seed):
    rules = build_rarer_rules(random.Random(seed).choice, without=DICE_AND_BOARDS)
    rules = rules.replace(dice=1, turn_seconds="off") if seed else MERCY
    states = ludosim.match(["expectimax:depth=1"], rules, games=1, seed=seed).replay(0).states()
    racing = [state for state in states if not (state.over or state.moves or state._layout().finished)]
    chosen = racing[:: -len(racing) // 10]
    played = Positions.of(chosen).playouts(2000, "expectimax:depth=1", seed)
    assert np.abs(np.array(list(map(stated, chosen))) - played).mean() < 0.03


@cache
def by_recursion(state):
    """By seat, where each seat makes the best move for itself."""
    if state.over:
        won = np.equal(state.places, 1)
        return won / won.sum() * (1 + state.rules.teams)
    if state.moves:
        return max((by_recursion(state.play(move)) for move in state.moves), key=lambda own: own[state.turn])
    return sum(
        chance * by_recursion(state.roll(*faces)) for faces, chance in throws_with_chances(state).items()
    )


@pytest.mark.usefixtures("no_learning")
@pytest.mark.parametrize("seed", range(10))
def test_what_is_called_exact_agrees_with_a_plain_recursion_under_random_rules(seed):
    """Between more than two sides only the last thrower's chance is sure, since it may not care who wins."""
    rules = limited_rules(seed).replace(players=4, teams=seed % 2 == 0)
    rules = rules.replace(dice=min(rules.dice, 2), six_rolls_again=False, doubles_roll_again=False)
    rules = rules.replace(capture_rolls_again=False, home_rolls_again=False)
    states = list(before_throws(rules, seed, turns_left=2 if rules.teams and rules.dice == 1 else 1))
    assert states
    for state in states[:2]:
        found = ludosim.analyse(state)
        assert (found.exact, found.margin) == (True, None)
        assert found.seats[state.turn].chance == pytest.approx(by_recursion(state)[state.turn], abs=1e-6)


@pytest.mark.usefixtures("no_learning")
def test_endless_sixes_are_cut_where_they_no_longer_matter():
    """Seat 2 needs a 1, and throws again after each 6."""
    rules = "points players=3 pieces=1 start_out=1 three_sixes=off"
    found = ludosim.analyse(f"{rules}: 56/2/56 turn=2 turns_left=1")
    assert found.exact
    assert [seat.chance for seat in found.seats] == pytest.approx([0.4, 0, 0.6], abs=1e-6)


@pytest.mark.usefixtures("no_learning")
def test_a_lower_place_is_searched_too():
    rules = "points pieces=1 start_out=1 play_on=true six_rolls_again=false"
    found = ludosim.analyse(f"{rules}: 57/30/2/27 turn=3 turns_left=1")
    assert (found.place, found.exact) == (2, True)
    assert [seat.chance for seat in found.seats] == pytest.approx([0, 2.5 / 6, 0, 3.5 / 6], abs=1e-6)


def test_a_throw_with_far_more_moves_than_the_last_is_cut_off_in_time():
    """Seat 0 has one piece to move, and seat 1 has thousands of ways to play three dice."""
    state = State.parse("points dice=3: 9,57,57,57/3,9,17,30/4,11,21,33/1,1,1,1 turns_left=3")
    estimator = WinEstimator(state.rules, Expectimax(learning=0))
    sizes = []

    def is_known(_, positions):
        sizes.append(len(positions))
        return estimator.is_known(positions)

    judge = judge_of(estimator)._replace(is_known=is_known)
    play = best_play(compiled_rules(state.rules), judge, state._position, budget=40_000)
    assert play.known.sum() + play.cut_chances.sum() == pytest.approx(1)
    assert sum(sizes) < 40_000


@pytest.mark.filterwarnings("ignore:overflow")
def test_each_six_playouts_throw_every_face_and_their_throws_are_independent():
    draws = [[playout_draw(playout, *each) for playout in range(1296)] for each in [(0, 0), (0, 1), (1, 0)]]
    first, other_die, next_throw = faces = np.array(draws) * 6 >> DRAW_BITS
    assert (np.sort(faces.reshape(-1, 6)) == range(6)).all()
    assert chisquare(np.bincount(36 * first + 6 * other_die + next_throw, minlength=216)).pvalue > 0.001


def test_a_position_has_the_same_chances_in_any_batch_and_in_analyse():
    states = [State.parse(LAST_ROUND).roll(face) for face in (1, 6)] + [State.start(Rules.preset("points"))]
    together = Positions.of(states).chances(2)
    for state, chances in zip(states, together, strict=True):
        assert (
            chances.tolist()
            == Positions.of([state]).chances(2)[0].tolist()
            == stated(state, depth=2).tolist()
        )


def test_one_position_is_played_out_from_further_back_unless_a_depth_is_asked_for():
    state = State.parse(LAST_ROUND.replace("turns_left=4", "turns_left=24"))
    played = Positions.of([state]).playouts(10_000, "expectimax:depth=1", seed=1)[0]
    assert stated(state) == pytest.approx(played, abs=0.02)
    assert ludosim.analyse(state, depth=2).margin is None


def test_rollouts_and_a_named_evaluator_are_not_replaced():
    assert ludosim.analyse(LAST_ROUND, rollouts=10, seed=1).margin is None
    assert ludosim.analyse(LAST_ROUND, evaluator=shipped_folder(3) / "points-4.npz").seats[2].chance < 0.1


@pytest.mark.slow
def test_a_review_says_where_playouts_begin_and_where_it_is_exact():
    record = ludosim.match(["fast"], "points", games=1, seed=3).replay(0)
    states, review = list(record.states()), ludosim.review(record)
    assert [states[review.played_out_from - back].turns_left for back in (2, 1)] == [13, 12]
    assert all(ludosim.analyse(state).exact for state in states[review.exact_from - 1 : -1])
    assert f"From step {review.exact_from} on, the endgame is solved" in repr(review)
    for error in review.errors:
        best = ludosim.analyse(error.position, depth=2).moves
        assert error.cost == pytest.approx(next(each.cost for each in best if each.move == error.played))
