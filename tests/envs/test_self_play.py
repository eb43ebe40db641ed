"""The learner in every seat of the vector environment."""

import numpy as np
import pytest

import ludosim
from ludosim.envs import LudoEnv, LudoVectorEnv

pytestmark = pytest.mark.slow


class FirstAction:
    def choose_batch(self, observations, mask):
        return mask.argmax(axis=1)


@pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")
@pytest.mark.parametrize(
    "rules", ["classic", "classic teams=true", "classic players=2 pieces=1", "points turn_limit=3"]
)
def test_each_row_has_its_seat_and_each_seat_its_reward(rules):
    envs, ended = LudoVectorEnv(4, "Self", rules, max_rolls=480), {}
    observations, info = envs.reset(seed=1)
    while len(ended) < 12:
        acted = info["seat"]
        for row, state in enumerate(map(envs.position, range(4))):
            if state.moves:
                assert acted[row] == state.turn
                assert np.array_equal(observations[row], envs.encoding.encode(state)[0])
        observations, rewards, terminated, truncated, info = envs.step(info["action_mask"].argmax(axis=1))
        assert not info["rewards"][~(terminated | truncated)].any()
        for row in np.flatnonzero(terminated | truncated):
            assert terminated[row] == envs.position(row).over != truncated[row]
            assert (info["seat"][row], rewards[row]) == (acted[row], info["rewards"][row, acted[row]])
            ended[info["game"][row]] = info["places"][row], info["rewards"][row]
    games = ludosim.match(FirstAction(), rules, max(ended) + 1, seed=1, keep_games=True, max_rolls=480).games
    for game, (places, rewards) in ended.items():
        assert places.tolist() == games.filter(like="place_").loc[game].tolist()
        assert (rewards > 0).tolist() == (places == 1).tolist()
        assert rewards.sum() == pytest.approx((places == 1).any() * (1 + envs.rules.teams))


def test_the_single_environment_plays_itself_too():
    env, terminated = LudoEnv("self", "classic players=2"), False
    _, info = env.reset(seed=1)
    while not terminated:
        assert info["seat"] == env.position().turn
        _, reward, terminated, _, info = env.step(info["action_mask"].argmax())
    assert sorted(info["rewards"]) == [0, 1]
    assert reward == info["rewards"][info["seat"]]
