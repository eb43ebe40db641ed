"""Matches under a limit on turns, where first place can be shared and the final points are reported."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import ludosim
from ludosim import Rules
from ludosim.stats.intervals import bounded_mean
from reference import Reference

pytestmark = pytest.mark.filterwarnings("ignore:.* (were unfinished|had no winner)")

SHORT = Rules.preset("points", turn_limit=2)
TWO, FOUR = ["fast", "random"], ["fast", "random", "mixed", "aggressive"]
MATCHES = {
    "one against three": (TWO, SHORT.replace(turn_limit=1), 20_000),
    "three players": (FOUR[:3], SHORT.replace(players=3, ranking="score"), 20_000),
    "two opposite": (TWO, SHORT.replace(players=2), 20_000),
    "a side each": (TWO, SHORT.replace(teams=True), 20_000),
    "mixed teams": (FOUR, SHORT.replace(teams=True), 20_000),
    "most stay in the yard": (FOUR, Rules(turn_limit=2), 20_000),
    "some finish": (TWO, Rules(board="mini", pieces=1, entry="any", turn_limit=8), 20_000),
    "unfinished": (TWO, SHORT, 9),
}
GAMES = 901


@pytest.fixture(scope="module", params=MATCHES)
def result(request):
    agents, rules, max_rolls = MATCHES[request.param]
    return ludosim.match(agents, rules, GAMES, seed=1, keep_games=True, max_rolls=max_rolls)


def decided(result):
    """The games with a winner, and by game and seat the share of the win."""
    games = result.games[(result.games.filter(like="place_") == 1).any(axis=1)]
    is_first = games.filter(like="place_").to_numpy() == 1
    sides_first = is_first[:, : 2 if result.rules.teams else None].sum(axis=1, keepdims=True)
    return games, is_first / sides_first


def estimate(row, name="win_rate"):
    return np.array([row[name], row[f"{name}_low"], row[f"{name}_high"]])


def score_interval(shares):
    return np.array(bounded_mean(shares, np.ones(len(shares)), 0, 1))


def test_each_of_k_sides_in_first_place_has_a_kth_of_a_win(result):
    games, shares = decided(result)
    seats_of_a_side = 2 if result.rules.teams else 1
    assert result.stats["shared_first"] == (shares.max(axis=1) < 1).sum() > 0
    assert result.standings["wins"].sum() == pytest.approx(len(games) * seats_of_a_side)
    for row in result.standings.to_dict("records"):
        won = (shares * (games.filter(like="agent_").to_numpy() == row["agent"])).sum(axis=1)
        most = min(row["seats"], seats_of_a_side)
        assert row["wins"] == pytest.approx(won.sum())
        assert row["win_share"] == pytest.approx(won.mean() / most)
        assert estimate(row) == pytest.approx(score_interval(won / most) * most / row["seats"])
        assert row["win_rate_worst"] == pytest.approx(won.sum() / row["seats"] / GAMES)
        assert row["win_rate_best"] == pytest.approx(
            (won.sum() + most * (GAMES - len(won))) / row["seats"] / GAMES
        )


def test_so_has_each_seat_and_each_place_in_the_order_of_play(result):
    games, shares = decided(result)
    in_order = np.array([np.roll(row, -first) for row, first in zip(shares, games["first"], strict=True)])
    for table, columns in ((result.by_seat, shares.T), (result.by_order, in_order.T)):
        assert table["win_rate"].sum() == pytest.approx(table["even_rate"].sum())
        for row, column in zip(table.to_dict("records"), columns, strict=True):
            assert row["wins"] == pytest.approx(column.sum())
            assert estimate(row) == pytest.approx(score_interval(column))


def test_sides_that_tie_share_the_mean_of_their_places(result):
    games, _ = decided(result)
    places = games.filter(like="place_").to_numpy()
    ranks = stats.rankdata(places[:, : 2 if result.rules.teams else None], axis=1)
    ranks = np.tile(ranks, 2) if result.rules.teams else ranks
    for row in result.standings.to_dict("records"):
        own = games.filter(like="agent_").to_numpy() == row["agent"]
        assert row["mean_place"] == pytest.approx(ranks[own].mean())


def test_the_final_figures_are_those_of_the_replayed_games(result):
    ranking, (games, _) = result.rules.ranking, decided(result)
    figures = games.filter(like=f"{ranking}_").to_numpy()
    for game, by_seat in zip(games["game"][:12], figures, strict=False):
        *_, last = result.replay(game).states()
        final = replace(Reference.start(result.rules), pieces=last.pieces)
        assert by_seat.tolist() == [final.merit(seat) for seat in final.seats]
    for row in result.standings.to_dict("records"):
        own = (figures * (games.filter(like="agent_").to_numpy() == row["agent"])).sum(axis=1) / row["seats"]
        low, high = stats.ttest_1samp(own, 0).confidence_interval()
        assert row[f"mean_{ranking}"] == pytest.approx(own.mean())
        assert estimate(row, f"mean_{ranking}")[1:] == pytest.approx([low, high], abs=(high - low) / 10)


@pytest.mark.parametrize(
    ("rules", "more"),
    [
        (Rules.preset("danish"), set()),
        (Rules.preset("playgridia"), set()),
        (Rules.preset("points", turn_limit="off"), {"mean_points", "points_0"}),
        (Rules(turn_limit=3), {"mean_distance", "distance_0", "shared_first"}),
    ],
)
def test_the_further_columns_appear_only_where_they_mean_something(rules, more):
    def names(result):
        return {*result.standings, *result.stats, *result.games}

    plain, result = (ludosim.match(TWO, each, 8, seed=1, keep_games=True) for each in (Rules(), rules))
    added = names(result) - names(plain)
    assert {name for name in added if not name.endswith(("_low", "_high", "_1", "_2", "_3"))} == more
    assert result.standings["wins"].dtype == (float if "shared_first" in more else np.int64)


def test_with_no_winner_there_are_no_final_points():
    result = ludosim.match(TWO, SHORT, games=3, seed=1, max_rolls=1)
    assert result.standings.filter(like="mean_points").isna().all(axis=None)


def test_the_command_gives_the_points_and_the_shared_games(command):
    arguments = "match", *TWO, "--rules", "points", "--set", "turn_limit=2", "--games", 500, "--seed", 1
    data, out = json.loads(command(*arguments, "--json").out), command(*arguments).out
    assert f"First place was shared in {data['stats']['shared_first']} of 500 games." in out
    for row in data["standings"]:
        assert f" {row['mean_points']:.1f} ±" in out
        assert f" {row['win_rate']:.2%} " in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("teams", "games", "least", "most"),
    [(False, 240, 0.92, 0.98), (True, 240, 0.92, 0.98), (False, 5, 0.9, 1)],
)
def test_intervals_cover_the_truth_95_times_in_100_where_ties_are_common(teams, games, least, most):
    def estimates(seed, games):
        rows = ludosim.match(TWO, SHORT.replace(teams=teams), games, seed, jobs=1)._rows
        named = [(row, name) for row in rows["standings"] for name in ("mean_place", "mean_points")]
        named += [(row, "win_rate") for table in ("standings", "by_seat", "by_order") for row in rows[table]]
        return np.array([estimate(row, name) for row, name in named]).T

    truth = estimates(seed=0, games=1_000_000)[0]
    intervals = [estimates(seed, games) for seed in range(1, 601)]
    coverage = np.mean([(low <= truth) & (truth <= high) for _, low, high in intervals], axis=0)
    assert least <= coverage.min() <= coverage.max() <= most  # with 240 games, three standard errors
