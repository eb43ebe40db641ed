"""The server of `ludosim play`, through Flask's test client."""

import hashlib
import json
import socket
import sys
import time

import pytest

from ludosim import Record, Rules, State, match
from ludosim.agents.loading.entries import load_entries
from ludosim.web import live_game, views
from ludosim.web.app import create_app
from ludosim.web.bots import Bot

SHORT = {"players": 2, "pieces": 2, "start_out": 1, "pieces_to_win": 1, "entry": "any", "finish": "any"}


class Last:
    def choose(self, state, rng):
        return state.moves[-1]


class Broken:
    def choose(self, state, rng):
        raise KeyError("oops")


class Slow:
    def choose(self, state, rng):
        time.sleep(0.2)
        return state.moves[0]


@pytest.fixture
def client():
    named = dict(load_entries({"last": Last(), "broken": Broken(), "slow": Slow()}))
    return create_app(Rules(), named, live_game.GameStore()).test_client()


def start(client, agents=(None, "heuristic"), **rules):
    players = [{"agent": agent, "seat": seat} for seat, agent in enumerate(agents)]
    answer = client.post(
        "/api/games", json={"rules": SHORT | {"first_player": "host"} | rules, "players": players}
    )
    assert answer.status_code == 200, answer.json
    return answer.json


def step(client, view, move=None):
    return client.post(f"/api/games/{view['id']}/steps", json={"step": view["step"], "move": move})


def play_out(client, view):
    """Every view from this one to the end; a person takes the last move."""
    seen = [view]
    while view["due"]:
        seen.append(
            view := step(client, view, view["moves"][-1]["move"] if view["due"] == "choice" else None).json
        )
    return seen


def record_of(client, view):
    return Record.from_text(client.get(f"/games/{view['id']}/record").text)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "rules"),
    [
        ((None, "expectimax"), {"dice": 3, "first_player": "highest_roll"}),
        ((None, "last", None, "random"), {"players": 4, "teams": True, "dice": 2, "first_player": "random"}),
        (("mixed", None), {"board": "parchis", "capture_bonus": 20, "home_bonus": 10, "pieces_to_win": 2}),
        ((None, "heuristic"), {"jumps": "4,11", "repel": True, "finish": "bounce", "must_capture": True}),
        (("fast", None), {"board": "german", "home_square": "goal", "stacking": "never", "finish": "exact"}),
        ((None, "random", "fast", None), {"players": 4, "teams": True, "turn_limit": 3, "ranking": "points"}),
    ],
)
def test_a_whole_game_can_be_verified_and_its_secret_comes_last(client, agents, rules):
    first = start(client, agents, **rules)
    early = [client.get(f"/games/{first['id']}/{page}").text for page in ("record", "review")]
    *before, last = play_out(client, first)
    assert hashlib.sha256(last["secret"].encode()).hexdigest() == first["commitment"]
    assert last["secret"] not in json.dumps([before, early])
    record = record_of(client, last)
    record.verify(first["commitment"])
    assert tuple(seat["place"] for seat in last["seats"]) == list(record.states())[-1].places
    assert all(len(view["moves"]) > 1 for view in before if view["due"] == "choice")
    assert "the game is over" in step(client, last).json["error"]


@pytest.mark.slow
def test_an_agent_plays_as_it_does_in_a_match():
    for name in ("heuristic", "expectimax"):
        rules = Rules(players=2, dice=2)
        record = match(name, rules, games=1, seed=1).replay(0)
        bot = Bot(load_entries(name)[0].agent, rules, name)
        choices = [
            (at, move) for at, move in zip(record.states(), record.steps, strict=False) if at.moves[1:]
        ]
        same = sum(bot.choose(at) == move for at, move in choices)
        assert same == len(choices) if name == "expectimax" else same > 0.8 * len(choices)  # ties are drawn


@pytest.mark.slow
def test_seats_are_drawn_unless_chosen(client):
    players = [{"name": "a"}, {"name": "b", "seat": 1}, {"name": "a"}]
    games = [client.post("/api/games", json={"rules": {"players": 3}, "players": players}) for _ in range(3)]
    assert {tuple(seat["name"] for seat in game.json["seats"]) for game in games} == {("a", "b", "a#2")}
    players[2]["name"] = "c"
    games = [client.post("/api/games", json={"rules": {"players": 3}, "players": players}) for _ in range(40)]
    assert {"".join(seat["name"] for seat in game.json["seats"]) for game in games} == {"abc", "cba"}


def test_illegal_and_stale_steps_change_nothing(client):
    first = start(client)
    assert "no person is due to move" in step(client, first, "0>1(6)").json["error"]
    choice = step(client, first).json
    for move in ("1>57(6)", None):
        refused = step(client, choice, move)
        assert refused.status_code == 400
        assert f"choose from {choice['moves'][0]['move']}" in refused.json["error"]
    again = step(client, first)
    assert (again.status_code, again.json["error"]) == (409, "the game has gone on: it is at step 1, not 0")
    assert client.get(f"/api/games/{first['id']}").json == choice


