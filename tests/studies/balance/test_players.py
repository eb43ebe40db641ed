"""A verdict must be about the rule, and not about one bot's quirks."""

import math

import pytest

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS
from ludosim.report.wording import listed
from ludosim.studies.balance.differences import Difference, cross_checked
from ludosim.studies.balance.findings import _SIMPLE_PLAYERS
from ludosim.studies.balance.verdicts import rule_verdicts

LEARNED = "expectimax:depth=1"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda chart: "")


def base_and_variant(run, measure):
    return run.measures[run.measures["measure"] == measure]["value"].tolist()


@pytest.mark.slow
def test_the_length_is_that_of_competent_play():
    """`heuristic` loses to `fast` under these rules, and takes over nine minutes.

    Who begins has no bearing on play, so only one game has to be learned.
    """
    base = {"pieces": 3, "pieces_to_win": 1, "start_out": 3, "finish": "any", "captured_to": "start"}
    run = ludosim.balance(
        "playgridia", base=base, set={"first_player": "highest_roll"}, games=4000, pace=5, seed=1
    )
    assert set(run.measures["player"]) == set(run.differences["player"]) == {LEARNED}
    assert 5 < base_and_variant(run, "minutes")[1] < 7
    assert 0 < base_and_variant(run, "skill_edge")[1] < 0.08
    assert base_and_variant(run, "strong_wins")[1] > 0.8
    assert ludosim.reproduce(run.folder).identical


@pytest.mark.slow
def test_one_bots_unfairness_is_not_put_down_to_the_rule(command):
    """With `heuristic` in both seats, seat 0 gains 13 points. The base is even, and needs no learning."""
    rule = ["--set", "seating=adjacent", "--set", "safe_starts=false", "--set", "safe_stars=false"]
    done = command("balance", "--base", "players=2", *rule, "--games", 3000, "--seed", 1)
    run = ludosim.load("runs/balance")
    (seat,) = run.differences.query("measure == 'seat_0_edge'").itertuples()
    assert seat.difference_high < 0.1
    assert set(run.cross_checks["player"]) == {"fitted heuristic", "racer"}
    assert "with fitted heuristic and racer, and those in skill and hope were not" in " ".join(
        done.out.split()
    )


@pytest.mark.slow
def test_a_rule_that_is_unfair_to_every_player_is_called_unfair():
    """In a race this short, whoever begins has a large edge, and the rule gives that to seat 0 for good."""
    base = Rules(board="mini", players=2, pieces=2, pieces_to_win=1, start_out=2, finish="any")
    run = ludosim.balance(base, set={"first_player": "host"}, games=20_000, seed=1)
    (seat,) = run.differences.query("measure == 'seat_0_edge'").itertuples()
    assert (seat.verdict, seat.difference_least > 0.02) == ("matters", True)
    assert rule_verdicts(run.tables)[0].verdict.startswith("Matters: less fair")


@pytest.mark.slow
def test_among_many_variants_one_that_the_shipped_weights_do_not_suit_is_judged_too():
    sweep = {"pieces_to_win": [1, 3], "entry": ["6", "any"]}
    run = ludosim.balance(Rules.preset("danish"), sweep=sweep, games=4000, seed=1)
    verdicts = {each.name.rpartition(": ")[2]: each.verdict for each in rule_verdicts(run.tables)}
    assert verdicts["pieces_to_win=1"].startswith("Matters: ")
    assert "player too weak" not in set(run.differences["verdict"])
    assert verdicts["entry=any"].startswith("Matters: ")
    assert run.cross_checks.empty
    assert not any("more skill" in verdict or "less skill" in verdict for verdict in verdicts.values())


def row(change, margin, measure="seat_0_edge", base_value=0.0, threshold=0.01):
    figures = base_value + change, base_value, change, change - margin, change + margin
    matters = abs(change) >= max(threshold, margin)
    verdict = "matters" if matters else "not known yet"
    return Difference(
        "rule", "player", "base", "topic", measure, *figures, matters, threshold, matters, 0, verdict
    )


@pytest.mark.parametrize(
    ("changes", "margin", "depends"),
    [
        ([0.02, 0.13, 0.0], 0.005, True),
        ([0.0, 0.0, 0.05], 0.005, True),  # it matters only to one who checks
        ([0.03, -0.03, 0.03], 0.005, True),
        ([0.02, 0.13, 0.05], 0.005, False),  # it matters to all, the same way
        ([0.008, -0.008, 0.0], 0.001, False),  # to none
        ([0.012, 0.008, 0.012], 0.0001, False),  # they only straddle the threshold
        ([0.05, 0.0, 0.05], 0.04, False),  # too few games to tell them apart
    ],
)
def test_players_disagree_only_about_a_change_that_matters(changes, margin, depends):
    first, *others = (row(change, margin) for change in changes)
    checked = cross_checked(first, others)
    assert (checked.difference_least, checked.difference_most) == (min(changes), max(changes))
    assert checked.verdict == ("depends on the players" if depends else first.verdict)
    assert checked.matters == (first.matters and not depends)


def test_changes_in_length_are_compared_in_per_cent():
    first, longer_games = row(-4, 0.1, "throws", 100, 5), row(-12, 0.1, "throws", 300, 15)
    checked = cross_checked(first, [longer_games, row(math.nan, 1, "throws", 100, 5)])
    assert (checked.verdict, checked.difference_least) == (first.verdict, pytest.approx(-4))


def test_the_findings_name_the_simple_players_that_play():
    assert listed(SIMPLE_PLAYERS) == _SIMPLE_PLAYERS
