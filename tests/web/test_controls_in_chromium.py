"""Quick hands, slow answers and small screens, in real Chromium."""

import re
import time
from xml.etree import ElementTree

import pytest

from ludosim import State
from ludosim.agents.loading.entries import load_entries
from ludosim.web.bots import Bot
from ludosim.web.live_game import LiveGame
from ludosim.web.seats import Seat

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright").expect
pytestmark = pytest.mark.slow

PHONE, PHONE_ON_ITS_SIDE = {"width": 390, "height": 720}, {"width": 667, "height": 375}


@pytest.fixture
def open_game(page, address, store):
    """Show a game between people, in this position."""

    def opened(position, *steps):
        state = State.parse(position)
        game = LiveGame(state.rules, [Seat("person", None, None)] * state.rules.players)
        game.state = state
        for step in steps:
            game._take(step)
        page.goto(f"{address}#game/{store.add(game)}")
        expect(page.locator("#commitment")).to_have_text(game.record().commitment)
        return game

    return opened


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_last_step(page, words):
    expect(page.locator("#log li").first).to_contain_text(words)


def test_a_landing_ring_on_a_piece_that_can_move_offers_both_moves(page, open_game):
    for other_end, words in [("[data-progress='1']", "from 1 to 7"), ("[data-target='13']", "from 7 to 13")]:
        open_game("classic players=2: 1,7,20,57/0,0,0,0 dice=6")
        page.mouse.click(*middle(page, "[data-target='7']"))
        expect(page.locator("#moves button:visible")).to_contain_text(["from 1 to 7", "from 7 to 13"])
        expect(page.locator("#moves button:visible")).to_have_count(2)
        page.mouse.click(*middle(page, other_end))
        expect_last_step(page, words)


def test_a_move_that_bounces_back_to_its_square_takes_two_clicks_if_another_ends_there(page, open_game):
    open_game("danish players=2: 0,51,55,57/0,0,0,0 dice=4")
    page.mouse.click(*middle(page, "[data-target='55']"))
    expect(page.locator("#moves button:visible")).to_have_count(2)
    page.wait_for_timeout(600)  # or it is a double click
    page.mouse.click(*middle(page, "[data-target='55']"))
    expect_last_step(page, "from lane 4 to lane 4 with 4, bouncing back")
    expect(page.locator("#board .flight")).to_have_count(1)


def test_a_tap_just_beside_a_small_piece_moves_it(page, open_game):
    page.set_viewport_size(PHONE)
    open_game("parchis players=2: 0,0,3,20/0,0,0,0 dice=3")
    x, y = middle(page, "[data-seat='0'][data-progress='20']")
    page.mouse.click(x + 14, y)
    expect_last_step(page, "from square 24 to square 27")


def test_the_ranking_has_the_points_where_they_decide(page, open_game):
    open_game("points players=2: 1,1,1,28/1,1,4,9 turns_left=1")
    expect(page.locator("#ranking th")).to_have_text(["player", "place", "points"])
    expect(page.locator("#ranking td:last-child")).to_have_text(["27", "11"])
    expect(page.locator("#counts")).to_have_text("Turn 24 of 24")


def test_a_double_click_takes_one_step(page, open_game):
    page.add_init_script(
        "posts = 0; const real = fetch; fetch = (to, how) => (posts += !!how, real(to, how))"
    )
    session = page.context.new_cdp_session(page)
    # First a mouse, which counts its clicks, and then a finger, which may not.
    for dice, selector, counts in [("2,3", "#moves button", (1, 2)), ("3", "[data-target='4']", (1, 1))]:
        open_game(f"classic players=2 dice=2: 0,0,1,20/0,0,0,0 dice={dice}")
        (x, y), posts = middle(page, selector), page.evaluate("posts")
        click = {"x": x, "y": y, "button": "left", "timestamp": time.time()}  # however busy the machine is
        for count in counts:
            for kind in ("mousePressed", "mouseReleased"):
                session.send("Input.dispatchMouseEvent", {"type": kind, "clickCount": count, **click})
            expect_last_step(page, "Red moves from 1")
        assert page.evaluate("posts") == posts + 1


def test_a_moves_number_may_have_two_digits(page, open_game):
    for keys, number in [(["1", "0"], 10), (["1", "Enter"], 1), (["3"], 3)]:
        game = open_game("classic players=2 dice=2: 1,10,20,30/0,0,0,0 dice=2,3")
        wanted = game.state.moves[number - 1]
        for key in keys:
            page.keyboard.press(key)
        expect_last_step(page, "Red moves")
        assert game.steps == [wanted]


