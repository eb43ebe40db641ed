"""Any agent on the program's side of the protocol, for `ludosim bot`."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import BinaryIO

import numpy as np

from ludosim.agents.contract import Place
from ludosim.agents.loading.entries import Entry
from ludosim.agents.plugins.protocol import (
    MAX_LINE_BYTES,
    PROTOCOL,
    Fields,
    field,
    read_move,
    read_state,
    state_fields,
    without_nulls,
)
from ludosim.agents.plugins.worker_pool import hosted
from ludosim.arena.lone_agent import LoneAgent
from ludosim.arena.options import MAX_SEED
from ludosim.game.layout_checks import listed
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import whole_number
from ludosim.plumbing.notices import log
from ludosim.rules.rules import Rules, as_rules


def answers(entry: Entry, messages: BinaryIO) -> Iterator[Fields]:
    """Each as soon as its message has been read, until `end` or the end of the input."""
    needs_a_worker = entry.agent.place is Place.WORKER
    with hosted(partial(_Bot, entry), needs_a_worker) as ask, ExitStack() as cleanup:
        if not needs_a_worker:
            cleanup.callback(ask, _Bot.close)
        for number, line in enumerate(iter(partial(messages.readline, MAX_LINE_BYTES + 1), b""), 1):
            if not line.strip():
                continue
            with located(f"line {number}"):
                if (kind := field(message := _parsed(line), "type")) == "end":
                    return
                answer = ask(_Bot.answer, str(kind), message)
            if answer is not None:
                yield answer


def _parsed(line: bytes) -> Fields:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"it is longer than the limit of {MAX_LINE_BYTES:,} bytes")
    try:
        return without_nulls(json.loads(line))  # type: ignore[no-any-return]
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON ({error}); send one object on each line") from None


class _Bot:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._seated: LoneAgent | None = None
        self._history: list[tuple[State, Step]] = []
        self._expected: State | None = None  # after the last step that was observed

    @property
    def _agent(self) -> LoneAgent:
        if not self._seated:
            raise InputError('the rules are not known yet; begin with a message of the type "hello"')
        return self._seated

    def answer(self, kind: str, message: Fields) -> Fields | None:
        """A type that it does not know is ignored, as the protocol asks."""
        handlers: dict[str, Callable[[Fields], Fields | None]] = {
            "hello": self._hello,
            "new_game": self._new_game,
            "decide": self._decide,
            "observe": self._observe,
            "game_over": self._game_over,
        }
        return handlers[kind](message) if kind in handlers else None

    def close(self) -> None:
        if self._seated:
            self._seated.close()

    def _hello(self, message: Fields) -> Fields:
        if message.get("protocol", PROTOCOL) != PROTOCOL:
            raise InputError(f"this ludosim speaks protocol {PROTOCOL}, not {message['protocol']!r:.200}")
        given = field(message, "rules")
        with located("rules"):
            rules = Rules(**without_nulls(given)) if isinstance(given, Mapping) else as_rules(given)
        self.close()
        self._seated = LoneAgent(self._entry, rules, seed=0)
        for words in self._entry.agent.warnings(rules):
            log.warning(words)
        self._history, self._expected = [], None
        return {"protocol": PROTOCOL} | ({"observe": True} if self._seated.observes() else {})

    def _new_game(self, message: Fields) -> None:
        self._agent.new_game()
        self._history, self._expected = [], None

    def _decide(self, message: Fields) -> Fields:
        number, state, offered = message.get("id"), self._state(message), field(message, "moves")
        if not state.moves:
            raise InputError(f"state: the rules allow no move in it, and it would go on as '{state}'")
        with located("seed"):
            seed = whole_number(message["seed"], 0, MAX_SEED) if "seed" in message else None
        with located("moves"):
            indices = _indices_of(offered, state)
        move = self._agent.choose(state, self._history, np.random.default_rng(seed))
        return {"id": number, "move": indices[move]}

    def _observe(self, message: Fields) -> Fields:
        state = self._state(message)
        if "throw" in message:
            with located("throw"):
                faces = tuple(listed(message["throw"]))
                self._expected = state.roll(*faces)
            self._history.append((state, faces))
        else:
            with located("move"):
                move = _move_of(field(message, "move"), state)
            self._expected = state.play(move)
            self._history.append((state, move))
        return {}

    def _game_over(self, message: Fields) -> Fields:
        self._agent.game_over(self._state(message), self._history)
        return {}

    def _state(self, message: Fields) -> State:
        """The state that was followed, if it fits, since that has what a message leaves out."""
        rules, given = self._agent.rules, without_nulls(field(message, "state"))
        if self._expected and without_nulls(json.loads(json.dumps(state_fields(self._expected)))) == given:
            return self._expected
        with located("state"):
            return read_state(rules, given)


def _indices_of(offered: object, state: State) -> dict[Move | None, int]:
    """Where each legal move first comes in the app's list."""
    indices: dict[Move | None, int] = {}
    for index, fields in enumerate(listed(offered)):
        indices.setdefault(read_move(state, fields), index)
    for move in state.moves:
        if move not in indices:
            raise InputError(
                f"{move} is missing, though the rules allow it in '{state}'; check the rules in hello"
            )
    return indices


def _move_of(fields: object, state: State) -> Move:
    if not (move := read_move(state, fields)):
        raise InputError(f"the rules do not allow it in '{state}'; check the rules in hello")
    return move
