"""`ludosim handicap`."""

import json
import random

import pytest

import ludosim
from ludosim import Rules, State
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.measures import strong_wins
from ludosim.studies.handicap.search import head_starts
from rule_strategies import build_rarer_rules, build_rules

TWO = Rules(players=2)


@pytest.mark.slow
def test_the_start_is_even_on_other_dice_too(command):
    done = command("handicap", "heuristic", "fast", "--set=players=2", "--seed=1", "--jobs=1", "--json")
    found = json.loads(done.out)
    start = State.parse(found["start"])
    again = ludosim.match(["heuristic", "fast"], start=start, rotate=False, games=40_000, seed=2, jobs=1)
    assert (found["verdict"], found["given_to"], start.pieces[0]) == ("even", "fast", (0, 0, 0, 0))
    assert found["win_rate_before_low"] > 0.65
    assert again.standings["win_rate"][0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.slow
def test_equals_get_no_handicap(command):
    """With one piece there is never a choice, so all players are equal."""
    arguments = "handicap", "fast", "random", "--set=players=2", "--set=pieces=1", "--seed=1", "--jobs=1"
    found = json.loads(command(*arguments, "--json").out)
    assert (found["head_start"], found["start"], found["given_to"]) == ("none", None, None)
    assert (found["verdict"], found["win_rate"]) == ("even", found["win_rate_before"])
    assert command(*arguments).out.startswith("Give no handicap")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*is the weaker")
def test_a_handicap_is_nearer_to_even_than_none_on_other_dice_too():
    """Under random rules, and with a player that is hardly weaker as well as a much weaker one."""
    rng, offered = random.Random(2), 0
    for seed in range(8):
        rules, agents = build_rules(rng.choice), ["fast", ["fast:epsilon=0.1", "random"][seed % 2]]
        found = ludosim.handicap(*agents, rules=rules, games=400, seed=seed, jobs=1)
        if found.start:
            offered += 1
            plain = ludosim.match(agents, rules, games=4000, seed=99, jobs=1)
            aided = ludosim.match(agents, start=found.start, rotate=False, games=4000, seed=99, jobs=1)
            gaps = [abs(strong_wins(each, TAIL).value - found.even_rate) for each in (aided, plain)]
            assert gaps[0] < gaps[1], rules
    assert 0 < offered < 8


@pytest.mark.slow
def test_the_weaker_gets_it_whichever_is_named_first(tmp_path):
    with pytest.warns(UserWarning, match="is the weaker"):
        result = ludosim.handicap("random", "heuristic", rules=TWO, games=500, seed=1, jobs=1, out=tmp_path)
    assert "is the weaker" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (result.given_to, result.start.pieces[1]) == ("random", (0, 0, 0, 0))
    assert result.verdict == "not known yet"


def test_games_that_never_end_are_refused():
    with pytest.raises(ludosim.InputError, match="no game had a winner"):
        ludosim.handicap("fast", "random", games=10, max_rolls=5, jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize("build", [build_rules, build_rarer_rules])
def test_every_head_start_is_a_position_with_words_of_its_own(build):
    rng = random.Random(1)
    for _ in range(20):
        rules = build(rng.choice)
        found = dict(head_starts(rules, [1]))
        assert len({each.words(rules) for each in found}) == len(found) > 10, rules
        assert all(State.parse(str(state)) == state for state in found.values())
