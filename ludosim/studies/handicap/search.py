"""Finding a handicap: every head start gets a few games, and those nearest to even get more."""

import math
from collections.abc import Collection, Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import DEFAULT_GAMES_IF_SLOW, Match
from ludosim.arena.result import MatchResult
from ludosim.game.landmarks import landmark_words
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.report.wording import counted, listed
from ludosim.rules.board import START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, pieces_needed
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.plan import AgentLoader, Key, Stages, match_seed
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.skill import strong_wins
from ludosim.studies.handicap.options import HandicapOptions

# A match's variant says what it is for, and its name is its head start in words.
UNAIDED, CONFIRMING = Key("no handicap", "none"), "confirming"

_GAMES_BY_DICE = {1: 20_000, 2: 4_000, 3: 2_000}
# Each round gives a candidate this share of the confirming games, and lets so many candidates go on.
_ROUNDS = ((1 / 100, 48), (1 / 25, 12), (1 / 5, 4), (1, 1))
_FEWEST_GAMES = 20
_PRICE_OF_COMPLEXITY = 0.005  # A head start must be so much nearer to even, for each thing to remember.


class HeadStart(NamedTuple):
    home: int = 0  # So many pieces begin at home.
    out: int = 0  # These are on the start square, beyond those that the rules put there.
    square: int = 0  # One further piece stands here, unless this is 0.

    @property
    def complexity(self) -> int:
        """A square is harder to remember than a count of pieces."""
        return bool(self.home) + bool(self.out) + 2 * bool(self.square)

    def pieces(self, rules: Rules) -> list[int]:
        """Return one seat's places. The pieces that the head start moves come from the yard first."""
        homes = list(Geometry.of(rules).homes)[::-1] * rules.pieces  # A goal is filled from its end.
        placed = homes[: self.home] + ([self.square] if self.square else [])
        return [*placed, *[START] * (rules.start_out + self.out), *[YARD] * rules.pieces][: rules.pieces]

    def state(self, rules: Rules, seats: Collection[int]) -> State:
        """Give the head start to each of `seats`, of which the first throws first."""
        pieces = [(self if seat in seats else HeadStart()).pieces(rules) for seat in range(rules.players)]
        unlocked = [seat in seats and self._opens_the_lane(rules) for seat in range(rules.players)]
        return State.of(
            rules, pieces, turn=min(seats), unlocked=unlocked if rules.capture_to_unlock else None
        )

    def _opens_the_lane(self, rules: Rules) -> bool:
        return rules.capture_to_unlock and (self.home > 0 or self.square > Geometry.of(rules).turn_off)

    def words(self, rules: Rules) -> str:
        parts = [f"{counted(self.home, 'piece')} home"] if self.home else []
        if self.out:
            parts.append(f"{counted(self.pieces(rules).count(START), 'piece')} on the start square")
        if self.square:
            parts.append(f"a piece on {landmark_words(rules, self.square)}")
        if self._opens_the_lane(rules):
            parts.append("the lane open")
        return listed([*parts, "the first throw"])


def head_starts(rules: Rules, seats: Collection[int]) -> Iterator[tuple[HeadStart, State]]:
    """Yield every head start that the rules allow, the simplest first."""
    geometry, homes = Geometry.of(rules), range(pieces_needed(rules))
    squares = [place for place in range(START + 1, geometry.home_cell) if place not in geometry.homes]
    every = [HeadStart(home, out) for home, out in product(homes, range(rules.pieces + 1))]
    every += [HeadStart(home, square=square) for home, square in product(homes, squares)]
    seen: set[State] = set()
    for each in sorted(every, key=lambda each: each.complexity):
        with suppress(InputError):
            if (state := each.state(rules, seats)) not in seen and not state.over:
                seen.add(state)
                yield each, state


@dataclass
class _Pairing:
    """The first entry has seat 0, or its team, and the second has the rest."""

    entries: tuple[Entry, ...]
    rules: Rules
    seed: int
    max_rolls: int

    def match(self, purpose: str, start: State | None, games: int) -> Match:
        """Each match has dice of its own. Without a start, the players take turns in the seats."""
        lineup = Lineup.of(self.entries, self.rules, rotate=start is None)
        seed = match_seed(self.seed, purpose, str(start))
        return Match(Fixture(self.rules, lineup, seed, self.max_rolls, start=start), games)

    def seats_of(self, entry: int) -> list[int]:
        (seating,) = Lineup.of(self.entries, self.rules, rotate=False).seatings
        return [seat for seat, each in enumerate(seating) if each == entry]


def handicap_stages(
    options: HandicapOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> Stages:
    rules, entries = variants[BASE].rules, agents.load([options.strong, options.weak])
    pairing = _Pairing(entries, rules, seed, options.max_rolls)
    is_slow = any(agent.is_plug_in and agent.asks(rules) for _, agent in entries)
    games = options.games or (DEFAULT_GAMES_IF_SLOW if is_slow else _GAMES_BY_DICE[rules.dice])
    results = yield {UNAIDED: pairing.match(UNAIDED.variant, None, games)}
    before, even = strong_wins(results[UNAIDED], TAIL), Sides.of(rules).even_rate
    if math.isnan(before.value):
        raise InputError(f"no game had a winner within `max_rolls` ({options.max_rolls:,} throws); raise it")
    if before.low <= even <= before.high:  # No head start could be clearly nearer.
        return
    starts = dict(head_starts(rules, pairing.seats_of(0 if before.value < even else 1)))
    best = yield from _best_head_start(pairing, starts, games)
    yield {Key(CONFIRMING, best.words(rules)): pairing.match(CONFIRMING, starts[best], games)}


def _best_head_start(
    pairing: _Pairing, starts: Mapping[HeadStart, State], games: int
) -> Generator[dict[Key, Match], Mapping[Key, MatchResult], HeadStart]:
    even, left = Sides.of(pairing.rules).even_rate, list(starts)
    wins, played = dict.fromkeys(starts, 0.0), 0

    def cost(each: HeadStart) -> float:
        gap = abs(wins[each] / played - even)
        return math.inf if math.isnan(gap) else gap + _PRICE_OF_COMPLEXITY * each.complexity

    for number, (share, kept) in enumerate(_ROUNDS):
        if len(left) == 1:
            break
        count = max(round(share * games), _FEWEST_GAMES)
        keys = {each: Key(f"round {number}", each.words(pairing.rules)) for each in left}
        results = yield {
            key: pairing.match(key.variant, starts[each], count)._replace(is_screening=True)
            for each, key in keys.items()
        }
        for each, key in keys.items():
            wins[each] += count * strong_wins(results[key], TAIL).value
        played += count
        # The few simple ones are not dropped on the rough figures of the first round.
        simple = [each for each in left if not (number or each.square)]
        left = list(dict.fromkeys([*sorted(left, key=cost)[:kept], *simple]))
    return left[0]
