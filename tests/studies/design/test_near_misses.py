"""Modes that miss a wish are told apart only as far as their intervals allow."""

import math

import pandas as pd

from ludosim.stats.intervals import UNDEFINED, Estimate
from ludosim.studies.balance.wording import FIGURES
from ludosim.studies.design.output import _recommendation
from ludosim.studies.design.wishes import Want, Wishes

WISHES = Wishes((Want("minutes", 7, 9),), "skill", 1)


def mode(minutes, skill, margin=0.1):
    return {
        "minutes": Estimate(minutes, minutes - margin, minutes + margin),
        "skill": Estimate(skill, skill - 0.005, skill + 0.005),
        "unfinished": Estimate(0, 0, 0.001),
    }


def recommendation(**modes):
    rows = []
    for rank, name in enumerate(WISHES.ranked(modes), 1):
        row = {"rank": rank, "variant": name, "in_words": name, "rules": "classic"}
        for figure in FIGURES:
            row |= modes[name].get(figure, UNDEFINED).named(figure)
        rows.append(row | {"meets": not WISHES.miss(modes[name])})
    wishes = [("want", "minutes", 7, 9), ("maximise", "skill", math.nan, math.nan)]
    tables = {
        "designs": pd.DataFrame(rows),
        "wishes": pd.DataFrame(wishes, columns=["wish", "measure", "low", "high"]),
        "styles": pd.DataFrame(),
    }
    return " ".join(_recommendation(tables, rows[0]))


def test_the_goal_ranks_misses_that_cannot_be_told_apart():
    modes = {"dull": mode(10.00, 0.05), "skilful": mode(10.02, 0.2), "far": mode(11, 0.3), "fits": mode(8, 0)}
    assert WISHES.ranked(modes) == ["fits", "skilful", "dull", "far"]
    del modes["fits"]
    assert (
        "cannot tell which of numbers 1 and 2 comes nearest. Of those, this has the highest figure for "
        "skill: skilful." in recommendation(**modes)
    )


def test_a_miss_that_is_clearly_smaller_comes_first():
    words = recommendation(dull=mode(10.00, 0.05, 0.001), skilful=mode(10.02, 0.2, 0.001))
    assert "This comes nearest: dull." in words
    assert "Widen a range" in words


def test_a_mode_with_no_figures_comes_last():
    modes = {"endless": dict.fromkeys(FIGURES, UNDEFINED), "far": mode(30, 0)}
    assert WISHES.ranked(modes) == ["far", "endless"]


def test_a_better_mode_that_misses_only_by_its_estimate_is_named():
    words = recommendation(dull=mode(8.99, 0.05), skilful=mode(9.01, 0.2), far=mode(11, 0.3))
    assert "Choose this: dull." in words
    assert "With more games, number 2 may turn out to fit, and would then come first." in words
