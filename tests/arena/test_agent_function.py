import gc
import pickle
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import ludosim
from diarist import Diarist, Plain, diary_of
from ludosim import AgentError, InputError, Rules, State

GALLERY = Path(__file__).parents[2] / "agents"
RULES = Rules(players=2)
STATE = State.parse("classic players=2: 0,3,10,30/0,0,0,42 dice=6")


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.slow
@pytest.mark.parametrize(
    "entry",
    [
        "heuristic",
        "expectimax:depth=2",
        *(GALLERY / name for name in ("cautious.toml", "hunter.py", "batch_bot.py", "program.py")),
    ],
    ids=lambda entry: Path(entry).name,
)
def test_it_chooses_the_moves_of_a_match(entry):
    record = ludosim.match([entry], RULES, games=1, seed=1).replay(0)
    moves = [(state, step) for state, step in diary_of(record)[:-1] if state.moves]
    agent = ludosim.agent(entry)
    assert [(state, agent.choose(state, np.random.default_rng(0))) for state, _ in moves] == moves


@pytest.mark.parametrize(
    "entry", ["random", "heuristic:epsilon=1", Plain()], ids=["random", "epsilon", "bot"]
)
@pytest.mark.parametrize("seat", range(4))
def test_its_luck_comes_from_rng_alone(entry, seat):
    agent = ludosim.agent(entry)
    state = State.parse(f"classic: 0,3,10,30/0,3,10,30/0,3,10,30/0,3,10,30 turn={seat} dice=6")
    first, again = ([agent.choose(state, seed) for seed in range(40)] for _ in range(2))
    assert first == again
    assert set(first) == set(state.moves)


def test_it_stands_in_for_its_bot_in_a_match():
    direct, behind = Diarist(), Diarist()
    for bot in (direct, ludosim.agent(behind)):
        ludosim.match([bot, "random"], RULES.replace(pieces=2), games=2, seed=1)
    assert behind.games == direct.games
    assert len(direct.games) == 2


def test_it_follows_the_rules_of_each_state_and_survives_pickling():
    agent, other = ludosim.agent("fast"), State.parse("parchis players=2: 0,0,3,60/0,0,0,0 dice=2")
    assert [agent.choose(each).source for each in (STATE, other, STATE)] == [30, 60, 30]
    assert pickle.loads(pickle.dumps(agent)).choose(other).source == 60


def test_a_program_ends_with_the_object():
    before = set(psutil.Process().children())
    agent = ludosim.agent(GALLERY / "program.py")
    agent.choose(STATE)
    assert set(psutil.Process().children()) - before
    del agent
    gc.collect()
    assert not set(psutil.Process().children()) - before


def test_what_cannot_be_answered_is_refused():
    agent = ludosim.agent("fast")
    with pytest.raises(InputError, match="a throw is due"):
        agent.choose(State.start(RULES))
    with pytest.raises(InputError, match="must be a State"):
        agent.choose(str(STATE))
    with pytest.raises(InputError, match="give one agent, not 2"):
        ludosim.agent(["fast", "random"])
    with pytest.raises(AgentError, match="chose None"):
        ludosim.agent(type("Silent", (), {"choose": lambda *_: None})()).choose(STATE)
