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


def offers(notation):
    """What a strategy is shown: each move's source, target, safety and captures."""
    bot, state, seen = LudoKing(), State.parse(notation), []

    class Spy:
        def decide(self, context):
            seen.extend(context.valid_moves)
            return seen[0].token_id

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(ludo_engine.STRATEGIES, "probabilistic", Spy)
        assert bot.choose(state, np.random.default_rng(0)) in state.moves
    return {(m.current_position, m.target_position, m.is_safe_move, m.captures_opponent) for m in seen}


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
    result = ludosim.match([f"{PATH}:strategy={strategy}", "random"], Rules(players=2), games=2, seed=1)
    assert result.replay(1).places
    assert {8, 21, 34, 47} == ludo_engine.BoardConstants.STAR_SQUARES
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


@pytest.mark.parametrize("rules", ["parchis", Rules(dice=2)], ids=str)
def test_it_refuses_rules_that_it_cannot_know(rules):
    with pytest.raises((InputError, ludosim.AgentError), match="only the ludo board and one die"):
        ludosim.match([LudoKing(), "random"], rules, games=1, seed=1)


def test_a_strategy_that_waits_for_a_person_is_refused():
    with pytest.raises(InputError, match="choose from balanced"):
        LudoKing("human")
