"""The guide's sampled figures: its bookkeeping, its experiments and its intervals."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy import stats

import ludosim
from ludosim import Rules, State
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.engine.packed import MOVER, flag, pieces_of
from ludosim.rules.geometry import Geometry
from ludosim.stats.intervals import Trials, proportion
from ludosim.studies.guide import watching
from ludosim.studies.guide.examples import edge_kept
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import SelfPlay
from ludosim.studies.guide.text import by_sign, highest, lowest
from ludosim.studies.guide.worth import WhatIf

PLAYER = Expectimax(learning=0)
GAMES = 150
SAFE = [1, 9, 14, 22, 27, 35, 40, 48]


@cache
def played(rules):
    return SelfPlay(rules, GAMES, np.random.default_rng(1), PLAYER)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(pieces=3), Rules.preset("parchis", teams=True, pieces=2)], ids=str)
def test_each_piece_that_enters_is_followed_to_its_end(rules):
    play, home = played(rules), 72 if rules.board == "parchis" else 57
    games, targets, got_home, sent_back = play.trails.landings(Geometry.of(play.rules).homes)
    assert Counter(games[(targets == 1) & got_home]) == Counter(games[targets == home])
    third_sixes = ((targets == 1) & sent_back).sum() - len(play.trails.captures()[0])
    assert (third_sixes > 0) if rules.three_sixes == "send_back" else third_sixes == 0
    assert not sent_back[targets > home - 6].any()
    assert (play.win_shares.sum(axis=1) == 1 + rules.teams).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules.preset("danish", pieces=2),
        Rules.preset("danish", pieces=2, captured_to="start", captor_goes_home=True),
        Rules.preset("german", pieces=2),
    ],
    ids=str,
)
def test_pieces_are_followed_through_jumps_and_repulses_and_into_a_goal(rules, monkeypatch):
    moved, move = [], SelfPlay._move

    def noted(play, before):
        after = move(play, before)
        for position, slot in zip(
            before.positions, play._search.best_slots(before.positions, 1), strict=True
        ):
            state = State._at(rules, np.array([position]))
            moved.append(next(each for each in state.moves if state._slot_of(each) == slot))
        return after

    monkeypatch.setattr(SelfPlay, "_move", noted)
    play, homes = SelfPlay(rules, 6, np.random.default_rng(1), PLAYER), Geometry.of(rules).homes
    _, _, got_home, sent_back = play.trails.landings(Geometry.of(play.rules).homes)
    assert got_home[[each.end in homes for each in moved]].all()
    assert sent_back[[each.end <= 1 < each.target for each in moved]].all()
    assert len(play.trails.captures()[0]) == sum(len(each.captured) for each in moved)
    assert any(each.end != each.target for each in moved) == bool(rules.jumps)


@pytest.mark.slow
def test_a_shared_first_place_is_split_and_a_piece_that_runs_out_of_turns_is_not_home():
    play, means = played(Rules.preset("points", turn_limit=2)), GameMeans()
    assert play.win_shares.sum(axis=1) == pytest.approx(1)
    assert 0.5 in play.win_shares
    watching.add_squares(means, play)
    assert means.tables()["squares"].set_index("progress").loc[4, "home_rate_games"] > GAMES / 4


@pytest.mark.slow
def test_where_the_yard_is_never_used_a_piece_is_compared_with_one_on_its_start():
    means = GameMeans()
    WhatIf(played(Rules.preset("points", turn_limit=12))).add_pieces(means)
    gains = means.tables()["piece_worth"].set_index("progress")["gain"]
    assert gains.index.min() == 2
    assert (gains > 0).all()


@pytest.mark.slow
def test_goal_squares_count_as_home_and_hold_no_pair():
    play, means = played(Rules.preset("german", pieces=2)), GameMeans()
    watching.add_standing(means, play)
    WhatIf(play).add_pieces(means)
    WhatIf(play).add_pairs(means)
    tables = means.tables()
    assert set(tables["win_by_home"]["home"]) == {0, 1}
    assert tables["piece_worth"]["progress"].tolist() == list(range(1, 45))
    assert "worth" not in tables


@pytest.mark.slow
def test_the_maps_add_up_to_the_captures_of_a_match():
    rules, means = Rules(pieces=3), GameMeans()
    watching.add_squares(means, played(rules))
    squares = means.tables()["squares"].set_index("progress")
    match = ludosim.match(["expectimax:depth=1"], rules.replace(play_on=False), games=GAMES, seed=1).stats
    margin = match["mean_captures_high"] - match["mean_captures"]
    assert 4 * squares["captures"].sum() == pytest.approx(match["mean_captures"], abs=2 * margin)
    assert list(squares.index[squares["captures"] == 0]) == [*SAFE, *range(52, 58)]


@pytest.mark.slow
def test_a_leader_wins_more_and_all_win_their_share():
    means = GameMeans()
    watching.add_standing(means, played(Rules.preset("parchis", teams=True, pieces=2)))
    by_lead = means.tables()["win_by_lead"].set_index("lead")
    assert stats.spearmanr(by_lead.index, by_lead["win_rate"]).statistic > 0.8
    assert by_lead.loc[0, "win_rate_low"] < 0.5 < by_lead.loc[0, "win_rate_high"]


def planted_chances(positions, corners):
    """A step is 1, a safe square 20, a pair 7, a rival's step -0.5, and each chaser 1 to 6 behind -3."""
    colours = (corners - flag(positions["flags"], MOVER))[:, None] + np.arange(4)
    pieces = np.take_along_axis(pieces_of(positions), colours[:, :, None] % 4, axis=1)
    own, rivals = pieces[:, 0], pieces[:, 1:]
    pairs = (np.diff(own) == 0) & (own[:, 1:] > 0) & (own[:, 1:] < 52)
    behind = (own[:, :, None, None] - (rivals + 13 * np.arange(1, 4)[:, None])[:, None]) % 52
    on_loop = ((own > 0) & (own < 52))[:, :, None, None] & ((rivals > 0) & (rivals < 52))[:, None]
    chasers = (on_loop & (behind >= 1) & (behind <= 6)).sum(axis=(1, 2, 3))
    shelter = 20 * np.isin(own, SAFE).sum(axis=1) + 7 * pairs.sum(axis=1)
    return own.sum(axis=1) + shelter - 0.5 * rivals.sum(axis=(1, 2)) - 3 * chasers


