"""The habits' matches, their intervals and verdicts, users' claims, and the words."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ludosim import Rules
from ludosim.agents.builtin.habits import Habits
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match, play_matches
from ludosim.plumbing.errors import InputError
from ludosim.stats.intervals import Estimate
from ludosim.stats.ratios import Ratio
from ludosim.studies.guide.advice.findings import advice_findings, by_merit, never_came_up
from ludosim.studies.guide.advice.plan import advice_matches, habit_fixture
from ludosim.studies.guide.advice.verdicts import advice_table, paired_change, verdict
from ludosim.studies.guide.plots import advice_plot

ROOT = Path(__file__).parents[3]
EXAMPLE = ROOT / "experiments" / "claims.py"
SHORT = Rules(players=2, pieces=2, start_out=2, play_on=False)

IMPOSSIBLE = "def be_impossible(moves): return moves.target > 200\n"
PLANTED = IMPOSSIBLE + "def court_danger(moves): return moves.most(moves.chasers_left - 9 * moves.capture)"

# A coin that is tossed by hashing the position: the moves change, and the chances do not.
COIN = """
import numpy as np

def coin(moves):
    key = moves.pieces.reshape(len(moves), -1) @ np.arange(3, 19) ** 7 + moves.target * 7919
    return np.sin(key % 1_000_003 * {salt}.0) > 0
"""


def written(folder, text, name="mine.py"):
    (folder / name).write_text(text)
    return folder / name


def played(matches):
    return dict(zip(matches, play_matches(list(matches.values()), Executor(jobs=1)), strict=True))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rules, planted = Rules(players=2, pieces=2), written(tmp_path_factory.mktemp("claims"), PLANTED)
    return advice_table(played(advice_matches(rules, seed=1, games=960, claim_files=[EXAMPLE, planted])))


def row_of(table, claim, player="fallible", against="never"):
    return table.set_index(["claim", "player", "against"]).loc[claim, player, against]


@pytest.mark.slow
def test_planted_effects_are_found(table):
    assert len(table) == (12 + 4) * 2 * 2  # two players have no leader to attack, and there are no walls
    assert row_of(table, "always_capture").verdict == "helps"
    assert (
        row_of(table, "court_danger").verdict
        == row_of(table, "court_danger", "strong", "itself").verdict
        == "hurts"
    )
    assert "captures (" not in row_of(table, "capture_only_advanced", "strong").exceptions  # what else?
    assert "captures" in row_of(table, "always_enter", "strong").exceptions
    assert row_of(table, "always_capture").strong_agrees_low > 0.7
    assert row_of(table, "race_one_piece").applies == 1


@pytest.mark.slow
def test_a_claim_that_never_came_up_is_not_listed(table):
    assert set(table[table.claim == "be_impossible"].verdict) == {"not known yet"}  # the games are few
    assert never_came_up(table) == ["be impossible"]
    listed = [each.heading for each in advice_findings(table)], [row["advice"] for row, _ in by_merit(table)]
    assert set(listed[0]) == set(listed[1]) == set(table.advice) - {"be impossible"}


@pytest.mark.slow
@pytest.mark.parametrize(("max_rolls", "word"), [(20_000, "never applies"), (1, "not known yet")])
def test_a_claim_never_applies_only_if_enough_whole_games_went_alike(max_rolls, word, tmp_path):
    matches = advice_matches(
        SHORT.replace(pieces_to_win=1, entry="any"), 1, 2400, max_rolls, [written(tmp_path, IMPOSSIBLE)]
    )
    wanted = {key: match for key, match in matches.items() if key.match.endswith(("impossible", "itself"))}
    table = advice_table(played(wanted))
    assert set(table.verdict) == {word}
    assert table.change.isna().all() == (word == "never applies")


@pytest.mark.slow
def test_games_without_a_winner_cannot_hide_what_a_habit_does():
    agents = [Habits(follow=name, player="heuristic") for name in ("not_always_capture", "always_capture")]
    fixtures = [
        habit_fixture(SHORT, "own", agent, 1, max_rolls) for max_rolls in (50, 20_000) for agent in agents
    ]
    results = play_matches([Match(fixture, 2400) for fixture in fixtures], Executor(jobs=1))
    cut, whole = paired_change(*results[:2], 1), paired_change(*results[2:], 1)
    assert (verdict(cut), verdict(whole)) == ("not known yet", "hurts")
    assert cut.low < whole.low < whole.high < cut.high


@pytest.mark.slow
def test_a_change_counts_a_shared_first_place_as_part_of_a_win():
    rules = Rules.preset("points")
    agents = [Habits(follow=name, player="heuristic") for name in ("always_capture", "not_always_capture")]
    always, never = habit_results(rules, 1, 2400, *agents)
    expected = always.standings["win_rate"][0] - never.standings["win_rate"][0]
    assert always.stats["shared_first"]
    assert paired_change(always, never, 1).value == pytest.approx(expected) != 0


@pytest.mark.slow
def test_the_example_file_is_the_one_in_the_docs_and_is_judged(table):
    assert (
        EXAMPLE.read_text().partition('"""\n')[2].strip()
        in (ROOT / "docs/tasks/test-your-advice.md").read_text()
    )
    row = row_of(table, "flee_with_the_runner")
    assert row.advice == "Run when a chaser nears an advanced piece"
    assert 0 < row.applies_low < row.applies < row.applies_high < 0.5


