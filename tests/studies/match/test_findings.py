"""Findings, on made-up tables whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from ludosim.stats.intervals import mean, proportion
from ludosim.studies.match.findings import match_findings
from ludosim.studies.match.joint_bounds import joint_bounds

GAMES = 10_000
CLAIMS = ("” is ahead", "at the top", "helps", "hurts", "longer", "shorter", "higher", "lower", "larger")


def variant(name, wins=(5_000, 5_000), first=5_000, length=200.0, seats=None, even=None, no_winner=0):
    seats = seats or [1] * len(wins)
    even, decided, key = even or 1 / sum(seats), sum(wins), {"match": "m", "variant": name}
    together = 2 if even * sum(seats) == 2 else 1
    games = decided + no_winner
    standings = [
        key
        | {"agent": "abcd"[entry], "seats": held, "wins": won * together, "even_rate": even, "timeouts": 0}
        | proportion(won, decided).scaled(together / held).named("win_rate")
        | {"win_rate_worst": won / games, "win_rate_best": (won + no_winner) / games}
        for entry, (won, held) in enumerate(zip(wins, seats, strict=True))
    ]
    stats = {"games": games, "unfinished": no_winner, "no_winner": no_winner, "rolls_p05": 1, "rolls_p95": 9}
    lengths = mean(np.array([length - 50, length + 50]), np.array([games // 2] * 2))
    order = {"order": 1, "wins": first, "even_rate": even, **proportion(first, decided).named("win_rate")}
    return {
        "standings": standings,
        "stats": [key | stats | lengths.named("mean_rolls")],
        "by_order": [key | order],
    }


def tables(*variants):
    return {name: pd.DataFrame([row for each in variants for row in each[name]]) for name in variants[0]}


def text(*variants):
    return " ".join(match_findings(tables(*variants))[0].sentences)


def claims(sentences):
    return [claim for claim in CLAIMS if claim in sentences]


@pytest.mark.slow
@pytest.mark.parametrize(("count", "dice"), [(2, "opposed"), (50, "own"), (50, "shared")])
def test_luck_alone_gives_a_finding_in_under_one_run_of_twenty(count, dice):
    rng, runs, false_alarms = np.random.default_rng(count), 40, 0
    for _ in range(runs):
        luck = 50 * rng.normal(size=(count, 3))  # 50 is one standard error, of wins and of a game's length
        luck = {"own": luck, "shared": luck[[0] * count], "opposed": [luck[0], -luck[0]]}[dice]
        variants = [
            variant(f"v{index}", (5_000 + int(a), 5_000 - int(a)), 5_000 + int(b), 200 + c / GAMES**0.5)
            for index, (a, b, c) in enumerate(luck)
        ]
        false_alarms += bool(claims(text(*variants)))
    assert false_alarms <= runs / 20


def test_one_entrys_win_counts_as_the_others_loss():
    """A gap of 1.8 points is 1.8 standard errors, but would be 2.5 if the two rates were independent."""
    assert not claims(text(variant("base", (5_090, 4_910))))


def test_a_gap_that_stands_alone_may_be_luck_among_fifty_variants():
    lucky = variant("lucky", (5_150, 4_850))
    assert "“a” is ahead by 3.0 percentage points" in text(lucky)
    assert not claims(text(lucky, *(variant(f"v{index}") for index in range(49))))


def test_planted_effects_are_found_among_fifty_variants():
    found = text(
        *(variant(f"v{index}") for index in range(46)),
        variant("skill", wins=(4_000, 6_000)),
        variant("slow", length=210),
        variant("quick", length=190),
        variant("head start", first=5_600),
    )
    assert "“b” is ahead in “skill”" in found
    assert "longer in “slow” (210.0 throws); and shorter in “quick” (190.0 throws)" in found
    assert "no clear change in 47 other variants" in found
    assert "Throwing first helps in 1 of the 50 variants" in found
    assert "the first player is higher in “head start” (56.0%)" in found


def test_the_least_lead_comes_from_exact_bounds_that_share_the_risk():
    low = binomtest(6_000, GAMES).proportion_ci(1 - 0.05 / 4).low  # two entries, the first player, the length
    assert joint_bounds(tables(variant("base", (6_000, 4_000)))).entries["low"][0] == pytest.approx(low - 0.5)
    assert 0.175 <= low - (1 - low) < 0.176
    assert "ahead by 20.0 percentage points, and by at least 17.5 " in text(variant("base", (6_000, 4_000)))


def test_a_leader_that_changes_is_reported():
    found = text(variant("base", (6_000, 4_000)), variant("flipped", (4_000, 6_000)))
    assert found.startswith("Who is ahead depends on the variant. “a” is ahead in “base”")
    assert "“b” is ahead in “flipped”" in found


def test_two_variants_may_differ_though_neither_differs_from_the_first():
    found = text(variant("base"), variant("up", length=202), variant("down", length=198))
    assert "longer in “up” (202.0 throws) than in “down” (198.0 throws)" in found


def test_equals_at_the_top_are_not_ordered():
    close = {"wins": (4_010, 3_990, 1_000, 1_000), "first": 2_500}
    assert text(variant("base", **close)).startswith("“a” and “b” are at the top, with no clear gap")
    assert "between them, in both variants" in text(variant("base", **close), variant("other", **close))


def test_holding_more_seats_is_no_lead():
    assert not claims(text(variant("base", (2_500, 7_500), first=2_500, seats=[1, 3])))


def test_a_team_wins_once_though_with_two_seats():
    assert not claims(text(variant("base", (5_100, 4_900), seats=[2, 2], even=0.5)))
    assert "at least 17.5" in text(variant("base", (6_000, 4_000), seats=[2, 2], even=0.5))


def test_more_players_is_no_change_in_an_even_share():
    assert not claims(text(variant("two"), variant("four", (2_500, 7_500), first=2_500, seats=[1, 3])))


def test_games_without_a_winner_cannot_hide_a_loss():
    stalled = variant("base", (6_000, 4_000), no_winner=2_500)
    assert not claims(text(stalled))


def test_a_run_without_any_winner_says_so():
    assert text(variant("base", (0, 0), first=0, no_winner=100)).startswith("No game had a winner")


def test_a_lead_among_many_games_without_a_winner_is_only_its_least_size():
    found = text(variant("base", (9_000, 1_000), no_winner=2_500))
    assert found.startswith("There was no winner in 2,500 of 12,500 games.")
    assert "“a” is ahead by at least 4" in found
    assert "The average game lasts at least 200 throws" in found
    assert "Nine in ten" not in found


def test_a_few_games_without_a_winner_leave_the_findings_sharp():
    found = text(variant("base", (6_000, 4_000), no_winner=2), variant("quick", length=190, no_winner=2))
    assert claims(found) == ["” is ahead", "shorter", "lower"]
    assert "no winner" not in found


def test_games_that_were_cut_short_may_be_longer_but_never_shorter():
    assert "shorter" not in text(variant("base"), variant("cut", length=190, no_winner=2_500))
    assert "longer in “cut” (at least 210.0" in text(
        variant("base"), variant("cut", length=210, no_winner=2_500)
    )


@pytest.mark.parametrize(
    ("helped", "variants", "names"),
    [(3, 5, "“v0”, “v1” and “v2”"), (4, 5, "“v0”, “v1”, “v2” and “v3”"), (11, 12, "all but “v11”")],
)
def test_the_variants_in_which_throwing_first_helps_are_named(helped, variants, names):
    found = text(*(variant(f"v{at}", first=5_600 if at < helped else 5_000) for at in range(variants)))
    assert f"Throwing first helps in {helped} of the {variants} variants ({names})" in found
