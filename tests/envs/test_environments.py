import copy
import pickle
import time

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

import ludosim
from ludosim import AgentError, InputError, Rules
from ludosim.envs import LudoAECEnv, LudoEnv, LudoVectorEnv

ID = "ludosim/Ludo-v2"
NO_CHOICES = Rules(pieces=1)
ALL_RULES = [
    *("classic", "playgridia", "playgridia-quick", "parchis"),
    Rules(players=2, dice=2, capture_to_unlock=True),
    Rules(players=3, dice=3),
    Rules(teams=True),
    Rules(teams=True, partner_moves=False, pieces=2),
    NO_CHOICES,
]


class FirstAction:
    def choose_batch(self, observations, mask):
        return mask.argmax(axis=1)


class Counting:
    """Its play depends on its memory of the game, and on its rng."""

    def reset(self):
        self.count = 0

    def choose(self, state, rng):
        self.count += 1
        return state.moves[(self.count + rng.integers(2)) % len(state.moves)]


# PettingZoo exempts only its own board games from these three, by name.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_pettingzoo_accepts_it(rules):
    api_test(LudoAECEnv(rules), num_cycles=150)
    seed_test(lambda: LudoAECEnv(rules), num_cycles=30)


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_gymnasium_accepts_it(rules):
    check_env(gymnasium.make(ID, opponents="heuristic", rules=rules).unwrapped)


def test_what_gymnasium_makes_has_the_documented_methods():
    env = gymnasium.make(ID)
    with pytest.raises(ResetNeeded):
        env.step(0)
    _, info = env.reset(seed=1)
    assert env.action_masks().tolist() == env.encoding.encode(env.position())[1].tolist()
    assert len(env.after()) == len(env.features()) == len(info["action_mask"])
    assert env.timeouts() == 0


def vector_places(env, games):
    """The learner's place in each of the first games, when it takes its first legal action."""
    places, (observations, info) = {}, env.reset(seed=5)
    while not set(range(games)) <= set(places):
        observations, rewards, terminated, truncated, info = env.step(info["action_mask"].argmax(axis=1))
        done = terminated | truncated
        assert observations in env.observation_space
        assert np.array_equal(rewards, info["place"] == 1)
        assert np.array_equal(terminated, info["place"] > 0)
        assert not set(info["game"][done]) & set(places)
        places.update(zip(info["game"][done].tolist(), info["place"][done].tolist(), strict=True))
    env.close()
    return [places[game] for game in range(games)]


def match_places(opponents, rules, games, **options):
    entries = [{"learner": FirstAction()}, *opponents]
    table = ludosim.match(entries, rules, games, seed=5, keep_games=True, **options).games
    seats = (table.filter(like="agent_") == "learner").to_numpy().argmax(axis=1)
    return table.filter(like="place_").to_numpy()[np.arange(games), seats].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_the_vector_environment_plays_the_games_of_a_match(rules):
    assert vector_places(LudoVectorEnv(70, "random", rules), 150) == match_places(["random"], rules, 150)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(pieces=2), Rules(pieces=2, teams=True)], ids=str)
def test_opponents_of_each_kind_play_as_in_a_match(rules):
    opponents = [Counting(), "heuristic:epsilon=0.2", FirstAction()]
    assert vector_places(LudoVectorEnv(5, opponents, rules), 16) == match_places(opponents, rules, 16)


@pytest.mark.slow
def test_an_opponent_from_a_file_keeps_a_memory_for_each_game(tmp_path):
    bot = tmp_path / "counting.py"
    bot.write_text(
        "count = [0]\ndef reset():\n    count[0] = 0\n"
        "def choose(state, rng):\n    count[0] += 1\n    return state.moves[count[0] % 2]\n"
    )
    rules = Rules(players=2)
    assert vector_places(LudoVectorEnv(4, bot, rules), 12) == match_places([bot], rules, 12)


@pytest.mark.filterwarnings("ignore:.*(unfinished|max_rolls|no winner)")
def test_a_game_at_max_rolls_is_truncated_unless_the_place_is_earned():
    places = vector_places(LudoVectorEnv(50, max_rolls=400, rotate=False), 100)
    assert places == match_places(["random"], "classic", 100, max_rolls=400, rotate=False)
    assert {0, 1} <= set(places)


def play_out(env, info):
    steps, done = 0, False
    while not done:
        _, _, terminated, truncated, info = env.step(info["action_mask"].argmax())
        steps, done = steps + 1, terminated or truncated
    return steps, info["place"]


