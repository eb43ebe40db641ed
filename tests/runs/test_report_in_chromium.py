"""report.html as a browser lays it out."""

import shutil

import pytest

import ludosim

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need Chromium on the PATH")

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


@pytest.mark.slow
@pytest.mark.usefixtures("real_report")
def test_the_main_table_is_open_and_whole_on_a_phone_and_on_a_desk(tmp_path, monkeypatch):
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda *_: "data:,")  # plots are slow
    (config := tmp_path / "config.toml").write_text(LINE_UPS)
    report = ludosim.run(config, out=tmp_path / "run", jobs=1).folder / "report.html"
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        page.goto(report.as_uri())
        assert page.locator("table").first.locator("tr").count() > 25
        for width in (390, 1024, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.locator("table").first.is_visible()
            assert page.locator("details[open] td").evaluate_all(CELLS_OUT_OF_SIGHT) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.slow
@pytest.mark.usefixtures("real_report")
def test_the_table_of_modes_sorts_by_a_column(monkeypatch):
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda *_: "data:,")
    run = ludosim.balance(base={"players": 2}, sweep={"pieces": [2, 1, 3]}, agent="fast", games=200, jobs=1)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"]).new_page()
        page.goto((run.folder / "report.html").absolute().as_uri())
        table = page.locator("table.sortable")
        for order in (
            ["pieces=1", "pieces=2", "pieces=3", "base"],
            ["base", "pieces=3", "pieces=2", "pieces=1"],
        ):
            table.get_by_role("button", name="Throws").click()
            assert table.locator("tbody tr > :first-child").all_inner_texts() == order
