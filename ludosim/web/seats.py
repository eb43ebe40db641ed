"""Who may sit at the board, and where they sit."""

import re
import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.agents.contract import Agent
from ludosim.game.drawing.colours import seat_colour
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import unique_label, unknown
from ludosim.plumbing.models import Model, between
from ludosim.report.wording import UNPRINTABLE
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules
from ludosim.web.bots import Bot, OfferedAgent

MAX_NAME_LETTERS = 30
_REST_OF_AN_EMOJI = re.compile(r"\u200d.|[\U0001f3fb-\U0001f3ff]")  # a part joined on, or a skin tone
_TAKES_NO_ROOM = ("Mn", "Me", "Cf")  # Unicode's categories of accents and unseen characters


def _checked_name(given: str) -> str:
    name = given.strip()
    if unfit := UNPRINTABLE.search(name):
        raise InputError(f"holds the character {unfit[0]!r}, which is not printable; remove it")
    categories = map(unicodedata.category, _REST_OF_AN_EMOJI.sub("", name))
    letters = sum(category not in _TAKES_NO_ROOM for category in categories)
    if letters > MAX_NAME_LETTERS:
        raise InputError(f"must be at most {MAX_NAME_LETTERS} characters, not {letters}; shorten it")
    return name


class SeatRequest(Model):
    """One player, as the page asks for it."""

    agent: str | None = None  # None for a person
    name: Annotated[str, AfterValidator(_checked_name)] = ""
    seat: Annotated[int, between(0, CORNERS - 1)] | None = None  # None to have it drawn


class Seat(NamedTuple):
    name: str
    named_agent: str | None  # the agent, if the seat has another name
    bot: Bot | None

    @property
    def label(self) -> str:
        """The seat's name in the record."""
        return f"{self.name} ({self.named_agent})" if self.named_agent else self.name


def offered_agents(named: Mapping[str, Agent]) -> dict[str, OfferedAgent]:
    """Return the agents that a request can choose from. A request's words are never loaded as an entry."""
    agents = dict(named)
    for name, versions in BUILT_INS.items():
        agents.setdefault(name, versions[-1].from_options({}))
    return {name: OfferedAgent(name, agent) for name, agent in agents.items()}


def unsuited_agents(rules: Rules, offered: Mapping[str, OfferedAgent]) -> dict[str, str]:
    """Return the reason why an agent cannot play under these rules, by its name."""
    reasons = {}
    for name, each in offered.items():
        try:
            each.agent.check_suits(rules)
        except InputError as error:
            reasons[name] = str(error)
    return reasons


def take_seats(
    rules: Rules, seat_requests: Sequence[SeatRequest], offered: Mapping[str, OfferedAgent]
) -> list[Seat]:
    """As in a match, an agent with several seats has one bot for them all."""
    if len(seat_requests) != rules.players:
        raise InputError(f"the rules have players={rules.players}; give that many, not {len(seat_requests)}")
    seats: list[Seat] = []
    bots: dict[str | None, Bot] = {}
    for seat_request in _in_seat_order(rules, seat_requests):
        agent = seat_request.agent
        if agent is not None and agent not in bots:
            if agent not in offered:
                raise unknown("agent", agent, offered)
            bots[agent] = offered[agent].new_bot(rules)
        name = unique_label(seat_request.name or agent or "person", [seat.name for seat in seats])
        seats.append(Seat(name, agent if seat_request.name else None, bots.get(agent)))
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
