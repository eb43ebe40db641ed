"""`ludosim.compare`."""

import json
import math

import pytest

from ludosim import InputError, Rules, compare, match
from ludosim.arena import executor

SHORT_RULES = Rules(players=2, pieces=2)


class CountingBot:
    decisions = 0

    def choose(self, state, rng):
        self.decisions += 1
        return state.moves[0]


def test_it_prints_nothing_and_finds_what_the_command_finds(command, capsys):
    result = compare("mixed", "fast", rules="parchis", margin="2%", alpha=0.01, seed=1)
    assert capsys.readouterr() == ("", "")
    arguments = ["compare", "mixed", "fast", "--rules", "parchis", "--margin", 0.02, "--alpha", 0.01]
    found = json.loads(command(*arguments, "--seed", 1, "--json").out)
    names = ["verdict", "games", "win_share", "win_share_low", "win_share_high", "confidence", "seed"]
    assert [getattr(result, name) for name in names] == [found[name] for name in names]
    assert repr(result) == command(*arguments, "--seed", 1).out.rstrip()


def test_the_verdict_is_plain_text_and_a_drawn_seed_repeats_it():
    result = compare("random", "heuristic", alpha=1e-9)
    assert repr(result.verdict) == "'worse'"
    assert repr(compare("random", "heuristic", alpha=1e-9, seed=result.seed)) == repr(result)


@pytest.mark.slow
def test_the_callers_own_object_plays_and_its_label_stays_text():
    bot = CountingBot()
    result = compare({"<b>": bot}, "random", rules=SHORT_RULES, margin=0, max_games=400, seed=1)
    assert bot.decisions > 0
    assert "&lt;b&gt;" in result._repr_html_()


def test_only_an_object_keeps_the_games_in_one_process_unless_jobs_asks(tmp_path, monkeypatch):
    asked, play_chunks = [], executor.play_chunks

    def spy(chunks, workers, jobs):
        asked.append(jobs)
        return play_chunks(chunks, workers, 1)

    monkeypatch.setattr(executor, "play_chunks", spy)
    (tmp_path / "bot.py").write_text("def choose(state, rng):\n    return state.moves[0]\n")
    for agent, jobs in ((tmp_path / "bot.py", None), (CountingBot(), None), (CountingBot(), 3)):
        compare(agent, "random", rules=SHORT_RULES, max_games=2, jobs=jobs)
    assert asked == [None, 1, 3]


def test_a_warning_names_the_callers_line_and_stays_with_the_result():
    with pytest.warns(UserWarning, match="60 of 60 games had no winner") as caught:
        result = compare("fast", "random", max_rolls=1, max_games=60, seed=1)
    assert [(each.filename, str(each.message)) for each in caught] == [(__file__, *result.warnings)]
    assert (result.verdict, math.isnan(result.win_share)) == ("undecided", True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"new": {"a": "fast", "b": "mixed"}}, "two agents"),
        ({"old": None}, "is no agent"),
        ({"rules": 2}, "rules must be"),
        ({"margin": 3}, "margin: must be from"),
        ({"max_games": 2.5}, "max_games: must be a whole number"),
    ],
)
def test_bad_input_is_refused_with_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        compare(**{"new": "fast", "old": "random"} | changes)


def test_a_shared_first_place_is_split_and_the_game_has_a_winner():
    rules = Rules.preset("points", turn_limit=1, players=2)
    result = compare("fast", "random", rules=rules, margin=0.05, seed=1)
    same_games = match(["fast", "random"], rules, result.games, seed=1, keep_games=True).games
    data, tied = result._json(), (same_games["place_0"] == same_games["place_1"]).sum()
    assert (data["shared_first"], data["no_winner"], result.warnings) == (tied, 0, ())
    assert data["wins"] + data["losses"] == result.games
    assert f"First place was shared in {tied:,} of {result.games:,} games." in repr(result)


@pytest.mark.slow
def test_where_ties_are_common_equal_agents_are_seldom_called_different():
    rules = Rules.preset("points", turn_limit=2)
    results = [compare("fast", "fast", rules=rules, margin=0.15, seed=seed, jobs=1) for seed in range(100)]
    assert sum(result.verdict == "within the margin" for result in results) >= 95
    assert sum(result.win_share_low <= 0.5 <= result.win_share_high for result in results) >= 95
