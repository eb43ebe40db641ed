"""The page, from real runs."""

import json
import shutil
import tomllib
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pytest

from ludosim import plots
from ludosim.cli.main import main
from ludosim.plumbing.storage import file_hash
from ludosim.runs.load import Run, load
from ludosim.runs.report_page import write_report
from ludosim.runs.store.manifest import Manifest

pytestmark = pytest.mark.usefixtures("real_report")

SCRIPT, ODD = "<script>alert('x')</script>", '_$x$ "中文" ../&amp;'
CONFIG = f"""
seed = 3
games = 2000
agents = [{{"{SCRIPT}" = "heuristic"}}, "random"]
rules = {{players = 2}}
variants.'{ODD}' = {{pieces = 2}}
sweep = {{teams = [false, true]}}
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)
        self.text = " ".join(text for _, text in self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if text.strip():
            self.texts.append((self.tags[-1][0], text))

    def within(self, tag):
        return [text for each, text in self.texts if each == tag]

    def pictures(self):
        sources = [attributes["src"] for tag, attributes in self.tags if tag == "img"]
        return [ElementTree.fromstring(b64decode(source.partition(",")[2])) for source in sources]


def command(*words):
    with pytest.raises(SystemExit) as exit:
        main([str(word) for word in words])
    return exit.value.code


def run(folder, config):
    (folder / "config.toml").write_text(config, encoding="utf-8")
    assert command("run", folder / "config.toml", "--out", folder / "run", "--jobs", 1) == 0
    return folder / "run"


def page_of(folder):
    return Page((folder / "report.html").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return run(tmp_path_factory.mktemp("odd"), CONFIG)


@pytest.mark.slow
def test_findings_come_first_then_plots_tables_and_how_to_reproduce(folder):
    page = page_of(folder)
    assert page.within("h2") == ["Findings", "Plots", "Tables", "How to reproduce it"]
    assert page.within("h3")[:2] == ["The variants", load(folder).stats["match"][0]]
    _, odd, _, ahead, length, *_ = page.within("li")  # The variants and the sweep are told first.
    assert odd.startswith(f"{ODD}: classic Ludo (two players, ")
    assert ahead.startswith(f"“{SCRIPT}” is ahead in both variants")
    assert f"shorter in “{ODD}, teams=false”" in length
    assert "skipped 2 combinations" in page.text
    assert f"{load(folder).standings['win_rate'][0]:.2%}" in page.within("td")


@pytest.mark.slow
def test_the_page_needs_nothing_else_and_runs_nothing(folder):
    tags = page_of(folder).tags
    assert not {tag for tag, _ in tags} & {"script", "link", "iframe", "a"}
    assert all(attributes["src"].startswith("data:") for _, attributes in tags if "src" in attributes)
    assert "://" not in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_names_stay_text_in_the_pictures(folder):
    texts = list(page_of(folder).pictures()[0].itertext())
    assert SCRIPT in texts
    assert f"{ODD}, teams=false" in texts


@pytest.mark.slow
def test_the_summary_for_jupyter_has_the_findings_and_no_style_of_its_own(folder):
    summary = Page(load(folder)._repr_html_())
    assert summary.within("li") == page_of(folder).within("li")
    assert not {tag for tag, _ in summary.tags} & {"script", "style", "html", "img"}


@pytest.mark.slow
def test_the_config_on_the_page_gives_the_same_page(folder, tmp_path):
    config = page_of(folder).within("pre")[1]
    assert tomllib.loads(config)["variants"] == {ODD: {"pieces": 2}}
    assert (run(tmp_path, config) / "report.html").read_bytes() == (folder / "report.html").read_bytes()


@pytest.mark.slow
def test_the_command_writes_the_same_bytes_whatever_the_users_settings(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "it's moved")
    (copy / "report.html").unlink()
    with matplotlib.rc_context({"font.size": 30, "lines.linewidth": 9}):
        assert command("report", copy) == 0
        assert matplotlib.rcParams["font.size"] == 30
    assert (copy / "report.html").read_bytes() == (folder / "report.html").read_bytes()


@pytest.mark.slow
def test_the_command_names_what_is_wrong(folder, tmp_path, capsys):
    assert command("report", tmp_path) == 2
    assert "not a run folder" in capsys.readouterr().err
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "report.html").unlink()
    (copy / "report.html").mkdir()
    assert command("report", copy) == 2
    assert f"cannot write to {copy / 'report.html'}" in capsys.readouterr().err
    assert not list(copy.glob(".*.part"))


@pytest.mark.slow
def test_identical_agents_and_variants_without_effect_give_no_finding(tmp_path):
    config = """
    seed = 1
    games = 2000
    agents = ["random", "random"]
    rules = {players = 2, pieces = 1}
    sweep = {play_on = [true, false], ranking = ["distance", "score"], pairs = ["exposed", "walls"]}
    """
    ahead, length, _ = page_of(run(tmp_path, config)).within("li")[4:]  # The base and its sweep come first.
    assert ahead == "No agent is clearly ahead in any of the 8 variants."
    assert length.endswith("No variant clearly changes that.")


@pytest.mark.slow
def test_a_plug_ins_hash_is_given_but_not_its_place_on_this_machine(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def choose(self, state, rng):\n        return state.moves[0]\n"
    )
    page = page_of(
        run(tmp_path, 'games = 2\nagents = ["bot.py", "random"]\nrules = {players = 2, pieces = 1}')
    )
    assert file_hash(tmp_path / "bot.py") in page.within("code")
    assert str(tmp_path) not in page.text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["match", "tournament"])
def test_a_run_in_which_nobody_wins_still_has_a_report(tmp_path, kind):
    config = f"""
    kind = "{kind}"
    seed = 1
    games = 1
    max_rolls = 5
    agents = ["fast", "random"]
    variants.two = {{players = 2}}
    """
    page = page_of(run(tmp_path, config))
    assert "were unfinished at 5 throws" in page.text
    assert all(words in page.text for words in load(tmp_path / "run").warnings)
    assert "nan" not in page.text.lower()


@pytest.mark.slow
def test_fixed_seats_and_a_missed_precision_are_warned_of(tmp_path):
    config = """
    rotate = false
    rules = {players = 2, pieces = 1}
    matches = [{agents = ["fast", "random"], games = 20, precision = 0.01}]
    """
    page = page_of(run(tmp_path, config))
    assert "Seats were fixed" in page.text
    assert "The precision 0.01 was not reached" in page.text
    assert tomllib.loads(page.within("pre")[1])["matches"][0]["agents"] == ["fast", "random"]


@pytest.mark.slow
def test_every_interface_says_that_seats_were_fixed_and_variants_skipped(tmp_path, command):
    (config := tmp_path / "fixed.toml").write_text(
        'agents = ["fast", "random"]\nrotate = false\ngames = 20\nseed = 1\n'
        "sweep = {players = [2, 4], teams = [false, true]}"
    )
    arguments = "run", config, "--out", tmp_path / "run", "--jobs", 1
    in_terminal, in_json = command(*arguments), json.loads(command(*arguments, "--json").out)
    loaded, for_a_paper = load(tmp_path / "run"), command("report", tmp_path / "run", "--format", "latex")
    shown = (
        in_terminal.err,
        in_json["warnings"],
        loaded.warnings,
        loaded,
        loaded._repr_html_(),
        for_a_paper.err,
    )
    assert all("Seats were fixed" in str(each) and "skipped 1 combination" in str(each) for each in shown)
    for words in ("The average game lasts", "No clear difference does not mean none"):
        assert words in " ".join(in_terminal.out.split())
        assert words in loaded._repr_html_()


@pytest.mark.slow
def test_a_missed_precision_is_warned_of_in_self_play(tmp_path):
    config = 'agents = ["fast"]\ngames = 20\nprecision = 0.01\nrules = {players = 2, pieces = 1}'
    assert "The precision 0.01 was not reached" in page_of(run(tmp_path, config)).text


def test_a_tournament_has_ratings_and_a_win_matrix(tmp_path):
    config = """
    kind = "tournament"
    seed = 1
    games = 900
    agents = ["random", "heuristic", "fast"]
    rules = {players = 2}
    """
    folder = run(tmp_path, config)
    page, loaded = page_of(folder), load(folder)
    assert "heuristic" in page.within("li")[0]
    ratings, matrix = (list(picture.itertext()) for picture in page.pictures())
    assert f"{loaded.ratings['rating'][0]:.0f}" in ratings
    assert "1. heuristic" in matrix
    assert plots.ratings(loaded).axes[0].get_yticklabels()[0].get_text() == "heuristic"


@pytest.mark.slow
def test_ten_thousand_variants_give_a_small_page_that_says_what_it_leaves_out(folder, tmp_path):
    small, labels = load(folder), pd.DataFrame({"variant": [f"v{number}" for number in range(10_000)]})
    first = small.manifest["matches"][0]
    tables = {
        name: labels.merge(table[table["variant"] == first["variant"]].drop(columns="variant"), how="cross")
        for name, table in small.tables.items()
    }
    manifest = Manifest(
        **small.manifest | {"matches": [first | {"variant": label} for label in labels["variant"]]}
    )
    assert write_report(Run(tmp_path, manifest, tables)).stat().st_size < 600_000
    assert "is ahead in all 10,000 variants" in page_of(tmp_path).text
    assert "of 20,000 rows; the table standings has them all" in page_of(tmp_path).text