def test_nobody_moves_for_an_agent(client):
    thrown = step(client, start(client, ("random", None))).json
    move = State.parse(thrown["position"]).moves[0]
    assert (thrown["moves"], step(client, thrown, str(move)).status_code) == ([], 400)


def test_the_servers_clock_moves_for_a_late_person(client, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(live_game.time, "monotonic", lambda: now)
    first = start(client, turn_seconds=5)
    now += 60  # a throw is no decision
    choice = step(client, first).json
    now += 4
    assert client.get(f"/api/games/{first['id']}").json["seconds_left"] == pytest.approx(1)
    now += 2
    late = step(client, choice, choice["moves"][0]["move"])
    assert late.status_code == 409
    assert "the time ran out" in late.json["error"]
    assert client.get(f"/api/games/{first['id']}").json["seats"][0]["timeouts"] == 1
    assert record_of(client, first).timeouts == {2}


def test_a_late_plug_in_is_reported(client):
    view = step(client, step(client, start(client, ("slow", None), turn_seconds=0.02)).json).json
    assert "out of time" in view["log"][-1]


def test_a_plug_ins_fault_is_named_and_the_game_is_kept(client):
    thrown = step(client, start(client, ("broken", None))).json
    failed = step(client, thrown)
    assert failed.status_code == 502
    assert failed.json["error"].startswith("broken raised KeyError: 'oops'")
    assert client.get(f"/api/games/{thrown['id']}").json == thrown


@pytest.mark.parametrize(
    "name",
    [
        "山田\N{IDEOGRAPHIC SPACE}太郎",
        "Ann\N{NO-BREAK SPACE}Lee",
        "👩🏽\N{ZERO WIDTH JOINER}🚀" * 30,
        "e\N{COMBINING ACUTE ACCENT}" * 30,
    ],
    ids=["wide space", "no-break space", "joined emoji", "accents"],
)
def test_a_name_is_measured_as_it_is_seen_and_the_record_keeps_its_agent(client, name):
    players = [{"name": name, "seat": 0}, {"name": name[:3], "agent": "random"}]
    view = client.post("/api/games", json={"rules": SHORT, "players": players}).json
    assert [(seat["name"], seat["agent"]) for seat in view["seats"]] == [
        (name, None),
        (name[:3].strip(), "random"),
    ]
    assert record_of(client, view).agents == (name, f"{name[:3].strip()} (random)")


@pytest.mark.parametrize(
    ("details", "sixes"),
    [
        ("", 1),
        ("dice=6", 1),
        ("dice=6 again=yes sixes=1", 1),
        ("dice=6 again=yes sixes=2", 2),
        ("sixes=1", 2),
    ],
)
def test_a_picked_throw_takes_the_place_of_an_unspent_six(details, sixes):
    position = f"classic players=2: 0,0,5,17/0,0,0,9 {details}"
    written = views.editor_view(position, [6])["position"]
    assert [views.edited(each, [6])[-1].sixes for each in (position, written)] == [sixes, sixes]


def test_a_game_at_its_turn_limit_shows_its_totals_and_who_shares_first_place(client):
    first = start(
        client,
        ("fast", "random"),
        turn_limit=1,
        ranking="points",
        start_out=0,
        pieces=1,
        six_rolls_again=False,
    )
    last = play_out(client, first)[-1]  # each enters, whatever it throws
    assert (first["counts"], first["totals"]) == ("Turn 1 of 1", ["points"])
    assert [(seat["points"], seat["place"]) for seat in last["seats"]] == [(0, 1), (0, 1)]
    assert last["result"] == "Red (fast) and Yellow (random) share first place"


def test_the_counter_gives_the_turn_of_the_seat_that_plays(client):
    seen = play_out(client, start(client, [None] * 3, players=3, turn_limit=2, six_rolls_again=False))
    turns = dict.fromkeys((view["turn"], view["counts"]) for view in seen[:-1])
    assert list(turns) == [(seat, f"Turn {turn} of 2") for turn in (1, 2) for seat in range(3)]


def test_the_editor_and_the_analysis_say_that_no_game_reaches_a_position(client):
    asked = {"position": "classic players=2: 0,0,17,30/0,0,0,4"}
    (remark,) = client.post("/api/position", json=asked).json["remarks"]
    assert remark.startswith("No game can reach this position: Red on 30 and Yellow on 4 share a square")
    with pytest.warns(UserWarning, match=remark):
        assert remark in client.post("/api/analysis", json=asked).json["method"]


def test_the_form_says_which_fields_have_no_effect(client):
    def unmet(**rules):
        return client.post("/api/rules", json={"rules": rules}).json["unmet_needs"]

    assert unmet(safe_starts=False)["starts_protect"] == "No effect while safe_starts=false."
    assert unmet().keys() - unmet(turn_limit=9, ranking="points").keys() == {"ranking", "home_points"}


def test_a_game_at_the_cap_ends_and_shows_its_secret(client, monkeypatch):
    monkeypatch.setattr(live_game, "DEFAULT_MAX_ROLLS", 3)
    record = record_of(client, play_out(client, start(client))[-1])
    record.verify()
    assert record.places == (0, 0)


def test_the_game_seen_longest_ago_makes_room(client, monkeypatch):
    monkeypatch.setattr(live_game, "MAX_GAMES", 2)
    games = [start(client), start(client)]
    step(client, games[0])
    games.append(start(client))
    assert [client.get(f"/api/games/{game['id']}").status_code for game in games] == [200, 404, 200]


def test_a_request_cannot_name_a_file_or_a_command(client, tmp_path):
    bot, mark = tmp_path / "bot.py", tmp_path / "ran"
    bot.write_text(f"open({str(mark)!r}, 'w').close()")
    for agent in (str(bot), f"cmd:{sys.executable} {bot}", f"expectimax:evaluator={bot}"):
        answer = client.post("/api/games", json={"rules": SHORT, "players": [{"agent": agent}, {}]})
        assert answer.json["error"].startswith("unknown agent")
    assert not mark.exists()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_the_servers_own_page_is_obeyed(client, headers, status):
    answer = client.post("/api/rules", data="{}", headers={"Content-Type": "application/json"} | headers)
    assert answer.status_code == status
    assert ("error" in answer.json) == (status != 200)
    assert "Access-Control-Allow-Origin" not in answer.headers


def test_pages_load_nothing_foreign_and_cannot_be_framed(client):
    for path in ("/", f"/games/{start(client)['id']}/review"):
        with client.get(path) as answer:
            policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("rules", "[" * 5000, "one JSON object"),
        ("rules", "[]", "one JSON object"),
        ("rules", " " * 20_000, "larger than the limit of 16,000 bytes"),
        ("rules", {"rules": {"pears": "walls"}}, "did you mean 'pairs'"),
        ("rules", {"rules": {"teams": True, "players": 2}}, "teams needs four players"),
        ("games", {"players": [{}]}, "players=4"),
        ("games", {"players": [{"seat": 1}] * 4}, "two players chose Green"),
        ("games", {"rules": SHORT, "players": [{"seat": 3}, {}]}, "no seat 3"),
        ("games", {"players": [{"name": "a\nb"}] * 4}, "printable"),
        ("games", {"players": [{"name": "a\N{RIGHT-TO-LEFT OVERRIDE}b"}] * 4}, "printable"),
        ("games", {"players": [{"name": "^" * 31}] * 4}, "at most 30 characters, not 31"),
        ("games", {"players": [{"agent": "perfect"}] * 4}, "perfect: this game has"),
        ("games", {"players": [7]}, "item 1"),
        ("games/none/steps", {"step": 0}, "no such game"),
        ("games/none/steps", {}, "step: is missing"),
        ("position", {"position": "classic players=2: 0,0,0,99/0,0,0,0"}, "from 0 to 57"),
        ("position", {"position": "classic players=2 pieces=1: 0/99"}, "Yellow (seat 1): must be"),
        ("position", {"position": "classic pieces=1: 57/57/0/0"}, "Red (seat 0) and Green (seat 1) have"),
        ("position", {"position": "classic players=2 pieces=1: 0/0", "throw": [1, 2]}, "dice=1"),
        ("analysis", {"position": "classic players=2 pieces=1: 57/0"}, "the game is over"),
        ("analysis", {"position": "classic players=2 pieces=1: 1/0", "rollouts": 1e6}, "to 3,000"),
    ],
)
def test_a_bad_request_is_told_why(client, path, content, words):
    data = content if isinstance(content, str) else json.dumps(content)
    answer = client.post(f"/api/{path}", data=data, content_type="application/json")
    assert 400 <= answer.status_code < 500
    assert words in answer.json["error"]


