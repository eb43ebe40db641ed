"""The release's run folders load, reproduce and resume, whatever ludosim has gained since."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ludosim
from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.agents.solver.files import table_path
from ludosim.loop.policy import Policy
from ludosim.plumbing.storage import file_hash
from ludosim.runs.common_tables import tidy_tables
from ludosim.runs.kinds import kind_names
from ludosim.runs.store import agent_files
from ludosim.runs.store.manifest import read_manifest, write_manifest

FOLDERS = Path(__file__).with_name("folders")
KEPT_GAMES = {"match": 288, "tournament": 72}
# These intervals of 0.1.0 could have no width, or were too narrow after few games.
CORRECTED_COLUMNS = {
    "standings": ["mean_place_low", "mean_place_high"],
    "stats": ["mean_rolls_low", "mean_rolls_high", "mean_captures_low", "mean_captures_high"],
}
each_kind = pytest.mark.parametrize("kind", KEPT_GAMES)

# Rules is replaced before anything else imports it. An edited copy of the source would compile every kernel.
NEW_RULE = """
import json, pickle
from pathlib import Path
import ludosim.rules.rules as module

class Rules(module.Rules):
    __module__ = module.__name__
    new_rule: module.Annotated[bool, module.switch()] = False

module.Rules = Rules
module.FIELDS["new_rule"] = Rules.model_fields["new_rule"].metadata[0]
module._DEFAULTS["new_rule"] = False
"""
WITH_A_NEW_RULE = f"""{NEW_RULE}
import ludosim, ludosim.runs.report_page
from ludosim.agents.plugins import worker_pool
from ludosim.cli.program import program

assert ludosim.Rules is Rules
worker_pool._MAIN = worker_pool._MAIN.replace("serve(", {NEW_RULE!r} + "serve(")
ludosim.runs.report_page.write_report = lambda *_: None

def command(line):
    assert not program()(line.split(), standalone_mode=False), line
    print("END")
