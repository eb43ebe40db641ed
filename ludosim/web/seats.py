"""Who may sit at the board, where they sit, and how an agent is asked for one move."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.agents.contract import Agent, Questions
from ludosim.agents.loading.entries import Entry
from ludosim.agents.plugins.user_code import within
from ludosim.arena.faults.watchdog import fault_words
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import draw_seed
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import Positions
from ludosim.engine.rulebook import compiled_rules
from ludosim.errors import AgentError, InputError
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.move import Move
from ludosim.game.state import State
from ludosim.inputs import Model, between, unique_label, unknown
from ludosim.loop.game_loop import GameLoop, Indices, Slots
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules

MAX_NAME_LETTERS = 30


def _checked_name(name: str) -> str:
    if len(name) > MAX_NAME_LETTERS or not name.isprintable():
        raise InputError(f"must be at most {MAX_NAME_LETTERS} printable characters; shorten it")
    return name.strip()


class SeatRequest(Model):
    """One player, as the page asks for it."""

    agent: str | None = None  # None for a person
    name: Annotated[str, AfterValidator(_checked_name)] = ""
    seat: Annotated[int, between(0, CORNERS - 1)] | None = None  # None to have it drawn


class Seat(NamedTuple):
    name: str
    bot: "Bot | None"


def offered_agents(rules: Rules, named: Mapping[str, Agent]) -> dict[str, Agent]:
    """All that a request can choose from. Its words are looked up here and never loaded."""
    offered = dict(named)
    for name, versions in BUILT_INS.items():
        with suppress(InputError):
            agent = versions[-1].from_options({})
            agent.check_suits(rules)
            offered.setdefault(name, agent)
    return offered


def take_seats(
    rules: Rules, seat_requests: Sequence[SeatRequest], offered: Mapping[str, Agent]
) -> list[Seat]:
    if len(seat_requests) != rules.players:
        raise InputError(f"the rules have players={rules.players}; give that many, not {len(seat_requests)}")
    seats: list[Seat] = []
    for seat_request in _in_seat_order(rules, seat_requests):
        agent = seat_request.agent
        if agent is not None and agent not in offered:
            raise unknown("agent", agent, offered)
        name = unique_label(seat_request.name or agent or "person", [seat.name for seat in seats])
        seats.append(Seat(name, None if agent is None else Bot(offered[agent], rules, name)))
    return seats


def _in_seat_order(rules: Rules, seat_requests: Sequence[SeatRequest]) -> list[SeatRequest]:
    chosen: dict[int, SeatRequest] = {}
    for seat_request in seat_requests:
        if seat_request.seat is None:
            continue
        if seat_request.seat >= rules.players:
            raise InputError(f"there is no seat {seat_request.seat}; seats go from 0 to {rules.players - 1}")
        if seat_request.seat in chosen:
            raise InputError(f"two players chose {seat_colour(rules, seat_request.seat).name}; change one")
        chosen[seat_request.seat] = seat_request
    others = [seat_request for seat_request in seat_requests if seat_request.seat is None]
    secrets.SystemRandom().shuffle(others)
    return [chosen[seat] if seat in chosen else others.pop() for seat in range(rules.players)]


class Bot:
    """An agent in one seat of one game. It plays as in a match: by a step of the same loop.

    Its seed has nothing to do with the game's secret, so it can learn nothing of the dice.
    """

    def __init__(self, agent: Agent, rules: Rules, name: str) -> None:
        fixture = Fixture(rules, Lineup.of((Entry(name, agent),), rules), draw_seed())
        self._name, self._is_plug_in, self._seconds = name, agent.is_plug_in, fixture.seconds_until_hung
        self._decider, self._has_begun = fixture.new_deciders().get(0), False
        self._games = fixture.deal(0, 1)
        self._loop = GameLoop(compiled_rules(rules), fixture.compiled_policies(), self._games)
        agent.warm_up(rules)

    @property
    def timeouts(self) -> int:
        return self._decider.timeouts if self._decider else 0

    def choose(self, state: State) -> Move:
        self._games["position"] = state._position
        steps = self._loop.step_by_step(0, {0: partial(self._ask, state)})
        slot = next(game["slot"] for game in steps if game["slot"] != NO_SLOT)
        return next(move for move in state.moves if state._slot_of(move) == slot)

    def _ask(self, state: State, positions: Positions, games: Indices) -> Slots:
        decide = partial(self._decide, Questions(positions, games))
        if not self._is_plug_in:
            return decide()
        try:
            return within(self._seconds, decide)
        except (Exception, SystemExit) as error:
            self.close()
            raise AgentError(f"{self._name} {fault_words(error, self._seconds)}\nat '{state}'") from error

    def _decide(self, questions: Questions) -> Slots:
        assert self._decider
        if not self._has_begun:
            self._decider.begin(0)
            self._has_begun = True
        return self._decider.decide(questions)

    def close(self) -> None:
        self._has_begun = False
        if self._decider:
            self._decider.close()
