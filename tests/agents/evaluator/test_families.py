"""Which shipped evaluator `expectimax@1` plays, and what is said when it learned other rules."""

import shlex
from dataclasses import replace

import pytest

import ludosim
from ludosim import Rules, State
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.families import SHIPPED, nearest_shipped, unlearned_fields
from ludosim.cli.options import rules_from
from ludosim.studies.guide.text import SELF_PLAY, doubts


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.npz")), ids=lambda path: path.stem)
def test_each_evaluator_plays_the_rules_that_it_learned(path):
    words = shlex.split(Evaluator.read(path).command)
    settings = [words[at + 1] for at, word in enumerate(words) if word == "--set"]
    rules = rules_from(words[words.index("--rules") + 1], settings)
    assert Evaluator.read(path).rules == rules
    assert (
        nearest_shipped(rules, rules.players).name,
        unlearned_fields(rules, Evaluator.read(path).rules),
    ) == (path.stem, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(teams=True, pairs="walls"),
        Rules(teams=True, partner_moves=False),
        Rules(teams=True, pieces_to_win=1),
        Rules(pieces_to_win=3, play_on=False),
        Rules(pieces=3, pieces_to_win=2, play_on=False),
        Rules.preset("playgridia-quick", teams=True),
        Rules.preset("danish"),
        Rules.preset("german", players=2),
        Rules.preset("points"),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:heuristic may play badly")
def test_the_evaluator_alone_beats_heuristic_however_the_game_is_won(rules):
    best = ludosim.match(["expectimax@1:depth=1", "heuristic"], rules, games=1500, seed=1).standings.iloc[0]
    assert best["win_rate_low"] > best["even_rate"]


def test_a_partner_one_square_from_winning_is_seen():
    rules = Rules(teams=True, pieces_to_win=1)
    state = State.of(rules, [[0, 0, 0, 56], [0, 0, 0, 5]] * 2)
    analysis = ludosim.analyse(state, evaluator=SHIPPED / "three-spare-teams.npz")
    assert (analysis.seats[0].chance > 0.9, analysis.warnings) == (True, ())


def test_estimates_warn_of_any_rule_that_was_not_learned(command):
    done = command(
        "analyse",
        "classic entry=1,6: 0,0,0,5/0,0,0,5/0,0,0,5/0,0,0,5",
        "--evaluator",
        SHIPPED / "classic-4.npz",
    )
    assert "classic-4 learned under rules that differ in entry" in " ".join(done.err.split())


def test_estimates_under_a_limit_on_turns_say_if_the_evaluator_cannot_see_it():
    start = State.start(Rules.preset("points"))
    assert ludosim.analyse(start).warnings == ()
    (warning,) = ludosim.analyse(start, evaluator=SHIPPED / "points-4.npz").warnings
    assert "does not see how many turns are left" in warning


ONE_STEP_FROM_WINNING = "classic pieces_to_win=1: 0,0,0,56/0,0,0,5/0,0,0,5/0,0,0,5 turn=0"


def test_an_evaluator_that_is_named_warns_of_rules_that_it_did_not_learn():
    def warnings(name):
        return ludosim.analyse(ONE_STEP_FROM_WINNING, evaluator=SHIPPED / f"{name}.npz").warnings

    assert warnings("three-spare-4") == ()
    assert "classic-4 learned under rules that differ in pieces_to_win," in warnings("classic-4")[0]
    assert "differ in players," in warnings("three-spare-3")[0]
    assert "differ in teams," in warnings("three-spare-teams")[0]


def test_a_file_holds_its_rules_and_one_that_does_not_is_doubted(tmp_path):
    path, rules = tmp_path / "mine.npz", Rules(pieces_to_win=1, entry=(1, 6), turn_seconds=0.5)
    evaluator = replace(nearest_shipped(rules, 4), command="")
    path.write_bytes(replace(evaluator, rules=rules).to_bytes())
    assert Evaluator.read(path).rules == rules
    with pytest.warns(UserWarning, match="mine may play badly.*differ in pieces, pieces_to_win, entry"):
        ludosim.match([path, "random"], Rules(pieces=2), games=1, seed=1)
    path.write_bytes(replace(evaluator, rules=None).to_bytes())
    assert "does not say" in ludosim.analyse(ONE_STEP_FROM_WINNING, evaluator=path).warnings[0]


def test_a_guide_by_version_1_warns_of_what_any_of_its_tables_did_not_learn():
    def manifest(entry, *rule_sets):
        matches = [
            {"match": SELF_PLAY, "entries": {"strong": entry}, "rules": dict(each)} for each in rule_sets
        ]
        return {"matches": matches}

    rule_sets = Rules.preset("parchis"), Rules.preset("parchis", teams=True, partner_moves=False)
    (words,) = doubts(manifest("expectimax@1:depth=1", *rule_sets))
    assert "differ in partner_moves" in words
    assert doubts(manifest("expectimax@2:depth=1", *rule_sets)) == []


@pytest.mark.slow
def test_a_run_and_its_report_warn_where_expectimax_may_be_weak(command, tmp_path):
    config = tmp_path / "study.toml"
    config.write_text(
        'agents = ["expectimax@1", "random"]\ngames = 4\n[variants.open]\nsafe_starts = false\n'
    )
    done = command("run", config, "--out", tmp_path / "out", "--seed", 1)
    assert " ".join(done.err.split()).count("expectimax@1 may play badly") == 1
    assert "differ in safe_starts" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "agent", ["expectimax@1:depth=1", "habits@1:player=expectimax", "expectimax:learning=0"]
)
def test_compare_warns_of_any_agent_on_an_unsuited_evaluator(command, agent):
    done = command(
        "compare", f"new={agent}", "random", "--set", "safe_starts=false", "--max-games", 40, "--seed", 1
    )
    assert "new may play badly" in " ".join(done.err.split()), done.err
