"""The manual's walk-throughs run as they are written, its reference is the code's, and its links hold."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "agents/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WALK_THROUGHS = {
    "tutorial.md": ["10>16(6)x", "random better", "heuristic worse", "Matters:", "The run is identical"],
    "tasks/play-a-match.md": ["Every game began at 0,0,57,57/0,0,0,0 turn=0.", "one piece home"],
    "tasks/run-an-experiment.md": ["base, players=4", "| players | Games |"],
    "tasks/analyse-and-review.md": ["0>1(6)", "inaccuracy"],
    "tasks/benchmark-a-bot.md": ["passed", "heuristic is first", "The run is identical", r"\toprule"],
    "tasks/judge-a-house-rule.md": ["Matters:", "Confirmed:"],
    "tasks/design-a-mode.md": ["Choose this: one piece home wins, four"],
    "tasks/measure-skill.md": ["no legal verdict", "That is even"],
    "tasks/explain-play-in-bulk.md": [
        "0      mixed                        did not enter",
        "Wrote people.toml",
        "Consistent",
    ],
    "tasks/audit-dice.md": ["Too few"],
    "tasks/make-a-strategy-guide.md": ["risk_alone"],
    "tasks/test-your-advice.md": ["follow=go_home"],
    "tasks/learn-from-games.md": ["with search is better", "is identical", "44 columns in format 1"],
    "tasks/search-in-batches.md": ["0,0,16,30/0,0,0,0"],
}


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("page", WALK_THROUGHS)
def test_a_walk_through_runs_and_prints_what_it_says(page, command, capsys, tmp_path, monkeypatch):
    """A block with a title is saved, and Python and `console` blocks are run. The rest only illustrate."""
    monkeypatch.chdir(tmp_path)
    session, printed = {}, ""
    for block in (token for token in tokens_of(ROOT / "docs" / page) if token.type == "fence"):
        if file := re.search(r'title="(.+)"', block.info):
            Path(file[1]).write_text(block.content)
        elif block.info == "python":
            exec(block.content, session)
            printed += capsys.readouterr().out
        elif block.info == "console":
            for program, *arguments in map(shlex.split, block.content.splitlines()):
                done = command(*arguments)
                assert (program, done.code) == ("ludosim", 0), done.err
                printed += done.out
    assert [words for words in WALK_THROUGHS[page] if words not in printed] == []


@pytest.mark.slow
def test_the_reference_is_what_the_code_gives():
    pages = runpy.run_path(str(ROOT / "docs/generate_reference.py"))["pages"]()
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run python docs/generate_reference.py"


def links_in(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    return [
        child.attrs.get("href") or child.attrs["src"]
        for child in inline
        if child.tag in ("a", "img") and child.attrs
    ]


def anchors_in(page):
    tokens = tokens_of(page)
    headings = (tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    for link in links_in(page):
        if not link.startswith("https://"):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors_in(target), link


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {(index.parent / link).resolve() for link in links_in(index)}
    assert set((ROOT / "docs").rglob("*.md")) - listed == {index}


def test_the_pages_that_the_code_names_exist():
    files = [
        path for top in ("ludosim", "agents", "benchmarks", "notebooks") for path in (ROOT / top).rglob("*")
    ]
    texts = (path.read_text("utf-8") for path in files if path.suffix in (".py", ".toml", ".md", ".ipynb"))
    named = {name for text in texts for name in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
