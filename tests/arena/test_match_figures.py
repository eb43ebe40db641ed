"""The figures of a match: against plain arithmetic on its games, and against figures found elsewhere."""

import math
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import ludosim
from ludosim import Rules

pytestmark = pytest.mark.filterwarnings("ignore:.* (were unfinished|had no winner)")

FOUR = ["fast", "random", "mixed", "random"]
MATCHES = {
    "one against three": (["fast", "random"], Rules(), 20_000),
    "tied places": (FOUR, Rules.preset("playgridia", pieces=1), 20_000),
    "three players": (FOUR[:3], Rules(players=3, pieces=2), 20_000),
    "two opposite": (["fast", "random"], Rules(players=2), 20_000),
    "a side each": (["fast", "random"], Rules(teams=True), 20_000),
    "mixed teams": (FOUR, Rules(teams=True, pieces=2), 20_000),
    "unfinished": (["fast", "random"], Rules(pieces=2), 180),
    "unfinished teams": (["fast", "random"], Rules(pieces=2, teams=True), 220),
}
GAMES = 701


@pytest.fixture(scope="module", params=MATCHES)
def result(request):
    agents, rules, max_rolls = MATCHES[request.param]
    return ludosim.match(agents, rules, GAMES, seed=1, keep_games=True, max_rolls=max_rolls)


def decided(result):
    """The agents, places and first seat of the games with a winner."""
    games = result.games[(result.games.filter(like="place_") == 1).any(axis=1)]
    return games.filter(like="agent_").to_numpy(), games.filter(like="place_").to_numpy(), games["first"]


def wilson(hits, games):
    return np.array([hits / games, *stats.binomtest(int(hits), games).proportion_ci(method="wilson")])


def assert_near_students_interval(values, row, name):
    """With hundreds of games, the allowance for small samples is slight."""
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    assert row[name] == pytest.approx(np.mean(values))
    assert [row[f"{name}_low"], row[f"{name}_high"]] == pytest.approx([low, high], abs=(high - low) / 20)


def estimate(row, name):
    return pytest.approx([row[name], row[f"{name}_low"], row[f"{name}_high"]])


def test_standings_are_plain_arithmetic_on_the_games(result):
    agents, places, _ = decided(result)
    ranks = places if result.rules.teams else stats.rankdata(np.where(places, places, 9), axis=1)
    for row in result.standings.to_dict("records"):
        own = agents == row["agent"]
        won = own & (places == 1)
        assert set(own.sum(axis=1)) == {row["seats"]}
        assert row["wins"] == won.sum()
        assert row["win_rate"] == pytest.approx(won.sum() / own.sum())
        assert row["win_share"] == pytest.approx(won.any(axis=1).mean())
        assert row["even_rate"] == pytest.approx((places == 1).mean())
        best_game = won.sum(axis=1).max() / row["seats"]
        assert wilson(won.any(axis=1).sum(), len(won)) * best_game == estimate(row, "win_rate")
        assert_near_students_interval((ranks * own).sum(axis=1) / row["seats"], row, "mean_place")
        worst = won.sum() / row["seats"] / GAMES
        assert row["win_rate_worst"] == pytest.approx(worst)
        assert row["win_rate_best"] == pytest.approx(worst + best_game * (GAMES - len(won)) / GAMES)


def test_wins_by_seat_and_by_order_are_plain_arithmetic_on_the_games(result):
    _, places, first = decided(result)
    in_order = np.array([np.roll(row, -seat) for row, seat in zip(places, first, strict=True)])
    seats = list(range(result.rules.players))
    assert list(result.by_seat["seat"]) == list(result.by_order["order"] - 1) == seats
    for table, columns in ((result.by_seat, places.T), (result.by_order, in_order.T)):
        for row, column in zip(table.to_dict("records"), columns, strict=True):
            assert row["wins"] == (column == 1).sum()
            assert wilson(row["wins"], len(column)) == estimate(row, "win_rate")
    assert wilson((in_order[:, 0] == 1).sum(), len(places)) == estimate(result.stats, "first_player_win_rate")


