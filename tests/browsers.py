"""Chromium through Playwright, and Firefox over WebDriver BiDi. Each skips the test where it is missing."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 120  # seconds


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
    if not CHROMIUM:
        pytest.skip("the browser tests need Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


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

    def evaluate(self, script):
        target = {"context": self._context}
        return self._ask("script.evaluate", expression=script, target=target, awaitPromise=False)["result"]

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.textContent ?? ''")["value"]

    def click(self, selector):
        """With the mouse, once it is shown."""
        script = f"""[...document.querySelectorAll({selector!r})].find(each => {{
            each.scrollIntoView({{block: "nearest"}});
            return each.checkVisibility();
        }})"""
        element = {"sharedId": eventually(lambda: self.evaluate(script).get("sharedId"))}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": element}}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._ask("input.performActions", context=self._context, actions=[mouse])


@contextmanager
def firefox(folder):
    """A tab that downloads into the folder, and can look up no host."""
    client = pytest.importorskip("websockets.sync.client", reason="the Firefox tests need websockets")
    if not FIREFOX:
        pytest.skip("the Firefox tests need Firefox on the PATH")
    profile, log = folder / "profile", folder / "firefox.log"
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "dom.ipc.processPrelaunch.enabled": False,
    }
    profile.mkdir()
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    words = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with log.open("wb") as output, subprocess.Popen(words, stdout=output, stderr=output) as process:
        try:
            listening = eventually(lambda: process.poll() or re.search(r"(ws://\S+)\n", log.read_text()))
            assert process.poll() is None, log.read_text()
            with client.connect(f"{listening[1]}/session", proxy=None, open_timeout=PATIENCE) as connection:
                yield Tab(connection)
        finally:
            process.terminate()