@pytest.mark.slow
def test_words_and_plot_come_from_the_table_as_saved(table):
    saved = pd.read_csv(io.StringIO(table.to_csv(index=False)))
    findings = advice_findings(saved)
    assert findings == advice_findings(table)
    assert (
        f"{100 * row_of(table, 'always_capture').change:+.2f} percentage points" in findings[1].sentences[0]
    )
    assert "nan" not in str(findings)
    (axes,) = advice_plot(saved).axes
    drawn = np.concatenate([bars.lines[0].get_xdata().astype(float) for bars in axes.containers])
    assert np.sort(drawn) == pytest.approx(np.sort(100 * table[table.against == "never"].change), nan_ok=True)


def test_rules_with_no_choice_at_all():
    table = advice_table(played(advice_matches(Rules(players=2, pieces=1), seed=1, games=1)))
    assert set(table.verdict) == {"never applies"}
    assert advice_findings(table) == by_merit(table) == []


@pytest.mark.parametrize(
    ("low", "high", "word"),
    [
        (0.1, 0.9, "helps"),
        (-0.9, -0.1, "hurts"),
        (-0.2, 0.25, "no difference"),
        (0.05, 0.2, "no difference"),
        (-0.1, 0.3, "not known yet"),
    ],
)
def test_verdicts(low, high, word):
    assert verdict(Estimate((low + high) / 200, low / 100, high / 100)) == word


@pytest.mark.parametrize("batches", [24, 96])
@pytest.mark.parametrize(("gains", "losses"), [(0.2, 0.18), (0.002, 0.002), (0.001, 0), (0.0002, 0)])
def test_intervals_cover_even_when_few_games_differ(batches, gains, losses):
    rng, games = np.random.default_rng(1), np.full(batches, 9600 // batches)
    draws = rng.multinomial(games, [gains, losses, 1 - gains - losses], (1000, batches))
    found = np.array([Ratio.of_counts(each[:, 0] - each[:, 1], games).count_interval(-1) for each in draws])
    coverage = np.mean((found[:, 1] <= gains - losses) & (gains - losses <= found[:, 2]))
    assert 0.94 <= coverage <= (0.975 if gains > 0.1 else 1)


def habit_results(rules, seed, games, *agents, keep_games=False):
    matches = [Match(habit_fixture(rules, "own", agent, seed, 20_000), games, keep_games) for agent in agents]
    return play_matches(matches, Executor(jobs=1))


@pytest.mark.slow
def test_a_habit_that_changes_moves_but_not_chances_has_no_effect(tmp_path):
    scores = []
    for seed in range(30):
        file = written(tmp_path, COIN.format(salt=101 + seed))
        agents = [Habits(follow=name, player="heuristic", file=file) for name in ("coin", "not_coin")]
        change = paired_change(*habit_results(SHORT, seed, 480, *agents), comparisons=1)
        scores.append(change.value / (change.high - change.value))
    assert np.sum(np.abs(scores) > 1) <= 3
    assert np.std(scores) > 0.3  # nor are the intervals needlessly wide: 0.51 would be exact


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(play_on=False), Rules(teams=True, first_player="host")])
def test_batches_give_the_interval_that_the_games_themselves_would(rules):
    agents = [Habits(follow=name, player="heuristic") for name in ("attack_leader", "not_attack_leader")]
    results = habit_results(rules, 1, 4800, *agents, keep_games=True)
    always, never = (
        np.any(
            [
                (each.games[f"agent_{seat}"] == "own") & (each.games[f"place_{seat}"] == 1)
                for seat in range(4)
            ],
            0,
        )
        for each in results
    )
    differences, change = always.astype(int) - never, paired_change(*results, comparisons=1)
    assert change.value == pytest.approx(differences.mean())
    by_game, unpaired = (
        1.96 * np.sqrt(each / 4800) for each in (differences.var(), always.var() + never.var())
    )
    assert 0.8 * by_game < change.high - change.value < min(1.6 * by_game, unpaired / 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1", "holds no claim"),
        ("def mine(moves) return 1", "SyntaxError"),
        ("def mine(moves, more): pass", "underscore"),
        ("def not_mine(moves): pass", "opposite"),
        ("def always_capture(moves): return moves.capture", "rename"),
        ("def mine(moves): pass", "returned None"),
        ("def mine(moves): return moves.target", "return a comparison"),
        ("def mine(moves): return moves.captures", "did you mean 'capture'"),
        ("def mine(moves): return moves.capture and moves.enters", "Join arrays with &"),
        ("def mine(moves):\n    return 1 / 0", "line 2"),
        ("def mine(moves): return moves.target == moves.target.max()", "moves.most"),
    ],
)
def test_a_mistake_in_a_claim_is_named_before_any_arm_is_played(tmp_path, text, words):
    with pytest.raises(InputError) as fault:
        advice_matches(Rules(), 1, claim_files=[written(tmp_path, text)])
    assert "mine.py" in str(fault.value)
    assert words in str(fault.value)


def test_a_claim_travels_by_its_content_and_is_spelled_by_its_path(tmp_path):
    file = tmp_path / "My Claims.py"
    file.write_bytes(b"\xef\xbb\xbfdef Far(moves):\r\n    return moves.target > 20\r\n")
    agent = list(advice_matches(SHORT, 1, claim_files=[file]).values())[-1].fixture.lineup.entries[0].agent
    assert load_entries(agent.spelling())[0].agent == agent
    assert list(agent.file_hashes(SHORT)) == [file.name]
    assert str(tmp_path) not in agent.identity(SHORT)
    file.unlink()
    assert habit_results(SHORT, 1, 24, agent)[0].stats["games"] == 24
