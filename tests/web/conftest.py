"""A server in this process, and Chromium."""

import threading
from contextlib import closing

import pytest
from flask import request
from werkzeug.serving import make_server

from browsers import chromium
from ludosim import Rules
from ludosim.web.app import create_app
from ludosim.web.live_game import GameStore

PATIENCE = 60_000  # milliseconds; a first request may compile


@pytest.fixture(scope="module")
def store():
    with closing(GameStore()) as store:
        yield store


@pytest.fixture(scope="module")
def gates():
    """For each path whose requests must wait, the event that lets them in."""
    return {}


@pytest.fixture
def hold_back(gates):
    """Keep requests to a path waiting, until the function that is returned is called.

    The server holds them, since a route that Playwright adds to an open page can miss the next request.
    """

    def holding(path):
        gates[f"/api/{path}"] = gate = threading.Event()
        return gate.set

    yield holding
    for gate in gates.values():
        gate.set()


@pytest.fixture(scope="module")
def address(store, gates):
    app = create_app(Rules(), {}, store)

    @app.before_request
    def wait_at_the_gate():
        if gate := gates.get(request.path):
            gate.wait()

    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever)
    thread.start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()
    thread.join()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        pytest.importorskip("playwright.sync_api").expect.set_options(timeout=PATIENCE)
        yield browser


@pytest.fixture(scope="module")
def watched_page(browser):
    """One for many tests, since a new page costs as much as a test. With its faults and its requests."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        faults, requests = [], []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        context.on("request", lambda request: requests.append(request.url))
        yield context.new_page(), faults, requests


@pytest.fixture
def page(watched_page, address):
    """A script's error, a breach of the content policy or a request to elsewhere fails the test."""
    page, faults, requests = watched_page
    faults.clear()
    requests.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    yield page
    if page.url.startswith(address):
        page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    assert not faults
    assert all(url.startswith((address, "file:", "blob:", "data:")) for url in requests)
