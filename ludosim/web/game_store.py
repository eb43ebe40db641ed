"""The games that the server keeps."""

import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.exceptions import NotFound

from ludosim.web.live_game import LiveGame

MAX_GAMES = 50


class GameStore:
    """Past the limit, the game that was looked at longest ago goes. No game waits for another."""

    def __init__(self) -> None:
        self._games: OrderedDict[str, tuple[LiveGame, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()  # of the table; nothing slow happens under it

    def add(self, game: LiveGame) -> str:
        key = secrets.token_urlsafe(12)
        with self._lock:
            self._games[key] = game, threading.Lock()
            if len(self._games) <= MAX_GAMES:
                return key
            _, (oldest, lock) = self._games.popitem(last=False)
        with lock:
            oldest.close()
        return key

    @contextmanager
    def open(self, key: str) -> Iterator[LiveGame]:
        """A game, to this request alone, and with a late person's move already made."""
        with self._lock:
            if key not in self._games:
                raise NotFound(f"there is no such game; the server keeps the last {MAX_GAMES} until it stops")
            self._games.move_to_end(key)
            game, lock = self._games[key]
        with lock:
            game.play_if_late()
            yield game

    def close(self) -> None:
        """At once, even where a bot is thinking."""
        for game, _ in list(self._games.values()):
            game.close()
