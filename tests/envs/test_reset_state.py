"""Episodes that begin in a given position, and rewards for a shared first place."""

import gymnasium
import numpy as np
import pytest

import ludosim
from ludosim import InputError, Rules, State
from ludosim.envs import LudoAECEnv, LudoEnv, LudoVectorEnv

RULES = Rules(players=2)
CHOICE = State.of(RULES, [[0, 0, 5, 17], [0, 0, 0, 9]]).roll(6)


class FirstLegal:
    def choose_batch(self, observations, mask):
        return mask.argmax(axis=1)


def results_by_game(envs, games, **reset):
    """The learner's place and reward in the first games."""
    results, (_, info) = {}, envs.reset(**reset)
    while not results.keys() >= set(range(games)):
        _, rewards, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        results |= {
            info["game"][env]: (info["place"][env], rewards[env]) for env in np.flatnonzero(terminated)
        }
    return [results[game] for game in range(games)]


@pytest.mark.parametrize("given", [CHOICE, str(CHOICE), "0,0,5,17/0,0,0,9 dice=6 again=yes sixes=1"])
def test_reset_begins_in_the_state_until_the_next_reset(given):
    for env in gymnasium.make("ludosim/Ludo-v2", rules=RULES, rotate=False), LudoAECEnv(RULES):
        env.reset(seed=1)
        usual = env.position()
        env.reset(options={"state": given})
        assert env.position() == CHOICE
        env.reset(seed=1)
        assert env.position() == usual


def test_the_episodes_are_the_games_of_a_match_from_that_start():
    envs = LudoVectorEnv(8, "heuristic", RULES, rotate=False)
    places = [place for place, _ in results_by_game(envs, 40, seed=3, options={"state": CHOICE})]
    lineup = [FirstLegal(), "heuristic"]
    match = ludosim.match(lineup, games=40, seed=3, rotate=False, start=CHOICE, keep_games=True)
    assert places == match.games["place_0"].tolist()


def test_a_state_under_other_rules_is_refused_and_the_game_goes_on():
    env = LudoEnv()
    env.reset(seed=1)
    before = env.position()
    with pytest.raises(InputError, match="state: the position names the rules 'classic players=2'"):
        env.reset(options={"state": CHOICE})
    assert env.position() == before


def test_the_mean_reward_is_the_win_rate_where_first_place_is_shared():
    rules = Rules.preset("points", turn_limit=1)
    rewards = [reward for _, reward in results_by_game(LudoVectorEnv(16, "random", rules), 200, seed=3)]
    match = ludosim.match([FirstLegal(), "random"], rules, games=200, seed=3)
    assert 0.5 in rewards
    assert np.mean(rewards) == pytest.approx(match.standings.win_rate[0])


def test_seats_that_share_first_place_share_the_reward():
    rules = Rules.preset("points", players=3, pieces=1, start_out=0, turn_limit=1)
    env = LudoAECEnv(rules)
    env.reset(seed=1, options={"state": "9/9/2 turn=2 turns_left=1 dice=1"})
    env.step(0)
    assert list(env.rewards.values()) == [0.5, 0.5, 0]
