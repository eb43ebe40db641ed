"""`ludosim play` and the replay page, used as a person would use them, in real Chromium."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import ludosim
from ludosim import Record, Rules, State
from ludosim.analysis.position import analyse
from ludosim.analysis.replay_page import replay_page
from ludosim.analysis.review import review

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright").expect

WAITS_FOR_A_PERSON = re.compile("to throw|to choose|Game over")


@pytest.fixture(scope="module")
def address():
    """That of the real command."""
    short = ["players=2", "pieces=2", "start_out=1", "pieces_to_win=1", "entry=any"]
    flags = ["--no-browser", "--port", "0", *(f"--set={setting}" for setting in short)]
    words = [sys.executable, "-m", "ludosim", "play", *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


def drawn_pieces(page, players):
    """By seat, as the board shows them."""
    tokens = page.locator(".board [data-seat]").evaluate_all(
        "all => all.map(each => [+each.dataset.seat, +each.dataset.progress, +each.textContent || 1])"
    )
    pieces = [(seat, progress) for seat, progress, count in tokens for _ in range(count)]
    return tuple(tuple(sorted(at for owner, at in pieces if owner == seat)) for seat in range(players))


def click_on(page, selector):
    """At its middle, whatever lies on top, as a finger would."""
    page.mouse.click(1, 1)  # so that it is never half of a double click
    box = page.locator(selector).first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_text(name).click()
    return download.value.path()


def start_game(page, address, preset=None, **rules):
    page.goto(address)
    if preset:
        page.get_by_label("Preset").select_option(preset)
    page.get_by_text("House rules").click()
    for name, value in rules.items():
        field = page.locator(f"[name={name}]")
        is_list = field.evaluate("field => field.matches('select')")
        (field.select_option if is_list else field.fill)(str(value))
    page.get_by_label("Name of player 1").fill("<i>me</i>")
    page.get_by_label("Seat of player 1").select_option("0")
    page.get_by_text("Start the game").click()
    page.get_by_label("Pace").select_option("instant")
    page.locator("#status").focus()
    expect(page.locator("#status")).to_have_text(WAITS_FOR_A_PERSON)


def play_to_the_end(page, throw, choose):
    while "Game over" not in (status := page.locator("#status").inner_text()):
        board = page.query_selector(".board")
        (throw if "to throw" in status else choose)()
        page.wait_for_function(
            "old => !old.isConnected && !document.querySelector('#status').textContent.endsWith('playing')",
            arg=board,
        )


def check_the_end(page, commitment):
    record = Record.load(downloaded(page, "Download the record"))
    record.verify(commitment)
    assert record.agents == ("<i>me</i>", "expectimax")
    assert page.locator("#secret").inner_text() == record.secret
    assert drawn_pieces(page, 2) == list(record.states())[-1].pieces
    winner, *figures = page.locator("#ranking tbody tr").first.locator("td").all_inner_texts()
    assert record.agents[record.places.index(1)] in winner
    assert figures == ["1", "finished"]
    return record


@pytest.mark.slow
def test_a_whole_game_of_ludo_by_mouse_with_two_dice(page, address):
    start_game(page, address, dice=2, first_player="host")
    commitment = page.locator("#commitment").inner_text()
    expect(page.locator("#revealed")).to_be_hidden()
    page.get_by_role("button", name="Throw").click()
    expect(page.locator(".movable")).to_have_count(2)
    assert page.locator(".landing").count() >= 3
    before = page.locator("#moves").inner_text()
    page.reload()
    expect(page.locator("#moves")).to_have_text(before, use_inner_text=True)

    def choose():
        source, target = re.findall(r"\d+", page.locator("#moves button").last.get_attribute("value"))[:2]
        is_plain = page.locator(f"#moves [value^='{source}>{target}(']").count() == 1
        has_several = page.locator(f"#moves [value^='{source}>'], #moves [value*='>{source}(']").count() > 1
        click_on(page, f"[data-seat='0'][data-progress='{source}']")
        if has_several and is_plain:
            click_on(page, f".landing[data-target='{target}']")
        elif has_several:
            page.locator("#moves button").last.press("Enter")

    play_to_the_end(page, lambda: click_on(page, ".board"), choose)
    record = check_the_end(page, commitment)
    with page.expect_popup() as opened:
        page.get_by_text("Review the game").click()
    opened.value.get_by_label("Last step").click()
    expect(opened.value.locator(".chance").nth(record.places.index(1))).to_have_text("100.0%")
    opened.value.close()  # or the page of the later tests is behind it, and is drawn seldom


@pytest.mark.slow
def test_a_whole_game_of_parchis_by_keyboard(page, address):
    start_game(page, address, "parchis", players=2, pieces=2, start_out=2, pieces_to_win=1, finish="any")
    commitment, hints = page.locator("#commitment").inner_text(), []

    def choose():
        if len(hints) == 2:
            return page.keyboard.press("2")
        page.keyboard.press("h")
        expect(page.locator(".advised")).to_have_count(1)
        hints.append(page.locator("#announcement").text_content())
        page.keyboard.press("Enter")

    play_to_the_end(page, lambda: page.keyboard.press("Space"), choose)
    assert hints[0].startswith("Hint: from ")
    expect(page.locator("#announcement")).to_contain_text("Game over")
    assert check_the_end(page, commitment).rules.board == "parchis"


@pytest.mark.slow
def test_a_late_person_is_moved_for(page, address):
    start_game(page, address, turn_seconds=0.4, first_player="host")
    page.keyboard.press("t")
    expect(page.locator("#log")).to_contain_text("Red, out of time, moves")
    expect(page.locator("#ranking")).to_contain_text("late 1")


@pytest.mark.slow
def test_editing_and_analysing_a_position(page, address):
    page.goto(f"{address}#edit")
    position = page.get_by_label("Position")
    position.fill("classic players=2: 0,0,5,17/0,0,0,99")
    position.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("from 0 to 57")
    position.fill("classic players=2: 0,0,5,17/0,0,0,9")
    position.press("Enter")
    expect(page.locator("#pieces input")).to_have_count(8)
    click_on(page, "[data-seat='0'][data-progress='17']")
    click_on(page, "[data-spot='30']")
    expect(position).to_have_value("classic players=2: 0,0,5,30/0,0,0,9 turn=0")
    page.get_by_label("Yellow piece 1").fill("40")
    page.keyboard.press("Tab")
    expect(position).to_have_value("classic players=2: 0,0,5,30/40,0,0,9 turn=0")
    page.get_by_label("Die 1").select_option("5")
    expect(page.locator("#edited")).to_have_text("Red throws 5.")
    page.reload()
    page.get_by_role("button", name="Analyse").click()

    state = State.parse(position.input_value()).roll(5)
    expect(page.locator("#ranked b")).to_have_text([f"{each.chance:.1%}" for each in analyse(state).moves])
    expect(page.locator("#ranked")).to_contain_text("from 30 to 35 with 5")
    assert drawn_pieces(page, 2) == state.pieces
    picture = ElementTree.parse(downloaded(page, "Save as SVG"))
    assert len(picture.findall(".//*[@data-seat]")) == 8
    assert len(picture.findall(".//*[@class='advised']")) == 1
    assert downloaded(page, "Save as PNG").read_bytes().startswith(b"\x89PNG")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.slow
def test_stepping_through_a_replay(page, tmp_path):
    record = ludosim.match(
        {"<b>bold</b>": "random"}, Rules(players=3, play_on=False), games=1, seed=1
    ).replay(0)
    states, reviewed, file = list(record.states()), review(record), tmp_path / "game.html"
    file.write_text(replay_page(record, reviewed), "utf-8")
    page.goto(file.as_uri())
    expect(page.locator("table")).to_contain_text("Red: <b>bold</b>")

    def check_step(step):
        expect(page.locator("#step")).to_have_text(str(step))
        assert drawn_pieces(page, 3) == states[step].pieces
        shown = [float(text[:-1]) / 100 for text in page.locator(".chance").all_inner_texts()]
        assert shown == pytest.approx(reviewed.chances[step], abs=0.00051)

    last = len(record.steps)
    for key, step in [
        ("ArrowLeft", 0),
        ("End", last),
        ("PageUp", last - 10),
        ("ArrowLeft", last - 11),
        ("Home", 0),
    ]:
        page.keyboard.press(key)
        check_step(step)
    page.get_by_role("slider").fill("150")
    page.get_by_role("button", name="Next").click()
    check_step(151)
    page.locator("#errors").get_by_text(f"Step {reviewed.errors[0].step}:").click()
    check_step(reviewed.errors[0].step - 1)
    expect(page.locator("#note")).to_contain_text("Better")
    expect(page.locator(".board .advised")).to_have_count(1)
    page.get_by_role("slider").fill(str(last - 1))
    page.get_by_role("button", name="Play").click()
    check_step(last)
