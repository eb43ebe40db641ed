import math

import pytest

from ludosim.arena.result_warnings import MOST_WARNINGS, MatchFigures, result_warnings, widest_margin


def standing(agent, timeouts=0, low=0.49, high=0.51):
    bounds = {"win_rate_low": low, "win_rate_high": high, "win_rate_worst": 0.4, "win_rate_best": 0.6}
    return {"agent": agent, "timeouts": timeouts, "win_rate": 0.5, **bounds}


def figures(unfinished=0, no_winner=0, standings=(standing("a"), standing("b")), **others):  # noqa: B008
    stats = {"games": 1000, "unfinished": unfinished, "no_winner": no_winner}
    return MatchFigures(stats, standings, 200, **others)


def test_a_sound_match_has_no_warnings():
    assert result_warnings([figures(precision=0.02)]) == []


def test_each_fault_has_one_warning():
    standings = [standing("a"), standing("b", timeouts=3)]
    match = figures(300, 200, standings, agent_warnings=["a may play badly."], precision=0.001)
    unfinished, no_winner, late, weak, imprecise = result_warnings([match])
    assert unfinished.startswith("300 of 1,000 games were unfinished at 200 throws")
    assert no_winner.startswith("200 of 1,000 games had no winner")
    assert "a 40.00% at worst and 60.00% at best; b " in no_winner
    assert late.startswith("b was late 3 times")
    assert weak == "a may play badly."
    assert imprecise.startswith("The precision 0.001 was not reached in 1,000 games")


def test_a_fault_of_many_matches_is_told_once_for_the_worst():
    (warning,) = result_warnings(figures(count % 700, name=f"variant {count}") for count in range(1000))
    assert warning.startswith("variant 699: 699 of 1,000 games were unfinished")
    assert "of the 998 with this fault" in warning


def test_the_number_of_warnings_is_bounded():
    warnings = result_warnings(figures(agent_warnings=[f"{each} may play badly."]) for each in range(100))
    assert warnings[MOST_WARNINGS:] == [f"And {100 - MOST_WARNINGS} more like these."]


def test_the_margin_is_the_longer_arm_of_an_interval():
    lopsided = [standing("a", low=0.499, high=0.52), standing("b")]
    assert widest_margin(lopsided, []) == pytest.approx(0.02)
    assert len(result_warnings([figures(standings=lopsided, precision=0.015)])) == 1


def test_self_play_is_as_precise_as_its_rates_by_order():
    alone = [standing("a", low=0.5, high=0.5)]
    assert widest_margin(alone, [standing("", low=0.47)]) == pytest.approx(0.03)


def test_without_a_winner_no_precision_is_reached():
    undefined = standing("a", low=math.nan, high=math.nan)
    assert widest_margin([undefined, undefined], []) == math.inf
