import copy

import numpy as np
import pytest

import ludosim
from diarist import Diarist, Plain, diary_of
from ludosim import Rules
from ludosim.envs import LudoEnv, LudoVectorEnv

RULES = Rules(players=3, pieces=2, start_out=1)


class First:
    def choose_batch(self, observations, mask):
        return mask.argmax(axis=1)


class Sharing(Diarist):
    """Its copies all hand in their diaries."""

    handed_in = []  # noqa: RUF012

    def game_over(self, state):
        super().game_over(state)
        self.handed_in.append(self.games[-1])


def diaries(games, max_rolls):
    result = ludosim.match([First(), Plain()], RULES, games, seed=1, max_rolls=max_rolls)
    return [diary_of(result.replay(game)) for game in range(games)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*unfinished")
def test_opponents_see_the_games_of_the_match_each_in_its_own_env():
    Sharing.handed_in.clear()
    envs = LudoVectorEnv(num_envs=3, opponents=Sharing(), rules=RULES, max_rolls=200)
    _, info = envs.reset(seed=1)
    ended = 0
    while ended < 5:
        *_, terminated, truncated, info = envs.step(info["action_mask"].argmax(axis=1))
        ended += np.count_nonzero(terminated | truncated)
    wanted = diaries(9, 200)
    assert len({wanted.index(diary) for diary in Sharing.handed_in}) == len(Sharing.handed_in) == ended


def test_a_copy_of_an_env_has_an_opponent_of_its_own():
    Sharing.handed_in.clear()
    env = LudoEnv(opponents=Sharing(), rules=RULES)
    _, first_info = env.reset(seed=1)
    for each in (copy.deepcopy(env), env):
        info, terminated = first_info, False
        while not terminated:
            _, _, terminated, _, info = each.step(info["action_mask"].argmax())
    assert Sharing.handed_in == diaries(1, 20_000) * 2
