import random
import runpy
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules, State

ludo_engine = pytest.importorskip("ludo_engine")
PATH = Path(__file__).parents[2] / "agents/ludo_king.py"
ADAPTER = runpy.run_path(str(PATH))
LudoKing = ADAPTER["LudoKing"]


def shown(notation):
    """The context that a strategy is given, and the safe squares that the package tells it of."""
    bot, state, seen = LudoKing(), State.parse(notation), []

    class Spy:
        def decide(self, context):
            board = ludo_engine.BoardConstants
            assert board.get_all_safe_squares() == set(filter(board.is_safe_position, range(52)))
            seen.extend([context, board.get_all_safe_squares()])
            return context.valid_moves[0].token_id

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ludo_engine.STRATEGIES, "probabilistic", Spy)
        assert bot.choose(state, np.random.default_rng(0)) in state.moves
    return seen


def offers(notation):
    """Each move's source, target, safety and captures."""
    moves = shown(notation)[0].valid_moves
    return {(m.current_position, m.target_position, m.is_safe_move, m.captures_opponent) for m in moves}


@pytest.mark.parametrize("starts", ["true", "false"])
@pytest.mark.parametrize("stars", ["true", "false"])
def test_only_what_the_rules_make_safe_is_safe(starts, stars):
    notation = f"classic players=2 safe_starts={starts} safe_stars={stars}: 0,0,6,11/0,0,0,0 turn=0 dice=3"
    assert offers(notation) == {(6, 9, stars == "true", False), (11, 14, starts == "true", False)}
    assert len(shown(notation)[1]) == 4 * [starts, stars].count("true")


def test_pieces_that_the_rules_leave_out_are_not_home():
    context, _ = shown("classic players=3 pieces=2: 3,5/0,0/9,57 turn=0 dice=1")
    assert [each.finished_tokens for each in (context.player_state, *context.opponents)] == [0, 0, 1]


def test_stars_lie_eight_squares_past_a_start():
    assert offers("0,0,5,6/0,0,0,0/0,0,0,0/0,0,0,0 turn=0 dice=3") == {
        (5, 8, False, False),
        (6, 9, True, False),
    }


def test_a_piece_stops_on_the_turn_off_and_can_capture_there():
    seen = offers("0,0,0,12/0,48,51,53/0,0,0,0/0,0,0,0 turn=1 dice=3")
    assert seen == {(9, 12, False, True), (12, 102, True, False), (101, 104, True, False)}


def test_tokens_keep_their_numbers():
    assert ADAPTER["follow_tokens"]([30, 0, 12, 0], (0, 0, 1, 15)) == [1, 0, 15, 0]


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ADAPTER["PLAYABLE"])
def test_each_strategy_replays_and_leaves_the_package_as_it_was(strategy):
    luck = random.getstate()
    for rules in (Rules(players=2), Rules(players=2, pieces=2, safe_starts=False)):
        result = ludosim.match([f"{PATH}:strategy={strategy}", "random"], rules, games=2, seed=1)
        assert result.replay(1).places
    assert ludo_engine.BoardConstants.get_all_safe_squares() == {1, 8, 14, 21, 27, 34, 40, 47}
    assert ludo_engine.BoardConstants.is_safe_position(1)
    assert random.getstate() == luck


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(teams=True, pieces=2, capture_to_unlock=True, entry=[1, 6]),
        Rules.preset("parchis", board="ludo", players=3, home_square="lane_end", finish="any"),
    ],
    ids=str,
)
def test_it_plays_legally_under_other_rules(rules):
    assert ludosim.match([LudoKing()], rules, games=3, seed=1).stats["unfinished"] == 0


@pytest.mark.slow
def test_it_is_far_stronger_than_random():
    result = ludosim.match([LudoKing(), "random"], Rules(play_on=False), games=80, seed=1)
    assert result.standings.win_rate_low[0] > 0.5


@pytest.mark.parametrize("rules", ["parchis", Rules(dice=2), Rules(arm=5)], ids=str)
def test_it_refuses_rules_that_it_cannot_know(rules):
    with pytest.raises((InputError, ludosim.AgentError), match="only one board and one die"):
        ludosim.match([LudoKing(), "random"], rules, games=1, seed=1)


def test_a_strategy_that_waits_for_a_person_is_refused():
    with pytest.raises(InputError, match="choose from balanced"):
        LudoKing("human")
