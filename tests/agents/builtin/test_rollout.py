"""The Monte Carlo agent."""

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules, State
from ludosim.agents.builtin.rollout import Rollout
from ludosim.agents.contract import Questions
from positions import position


def slots(states, games, seed=1, **options):
    decider = Rollout(**options).decider(states[0].rules, seed)
    positions = np.concatenate([state._position for state in states])
    return decider.decide(Questions(positions, np.array(games))).tolist()


def source(state, **options):
    (slot,) = slots([state], [0], **options)
    return next(move.source for move in state.moves if state._slot_of(move) == slot)


@pytest.mark.parametrize("turn", [0, 1])
def test_each_seat_plays_for_itself(turn):
    pieces = [[21, 45], [50, 57]]  # a three captures the rival's last piece
    state = position(*(pieces[::-1] if turn else pieces), turn=turn).roll(3)
    assert source(state) == 21


def test_it_plays_for_second_place_once_the_win_is_gone():
    state = position([57, 57], [8, 45], [50, 57], turn=1).roll(3)
    assert [move.source for move in state.moves if move.captured] == [8]
    assert source(state) == 8


def test_a_finished_seat_plays_for_its_team():
    state = position([57, 57], [57, 57], [8, 45], [50, 57], teams=True, finished=[0, 1]).roll(3)
    assert (state.turn, state.mover) == (0, 2)
    assert [move.source for move in state.moves if move.captured] == [8]
    assert source(state) == 8


def test_a_shared_first_place_is_worth_less_than_a_win():
    # On the last turn, the capture wins outright. The other move only draws level, and is the racer's.
    rules = Rules.preset("points", players=2, pieces=2, start_out=2, capture_rolls_again=False)
    state = State.parse("29,30/6,56 dice=3 turns_left=1", rules)
    assert [state.play(move).places for move in state.moves] == [(1, 2), (1, 1)]
    assert source(state, playouts=20, playout_policy="fast") == 29


def test_a_choice_depends_on_the_seed_game_and_position_alone():
    state, other = (position([2, 16, 30], [5, 20, 40]).roll(face) for face in (1, 2))
    games = list(range(30))
    together = slots([state] * 30, games, playouts=3)
    assert len(set(together)) > 1
    assert together == [slots([other, state], [7, game], playouts=3)[1] for game in games]
    assert together != slots([state] * 30, games, seed=2, playouts=3)


def test_the_moves_of_a_decision_share_their_dice():
    # Either order of the two dice leads to the same position, so on common dice the playouts tie.
    state = position([52], [53], dice=2, combine_dice=False).roll(1, 2)
    assert len(state.moves) == 2
    assert len(set(slots([state] * 50, range(50), playouts=5))) == 1


def test_results_are_the_same_for_any_jobs_and_chunks(monkeypatch):
    def signature(jobs):
        rules = Rules(players=3, pieces=2)
        return ludosim.match(["rollout:playouts=4", "random"], rules, 24, seed=1, jobs=jobs).stats[
            "signature"
        ]

    whole = signature(jobs=1)
    monkeypatch.setattr(Rollout, "chunk_games", lambda self, rules: 5)
    assert signature(jobs=2) == whole


def test_it_beats_random_play_with_random_playouts():
    entries = ["rollout:playouts=50,playout_policy=random", "random"]
    result = ludosim.match(entries, Rules(players=2, pieces=2), games=400, seed=1, jobs=1)
    assert result.standings["win_rate_low"][0] > 0.55


@pytest.mark.parametrize("options", ["playouts=0", "playout_policy=rollout"])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=options.partition("=")[0]):
        ludosim.match([f"rollout:{options}", "random"], games=1)


@pytest.mark.slow
def test_a_weights_file_plays_the_playouts_as_the_built_in_of_those_weights_does(tmp_path):
    (file := tmp_path / "Fast.toml").write_text("progress = 0.1\nsteps = 0.001")
    by_file, by_name, other = (
        ludosim.match([f"rollout:playouts=4,playout_policy={policy}", "random"], Rules(players=2), 4, seed=1)
        for policy in (file, "fast", "mixed")
    )
    assert by_file.stats["signature"] == by_name.stats["signature"] != other.stats["signature"]
