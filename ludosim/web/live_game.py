"""A game in progress, taken a step at a time at the page's request, and the store of such games."""

import secrets
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from werkzeug.exceptions import NotFound

from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.game.fair_dice import FairDice
from ludosim.game.move import Move, Step
from ludosim.game.narration import forfeited_words, opening_words, step_marks, step_words
from ludosim.game.record import Record
from ludosim.game.state import State, earned_places
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.rules.rules import Rules
from ludosim.web.seats import Seat

_LINES_KEPT = 40

MAX_GAMES = 50


class StaleStep(InputError):
    """A request about a step that is past."""


def _is_thwarted(before: State, step: Step, after: State) -> bool:
    return bool(forfeited_words(before, step, after)) if isinstance(step, Move) else not after.moves


class LiveGame:
    def __init__(self, rules: Rules, seats: list[Seat]) -> None:
        self.rules, self.seats, self._dice = rules, seats, FairDice()
        self._first, self._opening = self._dice.opening_draw(rules)
        self.state = State.start(rules, self._first)
        self.steps: list[Step] = []
        self._history: list[tuple[State, Step]] = []  # for the bots; `close` clears it
        self.marks = self.state._turn_marks()  # of the last step
        self.log = deque([opening_words(rules, self._first, self._opening)], _LINES_KEPT)
        self.thwarted_step: int | None = None  # a person's last step, if it left a throw or a bonus unused
        self.timeouts: dict[int, int] = {}  # the seat, by step
        self._throws, self._since = 0, time.monotonic()

    @property
    def due(self) -> Literal["throw", "choice", "automatic"] | None:
        """What comes next: a person's throw or choice, an agent's step or a lone move, or nothing."""
        moves = self.state.moves
        if self.state.over or (not moves and self._throws == DEFAULT_MAX_ROLLS):
            return None
        if self.seats[self.state.turn].bot or len(moves) == 1:
            return "automatic"
        return "choice" if moves else "throw"

    @property
    def seconds_left(self) -> float | None:
        if self.due != "choice" or self.rules.turn_seconds == "off":
            return None
        return max(self._since + self.rules.turn_seconds - time.monotonic(), 0)

    def play_if_late(self) -> None:
        if self.seconds_left == 0:
            self._take(secrets.choice(self.state.moves), late=True)

    def check_current(self, step: int) -> None:
        if step != len(self.steps):
            cause = "the time ran out" if step + 1 in self.timeouts else "the game has gone on"
            raise StaleStep(f"{cause}: it is at step {len(self.steps)}, not {step}")
        if not self.due:
            raise InputError("the game is over; start a new one")

    def advance(self, chosen: str | None) -> None:
        """Take the step that is due. Only a person's choice names its move."""
        state, bot = self.state, self.seats[self.state.turn].bot
        if chosen is not None or self.due == "choice":
            self._take(self._chosen_move(chosen))
        elif not state.moves:
            self._throws += 1
            self._take(self._dice.throw(self.state, self._throws))
        elif bot and len(state.moves) > 1:
            timeouts, move = bot.timeouts, bot.choose(state, self._history)
            self._take(move, late=bot.timeouts > timeouts)
        else:
            self._take(state.moves[0])

    def _chosen_move(self, chosen: str | None) -> Move:
        moves = {str(move): move for move in self.state.moves}
        if self.seats[self.state.turn].bot or not moves:
            raise InputError("no person is due to move")
        if chosen not in moves:
            raise InputError(f"{chosen!r} is not a legal move here; choose from {', '.join(moves)}")
        return moves[chosen]

    def _take(self, step: Step, late: bool = False) -> None:
        before = self.state
        self.state = before.play(step) if isinstance(step, Move) else before.roll(*step)
        self.steps.append(step)
        self._history.append((before, step))
        if late:
            self.timeouts[len(self.steps)] = before.turn
        if not self.seats[before.turn].bot:
            self.thwarted_step = len(self.steps) if _is_thwarted(before, step, self.state) else None
        self.log.append(step_words(before, step, self.state, late))
        self.marks, self._since = step_marks(before, step, self.state), time.monotonic()
        if not self.due:
            self._tell_of_the_end()
            self.close()

    def _tell_of_the_end(self) -> None:
        """Tell the bots that the game is over. The result stands, so a bot's fault is only logged."""
        for bot in {seat.bot for seat in self.seats if seat.bot}:
            try:
                bot.game_over(self.state, self._history)
            except AgentError as fault:
                self.log.append(str(fault))

    def record(self) -> Record:
        """Return the game so far. The record reveals the secret only once no throw is left."""
        return Record(
            self.rules,
            self._first,
            tuple(self.steps),
            earned_places(self.state),
            tuple(seat.label for seat in self.seats),
            commitment=self._dice.commitment,
            secret=None if self.due else self._dice.secret,
            opening=self._opening,
            timeouts=frozenset(self.timeouts),
        )

    def close(self) -> None:
        """Close the bots and let them go, since the game is kept for a while and a bot may be large."""
        bots = {seat.bot for seat in self.seats if seat.bot}
        self.seats = [seat._replace(bot=None) for seat in self.seats]
        self._history = []
        for bot in bots:
            bot.close()


class GameStore:
    """Keeps the latest games, and drops the one that was looked at longest ago. Each has its own lock."""

    def __init__(self) -> None:
        self._games: OrderedDict[str, tuple[LiveGame, threading.Lock]] = OrderedDict()
        self._lock = threading.Lock()  # guards `_games`; nothing slow happens under it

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
        """Give a game to this request alone, after making the move of a person who is late."""
        with self._lock:
            if key not in self._games:
                raise NotFound(f"there is no such game; the server keeps the last {MAX_GAMES} until it stops")
            self._games.move_to_end(key)
            game, lock = self._games[key]
        with lock:
            game.play_if_late()
            yield game

    def close(self) -> None:
        """Close all the games at once, even where a bot is thinking."""
        for game, _ in list(self._games.values()):
            game.close()
