"""A run's pages as a browser lays them out, on a screen and on paper."""

from pathlib import Path

import pytest

import ludosim
from browsers import chromium
from ludosim.report.html import table_as_html
from ludosim.report.parts import Table, in_full
from ludosim.report.templating import template
from ludosim.studies.guide import writing
from paper import sheets_of, squeezed

pytestmark = pytest.mark.slow

LINE_UPS = """
seed = 1
games = 20
rules = {players = 2, pieces = 1}
matches = [{agents = ["aggressive", "defensive"]}, {agents = ["heuristic:epsilon=0.25", "random"]}]
sweep = {captures_per_landing = ["one", "all"], capture_rolls_again = [true, false], dice = [1, 2]}
"""
CELLS_OUT_OF_SIGHT = """cells => cells.filter(cell => {
    const edge = Math.min(cell.closest(".wide").getBoundingClientRect().right, innerWidth);
    return cell.getBoundingClientRect().right > edge + 1;
}).map(cell => cell.textContent)"""
GUIDE = Path(__file__).parents[1] / "release" / "folders" / "guide-0.2.0"
AS_IN_FIREFOX = "* { break-after: auto !important; break-before: auto !important; }"
each_paper = pytest.mark.parametrize("paper", ["A4", "Letter"])


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture(scope="module")
def line_ups(tmp_path_factory):
    folder = tmp_path_factory.mktemp("line-ups")
    (config := folder / "config.toml").write_text(LINE_UPS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ludosim.runs.report_page._picture", lambda *_: "data:,")  # plots are slow
        return ludosim.run(config, out=folder / "run", jobs=1)


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    folder, run = tmp_path_factory.mktemp("guide"), ludosim.load(GUIDE)
    square = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="999" height="999"><text y="99">A plot</text></svg>'
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing._Pictures, "plot", lambda pictures, name, _: pictures.drawing(name, square))
        writing.write_guide(folder, run._manifest, run.tables, [])
    return folder / "guide.html"


def test_the_main_table_is_open_and_whole_on_a_phone_and_on_a_desk(page, line_ups):
    page.goto((line_ups.folder / "report.html").as_uri())
    assert page.locator("table").first.locator("tr").count() > 25
    for width in (390, 1024, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("table").first.is_visible()
        assert page.locator("details[open] td").evaluate_all(CELLS_OUT_OF_SIGHT) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@each_paper
def test_every_row_is_printed_whole_with_its_names_and_under_its_headings(page, line_ups, paper):
    page.goto((line_ups.folder / "report.html").as_uri())
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = false)")
    page.add_style_tag(content=AS_IN_FIREFOX)
    sheets = sheets_of(page, paper)
    for name in ("standings", "stats"):
        part = next(part for part in in_full(line_ups._parts()) if getattr(part, "name", "") == name)
        cells = part._replace(sortable=True).cells()  # A sortable table has all its names in every row.
        headed = [sheet for sheet in sheets if squeezed("".join(cells.headings)) in sheet]
        assert squeezed(f"From {name}.csv") in headed[0]
        assert len(headed) > 1 or name == "stats"
        for row in cells.rows:
            assert any(squeezed("".join(row)) in sheet for sheet in headed), row
    assert not any(sheet.endswith(("Plots", "Tables", "Howtoreproduceit")) for sheet in sheets)


def test_a_table_too_wide_for_any_screen_is_printed_with_every_column(page):
    row = {f"Bot{column}": f"{column}.25%" for column in range(30)}
    table = Table([row], {"Name": lambda _: "first"}, {heading: heading for heading in row})
    style = template("ludosim.runs", "page.css").render()
    page.set_content(
        f'<!DOCTYPE html><style>{style}</style><main><div class="wide">{table_as_html(table, 1)}'
    )
    assert sheets_of(page) == ["".join(["Name", *row, "first", *row.values()])]


@each_paper
def test_each_board_is_printed_with_its_rule_and_each_map_with_its_caption(page, guide, paper):
    page.goto(guide.as_uri())
    page.add_style_tag(content=AS_IN_FIREFOX)
    rules = [squeezed(words) for words in page.locator("h3").all_inner_texts()]
    first, *others = sheets = sheets_of(page, paper)
    # The first sheet has every rule once more, in the list.
    headings = [
        sum(first.count(rule) - 1 for rule in rules),
        *(sum(rule in sheet for rule in rules) for sheet in others),
    ]
    assert sum(headings) == 3
    for words in ("seat0", "insteadlowers"):
        assert [sheet.count(words) for sheet in sheets] == headings
    maps = [sheet.count("Aplot") for sheet in sheets]
    assert sum(maps) == 2
    assert [sheet.count("Data:squares.csv") for sheet in sheets] == maps
    assert not any(
        sheet.endswith(tuple(map(squeezed, page.locator("h2").all_inner_texts()))) for sheet in sheets
    )


@pytest.mark.usefixtures("real_report")
def test_the_table_of_modes_sorts_by_a_column_and_findings_fit_a_phone(page, monkeypatch):
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda *_: "data:,")
    run = ludosim.balance(base={"players": 2}, sweep={"pieces": [2, 1, 3]}, agent="fast", games=200, jobs=1)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((run.folder / "report.html").absolute().as_uri())
    table = page.locator("table.sortable")
    for order in (["pieces=1", "pieces=2", "pieces=3", "base"], ["base", "pieces=3", "pieces=2", "pieces=1"]):
        table.get_by_role("button", name="Throws").click()
        assert table.locator("tbody tr > :first-child").all_inner_texts() == order
    page.set_viewport_size({"width": 390, "height": 720})
    hidden = page.locator("main > table").evaluate_all(
        "all => all.map(it => it.scrollWidth - it.clientWidth)"
    )
    assert set(hidden) == {0}