def test_stats_are_plain_arithmetic_on_the_games(result):
    games, figures = result.games, result.stats
    assert list(games["game"]) == list(range(figures["games"])) == list(range(GAMES))
    assert figures["unfinished"] == (games.filter(like="place_") == 0).any(axis=1).sum()
    assert figures["no_winner"] == GAMES - len(decided(result)[0])
    assert_near_students_interval(games["rolls"], figures, "mean_rolls")
    assert_near_students_interval(games["captures"], figures, "mean_captures")
    names = {5: "rolls_p05", 25: "rolls_p25", 50: "median_rolls", 75: "rolls_p75", 95: "rolls_p95"}
    for percent, name in (names | {99: "rolls_p99"}).items():
        assert figures[name] == sorted(games["rolls"])[math.ceil(GAMES * percent / 100) - 1]
    assert figures["games_per_second"] == pytest.approx(GAMES / figures["seconds"])


@pytest.mark.parametrize(("teams", "rate", "place"), [(False, 0.25, 2.5), (True, 0.5, 1.5)])
def test_self_play_has_no_sampling_error(teams, rate, place):
    (row,) = ludosim.match(["fast"], Rules(teams=teams), games=50, seed=1).standings.to_dict("records")
    assert estimate(row, "win_rate") == [rate] * 3
    assert estimate(row, "mean_place") == [place] * 3
    assert (row["seats"], row["win_share"]) == (4, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "teams"), [(["fast", "random"], False), (["fast", "random"], True), (FOUR, True)]
)
def test_intervals_cover_the_truth_95_times_in_100(agents, teams):
    rules, trials = Rules(pieces=2, play_on=False, teams=teams), 500

    def estimates(seed, games):
        result = ludosim.match(agents, rules, games, seed, jobs=1)
        rows = result.standings.to_dict("records")
        named = [(row, name) for row in rows for name in ("win_rate", "mean_place")]
        named += [(result.stats, name) for name in ("mean_rolls", "mean_captures", "first_player_win_rate")]
        return np.array([[row[name + end] for row, name in named] for end in ("_low", "", "_high")])

    truth = estimates(seed=trials, games=120_000)[1]
    intervals = [estimates(seed, games=240) for seed in range(trials)]
    coverage = np.mean([(low <= truth) & (truth <= high) for low, _, high in intervals], axis=0)
    assert coverage == pytest.approx(0.95, abs=0.03)  # three standard errors


@pytest.mark.slow
def test_the_means_of_small_one_sided_matches_cover_the_truth():
    agents, rules = ["heuristic", "random"], Rules(players=2)
    truth = ludosim.match(agents, rules, 20_000, seed=0, jobs=1).standings["mean_place"][0]
    rows = [ludosim.match(agents, rules, 20, seed, jobs=1).standings.iloc[0] for seed in range(1, 61)]
    assert any(row["mean_place"] == 1 for row in rows)
    assert np.mean([1 <= row["mean_place_low"] <= truth <= row["mean_place_high"] for row in rows]) > 0.9


def test_a_match_without_a_capture_does_not_rule_captures_out():
    race = Rules(players=2, pieces=1, start_out=1, entry="any", finish="any")
    figures = ludosim.match(["fast"], race, games=5, seed=1).stats
    assert figures["mean_captures"] == figures["mean_captures_low"] == 0 < figures["mean_captures_high"]


def test_two_games_print_no_margin_that_reaches_below_zero(command):
    out = command("match", "heuristic", "random", "--games", 2, "--seed", 1).out
    assert re.search(r"Captures a game: [\d.]+ \(0.00 to [\d.]+\)", out)
    assert re.search(r" 1.00 \(1.00 to 2.\d\d\)", out)


def assert_within_sampling_error(figures, name, expected, rounding):
    margin = figures[f"{name}_high"] - figures[f"{name}_low"]  # four standard errors
    assert figures[name] == pytest.approx(expected, abs=margin + rounding)


@pytest.mark.slow
def test_four_random_players_give_the_figures_of_an_independent_program():
    figures = ludosim.match(["random"], Rules(play_on=False), games=500_000, seed=1).stats
    assert_within_sampling_error(figures, "mean_rolls", 377.2, rounding=0.05)
    assert_within_sampling_error(figures, "mean_captures", 13.65, rounding=0.005)
    assert_within_sampling_error(figures, "first_player_win_rate", 0.2567, rounding=0.00005)


