"""The manual's way from a ladder to an app, and the module's page, in Node, Chromium and Firefox."""

import re
import shlex
import threading
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from modules import NEEDS_NODE, run_node

import ludosim
from browsers import chromium, eventually, firefox
from ludosim.cli.main import main

pytestmark = NEEDS_NODE

HOW_TO = (Path(__file__).parents[2] / "docs/tasks/embed-a-player.md").read_text("utf-8")
CHOOSE = """{
  const select = document.querySelectorAll(%r)[%d];
  select.value = %r;
  select.dispatchEvent(new Event("change"));
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A folder with what the manual makes, and a module for a short game of four."""
    with chdir(folder := tmp_path_factory.mktemp("app")):
        for line in re.search(r"```console\n(.*?)```", HOW_TO, re.S)[1].splitlines():
            with pytest.raises(SystemExit, match="0"):
                main(shlex.split(line)[1:])
        for name, code in re.findall(r'```js title="(.*?)"\n(.*?)```', HOW_TO, re.S):
            Path(name).write_text(code)
        Path("index.html").write_text('<script type="module" src="main.mjs"></script>')
        ludosim.embed({"<i>hard</i>": "expectimax"}, "points", out="points")
    return folder


@pytest.fixture(scope="module")
def address(app):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=app)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class ChromiumTab:
    """It has the methods of Firefox's tab."""

    def __init__(self, page):
        self.open, self.evaluate, self.click = page.goto, page.evaluate, page.click

    def text(self, selector):
        return self.evaluate("selector => document.querySelector(selector)?.textContent ?? ''", selector)


@pytest.fixture(scope="module", params=["Chromium", "Firefox"])
def tab(request, tmp_path_factory):
    if request.param == "Firefox":
        with firefox(tmp_path_factory.mktemp("firefox")) as tab:
            yield tab
    else:
        with chromium() as browser:
            yield ChromiumTab(browser.new_page())


def test_the_app_prints_what_the_manual_says(app):
    printed = run_node("app.mjs", folder=app)
    assert "\n{ source: 10, target: 16, dice: [ 6 ] }\n" in printed
    assert [round(float(each), 1) for each in re.findall(r"0\.\d+", printed)] == [0.7, 0.3]


def test_a_web_worker_chooses(tab, address):
    tab.open(address)
    assert eventually(lambda: tab.text("body")) == '{"move":{"source":10,"target":16,"dice":[6]}}'


def test_a_person_moves_on_the_page_and_the_agents_finish_the_game(tab, address):
    tab.open(f"{address}/points/")
    assert eventually(lambda: tab.text("#players option:last-child")) == "<i>hard</i>"
    tab.evaluate(CHOOSE % ("#pause", 0, "0"))
    eventually(lambda: tab.text("#actions") == "Throw")
    tab.click("#actions button")
    face = int(re.fullmatch(r"Red is to play (\d)\. Turns left: \d+\.", tab.text("#status"))[1])
    tab.click(".marks g:nth-child(4):has(.movable)")
    assert f"Red moves 1 → {1 + face}" in tab.text("#log")
    tab.evaluate(CHOOSE % ("#players select", 0, "<i>hard</i>"))
    winners = eventually(lambda: re.fullmatch(r"(.*) won\.", tab.text("#status")))[1].split(" and ")
    chances = dict(re.findall(r"(Red|Green|Yellow|Blue)\D*(\d+)%", tab.text("#players")))
    assert {name for name, chance in chances.items() if chance != "0"} == set(winners)