def test_small_screens_show_the_whole_board_and_its_numbers(page, open_game):
    open_game("parchis players=3 pieces_to_win=1 play_on=true: 0,0,0,72/0,30,40,50/0,0,0,9 turn=1")
    expect(page.locator("#ranking tbody tr").first.locator("td").last).to_have_text("finished")
    for screen in (PHONE, PHONE_ON_ITS_SIDE):
        page.set_viewport_size(screen)
        for selector in (".board", "#throw"):
            expect(page.locator(selector)).to_be_in_viewport(ratio=1)
        number = page.locator(".board text", has_text="68")
        assert number.evaluate("text => text.getAttribute('font-size') * text.getScreenCTM().a") >= 8.5


def test_small_screens_show_the_score_the_last_steps_and_the_moves(page, open_game):
    open_game("points pairs=walls: 2,2,2,2/1,1,43,43/1,5,20,30/1,1,1,1 turns_left=8", (3,), (2,))
    expect(page.locator("#scores")).to_have_text(re.compile(r"^points\D*4\D*84\D*52\D*0$"))
    for screen in (PHONE, PHONE_ON_ITS_SIDE):
        page.set_viewport_size(screen)
        for part in (".board", "#scores", "#counts", "#log", "#moves"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_text("the way is blocked").last).to_be_in_viewport(ratio=0.99)


def test_the_reason_for_a_lost_throw_stays_in_view_while_others_play(page, address, store):
    state = State.parse("classic players=2 three_sixes=off: 0,0,0,0/1,2,3,4")
    bot = Bot(load_entries("random")[0].agent, state.rules, "random")
    game = LiveGame(state.rules, [Seat("person", None, None), Seat("random", None, bot)])
    game.state = state
    for face in (3, 6, 6, 6, 6, 1):
        game._take((face,))
        if game.state.moves:
            game.advance(None)
    page.set_viewport_size(PHONE)
    page.goto(f"{address}#game/{store.add(game)}")
    expect(page.locator("#log li", has_text="Red throws 3: no move")).to_be_in_viewport(ratio=0.99)


def test_the_controls_work_again_after_a_request_fails(page, address, open_game):
    def fail_once(act):
        page.evaluate(
            "() => { const real = fetch; fetch = () => (fetch = real, Promise.reject(new TypeError())) }"
        )
        act()
        expect(page.locator("#error")).to_contain_text("the server does not answer")

    open_game("classic players=2: 0,0,5,17/0,0,0,9")
    fail_once(lambda: page.keyboard.press("t"))
    page.keyboard.press("t")
    expect_last_step(page, "Red throws")
    expect(page.locator("#error")).to_be_hidden()

    page.goto(f"{address}#edit/position=classic+players=2:+0,0,5,17/0,0,0,9")
    expect(page.get_by_label("Red piece 4")).to_have_value("17")
    fail_once(lambda: page.get_by_label("Die 1").select_option("5"))
    page.locator("#analyse").click()
    expect(page.locator("#ranked")).to_contain_text("from 5 to 10")
    expect(page.locator("#error")).to_be_hidden()


def test_a_start_is_never_lost_and_never_comes_late(page, open_game, hold_back):
    page.set_viewport_size(PHONE)
    first = open_game("classic players=2: 0,0,5,17/0,0,0,9").record().commitment
    page.locator("#to-new").click()
    start, limit = page.locator("#start"), page.locator("[name=turn_limit]")
    page.locator("[name=players]").select_option("2")
    page.get_by_label("Player 2", exact=True).select_option("")
    page.get_by_label("Name of player 2").fill("Ana")
    page.get_by_text("House rules").click()
    limit.fill("100")
    start.click()
    expect(page.locator("#error")).to_contain_text("turn_limit")
    page.reload()
    expect(limit).to_have_value("100")
    expect(page.locator("#error")).to_contain_text("turn_limit")

    release = hold_back("games")
    limit.fill("30")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.mouse.move(*middle(page, "#start"))
    page.mouse.down()
    page.wait_for_timeout(150)  # a hand's click lasts long enough for an answer to come
    page.mouse.up()
    page.get_by_role("button", name="Cancel").click()
    with page.expect_request("**/api/games"):
        start.click()
    with page.expect_event("requestfailed"):
        page.locator("#to-game").click()
    release()
    expect(page.locator("#commitment")).to_have_text(first)

    page.locator("#to-new").click()
    start.click()
    expect(page.locator("#counts")).to_have_text("Turn 1 of 30")
    expect(page.locator("#ranking")).to_contain_text("Ana")
    expect(page.locator(".board")).to_be_in_viewport(ratio=1)


