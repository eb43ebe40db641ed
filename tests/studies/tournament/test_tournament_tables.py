"""Tournaments of real games: the line-ups that are played, and what is made of them."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from ludosim import InputError, Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.executor import Executor
from ludosim.arena.match import play_matches
from ludosim.cli.output import print_parts
from ludosim.runs.common_tables import tidy_tables
from ludosim.stats.ratios import Ratio
from ludosim.studies.tournament.kind import tournament_matches
from ludosim.studies.tournament.output import parts, tournament_findings
from ludosim.studies.tournament.tables import tournament_tables

FIELD = ["random", "fast", "aggressive", "defensive", "mixed"]
SHORT = Rules(pieces=2, start_out=2, play_on=False, first_player="host")
VARIANTS = {
    "two": SHORT.replace(players=2),
    "three": SHORT.replace(players=3),
    "four": SHORT,
    "teams": SHORT.replace(teams=True),
}
every_table = pytest.mark.parametrize("rules", VARIANTS.values(), ids=VARIANTS)


def plan(agents, rules, games=2000, seed=1, **options):
    variants = rules if isinstance(rules, dict) else {"base": rules}
    return tournament_matches(load_entries(agents), variants, seed, games, **options)


def play(*arguments, **options):
    matches = plan(*arguments, **options)
    return dict(zip(matches, play_matches(list(matches.values()), Executor(jobs=1)), strict=True))


def tournament(*arguments, **options):
    return tournament_tables(play(*arguments, **options))


@every_table
@pytest.mark.parametrize("agents", [2, 3, 4, 5])
def test_every_agent_has_every_seat_equally_often(rules, agents):
    held = Counter()
    for match in plan(FIELD[:agents], rules, games=1001).values():
        lineup = match.fixture.lineup
        for game in range(match.games):
            seating = lineup.seatings[game % len(lineup.seatings)]
            held.update((lineup.entries[entry].label, seat) for seat, entry in enumerate(seating))
            assert not rules.teams or seating[:2] == seating[2:]
    assert len(held) == agents * rules.players
    assert len(set(held.values())) == 1
    assert 1001 <= held.total() / rules.players < 1001 + 120


def test_each_table_has_dice_of_its_own_and_more_games_only_add_to_it():
    few, many = plan(FIELD, VARIANTS, games=100), plan(FIELD, VARIANTS, games=1000)
    assert len({match.fixture.seed for match in few.values()}) == len(few) == 10 + 10 + 5 + 10
    for key, match in few.items():
        assert match.fixture.seed == many[key].fixture.seed
        assert match.games < many[key].games


def test_neither_the_order_of_agents_nor_that_of_games_matters():
    expected = tournament(FIELD, SHORT)
    backwards = tournament_tables(dict(reversed(play(FIELD[::-1], SHORT).items())))
    for name, table in expected.items():
        pd.testing.assert_frame_equal(backwards[name], table, check_exact=True)


@pytest.mark.slow
@every_table
@pytest.mark.parametrize("agents", [2, 3, 5])
def test_identical_agents_rate_equal(rules, agents):
    ratings = tournament(["fast"] * agents, rules, games=40_000)["ratings"]
    assert ratings["rating"].tolist() == pytest.approx([1500] * agents, abs=6)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["two", "four", "teams"])
def test_intervals_from_real_games_cover_the_truth_95_times_in_100(table):
    agents, rules = FIELD[:4], VARIANTS[table].replace(first_player="random")
    truth = tournament(agents, rules, games=200_000, seed=0)["ratings"].set_index("agent")["rating"]
    trials = pd.concat(tournament(agents, rules, games=240, seed=seed)["ratings"] for seed in range(1, 151))
    covered = trials["agent"].map(truth).between(trials["rating_low"], trials["rating_high"])
    assert covered.mean() == pytest.approx(0.95, abs=0.03)


OFTEN_TIED = Rules.preset("points", turn_limit=2)


@pytest.mark.slow
def test_intervals_cover_the_truth_95_times_in_100_where_ties_are_common():
    truth = tournament(FIELD[:3], OFTEN_TIED, games=1_000_000, seed=0)
    trials = [tournament(FIELD[:3], OFTEN_TIED, games=216, seed=seed) for seed in range(1, 201)]
    for table, keys, names in (
        ("ratings", ["agent"], ["rating", "mean_points"]),
        ("win_matrix", ["agent", "opponent"], ["rating_gap"]),
    ):
        found = pd.concat(each[table] for each in trials).merge(truth[table], on=keys, suffixes=("", "_true"))
        for name in names:
            covered = found[f"{name}_true"].between(found[f"{name}_low"], found[f"{name}_high"])
            assert covered.mean() == pytest.approx(0.95, abs=0.035), name


@pytest.mark.parametrize("table", [{"players": 2}, {"teams": True}, {}], ids=str)
def test_a_shared_win_is_split_in_every_table(table):
    matches = plan(FIELD, OFTEN_TIED.replace(turn_limit=1, **table), games=20_000)
    played = play_matches([match._replace(keep_games=True) for match in matches.values()], Executor(jobs=1))
    tables = tournament_tables(dict(zip(matches, played, strict=True)))
    games = pd.concat(result.games for result in played)
    agents, is_first = games.filter(like="agent_").to_numpy(), games.filter(like="place_").to_numpy() == 1
    shares = is_first / is_first.sum(axis=1, keepdims=True)
    (fast, has_fast), (mixed, has_mixed) = (
        ((shares * (agents == name)).sum(axis=1), (agents == name).any(axis=1)) for name in ("fast", "mixed")
    )
    ratings = tables["ratings"].set_index("agent")
    assert ratings["wins"].sum() == pytest.approx(len(games))
    assert not ratings["no_winner"].any()
    shared = f"First place was shared in {(shares.max(axis=1) < 1 / (1 + ('teams' in table))).sum():,} of"
    assert shared in tournament_findings(tables | tidy_tables(dict(zip(matches, played, strict=True))))[-1]
    own = ratings.loc["fast"]
    assert own["wins"] == pytest.approx(fast.sum())
    assert own["mean_points"] == pytest.approx(
        games.filter(like="points_").to_numpy()[agents == "fast"].mean()
    )
    width = own["win_share_high"] - own["win_share_low"]
    assert width == pytest.approx(2 * 1.96 * fast[has_fast].std() / np.sqrt(has_fast.sum()), rel=0.003)
    pair, met = (
        tables["win_matrix"].set_index(["agent", "opponent"]).loc["fast", "mixed"],
        has_fast & has_mixed,
    )
    ratio = Ratio.of_counts(fast[met], (fast + mixed)[met]).interval()
    assert [pair[f"win_rate{end}"] for end in ("", "_low", "_high")] == pytest.approx(ratio, abs=0.0002)


@every_table
def test_the_win_matrix_counts_the_games_that_one_of_the_two_won(rules):
    results = play(FIELD, rules)
    wins = Counter()
    for result in results.values():
        won = result.standings.set_index("agent")["win_share"] * result.stats["games"]
        if {"fast", "mixed"} <= set(won.index):
            wins.update(won.round().to_dict())
    matrix = tournament_tables(results)["win_matrix"].set_index(["agent", "opponent"])
    assert matrix.loc[("fast", "mixed"), "games"] == wins["fast"] + wins["mixed"]
    assert matrix.loc[("fast", "mixed"), "win_rate"] == wins["fast"] / (wins["fast"] + wins["mixed"])
    assert len(matrix) == 5 * 4


@pytest.mark.slow
def test_a_real_reversal_is_told_from_noise():
    variants = {"alone": Rules(play_on=False), "teams": Rules(teams=True)}
    tables = tournament([*FIELD, "random"], variants, games=30_000)
    (real,) = tables["rank_changes"].query("real").to_dict("records")
    assert [real[name] for name in ("agent", "variant", "opponent", "other_variant")] == [
        "fast",
        "alone",
        "aggressive",
        "teams",
    ]
    assert tournament_findings(tables)[0].startswith("The ranking does not hold")


def test_swaps_of_identical_agents_are_noise():
    tables = tournament(["fast"] * 6, {str(number): VARIANTS["two"] for number in range(8)})
    assert len(tables["rank_changes"]) >= 10
    assert not tables["rank_changes"]["real"].any()
    assert "but within noise" in tournament_findings(tables)[0]


def test_games_without_a_winner_are_reported_with_both_extremes():
    tables = tournament(["heuristic", "random"], Rules(players=2), max_rolls=150)
    best = tables["ratings"].iloc[0]
    assert best["win_share_best"] - best["win_share_worst"] == pytest.approx(best["no_winner"] / 2000)
    assert best["win_share_worst"] < 0.5 < best["win_share"]
    assert "Some games had no winner" in tournament_findings(tables)[-1]


@pytest.mark.slow
@pytest.mark.parametrize("agents", [4, 5])
def test_intervals_hold_what_the_same_games_give_when_played_to_the_end(agents):
    field, rules = ["heuristic", *FIELD[1:agents]], Rules(play_on=False)
    cut, whole = (tournament(field, rules, games=12_000, max_rolls=rolls) for rolls in (370, 20_000))
    assert 0.2 < (cut["ratings"]["no_winner"] / cut["ratings"]["games"]).max() < 0.5
    for table, keys, names in (
        ("ratings", ["agent"], ["rating", "win_share"]),
        ("win_matrix", ["agent", "opponent"], ["rating_gap", "win_rate"]),
    ):
        found, true = (tables[table].set_index(keys).sort_index() for tables in (cut, whole))
        for name in names:
            assert true[name].between(found[f"{name}_low"], found[f"{name}_high"]).all(), name
    assert "whoever would have won" in tournament_findings(cut)[0]


def test_where_most_games_had_no_winner_nobody_is_said_to_be_first():
    tables = tournament(["fast", "heuristic", "mixed", "defensive"], Rules(play_on=False), max_rolls=260)
    assert tables["ratings"]["wins"].sum() > 0
    assert tables["ratings"]["rating"].isna().all()
    assert tournament_findings(tables)[0] == "Too few games had a winner to rate the agents."


def test_with_no_winner_at_all_nobody_is_rated(capsys):
    tables = tournament(FIELD, VARIANTS, games=10, max_rolls=1)
    assert np.isnan(tables["ratings"]["rating"]).all()
    print_parts(parts(tables))
    out = capsys.readouterr().out
    assert "Too few games had a winner" in out
    assert "ranking holds" not in out


def test_ten_agents_fit_in_80_columns_with_their_names_as_typed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    agents = {f"[red]heuristic, try {number}": "fast" for number in range(10)}
    print_parts(parts(tournament(agents, VARIANTS["two"])))
    lines = capsys.readouterr().out.splitlines()
    assert sum("[red]heuristic" in line for line in lines if not line.startswith("  ")) == 20
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    ("agents", "rules", "cause"),
    [
        (1, SHORT, "two agents or more"),
        (21, SHORT, "at most 20 agents"),
        (101, VARIANTS["teams"], "at most 100 agents"),
        (20, {str(number): SHORT for number in range(11)}, "the limit is 50,000"),
    ],
)
def test_a_field_too_small_or_too_large_is_refused(agents, rules, cause):
    with pytest.raises(InputError, match=cause):
        plan(["random"] * agents, rules)


def test_an_agent_that_beats_one_rated_above_it_is_named():
    tables = tournament(FIELD, VARIANTS["two"], games=20_000)
    assert not any("Though rated lower" in finding for finding in tournament_findings(tables))
    matrix = tables["win_matrix"]
    upset = matrix["rating_gap"].idxmin()
    matrix.loc[upset, "win_rate_low"] = 0.51
    assert tournament_findings(tables)[-1].endswith(f"{matrix.agent[upset]} beats {matrix.opponent[upset]}.")
