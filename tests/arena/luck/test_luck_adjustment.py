"""Luck-adjusted win rates."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim import Rules, State
from ludosim.agents.loading.entries import load_entries
from ludosim.analysis.review import review
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.runs.store.manifest import read_manifest
from ludosim.stats.intervals import adjusted_mean
from ludosim.studies.match.migration import changed_measures

RATE = "luck_adjusted_win_rate"
SHORT = Rules(players=2, pieces=2, pieces_to_win=1, start_out=2, dice=2, finish="any")
OFTEN_TIED = Rules.preset("points", turn_limit=2)


class Counting:
    """Its moves depend on every call so far, so asking it again would show."""

    calls = 0

    def choose(self, state, rng):
        self.calls += 1
        return state.moves[self.calls % len(state.moves)]


def first_row(agents, rules, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*games (were unfinished|had no winner)")
        return ludosim.match(agents, rules, **options).standings.iloc[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "max_rolls"),
    [
        (SHORT, 20_000),
        (SHORT, 16),
        (SHORT.replace(players=3, dice=1, pieces=1, start_out=1), 20_000),
        (SHORT.replace(die_weights="9,1,4,1,5,3"), 20_000),
        (
            SHORT.replace(dice=1, die_weights="9,1,4,1,5,9", sure_six_after=2, three_sixes="impossible"),
            20_000,
        ),
    ],
    ids=["two dice", "unfinished", "play on", "loaded", "a sure six"],
)
def test_it_is_unbiased_and_its_interval_covers(rules, max_rolls):
    agents = ["fast", "random"]
    truth = first_row(agents, rules, games=400_000, seed=0, max_rolls=max_rolls)["win_rate"]
    rows = [
        first_row(agents, rules, games=60, seed=seed, max_rolls=max_rolls, jobs=1, luck_adjusted=True)
        for seed in range(1, 41)
    ]
    rates = np.array([row[RATE] for row in rows])
    assert abs(rates.mean() - truth) < 3.5 * rates.std() / np.sqrt(len(rates))
    assert sum(row[f"{RATE}_low"] <= truth <= row[f"{RATE}_high"] for row in rows) >= 34
    margin = np.mean([row[f"{RATE}_high"] - row[f"{RATE}_low"] for row in rows]) / 2
    assert margin == pytest.approx(2 * rates.std(), rel=0.35)


@pytest.mark.slow
def test_it_is_unbiased_and_its_interval_covers_where_ties_are_common():
    agents = ["fast", "random"]
    truth = first_row(agents, OFTEN_TIED, games=1_000_000, seed=0)["win_rate"]
    rows = [
        first_row(agents, OFTEN_TIED, games=100, seed=seed, jobs=1, luck_adjusted=True)
        for seed in range(1, 201)
    ]
    rates, plain = (np.array([row[name] for row in rows]) for name in (RATE, "win_rate"))
    assert abs(rates.mean() - truth) < 3.5 * rates.std() / np.sqrt(len(rates))
    covered = [row[f"{RATE}_low"] <= truth <= row[f"{RATE}_high"] for row in rows]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.045)  # three standard errors
    saving = np.median([row["luck_adjusted_saving"] for row in rows])
    assert saving == pytest.approx(plain.var() / rates.var(), rel=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("games", [5, 200])
@pytest.mark.parametrize("rival", ["10,20,30,40", "40,50,57,57"])
def test_its_interval_covers_from_a_lopsided_start_and_stays_a_rate(rival, games):
    agents, options = (
        ["fast", "random"],
        {"start": f"classic players=2: 56,57,57,57/{rival}", "rotate": False},
    )
    truth = first_row(agents, None, games=400_000, seed=0, **options)["win_rate"]
    rows = [
        first_row(agents, None, games=games, seed=seed, jobs=1, luck_adjusted=True, **options)
        for seed in range(1, 41)
    ]
    assert all(0 <= row[f"{RATE}_low"] <= row[RATE] <= row[f"{RATE}_high"] <= 1 for row in rows)
    assert sum(row[f"{RATE}_low"] <= truth <= row[f"{RATE}_high"] for row in rows) >= 37


@pytest.mark.parametrize("rate", [0.003, 0.01, 0.02, 0.03, 0.1])
def test_the_interval_covers_where_rare_games_are_far_off(rate):
    """As for a bot that now and then throws a won game away, which is no luck of the dice."""
    rng = np.random.default_rng(1)
    samples = (rng.random((400, 200)) > rate) + rng.normal(0, 0.01, (400, 200))
    intervals = [adjusted_mean(results, 0, 1) for results in samples]
    assert np.mean([low <= 1 - rate <= high for _, low, high in intervals]) > 0.92


@pytest.mark.slow
def test_a_few_short_games_that_end_alike_claim_no_certainty():
    rows = [
        first_row(["fast", "fast"], OFTEN_TIED, games=4, seed=seed, jobs=1, luck_adjusted=True)
        for seed in range(100)
    ]
    assert sum(row[f"{RATE}_low"] <= 0.25 <= row[f"{RATE}_high"] for row in rows) >= 90


@pytest.mark.slow
@pytest.mark.parametrize("teams", [False, True])
def test_the_adjusted_rates_of_tied_games_add_up_to_one_win(teams):
    rules = OFTEN_TIED.replace(turn_limit=1, teams=teams)
    result = ludosim.match(["fast", "random"], rules, games=200, seed=1, luck_adjusted=True)
    assert result.stats["shared_first"]
    assert result.standings[RATE] @ result.standings["seats"] == pytest.approx(1 + teams, abs=0.001)


@pytest.mark.slow
def test_a_given_start_has_no_luck_of_the_draw():
    """Whoever throws first there wins with any throw, so there is no luck at all."""
    rules = Rules(players=2, pieces=1, finish="any")
    lineup = Lineup.of(load_entries(["fast", "random"]), rules, rotate=False)
    fixture = Fixture(rules, lineup, 1, luck_adjusted=True, start=State.of(rules, [[56], [56]]))
    (result,) = play_matches([Match(fixture, 10)], Executor(jobs=1))
    assert result.standings[RATE].tolist() == [1, 0]
    assert [player.luck for player in review(result.replay(0)).players] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agents", "rules"),
    [
        (["fast:epsilon=0.3", "expectimax:depth=1,epsilon=0.3"], Rules(players=3, pieces=2, start_out=1)),
        (["heuristic", "random"], Rules.preset("parchis", teams=True, pieces=1, first_player="host")),
        (["random", "mixed"], SHORT.replace(dice=3, first_player="highest_roll")),
    ],
)
def test_it_is_the_results_less_the_luck_that_reviews_find(agents, rules):
    result = ludosim.match(agents, rules, games=3, seed=2, luck_adjusted=True)
    records = [result.replay(game) for game in range(3)]
    seats = [(record, player) for record in records for player in review(record, depth=1).players]
    for row in result.standings.to_dict("records"):
        own = [
            (record.places[each.seat] == 1) - each.luck
            for record, each in seats
            if each.agent == row["agent"]
        ]
        assert row[RATE] == pytest.approx(
            np.clip(np.mean(own), 0, min(1, (1 + rules.teams) / row["seats"])), abs=1e-12
        )


@pytest.mark.slow
def test_a_plug_in_is_asked_no_more_and_the_plain_figures_stay():
    bots = {adjusted: Counting() for adjusted in (False, True)}
    plain, adjusted = (
        ludosim.match([bot, "fast"], SHORT, games=100, seed=1, luck_adjusted=flag)
        for flag, bot in bots.items()
    )
    assert bots[True].calls == bots[False].calls > 0
    assert adjusted.standings[plain.standings.columns].equals(plain.standings)
    assert RATE not in plain.standings
    row = adjusted.standings.iloc[0]
    plain_margin = 1.984 * np.sqrt(row["win_rate"] * (1 - row["win_rate"]) / 99)
    unwidened_margin = min(row[f"{RATE}_high"] - row[RATE], row[RATE] - row[f"{RATE}_low"])
    assert row["luck_adjusted_saving"] == pytest.approx((plain_margin / unwidened_margin) ** 2, 1e-3)


@pytest.mark.slow
def test_jobs_change_nothing_and_the_command_agrees(command):
    rules = "--set", "players=2", "--set", "pieces=1", "--set", "dice=2", "--set", "entry=any"
    arguments = "match", "fast", "random", *rules, "--games", 300, "--seed", 1, "--luck-adjusted"
    one, two = (json.loads(command(*arguments, "--jobs", jobs, "--json").out)["standings"] for jobs in (1, 2))
    assert one == two
    assert f"{one[0][RATE]:.2%}" in command(*arguments).out


def test_what_is_not_estimated_says_so():
    alone = first_row("random", SHORT, games=5, seed=1, luck_adjusted=True)
    assert alone[f"{RATE}_low"] == alone[RATE] == alone[f"{RATE}_high"] == 0.5
    assert np.isnan(first_row(["fast", "random"], SHORT, games=1, luck_adjusted=True)[f"{RATE}_low"])
    assert np.isnan(first_row(["fast", "random"], SHORT, games=5, max_rolls=1, luck_adjusted=True)[RATE])


def test_an_old_folder_of_adjusted_rates_counts_as_changed():
    manifest = read_manifest(Path(__file__).parents[2] / "release" / "folders" / "match")
    assert changed_measures(manifest) is None
    manifest.matches[-1].luck_adjusted = True
    assert "luck-adjusted" in changed_measures(manifest)