def test_the_form_offers_every_rule_and_every_value(client):
    fields = client.get("/api/form").json["fields"]
    assert list(fields) == list(Rules.model_fields)
    named = {name: set(fields[name]["options"]) for name, value in Rules() if fields[name]["options"]}
    assert {name: values for name, values in named.items() if not min(values).isdigit()} == {
        "board": {"ludo", "parchis", "mini", "german"},
        "seating": {"opposite", "adjacent"},
        "first_player": {"random", "highest_roll", "host"},
        "three_sixes": {"lose_turn", "send_back", "off", "impossible"},
        "sure_six_when": {"always", "idle"},
        "starts_protect": {"all", "owner"},
        "pairs": {"exposed", "protected", "walls", "blockades", "barriers", "shielded"},
        "stacking": {"anywhere", "safe", "never"},
        "captures_per_landing": {"all", "one"},
        "captured_to": {"yard", "start"},
        "finish": {"exact", "any", "bounce"},
        "home_square": {"centre", "lane_end", "goal"},
        "ranking": {"distance", "score", "points"},
    }
    assert named["players"] == {"2", "3", "4"}


def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command("play", "--no-browser", "--port", taken.getsockname()[1])
    assert done.code == 2
    assert "--port 0 takes a free one" in done.err


def test_a_missing_extra_is_named(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress", None)
    done = command("play", "--no-browser", "--port", 0)
    assert done.code == 2
    assert 'pip install ".[web]"' in done.err
