"""Analyses and reviews, in positions whose answers do not depend on the evaluator."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import Move, Record, Rules, State
from ludosim.analysis.position import analyse
from ludosim.analysis.review import review

KEPT = Path(__file__).parents[1] / "release" / "format-1.ludo"
RACE = "classic players=2 pieces=2 pieces_to_win=1 six_rolls_again=false three_sixes=off"
# The 1 wins at once. After the other move each side needs a 1, and the rival throws first: about 5 in 11.
CHOICE = f"{RACE}: 10,56/0,56 turn=0 dice=1"


def test_a_move_that_wins_ranks_first():
    best, other = analyse(CHOICE).moves
    assert (best.move, best.chance, best.cost, best.chance_low) == (Move(56, 57, (1,)), 1, 0, None)
    assert other.cost == pytest.approx(1 - other.chance)
    assert other.chance <= 5 / 6


def test_a_level_of_search_is_the_mean_over_the_next_throw():
    state = State.parse("classic players=2 dice=2: 0,0,0,0/0,5,9,30 turn=0")
    throws = [state.roll(one, other) for one in range(1, 7) for other in range(1, 7)]
    after = np.mean([analyse(thrown, depth=1).seats[1].chance for thrown in throws])
    assert analyse(state, depth=2).seats[1].chance == pytest.approx(after, abs=1e-6)


@pytest.mark.slow
def test_rollout_intervals_cover_the_exact_chance():
    state = State.parse("classic players=2 pieces=1 six_rolls_again=false three_sixes=off: 56/56 turn=1")
    seats = [analyse(state, rollouts=300, seed=seed).seats[1] for seed in range(40)]
    assert sum(seat.chance_low <= 6 / 11 <= seat.chance_high for seat in seats) >= 34
    assert np.mean([seat.chance for seat in seats]) == pytest.approx(6 / 11, abs=0.015)


def test_rollouts_repeat_with_their_seed_and_bound_the_cost():
    found = analyse(CHOICE, rollouts=400)
    assert analyse(CHOICE, rollouts="4e2", seed=found.seed) == found
    best, other = analyse(CHOICE, rollouts=400, seed=1).moves
    assert (best.chance_low, best.cost_high) == (1, 0)
    assert other.cost_low == pytest.approx(1 - other.chance_high)
    assert other.cost == pytest.approx(6 / 11, abs=0.08)


def test_moves_that_come_to_the_same_get_the_same_dice():
    state = State.parse("classic players=2 pieces=1 dice=2: 40/30 turn=0 dice=1,2")
    assert {(move.cost_low, move.cost_high) for move in analyse(state, rollouts=20).moves} == {(0, 0)}


@pytest.mark.parametrize("rollouts", [None, 20])
def test_once_the_win_is_gone_the_next_place_is_named(rollouts, command):
    position = "classic players=3 pieces=2 pieces_to_win=1: 10,56/0,57/0,56 turn=0"
    found = analyse(State.parse(position).roll(1), rollouts=rollouts)
    assert (found.place, [seat.chance for seat in found.seats]) == (2, [1, 0, 0])
    out = command("analyse", position, "--throw", 1).out
    assert "Chance of second place" in out
    assert "winning" not in out


def test_a_sure_tie_is_half_a_win_and_says_so():
    rules = "points players=2 pieces=2 start_out=2 capture_rolls_again=false"
    analysis = analyse(f"{rules}: 29,30/6,56 dice=3 turns_left=1")
    assert [(each.move.source, each.chance) for each in analysis.moves] == [(29, 1), (30, 0.5)]
    assert "shared counts in part" in analysis._repr_html_()


def test_a_move_that_does_not_stay_on_its_target_shows_its_end(command):
    shown = command("analyse", "danish players=2: 0,2,6,19/0,0,0,48 dice=3").out
    assert all(move in shown for move in ("2>5(3), then 12", "6>9(3)  ", "19>22(3), then the yard"))


def test_partners_share_their_chance():
    chances = [seat.chance for seat in analyse("classic teams=true pieces=1: 57/20/50/3 turn=1").seats]
    assert chances[:2] == chances[2:]
    assert sum(chances) == pytest.approx(2, abs=1e-4)


def test_the_command_takes_rules_and_a_throw(command):
    done = command(
        "analyse", "0,9/0,5", "turn=1", "--set", "players=2", "--set", "pieces=2", "--throw", 6, "--json"
    )
    expected = analyse(State.of(Rules(players=2, pieces=2), [[0, 9], [0, 5]], turn=1).roll(6))
    assert json.loads(done.out)["moves"] == json.loads(json.dumps(asdict(expected)))["moves"]
    assert "expectimax:depth=1" in command("analyse", CHOICE, "--rollouts", 10).out
    assert "--throw 6" in command("analyse", CHOICE.replace("dice=1", "dice=6")).err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([CHOICE, "--throw", 3], "already has dice"),
        ([CHOICE, "--rollouts", "1e9"], "rollouts: must be"),
        ([CHOICE, "--depth", 0], "depth: must be"),
        ([CHOICE, "--rules", "parchis"], "leave out one"),
        ([f"{RACE}: 0,57/0,5"], "the game is over"),
        ([f"{RACE}: 0,5/0,5", "--throw", 7], "from 1 to 6"),
    ],
)
def test_bad_requests_exit_2(arguments, words, command):
    done = command("analyse", *arguments)
    assert (done.code, words in done.err) == (2, True)


@pytest.mark.slow
def test_a_review_agrees_with_analysis_step_by_step():
    record = ludosim.match("random", Rules(players=3, pieces=2), games=1, seed=3).replay(0)
    found, states = review(record, depth=1), list(record.states())
    assert len(found.chances) == len(states)
    assert found.chances[-1] == tuple(float(place == 1) for place in record.places)
    costs = {}
    for step, (state, move) in enumerate(zip(states, record.steps, strict=False), 1):
        if isinstance(move, Move):
            costs[step] = next(each.cost for each in analyse(state, depth=1).moves if each.move == move)
    assert {error.step: error.cost for error in found.errors} == {
        step: cost for step, cost in costs.items() if cost >= 0.005
    }
    assert found.errors
    assert {throw.place for throw in found.throws} == {1, 2}
    assert [throw.faces for throw in found.throws] == [
        step for step in record.steps if isinstance(step, tuple)
    ]


def test_the_luck_of_all_throws_adds_up_to_nothing():
    rules = Rules(players=2, dice=2)
    records = [Record(rules, 0, ((a, b),), (0, 0), ("a", "b")) for a in range(1, 7) for b in range(1, 7)]
    luck = [review(record, depth=1).throws[0].luck for record in records]
    assert sum(luck) == pytest.approx(0, abs=1e-12)
    assert luck[-1] > 0 > luck[0]


@pytest.mark.slow
def test_the_review_command(command, tmp_path):
    found = review(Record.load(KEPT))
    assert json.loads(command("review", KEPT, "--json").out)["chances"] == list(map(list, found.chances))
    out = command("review", KEPT, "--throws", "--html", tmp_path / "page.html").out
    assert all(f"{throw.luck:+.2%}" in out for throw in found.throws)
    assert found.evaluator in out
    assert "<svg" in (tmp_path / "page.html").read_text("utf-8")


def test_the_page_and_the_terminal_list_the_same_throws(command, tmp_path):
    record = ludosim.match("random", Rules(players=3, pieces=1), games=1, seed=1).replay(0)
    record.save(tmp_path / "game.ludo")
    out = command("review", tmp_path / "game.ludo", "--depth", 1, "--html", tmp_path / "page.html").out
    printed = re.findall(r"^ *(\d+) ", out.split("mattered most")[1].split("In the race")[0], re.MULTILINE)
    on_page = re.findall(r">Step (\d+): \w+ throws", (tmp_path / "page.html").read_text("utf-8"))
    ranked = sorted(review(record, depth=1).throws, key=lambda throw: -abs(throw.luck))
    assert {throw.place for throw in ranked[:8]} != {1}
    for_the_win = [throw.step for throw in ranked if throw.place == 1]
    assert printed == on_page == list(map(str, sorted(for_the_win[:8])))


@pytest.mark.slow
def test_both_show_as_tables_in_jupyter_and_stay_plain_data():
    record = ludosim.match({"<b>bold</b>": "random"}, games=1, seed=1).replay(0)
    analysis, reviewed = analyse(State.start(Rules()).roll(6), depth=1), review(record, depth=1)
    assert f"<td>{analysis.moves[0].chance:.2%}</td>" in analysis._repr_html_()
    assert ">&lt;b&gt;bold&lt;/b&gt;</td>" in reviewed._repr_html_()
    assert repr(analysis).startswith(analysis.position)
    assert list(asdict(reviewed)) == [
        "evaluator",
        "depth",
        "chances",
        "errors",
        "throws",
        "players",
        "warnings",
        "rules",
        "exact_from",
        "played_out_from",
    ]


def test_a_printed_result_is_the_commands_summary(command, tmp_path):
    record = ludosim.match("fast", ludosim.Rules(players=2, pieces=2), games=1, seed=1).replay(0)
    record.save(tmp_path / "game.txt")
    assert repr(ludosim.review(record)).split() == command("review", tmp_path / "game.txt").out.split()
    assert len(repr(record)) < 200
