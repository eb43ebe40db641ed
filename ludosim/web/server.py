"""Serving the board, to this machine alone."""

import logging
import mimetypes
import socket
from collections.abc import Callable, Mapping
from contextlib import closing

import waitress

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.contract import Agent
from ludosim.analysis.position import analyse
from ludosim.game.state import State, scores
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.notices import log
from ludosim.rules.rules import Rules
from ludosim.web.app import create_app
from ludosim.web.bots import Bot
from ludosim.web.live_game import GameStore

LOOPBACK = "127.0.0.1"
_MOST_BYTES_READ = 1_000_000  # up to here, the app refuses a large request in its own words
_CONNECTIONS = 100  # each has a thread, so that a person's click never queues behind bots that think


def serve(rules: Rules, named: Mapping[str, Agent], port: int, on_ready: Callable[[str], None]) -> None:
    """Serve the board until Ctrl-C. `on_ready` is given its address."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port} ({error.strerror}); `port` 0 takes a free one"
        ) from None
    with listener, closing(GameStore()) as store:
        log.info("Preparing the agents. The first time, they are compiled, which takes a minute or more.")
        _warm_up(rules, named)
        mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and modules would not load
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        on_ready(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        app = create_app(rules, named, store)
        waitress.serve(
            app,
            sockets=[listener],
            threads=_CONNECTIONS,
            connection_limit=_CONNECTIONS,
            max_request_body_size=_MOST_BYTES_READ,
            _quiet=True,
        )


def _warm_up(rules: Rules, named: Mapping[str, Agent]) -> None:
    """Compile now, not while a person's clock runs, and find a named agent that cannot play these rules."""
    choice = State.parse("classic: 0,0,0,1/0,0,0,0/0,0,0,0/0,0,0,0").roll(6)
    Bot(Expectimax(), choice.rules, "").choose(choice)
    Expectimax().warm_up(rules)
    analyse(choice)
    scores(choice, "score")
    for name, agent in named.items():
        Bot(agent, rules, name).close()
