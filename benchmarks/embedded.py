"""The size and speed of an embedded `expectimax`: `python benchmarks/embedded.py [RULES ...]`.

It needs Node and Chromium. Each time comes from a new process or a new browser context, with no warming up.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import ludosim
from ludosim.agents.plugins.protocol import state_fields

SEED, GAMES, STARTS = 2027, 8, 7
CASES = [
    "classic",
    "classic players=2",
    "playgridia",
    "parchis",
    "danish",
    "points",
    "points play_on=true",
    "classic dice=2",
    "classic dice=3",
]
IN_NODE = """
const { timed } = await import("./embedded.mjs");
const { json } = await import("node:stream/consumers");
console.log(JSON.stringify(await timed("./bot", await json(process.stdin))));
"""
IN_A_PAGE = 'async (states) => (await import("/embedded.mjs")).timed("./bot", states)'


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def decisions(rules: str) -> list[ludosim.State]:
    played = ludosim.match(["expectimax"], rules, games=GAMES, seed=SEED)
    return [state for game in range(GAMES) for state in played.replay(game).states() if len(state.moves) > 1]


def in_node(folder: Path, states: list[dict]) -> dict:
    command = ["node", "--input-type=module", "-e", IN_NODE]
    done = subprocess.run(
        command, input=json.dumps(states), cwd=folder, text=True, capture_output=True, check=True
    )
    return json.loads(done.stdout)


def in_chromium(browser, address: str, states: list[dict]) -> dict:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        return page.evaluate(IN_A_PAGE, states)


def in_python(states: list[ludosim.State]) -> float:
    agent = ludosim.agent("expectimax")
    agent.choose(states[0])
    began = time.perf_counter()
    for state in states:
        agent.choose(state)
    return 1000 * (time.perf_counter() - began) / len(states)


def cells(run, states: list[dict]) -> list[str]:
    """The median time to be ready, then the mean and the 99th percentile of each call."""
    ready = np.median([run(states[:1])["ready"] for _ in range(STARTS)])
    times = run(states)
    return [f"{ready:.0f}"] + [
        f"{np.mean(times[call]):.2f}, {np.percentile(times[call], 99):.1f}" for call in ("choose", "chances")
    ]


def main(cases: list[str], folder: Path) -> None:
    shutil.copy(Path(__file__).with_suffix(".mjs"), folder)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("rules | kB, gzip | Node: ready | choose | chances | Chromium: ready | choose | chances | Python")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        runs = (
            partial(in_node, folder),
            partial(in_chromium, browser, f"http://127.0.0.1:{server.server_port}/"),
        )
        for rules in cases:
            size = ludosim.embed("expectimax", rules, out=folder / "bot", force=True).gzipped_size
            states = decisions(rules)
            fields = [state_fields(state) | {"finished": state._layout().finished} for state in states]
            timed = [cell for run in runs for cell in cells(run, json.loads(json.dumps(fields)))]
            print(rules, f"{size / 1000:.0f}", *timed, f"{in_python(states):.2f}", sep=" | ", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or CASES, Path(scratch))
