"""`compare` against a common opponent, and with the luck taken out."""

import json
import math

import pytest

import ludosim
from ludosim import InputError, Rules

pytestmark = pytest.mark.slow

TWO = Rules(players=2)


@pytest.mark.parametrize(
    ("rules", "against"),
    [("classic", "random"), ("classic teams=true", ["fast", "mixed", "random"]), ("points", "fast")],
)
@pytest.mark.parametrize("luck_adjusted", [False, True])
def test_each_plays_the_games_of_its_own_match(rules, against, luck_adjusted):
    options = {"seed": 2, "luck_adjusted": luck_adjusted}
    result = ludosim.compare("heuristic", "aggressive", rules=rules, against=against, max_games=96, **options)
    opponents = [against] if isinstance(against, str) else against
    new, old = (
        ludosim.match([agent, *opponents], rules, result.games // 2, **options).standings.iloc[0]
        for agent in ("heuristic", "aggressive")
    )
    rate = "luck_adjusted_win_rate" if luck_adjusted else "win_rate"
    assert (result.win_share, result.old_win_share) == pytest.approx((new["win_rate"], old["win_rate"]))
    assert result.difference == pytest.approx(new[rate] - old[rate])
    assert result.difference_low < result.difference < result.difference_high


def test_an_agent_paired_with_itself_never_differs():
    result = ludosim.compare("mixed:epsilon=0.5", "mixed:epsilon=0.5", rules=TWO, against="random", seed=1)
    assert (result.verdict, result.difference) == ("within the margin", 0)
    assert result.games < 1500
    assert math.isnan(result.saving)


def test_luck_adjustment_reaches_the_verdict_in_fewer_games_for_any_jobs():
    options = {"rules": TWO, "margin": 0.02, "seed": 1}
    plain = ludosim.compare("heuristic", "heuristic", **options)
    one, two = (
        ludosim.compare("heuristic", "heuristic", luck_adjusted=True, jobs=jobs, **options) for jobs in (1, 2)
    )
    assert one._json() == two._json()
    assert plain.verdict == one.verdict == "within the margin"
    assert one.games < plain.games / 4
    assert one.saving > 8
    match = ludosim.match(["heuristic", "heuristic"], TWO, one.games, seed=1, luck_adjusted=True)
    assert one.win_share == pytest.approx(match.standings["luck_adjusted_win_rate"][0])
    assert (plain.difference, plain.saving) == (None, None)


@pytest.mark.parametrize("options", [{"against": "random"}, {"luck_adjusted": True}])
@pytest.mark.parametrize("max_rolls", [5, 130])
def test_games_with_no_winner_give_no_verdict(options, max_rolls):
    with pytest.warns(UserWarning, match="had no winner"):
        result = ludosim.compare(
            "heuristic", "random", rules=TWO, max_rolls=max_rolls, max_games=400, seed=1, **options
        )
    assert result.verdict == "undecided"
    assert ("no game had a winner" in repr(result)) == (max_rolls == 5)


def test_the_difference_is_that_of_the_shares_though_games_have_no_winner():
    with pytest.warns(UserWarning, match="had no winner"):
        result = ludosim.compare(
            "heuristic", "random", rules=TWO, against="mixed", max_rolls=170, max_games=400, seed=1
        )
    assert result.difference == pytest.approx(result.win_share - result.old_win_share)
    assert result.difference_low < result.difference < result.difference_high


def test_the_command_gives_the_verdict_as_its_exit_code(command):
    done = command("compare", "random", "heuristic", "--against", "fast", "--seed", 1, "--json")
    printed = json.loads(done.out)
    assert (done.code, printed["against"], printed["games"]) == (3, ["fast"], 2 * printed["pairs"])
    assert printed["sentence"].startswith("Against fast, random is worse than heuristic")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"against": ["fast", "mixed"]},
            "against: give one for all the other seats, or one for each of the 3",
        ),
        ({"against": "fats"}, "against: unknown agent 'fats'"),
        ({"against": "fast", "max_games": 7}, "must be at least 8"),
        ({"luck_adjusted": "perhaps"}, "luck_adjusted: must be true or false"),
    ],
)
def test_bad_input_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        ludosim.compare("heuristic", "random", **options)
