"""Games that compiled code plays alone, against those in which Python asks the deciders."""

import threading

import pytest

from ludosim import Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.agents.search import rounds
from ludosim.agents.search.tree import new_tree
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.runner import GameRunner
from ludosim.loop.decisions import DecisionLog
from ludosim.loop.game_loop import Cancelled, GameLoop

MIXED = ["heuristic", "expectimax:learning=0,epsilon=0.2", "random", "expectimax:depth=1"]


def fixture_of(agents, rules, **options):
    return Fixture(rules, Lineup.of(load_entries(agents), rules), 1, **options)


def played(fixture, games, log=None):
    runner = GameRunner(fixture, 5, games, log=log)
    summaries = runner.play()
    decisions = log and log.decisions()
    logged = log and (decisions["position"].tobytes(), decisions[["game", "slot"]].tolist())
    return summaries.tobytes(), runner.tally(summaries).counter_sums, logged


def assert_plays_as_when_asked(monkeypatch, fixture, games, new_log=lambda: None):
    with monkeypatch.context() as patch:
        patch.setattr("ludosim.arena.runner._search_rounds", lambda _: None)
        expected = played(fixture, games, new_log())
    monkeypatch.delattr(GameLoop, "_ask")
    assert played(fixture, games, new_log()) == expected


@pytest.mark.parametrize(
    ("agents", "rules", "options"),
    [
        (MIXED, Rules(), {}),
        (MIXED, Rules(), {"counted": True}),
        (["expectimax:depth=1", "expectimax:depth=1,epsilon=0.1"], Rules(teams=True), {}),
        (["expectimax:learning=0"], Rules(players=2, dice=2), {"max_rolls": 20}),
        (["thumb", "expectimax:depth=1", "heuristic", "thumb:order=none,epsilon=0.2"], Rules(), {}),
        (["thumb:order=home+capture+enter"], Rules(dice=2), {"counted": True}),
    ],
    ids=["mixed", "counted", "teams", "cut short", "with rules of thumb", "rules of thumb alone"],
)
def test_the_games_are_the_same(monkeypatch, agents, rules, options):
    assert_plays_as_when_asked(monkeypatch, fixture_of(agents, rules, **options), 70)


def test_the_logged_decisions_are_the_same(monkeypatch):
    assert_plays_as_when_asked(monkeypatch, fixture_of(MIXED, Rules()), 70, DecisionLog)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ludosim.agents.search.rounds.NODES_PER_CALL", 1),
        ("ludosim.loop.game_loop.STEPS_PER_CALL", 1),
        ("ludosim.agents.search.rounds.new_tree", lambda: new_tree(64)),
    ],
    ids=["few nodes", "few steps", "a small tree"],
)
def test_pauses_change_no_game(monkeypatch, name, value):
    monkeypatch.setattr(name, value)
    assert_plays_as_when_asked(monkeypatch, fixture_of(MIXED, Rules()), 8)


def test_a_cancelled_chunk_stops_at_its_next_pause(monkeypatch):
    cancel, play_rounds = threading.Event(), rounds._play_rounds
    monkeypatch.setattr(rounds, "NODES_PER_CALL", 100)
    monkeypatch.setattr(rounds, "_play_rounds", lambda *arguments: cancel.set() or play_rounds(*arguments))
    with pytest.raises(Cancelled):
        GameRunner(fixture_of(MIXED, Rules()), 0, 8, cancel).play()