def test_the_editor_loses_no_position_and_keeps_no_refused_click(page, address):
    def move_piece(source, target):
        page.mouse.click(*middle(page, f"[data-seat='0'][data-progress='{source}']"))
        page.mouse.click(*middle(page, f"[data-spot='{target}']"))

    def expect_red(*places):
        expect(page.get_by_label("Position")).to_have_value(re.compile(f": {places[0]},{places[1]},"))
        expect(page.get_by_label("Red piece 1")).to_have_value(str(places[0]))

    page.goto(f"{address}#edit/position=german+players=2:+5,17,0,0/9,0,0,0")
    move_piece(5, 17)
    expect(page.locator("#error")).to_contain_text("cannot have 2 pieces on 17")
    expect_red(5, 17)
    move_piece(5, 29)
    expect(page.locator("#remarks")).to_contain_text("Red on 29 and Green on 9 share a square")
    page.locator("#to-new").click()
    expect(page.locator("#start")).to_be_visible()
    page.locator("#to-edit").click()
    expect(page.locator("#edit")).to_be_visible()
    expect_red(29, 17)
    page.get_by_role("button", name="Start over").click()
    expect_red(0, 0)
    page.reload()
    for key, places in [("Control+z", (29, 17)), ("Control+z", (5, 17)), ("Control+Shift+z", (29, 17))]:
        expect(page.locator("#edit")).to_be_visible()
        page.keyboard.press(key)
        expect_red(*places)
    page.get_by_label("Red piece 1").fill("99")
    page.get_by_role("button", name="Undo").click()
    expect_red(29, 17)
    expect(page.locator("#error")).to_be_hidden()


def test_the_form_changes_nothing_in_silence(page, address, hold_back):
    page.set_viewport_size(PHONE)
    page.goto(address)
    error, start, agent = (
        page.locator("#error"),
        page.locator("#start"),
        page.get_by_label("Player 2", exact=True),
    )
    page.locator("[name=players]").select_option("2")
    page.get_by_text("House rules").click()
    page.locator("[name=pieces]").select_option("1")
    page.get_by_label("Preset").select_option("parchis")
    expect(page.locator("#chosen-rules")).to_have_text("Rules: parchis players=2 pieces=1")
    agent.select_option("perfect")
    page.get_by_text("Undo the changes").click()
    expect(error).to_contain_text("perfect cannot play these rules")
    expect(agent).to_have_value("perfect")
    agent.select_option("random")
    expect(error).to_be_hidden()
    page.get_by_text("House rules").click()

    for player in (1, 2):
        page.get_by_label(f"Seat of player {player}").select_option("0")
    start.click()
    expect(error).to_contain_text("two players chose Yellow")
    button = start.bounding_box()
    assert button["y"] + button["height"] <= error.bounding_box()["y"]
    page.get_by_label("Seat of player 2").select_option("1")
    expect(error).to_be_hidden()

    release = hold_back("games")
    start.click()
    expect(page.locator("#starting")).to_be_in_viewport()
    release()
    expect(page.locator("#game")).to_be_visible()


def test_a_late_answer_overwrites_nothing_that_is_being_typed(page, address, hold_back):
    page.goto(f"{address}#edit")
    page.get_by_label("Red piece 1").focus()
    release = hold_back("position")
    for key in ["Control+a", "1", "2", "Tab", "2", "3", "Tab", "3"]:
        page.keyboard.press(key)
    release()
    expect(page.get_by_label("Position")).to_have_value(re.compile(": 12,23,"))
    for key in ["4", "Tab", "Tab"]:
        page.keyboard.press(key)
    expect(page.get_by_label("Position")).to_have_value(re.compile(": 12,23,34,0/"))


def test_analyse_and_save_take_the_position_just_pasted(page, address):
    page.goto(f"{address}#edit/position=classic:+99")
    position, error = page.get_by_label("Position"), page.locator("#error")
    page.get_by_text("Save as PNG").click()
    expect(error).to_contain_text("give that many lists")

    position.fill("classic: 0,0,0,5/0,0,0,0/0,0,0,0/0,0,0,0 dice=3")
    page.mouse.move(*middle(page, "#analyse"))
    with page.expect_response("**/api/position") as answer:
        page.mouse.down()
    answer.value.finished()
    page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.up()
    expect(page.locator("#ranked")).to_contain_text("from 5 to 8")

    position.fill(pasted := "classic players=2: 0,0,5,17/0,0,0,9 turn=0")
    with page.expect_download() as download:
        page.get_by_text("Save as SVG").click()
    assert ElementTree.parse(download.value.path()).find("{*}title").text == pasted
