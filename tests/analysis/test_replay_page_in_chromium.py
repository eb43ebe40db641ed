"""The replay page's keys and layout, in real Chromium."""

import pytest

import ludosim
from browsers import chromium
from ludosim.analysis.replay_page import replay_page
from paper import sheets_of, squeezed

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
expect = playwright.expect
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def reviewed():
    record = ludosim.match("random", games=1, seed=1).replay(0)
    return record, ludosim.review(record, depth=1)


@pytest.fixture(scope="module")
def page(tmp_path_factory, reviewed):
    file = tmp_path_factory.mktemp("replay") / "game.html"
    file.write_text(replay_page(*reviewed), "utf-8")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(file.as_uri())
        yield page


@pytest.mark.parametrize("button", ["#next", "#first", "#throws button"])
def test_space_plays_and_pauses_after_a_click(page, button):
    page.reload()
    page.locator(button).first.click()
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text(label)


def test_space_presses_a_button_that_the_keyboard_reached(page):
    page.reload()
    page.locator("#play").focus()
    for key in ("Tab", "Space", "Space"):
        page.keyboard.press(key)
    expect(page.locator("#step")).to_have_text("2")
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (667, 375), (1280, 720)])
@pytest.mark.parametrize(("moments", "words"), [("#throws", "Luck"), ("#errors", "Better")])
def test_a_clicked_moment_shows_its_explanation_and_the_board(page, width, height, moments, words):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.locator(f"{moments} button").last.click()
    expect(page.locator("#note")).to_contain_text(words)
    expect(page.locator(".said")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.99)
    assert page.locator(".board").bounding_box()["width"] > 0.7 * min(width, height)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_lists_hide_no_row_and_the_worst_errors_come_first(page, reviewed):
    _, review = reviewed
    hidden = page.locator(".moments").evaluate_all("all => all.map(it => it.scrollHeight - it.clientHeight)")
    assert hidden == [0, 0]
    worst_first = [error.grade for error in sorted(review.errors, key=lambda error: -error.cost)]
    assert page.locator("#errors button").evaluate_all("all => all.map(it => it.className)") == worst_first
    assert page.locator("#errors h3").last.inner_text() == f"{worst_first.count('inaccuracy')} inaccuracies"


def test_on_paper_it_has_the_board_and_every_row_and_no_controls(page):
    sheets = sheets_of(page)
    assert "Red,seat0" in sheets[0]
    for row in page.locator(".moments button").all_inner_texts():
        assert any(squeezed(row) in sheet for sheet in sheets), row
    assert not any(words in "".join(sheets) for words in ("Back", "Keys:"))