"""


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    """Work on copies, and leave out the report, whose plots take longer than these games."""
    monkeypatch.chdir(shutil.copytree(FOLDERS, tmp_path / "folders"))
    monkeypatch.setattr("ludosim.runs.report_page.write_report", lambda *_: None)


@pytest.fixture
def run(command):
    def succeed(kind, games=120, out=None):
        done = command("run", f"{kind}.toml", "--games", games, "--out", out or kind, "--jobs", 1, "--json")
        assert done.code == 0, done.err
        return json.loads(done.out) | {"err": done.err}

    return succeed


@pytest.fixture
def reproduce(command):
    return lambda folder: json.loads(command("reproduce", folder, "--jobs", 1, "--json").out)


def corrected_cells(name, released):
    """Where a table may differ from that of 0.1.0."""
    return np.tile(released.columns.isin(CORRECTED_COLUMNS.get(name, [])), (len(released), 1))


def assert_same_figures(folder, released):
    """Floats may differ in their last digits on another CPU. Signatures and counts are exact."""
    paths = list((FOLDERS / released).glob("*.csv"))
    assert paths
    for path in paths:
        expected = pd.read_csv(path)
        found = pd.read_csv(Path(folder, path.name))[expected.columns]
        corrected = corrected_cells(path.stem, expected)
        pd.testing.assert_frame_equal(
            found.mask(corrected), expected.mask(corrected), rtol=1e-6, obj=path.name
        )


def assert_resumed(kind, new_games):
    assert_same_figures(kind, f"{kind}-120-games")
    assert new_games == ludosim.load(kind).stats.games.sum() - KEPT_GAMES[kind] > 0


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def json_objects(printed):
    return [json.loads(text) for text in printed.removesuffix("\nEND").split("\nEND\n")]


def edit_manifest(folder, **changes):
    write_manifest(Path(folder), read_manifest(Path(folder)).model_copy(update=changes))


def add_a_version(monkeypatch, *names):
    """One that plays otherwise than any released one."""
    for name in names:

        class Newer(BUILT_INS[name][0]):
            version = BUILT_INS[name][-1].version + 1

            def policy(self, rules):
                return Policy({"enters": -1})

            def decider(self, rules, seed):
                return None

        monkeypatch.setitem(BUILT_INS, name, (*BUILT_INS[name], Newer))


@pytest.mark.parametrize(
    ("folder", "config", "replayed", "why"),
    [
        ("retired-agent", "tournament", [], "expectimax@1 is gone, and ludosim 0.2.0"),
        (
            "unsafe-starts",
            "unsafe-starts",
            ["--variant", "open"],
            "how heuristic judges an unsafe start square has changed",
        ),
    ],
)
def test_a_folder_whose_agents_changed_opens_but_plays_no_more(command, folder, config, replayed, why):
    before = contents(folder)
    assert ludosim.load(folder).standings.wins.sum() == ludosim.load(folder).stats.games.sum()
    assert command("report", folder, "--format", "markdown").code == 0
    for words in (
        ["run", f"{config}.toml", "--games", 120, "--out", folder],
        ["reproduce", folder],
        ["replay", folder, "--game", 0, *replayed],
    ):
        done = command(*words)
        assert (done.code, why in " ".join(done.err.split())) == (2, True), done.err
    assert contents(folder) == before


def test_a_resumed_folder_keeps_what_was_said_against_its_agents(run):
    manifest = read_manifest(Path("tournament"))
    manifest.matches[0].warnings = ("fast may play badly.",)
    write_manifest(Path("tournament"), manifest)
    assert "fast may play badly." in run("tournament")["err"]


def test_a_run_says_why_it_passes_over_its_old_folder(command):
    Path("runs").mkdir()
    shutil.move("unsafe-starts", "runs")
    done = command("run", "unsafe-starts.toml", "--games", 8)
    assert "unsafe-starts cannot be resumed" in " ".join(done.err.split())
    assert ludosim.load("runs/unsafe-starts-2").stats.games.sum() == 16


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["compare", "handicap", "skill"])
def test_a_folder_of_figures_reproduces_and_resumes(kind, reproduce):
    stored = ludosim.load(kind)
    assert reproduce(kind)["identical"]
    again = ludosim.run(f"{kind}.toml", out=kind)
    assert all(table.equals(again.tables[name]) for name, table in stored.tables.items())


def test_every_kind_has_a_kept_folder():
    assert {read_manifest(path.parent).kind for path in FOLDERS.glob("*/manifest.json")} == set(kind_names())


@pytest.mark.parametrize("kind", KEPT_GAMES)
def test_a_folder_loads(kind):
    loaded = ludosim.load(kind)
    assert loaded.stats.games.sum() == KEPT_GAMES[kind]
    assert set(loaded.tables) == {path.stem for path in Path(kind).glob("*.csv")}


def test_kept_games_load():
    assert len(ludosim.load("match").games) == KEPT_GAMES["match"]


def test_a_folder_from_before_the_release_opens_and_reproduces(command):
    old = ludosim.load("early-match")
    assert old.standings.wins.tolist() == [190, 110, 156, 144, 191, 309, 82, 418]
    assert len(old.games) == old.stats.games.sum() == 1600
    assert command("reproduce", "early-match").out.startswith("The run is identical: 1,600 of")


@each_kind
def test_a_folder_reproduces(reproduce, kind):
    verdict = reproduce(kind)
    assert (verdict["differences"], verdict["games"]) == ([], KEPT_GAMES[kind])


@pytest.mark.slow
@each_kind
def test_a_folder_takes_more_games_and_plays_only_those(run, kind):
    assert_resumed(kind, run(kind)["new_games"])


@pytest.mark.parametrize("kind", ["match", "tournament"])
def test_an_interrupted_folder_is_finished(run, kind):
    last_games = read_manifest(Path(kind)).matches[-1].games
    edit_manifest(kind, finished=False, tables={})
    shutil.rmtree(max(Path(kind, "chunks").iterdir()))
    for table in Path(kind).glob("*.csv"):
        table.unlink()
    assert run(kind, games=72)["new_games"] == last_games
    assert_same_figures(kind, kind)


@pytest.mark.slow
def test_folders_load_reproduce_and_resume_under_a_new_rule(new_python):
    code = f"""
for kind in {list(KEPT_GAMES)}:
    assert len(ludosim.load(kind).standings)
    command(f"reproduce {{kind}} --jobs 1 --json")
    command(f"run {{kind}}.toml --games 120 --out {{kind}} --jobs 1 --json")
"""
    printed = json_objects(new_python(WITH_A_NEW_RULE + code, Path.cwd()))
    for kind, verdict, resumed in zip(KEPT_GAMES, printed[::2], printed[1::2], strict=True):
        assert (verdict["differences"], verdict["games"]) == ([], KEPT_GAMES[kind])
        assert_resumed(kind, resumed["new_games"])


@pytest.mark.slow
def test_a_survey_keeps_to_its_variants_under_a_new_rule(run, new_python):
    Path("survey.toml").write_text('kind = "balance"\nseed = 1\n[rules]\nplayers = 2\npieces = 1\n')
    begun = run("survey", games=4)
    code = """
command("run survey.toml --games 4 --out fresh --jobs 1 --json")
command("run survey.toml --games 4 --out survey --jobs 1 --json")
"""
    fresh, resumed = json_objects(new_python(WITH_A_NEW_RULE + code, Path.cwd()))
    assert {match["variant"] for match in fresh["matches"] if match["rules"]["new_rule"]} == {"new_rule=true"}
    assert (resumed["new_games"], resumed["matches"]) == (0, begun["matches"])


@pytest.mark.slow
def test_a_new_rule_leaves_pickles_and_solved_tables_alone_until_it_is_used(new_python):
    rules = ludosim.Rules(players=2, pieces=1)
    Path("rules.pickle").write_bytes(pickle.dumps(rules))
    code = """
