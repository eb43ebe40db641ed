"""Several games on one server, and the bots that they share."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ludosim import Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.web.app import create_app
from ludosim.web.live_game import GameStore

# Whatever is thrown, there is a choice.
RULES = {"players": 2, "start_out": 1, "entry": "any", "first_player": "host", "six_rolls_again": False}
PATIENCE = 60  # seconds

TELLTALE = """
calls = []

def reset():
    calls.append("reset")

def choose(state, rng):
    calls.append(state.turn)
    with open(__file__ + ".log", "a") as log:
        print(*calls, file=log)
    if len(calls) == 4:
        raise KeyError
    return state.moves[0]
"""


class Thinker:
    """A batch policy that thinks until it is told to stop."""

    def __init__(self):
        self.has_begun, self.may_end, self.calls = threading.Event(), threading.Event(), []

    def choose_batch(self, observations, mask):
        self.calls.append("begins")
        self.has_begun.set()
        self.may_end.wait(PATIENCE)
        self.calls.append("ends")
        return mask.argmax(axis=1)


class Game:
    def __init__(self, app, agents, **rules):
        self._client, players = (
            app.test_client(),
            [{"agent": agent, "seat": at} for at, agent in enumerate(agents)],
        )
        self.view = self._client.post("/api/games", json={"rules": RULES | rules, "players": players}).json

    def step(self, move=None):
        asked = {"step": self.view["step"], "move": move}
        answer = self._client.post(f"/api/games/{self.view['id']}/steps", json=asked)
        if answer.status_code == 200:
            self.view = answer.json
        return answer.status_code


def app_with(bot):
    return create_app(Rules(), dict(load_entries({"bot": bot})), GameStore())


@pytest.mark.slow
def test_a_thinking_bot_holds_up_no_person_and_is_not_called_twice_at_once():
    app = app_with(thinker := Thinker())
    games = [Game(app, ["bot", None]), Game(app, ["bot", None]), Game(app, [None, None], turn_seconds=1000)]
    assert [game.step() for game in games] == [200] * 3
    *with_bots, with_people = games
    with ThreadPoolExecutor() as pool:
        thoughts = [pool.submit(game.step) for game in with_bots]
        assert thinker.has_begun.wait(PATIENCE)
        assert with_people.step(with_people.view["moves"][0]["move"]) == 200
        assert thinker.calls == ["begins"]
        thinker.may_end.set()
    assert [thought.result() for thought in thoughts] == [200, 200]
    assert thinker.calls == ["begins", "ends"] * 2


def test_a_bot_is_reset_once_in_a_game_and_remembers_that_game_alone(tmp_path):
    (file := tmp_path / "telltale.py").write_text(TELLTALE)
    app = app_with(file)
    games = [Game(app, ["bot", "bot"]) for _ in range(2)]
    statuses = [game.step() for _ in range(7) for game in games]
    assert statuses == [200] * 10 + [502] * 2 + [200] * 2
    assert (tmp_path / "telltale.py.log").read_text().splitlines()[-2:] == ["reset 0 1 0 0"] * 2
