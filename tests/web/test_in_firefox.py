"""The board and its export in a second browser engine, driven over WebDriver BiDi."""

import json
import re
import shutil
import subprocess
import time
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

from ludosim.game.drawing.colours import RED, YELLOW

client = pytest.importorskip("websockets.sync.client", reason="the Firefox test needs websockets")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="the Firefox test needs Firefox on the PATH")

PATIENCE = 120  # seconds


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


class Tab:
    def __init__(self, connection):
        self._connection = connection
        self._ask("session.new", capabilities={})
        self._context = self._ask("browsingContext.getTree")["contexts"][0]["context"]

    def _ask(self, method, **params):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._connection.recv(PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def _evaluate(self, script):
        target = {"context": self._context}
        return self._ask("script.evaluate", expression=script, target=target, awaitPromise=False)["result"]

    def text(self, selector):
        return self._evaluate(f"document.querySelector({selector!r})?.textContent ?? ''")["value"]

    def click(self, selector):
        """With the mouse, once it is shown."""
        script = f"""[...document.querySelectorAll({selector!r})].find(each => {{
            each.scrollIntoView({{block: "nearest"}});
            return each.checkVisibility();
        }})"""
        element = {"sharedId": eventually(lambda: self._evaluate(script).get("sharedId"))}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._ask("input.performActions", context=self._context, actions=[mouse])


@pytest.fixture
def tab(tmp_path):
    """It downloads into `tmp_path`, and can look up no host."""
    profile, log = tmp_path / "profile", tmp_path / "firefox.log"
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    profile.mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    words = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with log.open("wb") as output, subprocess.Popen(words, stdout=output, stderr=output) as firefox:
        try:
            listening = eventually(lambda: firefox.poll() or re.search(r"(ws://\S+)\n", log.read_text()))
            assert firefox.poll() is None, log.read_text()
            with client.connect(f"{listening[1]}/session", proxy=None, open_timeout=PATIENCE) as connection:
                yield Tab(connection)
        finally:
            firefox.terminate()


def download(path, ending):
    eventually(lambda: path.exists() and path.read_bytes().endswith(ending))
    return path


@pytest.mark.slow
def test_a_piece_is_moved_on_the_board_and_the_board_is_saved(tab, address, tmp_path):
    tab.open(f"{address}#edit/{urlencode({'position': 'classic players=2: 0,0,5,17/0,0,0,9'})}")
    tab.click("[data-seat='0'][data-progress='17']")
    tab.click("[data-spot='30']")
    eventually(lambda: "5,30/" in tab.text(".board title"))

    tab.click("#save-svg")
    drawing = ElementTree.parse(download(tmp_path / "position.svg", b"</svg>")).getroot()
    pieces = {
        (each.get("data-seat"), each.get("data-progress")): each
        for each in drawing.iterfind(".//*[@data-seat]")
    }
    assert set(pieces) == {("0", "0"), ("0", "5"), ("0", "30"), ("1", "0"), ("1", "9")}

    tab.click("#save-png")
    pixels = imread(download(tmp_path / "position.png", b"IEND\xaeB`\x82"))
    left, top, side, _ = map(int, drawing.get("viewBox").split())
    for piece, colour in [(("0", "30"), RED), (("1", "9"), YELLOW)]:
        x, y = map(int, re.findall(r"\d+", pieces[piece].get("transform")))
        beside_its_letter = (y - top) * len(pixels) // side, (x + 10 - left) * len(pixels) // side
        assert to_hex(pixels[beside_its_letter]) == colour.fill