@pytest.mark.slow
def test_the_experiments_find_what_was_planted_in_an_evaluator(monkeypatch):
    play, means = played(Rules(pieces=3)), GameMeans()
    monkeypatch.setattr(play, "chances", planted_chances)
    monkeypatch.setattr(play, "after_a_round", lambda positions, _: positions)
    what_if = WhatIf(play)
    for thing in ("pieces", "safe_squares", "pairs", "distances"):
        getattr(what_if, f"add_{thing}")(means)
    tables = means.tables()
    piece, worth = (
        tables["piece_worth"].set_index("progress"),
        tables["worth"].set_index(["thing", "stretch"]),
    )
    assert list(piece.loc[52:, "gain"]) == [52, 53, 54, 55, 56, 57]
    assert worth.loc[("safe square", "anywhere"), "gain"] == pytest.approx(20, abs=0.5)
    assert worth.loc[("pair", "anywhere"), "gain"] == pytest.approx(7, abs=0.5)
    by_distance = tables["by_distance"]
    assert list(by_distance["gain"]) == pytest.approx([0] * 12 + [-3] * 6 + [0] * 6)
    assert [row["zone"] for row in lowest(tables["by_zone"], "gain")] == ["1 to 6 ahead"]


def figures(column, games, values):
    means = GameMeans()
    means.add("table", column, games, values, key=0)
    return list(means.tables()["table"].loc[0, [column, f"{column}_low", f"{column}_high"]])


def test_many_positions_of_one_game_count_as_one():
    games, values = np.arange(50), np.random.default_rng(1).normal(size=50)
    expected = [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()]
    assert figures("gain", games, values) == pytest.approx(expected)
    assert figures("gain", games.repeat(9), values.repeat(9)) == pytest.approx(expected)
    wins = values > 0
    assert figures("win_rate", games.repeat(9), wins.repeat(9)) == pytest.approx(
        proportion(wins.sum(), 50), 0.01
    )


def test_few_games_and_rare_events_claim_no_certainty():
    assert np.isnan(figures("gain", np.arange(5).repeat(100), np.ones(500))[1])
    assert figures("win_rate", np.arange(40).repeat(9), np.zeros(360))[2] == proportion(0, 40).high
    assert figures("captures", np.arange(40), np.zeros(40))[2] >= proportion(0, 40).high


def test_the_edge_kept_is_within_its_interval_19_times_in_20():
    trials = np.random.default_rng(1).binomial(2000, [0.40, 0.50], (2000, 2))
    found = [edge_kept(Trials(thumb, 0, 2000), Trials(strong, 0, 2000), 0.25) for thumb, strong in trials]
    assert np.mean([kept.low < 0.6 < kept.high for kept in found]) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("strong", [Trials(510, 0, 2000), Trials(1, 0, 1), Trials(400, 1500, 2000)])
def test_no_share_is_kept_of_an_edge_that_is_not_sure(strong):
    assert np.isnan(edge_kept(strong, strong, 0.25).value)


def test_the_edge_kept_allows_for_games_without_a_winner():
    kept = edge_kept(Trials(400_000, 50_000, 10**6), Trials(500_000, 100_000, 10**6), 0.25)
    assert kept[1:] == pytest.approx([15 / 35, 20 / 25], abs=0.01)


def test_no_conclusion_is_drawn_within_the_intervals():
    means, noise = GameMeans(), np.resize([-1, 1], 200)  # an interval reaches 0.14 from its mean
    for key, mean in enumerate([0, -0.05, 0.02, -0.02, 0.05, 0.1, 1]):
        means.add("table", "gain", np.arange(200), mean + noise, key=key)
    table = means.tables()["table"]
    assert [row["key"] for row in highest(table, "gain")] == [6]
    assert highest(table[:6], "gain") == []
    assert [by_sign(row, "+", "-", "?") for row in table.to_dict("records")[-2:]] == ["?", "+"]