from ludosim.agents.solver.files import table_path
old = pickle.loads(Path("rules.pickle").read_bytes())
assert old.new_rule is False and old in {Rules(players=2, pieces=1)}
print(table_path(old).name, table_path(old.replace(new_rule=True)).name)
"""
    unused, used = new_python(WITH_A_NEW_RULE + code, Path.cwd()).split()
    assert used != unused == table_path(rules).name


@pytest.mark.slow
@each_kind
def test_a_folder_keeps_its_agents_versions(run, reproduce, monkeypatch, kind):
    add_a_version(monkeypatch, *BUILT_INS)
    resumed = run(kind)
    assert_resumed(kind, resumed["new_games"])
    assert "keeps the versions that it began with" in resumed["err"]
    assert reproduce(kind)["identical"]


@pytest.mark.slow
def test_a_new_folder_begins_with_the_newest_version_and_keeps_it(run, command, monkeypatch):
    add_a_version(monkeypatch, "fast")
    begun = run("tournament", games=6, out="new")
    assert begun["matches"][0]["agents"]["fast"] == "fast@2"
    first, second = BUILT_INS["fast"]
    monkeypatch.setitem(BUILT_INS, "fast", (first, second, first))
    assert run("tournament", games=6, out="new")["new_games"] == 0
    monkeypatch.setitem(BUILT_INS, "fast", (first,))
    refused = command("run", "tournament.toml", "--out", "new")
    assert (refused.code, "began with other versions" in refused.err) == (2, True)


@pytest.mark.slow
def test_shipped_files_may_move_and_be_joined_by_new_ones(run, reproduce, monkeypatch):
    for number, (prefix, folder) in enumerate(agent_files._SHIPPED_FOLDERS.items()):
        moved = shutil.copytree(folder, Path(f"moved-{number}"))
        (moved / "new.npz").write_bytes(b"weights of a later agent")
        monkeypatch.setitem(agent_files._SHIPPED_FOLDERS, prefix, moved)
    verdict = reproduce("tournament")
    assert verdict["identical"]
    assert [note for note in verdict["notes"] if "is worked out otherwise" not in note] == []
    resumed = run("tournament")
    assert "weights/new.npz" in resumed["shipped_weights"]
    assert_resumed("tournament", resumed["new_games"])


def test_manifests_list_every_shipped_file():
    package = Path(ludosim.__file__).parent
    files = [path for path in (package / "agents").rglob("*") if path.suffix in (".toml", ".npz")]
    assert sorted(map(file_hash, files)) == sorted(agent_files.shipped_weights().values())


@pytest.mark.slow
def test_keys_of_other_kinds_may_be_missing_or_unknown(run, reproduce):
    config = read_manifest(Path("tournament")).config
    del config["pace"]
    edit_manifest("tournament", config=config | {"key_of_another_kind": None})
    assert reproduce("tournament")["identical"]
    assert_resumed("tournament", run("tournament")["new_games"])


def work_out_otherwise(monkeypatch, column, version):
    """As if ludosim were at this version, and gave one more in a column of the standings."""

    def tables(results):
        made = tidy_tables(results)
        made["standings"][column] += 1
        return made

    monkeypatch.setattr("ludosim.runs.common_tables.tidy_tables", tables)
    monkeypatch.setattr("ludosim.plumbing.version.VERSION", version)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "column", "has_chunks", "identical"),
    [
        ("9.0.0", "win_rate_low", True, True),
        ("9.0.0", "win_rate_low", False, True),
        ("9.0.0", "wins", True, True),
        ("9.0.0", "wins", False, False),
        ("0.1.0", "win_rate_low", True, False),
    ],
)
def test_only_an_earlier_versions_cells_may_differ(
    reproduce, monkeypatch, version, column, has_chunks, identical
):
    work_out_otherwise(monkeypatch, column, version)
    if not has_chunks:
        shutil.rmtree("match/chunks")
    verdict = reproduce("match")
    assert verdict["identical"] == identical
    (named,) = (line for line in verdict["notes" if identical else "differences"] if f" {column} " in line)
    assert named.startswith("standings.csv")
    assert f"8 of a column's cells differ, first {column} on line 2" in named


@pytest.mark.slow
@pytest.mark.parametrize("has_chunks", [True, False])
def test_an_earlier_versions_games_must_be_the_same(reproduce, monkeypatch, has_chunks):
    monkeypatch.setattr("ludosim.plumbing.version.VERSION", "9.0.0")
    monkeypatch.setitem(BUILT_INS, "mixed", BUILT_INS["random"])
    if not has_chunks:
        shutil.rmtree("match/chunks")
    assert not reproduce("match")["identical"]
