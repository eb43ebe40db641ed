"""Balance and design folders of the releases open whole and report, though their measures have changed."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import ludosim
from ludosim.report.parts import Findings, in_full
from ludosim.runs.kinds import migration_of
from ludosim.studies.balance.migration import changed_measures, migrated_tables
from ludosim.studies.balance.verdicts import rule_verdicts
from ludosim.studies.balance.wording import meaning
from ludosim.studies.design.output import design_findings

FOLDERS = Path(__file__).with_name("folders")
each_folder = pytest.mark.parametrize("folder", ["balance", "balance-0.2.0", "design"])


@each_folder
def test_every_stored_cell_is_loaded(folder):
    tables = ludosim.load(FOLDERS / folder).tables
    paths = list((FOLDERS / folder).glob("*.csv"))
    assert len(paths) >= 7
    for path in paths:
        stored = pd.read_csv(path)
        pd.testing.assert_frame_equal(tables[path.stem][stored.columns], stored, check_dtype=False)


def test_a_folder_of_0_1_0_gets_todays_tables_from_its_own_figures():
    old, new = (ludosim.load(FOLDERS / folder) for folder in ("balance", "balance-0.2.0"))
    assert old.tables.keys() == new.tables.keys()
    for name in ("modes", "differences", "interactions", "cross_checks"):
        assert set(old.tables[name]) == set(new.tables[name])
    assert old.modes["minutes"].tolist() == pytest.approx((old.modes["throws"] * 5 / 60).tolist())
    assert old.modes["skill"].isna().all()
    words = old.to_html()
    assert "minutes at 5 seconds a throw" in words
    assert "simple players" not in words


def test_a_rule_that_a_survey_left_unjudged_stays_so():
    run = ludosim.load(FOLDERS / "balance-0.2.0")
    unjudged = {
        "differences": run.differences.assign(verdict="player too weak", real=False, matters=False),
        "modes": run.modes.assign(fairness="player too weak"),
    }
    (found,) = rule_verdicts(migrated_tables(run._manifest, run.tables | unjudged))
    assert found.verdict.startswith(
        "Fairness, length, skill, choices, drama and the losers' hope cannot be judged, since"
    )


def test_only_a_study_by_a_named_player_is_measured_as_before():
    manifest = ludosim.load(FOLDERS / "balance-0.2.0")._manifest
    manifest.matches[0].match = "heuristic"  # and the learned player confirms
    assert changed_measures(manifest) == "the way of measuring skill"
    del manifest.matches[1:]
    assert changed_measures(manifest) == "the player that surveys many rules"
    manifest.config["agents"] = ["heuristic"]
    assert changed_measures(manifest) is None


@each_folder
def test_its_findings_open_with_what_it_measured(folder):
    run = ludosim.load(FOLDERS / folder)
    (heading, (origin,)), *others = (part for part in in_full(run._parts()) if isinstance(part, Findings))
    assert heading == "What was measured"
    assert ("0.1.0, which measured only" if folder == "balance" else "expectimax:depth=1 alone") in origin
    assert re.search("a new folder .*by the best of several", origin)
    rest = " ".join(sentence for _, sentences in others for sentence in sentences)
    assert not re.search("best player|built-in players|that takes the learned player", rest)


def test_one_players_edge_is_not_called_skill():
    run = ludosim.load(FOLDERS / "balance-0.2.0")
    row = run.differences.query("measure == 'skill_edge'").to_dict("records")[0]
    assert meaning(row).endswith("edge for expectimax:depth=1")


@pytest.mark.parametrize(("folder", "table"), [("balance-0.2.0", "modes"), ("design", "designs")])
@pytest.mark.parametrize(("low", "verdict"), [(0.003, "not known yet"), (0.012, "unfair")])
def test_a_stored_verdict_of_unfair_stands_only_by_its_whole_interval(folder, table, low, verdict):
    run = ludosim.load(FOLDERS / folder)
    stored = run.tables | {table: run.tables[table].assign(fairness="unfair", largest_edge_low=low)}
    assert set(
        migration_of(run.manifest["kind"]).migrated_tables(run._manifest, stored)[table]["fairness"]
    ) == {verdict}


def test_a_design_describes_the_near_miss_that_it_recommends():
    """0.2.0 ranked near misses by their estimates alone."""
    tables = ludosim.load(FOLDERS / "design").tables
    figures = {"minutes": [10, 10.02], "minutes_low": 9.9, "minutes_high": 10.1, "skill": [0.05, 0.2]}
    designs = tables["designs"].iloc[[0, 0]].assign(rank=[1, 2], rules=["classic", "german"], meets=False)
    wishes = [("want", "minutes", 7, 9), ("maximise", "skill", None, None)]
    tables = tables | {
        "designs": designs.assign(**figures, unfinished=0.0),
        "wishes": pd.DataFrame(wishes, columns=tables["wishes"].columns),
        "candidates": tables["candidates"].iloc[[0, 0]],
    }
    assert dict(design_findings(tables))["Recommendation"][-1] == "Its rules are: german"


@pytest.mark.slow
@each_folder
def test_its_report_is_written_again(command, tmp_path, folder):
    copy = shutil.copytree(FOLDERS / folder, tmp_path / folder)
    assert command("report", copy).code == 0
    assert (copy / "report.html").read_text("utf-8").count("<img") == (1 if folder == "design" else 2)


@each_folder
def test_it_says_why_it_plays_no_more_and_is_left_as_it_is(command, tmp_path, folder):
    copy = shutil.copytree(FOLDERS / folder, tmp_path / folder)
    before = {path: path.read_bytes() for path in copy.rglob("*.*")}
    for words in (["run", FOLDERS / f"{folder}.toml", "--out", copy], ["reproduce", copy]):
        done = command(*words)
        assert done.code == 2
        assert re.search(
            "and the way of measuring .*skill has changed|@1 is gone", " ".join(done.err.split())
        )
    assert {path: path.read_bytes() for path in copy.rglob("*.*")} == before
