"""A review of many games agrees with the reviews of each, and finds the habit that was planted."""

import json
import random

import numpy as np
import pandas as pd
import pytest

import ludosim
from ludosim import InputError, Move, Positions, Rules, State, read_games, review_games
from ludosim.agents.self_play.recipe import shipped_folder
from ludosim.logs.review.kinds import KINDS, dearest_kinds
from ludosim.plumbing.notices import ResultWarning
from simulated_logs import log_of, rows_of

RULES = Rules(players=2)


@pytest.fixture(scope="module")
def result():
    return ludosim.match(["mixed", "heuristic"], RULES, games=6, seed=1)


@pytest.fixture(scope="module")
def records(result):
    return [result.replay(game) for game in range(6)]


@pytest.fixture(scope="module")
def review(result):
    return review_games(result)


def by_a_plain_loop(record):
    """Yield the player and the cost of each decision in the race for the win."""
    for state, step in zip(record.states(), record.steps, strict=False):
        if isinstance(step, Move) and len(state.moves) > 1 and not state._layout().finished:
            chances = Positions.of(map(state.play, state.moves)).chances()[:, state.turn]
            yield record.agents[state.turn], chances.max() - chances[state.moves.index(step)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [Rules(players=2), Rules(), Rules.preset("parchis")],
)
def test_the_loss_is_that_of_a_plain_loop(rules):
    result = ludosim.match(["random", "fast"], rules, games=2, seed=2)
    rows = [row for game in range(2) for row in by_a_plain_loop(result.replay(game))]
    expected = pd.DataFrame(rows).groupby(0)[1].agg(["size", "mean", "sum"])
    review = review_games(result)
    players = review.players.set_index("player").loc[expected.index]
    assert players["decisions"].tolist() == expected["size"].tolist()
    assert players["loss"].tolist() == pytest.approx(expected["mean"].tolist())
    by_kinds = review.mistakes.groupby("player")["loss_per_game"].sum()
    assert by_kinds.tolist() == pytest.approx((expected["sum"] / [2 * (rules.players - 1), 2]).tolist(), 1e-5)


@pytest.mark.slow
def test_the_luck_is_that_of_each_game_s_review(records):
    evaluator = shipped_folder(3) / "classic-2.npz"  # With a file, no endgame is solved.
    each = [player for record in records for player in ludosim.review(record, 1, evaluator).players]
    luck = np.mean([player.luck for player in each if player.agent == "mixed"])
    assert review_games(records).players.set_index("player")["luck"]["mixed"] == pytest.approx(luck)


@pytest.mark.slow
def test_a_match_a_run_records_and_a_log_give_one_review(review, records, tmp_path):
    (tmp_path / "a.toml").write_text(
        'agents = ["mixed", "heuristic"]\ngames = 6\nseed = 1\n[rules]\nplayers = 2'
    )
    run = ludosim.run(tmp_path / "a.toml", out=tmp_path / "run")
    of_the_run = ludosim.match(["mixed", "heuristic"], RULES, 6, run.manifest["matches"][0]["seed"])
    pd.testing.assert_frame_equal(review_games(tmp_path / "run").players, review_games(of_the_run).players)
    expected = review.players.set_index("player")
    for other in (review_games(records, jobs=1), review_games(read_games(log_of(records), RULES))):
        pd.testing.assert_frame_equal(
            other.players.set_index("player").loc[expected.index], expected, rtol=1e-3
        )
        assert other.mistakes["kind"].tolist() == review.mistakes["kind"].tolist()


def test_each_example_is_a_mistake_of_that_player_in_that_game(review, records):
    assert review.mistakes["loss_per_game"].is_monotonic_decreasing
    for row in review.mistakes.itertuples():
        state, record = State.parse(row.example), records[row.example_game]
        played = [str(step) for at, step in zip(record.states(), record.steps, strict=False) if at == state]
        assert (row.played in played, record.agents[state.turn]) == (True, row.player)
        chances = dict(
            zip(map(str, state.moves), Positions.of(map(state.play, state.moves)).chances(), strict=True)
        )
        assert (chances[row.better] - chances[row.played])[state.turn] == pytest.approx(row.example_cost)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "kind"),
    [
        ("enters=-200", "did not enter"),
        ("capture=-250,victim_standing=0,capture_worth=0", "did not capture"),
        ("safe_before=200,enters=250", "left a safe square"),
        ("risk_after=3", "moved into danger"),
        ("reaches_home=-200", "did not bring a piece home"),
    ],
)
def test_a_planted_habit_is_the_dearest_kind(habit, kind):
    result = ludosim.match(
        {"planted": f"heuristic:{habit}", "best": "expectimax:depth=1"}, RULES, 100, seed=3
    )
    review = review_games(result)
    assert review.mistakes.loc[0, ["player", "kind"]].tolist() == ["planted", kind]
    planted, best = review.players.itertuples()
    assert planted.loss_low > review.judge_error > best.loss == 0
    assert planted.rating < best.rating