@pytest.mark.slow
def test_with_one_piece_each_the_first_player_wins_at_the_exact_rate():
    figures = ludosim.match(["random"], Rules(players=2, pieces=1), games=2_000_000, seed=1).stats
    assert_within_sampling_error(figures, "first_player_win_rate", 0.519052, rounding=0)


def test_heuristic_wins_at_least_78_percent_against_three_random():
    result = ludosim.match(["heuristic", "random"], Rules(play_on=False), games=100_000, seed=987_654)
    assert result.standings["win_rate_low"][0] >= 0.78


def seatings(agents, rules, games, **options):
    result = ludosim.match(agents, rules, games, seed=1, keep_games=True, **options)
    return ["".join(row) for row in result.games.filter(like="agent_").to_numpy()]


def lettered(letters):
    return dict.fromkeys(letters, "random")


@pytest.mark.parametrize(
    ("letters", "rules", "order"),
    [
        ("a", Rules(), "aaaa"),
        ("ab", Rules(players=2), "ab ba"),
        ("ab", Rules(), "abbb babb bbab bbba"),
        ("abc", Rules(players=3), "abc acb bac bca cab cba"),
        ("ab", Rules(teams=True), "abab baba"),
        ("abcd", Rules(teams=True), "abcd adcb badc bcda cbad cdab dabc dcba"),
    ],
)
def test_games_go_round_the_distinct_seatings_in_a_fixed_order(letters, rules, order):
    assert seatings(lettered(letters), rules, games=2 * len(order.split())) == order.split() * 2


def test_four_entries_sit_in_all_24_ways():
    assert list(Counter(seatings(lettered("abcd"), Rules(), games=48)).values()) == [2] * 24


def test_seats_can_be_pinned():
    assert set(seatings(lettered("dcab"), Rules(), games=30, rotate=False)) == {"dcab"}


def test_an_agent_plays_from_the_seat_that_bears_its_label():
    rules = Rules(players=2, seating="opposite")
    result = ludosim.match(["random", "fast"], rules, games=2, seed=1)
    for record in map(result.replay, range(2)):
        took_the_lead_piece = {label: set() for label in record.agents}
        for state, step in zip(record.states(), record.steps, strict=False):
            if state.moves:
                took_the_lead_piece[record.agents[state.turn]].add(step == state.moves[-1])
        assert took_the_lead_piece == {"fast": {True}, "random": {True, False}}


@pytest.mark.parametrize(
    ("agents", "rules", "labels", "lineup"),
    [
        (["random"], Rules(), ["random"], "random in all 4 seats"),
        (["fast", "random"], Rules(), ["fast", "random"], "fast against 3 x random, in 4 seatings"),
        (["random"] * 2, Rules(players=2), ["random", "random#2"], "random against random#2, in 2 seatings"),
        (["Me=fast", "mixed"], Rules(teams=True), ["Me", "mixed"], "2 x Me against 2 x mixed, in 2 seatings"),
        (lettered("abcd"), Rules(teams=True), list("abcd"), "a and c against b and d, in 8 seatings"),
    ],
)
def test_the_line_up_is_spelled_out_and_entries_are_never_merged(agents, rules, labels, lineup):
    result = ludosim.match(agents, rules, games=4, seed=1)
    assert (list(result.standings["agent"]), result.lineup) == (labels, lineup)
    assert result.games is None


def test_games_with_no_winner_bring_a_warning_with_the_best_and_worst_case():
    with pytest.warns(UserWarning, match="unfinished at 200 throws|at worst and .* at best") as caught:
        result = ludosim.match(["fast", "random"], Rules(players=2), games=500, seed=1, max_rolls=200)
    assert len(caught) == 2
    assert 0 < result.stats["no_winner"] < 500
    full = ludosim.match(["fast", "random"], Rules(players=2), games=500, seed=1).standings["win_rate"]
    assert full.between(result.standings["win_rate_worst"], result.standings["win_rate_best"]).all()
    assert "had no winner" in repr(result)