def test_a_game_without_a_choice_is_an_episode_of_one_step():
    env = LudoEnv(rules=NO_CHOICES)
    episodes = [play_out(env, env.reset(seed=None if game else 5)[1]) for game in range(20)]
    assert episodes == [(1, place) for place in match_places(["random"], NO_CHOICES, 20)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*(unfinished|max_rolls|no winner)")
@pytest.mark.parametrize("max_rolls", [450, 20_000])
def test_pettingzoo_plays_the_games_of_a_match(max_rolls):
    table = ludosim.match([FirstAction()], games=4, seed=5, keep_games=True, max_rolls=max_rolls).games
    env = LudoAECEnv(max_rolls=max_rolls)
    for game, places in enumerate(table.filter(like="place_").to_numpy().tolist()):
        env.reset(seed=None if game else 5)
        ends = {}
        for agent in env.agent_iter():
            observation, *ends[agent] = env.last()
            env.step(None if any(ends[agent][1:3]) else observation["action_mask"].argmax())
        assert [ends[agent] for agent in env.possible_agents] == [
            [place == 1, place > 0, place == 0, {"place": place}] for place in places
        ]


def test_the_step_after_a_games_last_starts_the_next():
    env = RecordEpisodeStatistics(gymnasium.make_vec(ID, num_envs=3, rules=NO_CHOICES))
    assert isinstance(env.unwrapped, LudoVectorEnv)
    env.reset(seed=1)
    _, _, terminated, _, info = env.step([0, 0, 0])
    assert (terminated.tolist(), info["episode"]["l"].tolist()) == ([True] * 3, [1] * 3)
    _, rewards, terminated, _, info = env.step([3, 3, 3])
    assert (rewards.any(), terminated.any(), info["illegal_action"].any()) == (False, False, False)
    assert info["game"].tolist() == [3, 4, 5]


def test_an_illegal_action_changes_nothing_and_is_never_silent():
    env = LudoEnv()
    before, info = env.reset(seed=1)
    illegal, unspoilt = info["action_mask"].argmin(), copy.deepcopy(env)
    for _ in range(999):
        observation, *outcome, refusal = env.step(illegal)
        assert (outcome, refusal["illegal_action"]) == ([0, False, False], True)
        assert np.array_equal(observation, before)
    with pytest.raises(InputError, match="1,000 in a row"):
        env.step(illegal)
    assert play_out(env, info) == play_out(pickle.loads(pickle.dumps(unspoilt)), info)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("env", [LudoEnv(strict=True), LudoAECEnv()])
def test_a_strict_environment_raises_with_the_position(env):
    env.reset(seed=1)
    state = env.position()
    with pytest.raises(InputError, match=f"illegal action .* game 0 at '{state}'"):
        env.step(env.encoding.encode(state)[1].argmin())
    assert env.position() == state


@pytest.mark.parametrize("action", [4, -1, 256, 0.0, None, [0, 1]])
def test_what_is_no_action_raises(action):
    env = LudoEnv()
    env.reset(seed=1)
    with pytest.raises(InputError, match="the learner"):
        env.step(action)


def test_a_faulty_opponent_is_named_and_needs_a_reset():
    class Lost:
        def choose(self, state, rng):
            return None

    env = LudoEnv(Lost())
    with pytest.raises(AgentError, match=r"(?s)Lost chose None.*Game 0 at 'classic"):
        play_out(env, env.reset(seed=1)[1])
    with pytest.raises(ResetNeeded):
        env.step(0)


def wrapped_interrupt(*arguments):
    raise SystemError("returned a result with an exception set") from KeyboardInterrupt()


@pytest.mark.parametrize("make", [LudoEnv, LudoAECEnv, lambda: LudoVectorEnv(1)])
@pytest.mark.parametrize("method", ["reset", "step", "after", "features"])
def test_ctrl_c_in_a_kernel_is_raised_as_itself(monkeypatch, make, method):
    env = make()
    env.reset(seed=1)
    arguments = [env.features().any(axis=-1).argmax(axis=-1)] if method == "step" else []
    for kernel in ("observe", "observe_after", "measure_features"):
        monkeypatch.setattr(f"ludosim.envs.learner_games.{kernel}", wrapped_interrupt)
    with pytest.raises(KeyboardInterrupt):
        getattr(env, method)(*arguments)


@pytest.mark.parametrize("module", ["agents.plugins.batch_policy", "envs.learner_games"])
def test_an_interrupted_step_blames_no_opponent_and_needs_a_reset(monkeypatch, module):
    env = LudoEnv(FirstAction())
    _, info = env.reset(seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(f"ludosim.{module}.observe", wrapped_interrupt)
        with pytest.raises(KeyboardInterrupt):
            play_out(env, info)
    with pytest.raises(ResetNeeded):
        env.step(0)
    assert play_out(env, env.reset()[1])[1] > 0


def test_a_late_opponent_is_counted():
    class Late:
        def choose(self, state, rng):
            time.sleep(0.002)

    env = LudoEnv(Late(), Rules(players=2, pieces=2, start_out=2, turn_seconds=0.001))
    play_out(env, env.reset(seed=1)[1])
    assert env.timeouts() > 0


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: LudoEnv("randon"), "opponents: unknown agent 'randon'; did you mean 'random'"),
        (lambda: LudoEnv(["random", "fast"]), "one for each of the 3, not 2"),
        (lambda: LudoEnv(rules={"players": 2}), "rules must be"),
        (lambda: LudoAECEnv(max_rolls=0), "max_rolls"),
        (lambda: LudoAECEnv(render_mode="human"), "render_mode"),
        (lambda: LudoVectorEnv(0), "num_envs"),
        (lambda: LudoVectorEnv(2).reset(seed=[1, 2]), "seed"),
        (lambda: LudoVectorEnv(2).reset(options={"reset_mask": [1, 0]}), "reset_mask is not offered"),
        (
            lambda: LudoVectorEnv(2).reset(options={"rules": "parchis"}),
            ".state., but got .*parchis",
        ),
        (
            lambda: gymnasium.make(ID).reset(options={"position": "0/0"}),
            ".state., but got .*position",
        ),
        (lambda: LudoAECEnv().reset(options={"first": 2}), ".state., but got .*first"),
    ],
)
def test_bad_arguments_are_named(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_without_the_extra_the_error_names_it(new_python):
    code = "import sys; sys.modules['gymnasium'] = None\n"
    code += "try: import ludosim.envs\nexcept ImportError as e: print(e)"
    assert 'pip install ".[rl]"' in new_python(code)