def test_the_dearest_kind_takes_every_mistake_that_it_fits():
    capture, enter = (1 << KINDS.index(kind) for kind in ("did not capture", "did not enter"))
    fitting = np.array([capture | enter, enter, capture, capture | enter, capture], np.uint32)
    kinds = dearest_kinds(np.array([0, 0, 0, 1, 1]), fitting, np.array([5, 2, 1, 5, 1], np.float32))
    assert [KINDS[kind].split()[-1] for kind in kinds] == ["enter", "enter", "capture", "capture", "capture"]


def test_some_players_or_the_first_games_can_be_chosen(result, review):
    pd.testing.assert_frame_equal(review_games(result, players="mixed").players, review.players[:1])
    assert review_games(result, first=2).players["games"].tolist() == [2, 2]
    with pytest.raises(InputError, match="players: unknown player 'mixd'; did you mean 'mixed'"):
        review_games(result, players=["mixd"])


def test_tiny_samples_get_no_interval_and_no_rating(records):
    one = review_games(records[0]).players
    assert one[["loss_low", "loss_high", "luck_low", "rating"]].isna().all(axis=None)
    idle = review_games(read_games(log_of(records)[:1], RULES))
    assert (idle.players["decisions"].tolist(), idle.mistakes.empty) == ([0], True)
    assert "Nobody had a choice" in repr(idle)


def test_a_bot_that_plays_otherwise_now_is_named():
    class Fickle:
        def choose(self, state, rng):
            return random.choice(state.moves)

    result = ludosim.match([Fickle(), "random"], RULES, games=2, seed=1)
    with pytest.warns(ResultWarning, match="not those that were counted"):
        review_games(result)


def test_games_of_different_rules_are_refused(records):
    with pytest.raises(InputError, match="one set of rules at a time"):
        review_games([records[0], ludosim.match("random", games=1, seed=1).replay(0)])


@pytest.mark.slow
def test_the_command_takes_a_log_and_keeps_names_as_text(command, records, tmp_path):
    names = ["<script>x</script>", "\x1b[31m"]
    log = pd.DataFrame(row for game, record in enumerate(records) for row in rows_of(record, game, names))
    log.rename(columns={"player": "p"}).to_csv(path := tmp_path / "log.csv", index=False)
    done = command(
        "review", path, "--rules", "classic", "--column", "player=p", "--html", tmp_path / "a.html"
    )
    page = (tmp_path / "a.html").read_text("utf-8")
    assert (done.code, "\x1b" in done.out + page, "<script" in page) == (0, False, False)
    found = json.loads(command("review", path, "--column", "player=p", "--json").out)
    assert [row["player"] for row in found["players"]] == names
    assert page.count('<figure class="board">') == len(found["mistakes"]) > 4


@pytest.mark.slow
def test_the_command_takes_several_records(command, records, tmp_path):
    for game in range(2):
        records[game].save(tmp_path / f"{game}.ludo")
    assert "Review of 2 games" in command("review", *tmp_path.glob("*.ludo")).out
    assert "cannot read the file" in command("review", tmp_path / "absent", "--first", 5).err
    assert (
        "--throws: this is for the review of one game"
        in command("review", *tmp_path.glob("*.ludo"), "--throws").err
    )


def test_a_record_may_have_a_log_s_ending(command, records, tmp_path):
    for name in ("game.json", "game.ludo"):
        records[0].save(tmp_path / name)
    assert command("review", tmp_path / "game.json") == command("review", tmp_path / "game.ludo")


def test_games_that_stop_short_of_the_rules_win_are_doubted():
    result = ludosim.match(["random"], RULES.replace(pieces_to_win=1), games=6, seed=1)
    with pytest.warns(ResultWarning, match="6 of 6 games stop before anyone has won.*pieces_to_win"):
        review = review_games(log_of(map(result.replay, range(6))), rules=RULES)
    assert "Nobody won 6 of them" in str(review)


def test_mistakes_get_the_same_kinds_a_few_at_a_time(result, review, monkeypatch):
    monkeypatch.setattr("ludosim.logs.review.kinds._MISTAKES_AT_ONCE", 7)
    assert review.mistakes["count"].sum() > 7
    assert review_games(result).mistakes.equals(review.mistakes)
