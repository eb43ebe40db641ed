"""Matches and records that begin in a given position."""

import json
import random
import shlex

import pytest

import ludosim
from ludosim import InputError, Record, Rules, State

TWO = Rules(players=2)
HEAD_START = State.of(TWO, [[0, 0, 20, 57], [0, 0, 0, 0]], turn=1)
# Each needs a 1, and seat 0 throws first. So it wins (1/6) / (1 - (5/6)**2) of games.
LAST_STEP = "classic players=2 pieces=1 six_rolls_again=false three_sixes=off: 56/56 turn=0"


def test_the_win_rate_from_a_position_is_the_exact_one():
    result = ludosim.match(["a=random", "b=random"], games=200_000, seed=1, start=LAST_STEP, rotate=False)
    assert result.rules == State.parse(LAST_STEP).rules
    assert result.standings.win_rate_low[0] < 6 / 11 < result.standings.win_rate_high[0]
    assert result.stats["mean_rolls_low"] < 6 < result.stats["mean_rolls_high"]


def test_rotation_shares_the_head_start_out():
    result = ludosim.match(["a=random", "b=random"], games=20_000, seed=1, start=HEAD_START)
    assert result.standings.win_rate_low[0] < 0.5 < result.standings.win_rate_high[0]
    assert result.by_seat.win_rate_low[0] > 0.7
    assert result.by_order.wins[0] == result.by_seat.wins[1]


@pytest.mark.slow
def test_the_luck_adjusted_rate_from_a_position_is_the_exact_one():
    lineup = ["a=random", "b=random"]
    result = ludosim.match(lineup, games=4000, seed=1, start=LAST_STEP, rotate=False, luck_adjusted=True)
    row = result.standings.iloc[0]
    assert row.luck_adjusted_win_rate_low < 6 / 11 < row.luck_adjusted_win_rate_high


@pytest.mark.parametrize("preset", ["classic", "parchis", "danish", "german", "points"])
def test_a_game_begins_in_any_position_of_another_game(preset):
    states = list(ludosim.match(["random"], preset, games=1, seed=2).replay(0).states())[:-1]
    for start in random.Random(1).sample(states, 4):
        result = ludosim.match(["heuristic", "random"], games=3, seed=1, start=start, keep_games=True)
        record = result.replay(2)
        assert (next(record.states()), record.first) == (start, start.turn)
        assert record.places == tuple(result.games.filter(like="place_").iloc[2])
        assert Record.from_text(record.to_text()) == record


def test_a_bot_is_asked_about_the_throw_that_the_start_holds():
    start, asked = HEAD_START.roll(5).roll(6), []

    class Bot:
        def choose(self, state, rng):
            asked.append(state)
            return state.moves[0]

    ludosim.match([Bot(), "random"], games=1, seed=1, start=start, rotate=False)
    assert asked[0] == start


@pytest.mark.parametrize(
    ("start", "rules", "words"),
    [
        (HEAD_START, "classic", "start: the position names the rules 'classic players=2', not 'classic'"),
        ("57,57,57,57/0,0,0,0", TWO, "start: the game is over"),
        ("0,0,0,99/0,0,0,0", TWO, "start: .*99"),
        ([[0, 0, 0, 0]] * 2, TWO, "start: must be a State or its notation"),
        ("", TWO, "start: "),
    ],
)
def test_a_wrong_start_is_refused(start, rules, words):
    with pytest.raises(InputError, match=words):
        ludosim.match(["random"], rules, games=1, start=start)


def test_the_command_takes_the_rules_from_the_notation_or_the_flags(command):
    common = ["match", "fast", "random", "--no-rotate", "--games", 50, "--seed", 1, "--json"]
    named = json.loads(command(*common, "--start", HEAD_START).out)
    bare = json.loads(command(*common, "--set", "players=2", "--start", "0,0,20,57/0,0,0,0 turn=1").out)
    assert named["start"] == bare["start"] == str(HEAD_START)
    assert named["standings"] == bare["standings"]
    assert "Every game began at 0,0,20,57/0,0,0,0 turn=1." in command(*common[:-1], "--start", HEAD_START).out


def test_a_record_whose_first_seat_is_not_the_starts_is_refused():
    text = ludosim.match(["random"], games=1, seed=1, start=HEAD_START).replay(0).to_text()
    with pytest.raises(InputError, match="seat 0 on turn"):
        Record.from_text(text.replace("first: 1", "first: 0"))


def test_the_command_that_shows_a_fault_again_has_the_start():
    class Broken:
        def choose(self, state, rng):
            raise RuntimeError

    with pytest.raises(ludosim.AgentError) as raised:
        ludosim.match([Broken(), "random"], games=5, seed=1, start=HEAD_START)
    words = shlex.split(str(raised.value).splitlines()[-1])
    assert words[words.index("--start") + 1] == str(HEAD_START)
