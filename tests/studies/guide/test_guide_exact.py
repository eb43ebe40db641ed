"""The guide's exact figures, against arithmetic that knows nothing of the engine."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from ludosim import Rules
from ludosim.studies.guide.exact import capture_risk, throws_to_finish


def throws(rules):
    return throws_to_finish(rules).set_index("progress")["throws"]


def risks(rules):
    return capture_risk(rules).set_index("distance")


def expected_throws(steps, may_overshoot):
    """By the distance left, for a die with these steps."""

    @cache
    def expected(left):
        if left <= 0:
            return Fraction(0)
        legal = [step for step in steps if may_overshoot or step <= left]
        return (len(steps) + sum(expected(left - step) for step in legal)) / len(legal)

    return expected


def test_a_lone_piece_needs_20_7619_throws_from_its_start():
    found = throws(Rules(three_sixes="off"))
    assert round(found[1], 4) == 20.7619
    assert found[0] == pytest.approx(found[1] + 6)


@pytest.mark.parametrize(
    ("rules", "home", "steps"),
    [
        (Rules(three_sixes="off"), 57, (1, 2, 3, 4, 5, 6)),
        (Rules(three_sixes="off", finish="any"), 57, (1, 2, 3, 4, 5, 6)),
        (Rules(six_rolls_again=False, home_square="lane_end", teams=True), 56, (1, 2, 3, 4, 5, 6)),
        (Rules.preset("parchis", three_sixes="off"), 72, (1, 2, 3, 4, 5, 7)),
    ],
    ids=str,
)
def test_throws_to_finish_from_every_square(rules, home, steps):
    expected = expected_throws(steps, rules.finish == "any")
    assert list(throws(rules)[1:]) == pytest.approx(
        [expected(home - place) for place in range(1, home)], 1e-11
    )


def test_a_loaded_die_weighs_the_throws_and_the_risks():
    rules = Rules(three_sixes="off", die_weights="1,2,1,1,1,4", arm=3)
    expected = expected_throws((1, 2, 2, 3, 4, 5, 6, 6, 6, 6), may_overshoot=False)
    assert list(throws(rules)[1:]) == pytest.approx([expected(30 - place) for place in range(1, 30)], 1e-11)
    assert list(risks(rules)["risk_alone"][[1, 2, 6, 8]]) == pytest.approx([0.1, 0.2, 0.4, 0.4 * 0.2])


@pytest.mark.parametrize("when", ["always", "idle"])
def test_a_sure_six_shortens_the_wait_in_the_yard(when):
    found = throws(Rules(three_sixes="off", sure_six_after=3, sure_six_when=when))
    assert found[0] - found[1] == pytest.approx(sum((5 / 6) ** misses for misses in range(4)))
    assert (round(found[1], 4) == 20.7619) == (when == "idle")


def test_an_impossible_third_six_makes_the_other_faces_likelier():
    assert risks(Rules(three_sixes="impossible"))["risk_alone"][13] == pytest.approx(1 / 36 / 5)


def test_any_goal_square_finishes_a_lone_piece():
    found = throws(Rules.preset("german"))
    assert found.index[-1] == 40
    assert list(found[[40, 39]]) == pytest.approx([6 / 4, (6 + 6 / 4) / 5])


def test_the_last_jump_finishes_and_a_bounce_takes_as_long_from_any_lane_square():
    found = throws(Rules.preset("danish"))
    assert list(found.loc[52:]) == pytest.approx([6] * 5)
    assert found[50] == pytest.approx(1 + 5 / 6 * 6)


def test_a_limit_on_turns_does_not_end_the_count():
    assert list(throws(Rules(turn_limit=1))) == list(throws(Rules()))


@pytest.mark.parametrize(
    "rules",
    [
        Rules(board="mini", captured_to="start"),
        Rules(board="german"),
        Rules(jumps=(4, 11)),
        Rules(turn_limit=1),
    ],
    ids=str,
)
def test_the_risk_is_that_of_a_plain_stretch_of_any_board(rules):
    assert risks(rules).to_numpy() == pytest.approx(risks(Rules()).to_numpy())


def test_a_void_third_six_is_a_throw_that_moves_nothing():
    @cache
    def expected(left, sixes):
        if left < 6:
            return 6 * (left > 0)
        others = sum(expected(left - face, 0) for face in range(1, 6))
        after_a_six = expected(left, 0) if sixes == 2 else expected(left - 6, sixes + 1)
        return 1 + Fraction(others + after_a_six, 6)

    assert throws(Rules())[1] == pytest.approx(expected(56, 0), 1e-11)


def test_two_dice_finish_from_the_last_square_with_either_die():
    assert throws(Rules(dice=2, three_sixes="off"))[56] == pytest.approx(36 / 11)


def test_classic_risk_counts_two_sixes_and_not_the_third():
    found = risks(Rules())
    alone = [1 / 6] * 6 + [1 / 36] * 6 + [1 / 216] * 5 + [0]
    # A spare piece can take each six that the chaser does not need, and the throw comes again.
    spare = [1 / 6 + 1 / 36 + 1 / 216] * 5 + [1 / 6] + [1 / 36 + 1 / 216] * 5 + [1 / 36] + alone[12:]
    assert list(found["risk_alone"]) == pytest.approx(alone)
    assert list(found["risk_with_spare"]) == pytest.approx(spare)


def test_endless_sixes_make_the_risk_one_in_five():
    found = risks(Rules(three_sixes="off"))
    assert found.loc[1, "risk_with_spare"] == pytest.approx(1 / 5)
    assert found.loc[18, "risk_alone"] == pytest.approx(1 / 216)


def test_a_six_that_counts_seven_cannot_hit_at_six():
    assert list(risks(Rules.preset("parchis")).loc[5:8, "risk_alone"]) == pytest.approx(
        [1 / 6, 0, 1 / 6, 1 / 36]
    )


@pytest.mark.parametrize("dice", [1, 2])
def test_without_extra_throws_the_risk_is_that_of_any_die_or_their_sum(dice):
    found = risks(Rules(dice=dice, six_rolls_again=False, pieces=1, captured_to="start"))
    every_throw = list(product(range(1, 7), repeat=dice))
    hits = [sum(distance in (*faces, sum(faces)) for faces in every_throw) for distance in found.index]
    assert list(found["risk_alone"]) == pytest.approx([count / 6**dice for count in hits])
    assert found["risk_with_spare"].isna().all()
