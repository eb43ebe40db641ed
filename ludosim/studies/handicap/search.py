"""Finding a handicap: every head start gets a few games, and those nearest to even get more."""

import math
from collections.abc import Generator, Mapping
from dataclasses import dataclass

from ludosim.agents.loading.entries import Entry
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import DEFAULT_GAMES_IF_SLOW, Match
from ludosim.arena.result import MatchResult
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.plan import AgentLoader, Key, Stages, match_seed
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.rates import strong_wins
from ludosim.studies.handicap.head_starts import HeadStart, head_starts
from ludosim.studies.handicap.options import HandicapOptions

# A match's variant says what it is for, and its name is its head start in words.
UNAIDED, CONFIRMING = Key("no handicap", "none"), "confirming"

_GAMES = {1: 20_000, 2: 4_000, 3: 2_000}  # by the number of dice
# In each round: a candidate's share of the games that confirm the choice, and how many candidates go on.
_ROUNDS = ((1 / 100, 48), (1 / 25, 12), (1 / 5, 4), (1, 1))
_FEWEST_GAMES = 20
_PRICE_OF_COMPLEXITY = 0.005  # A head start must be so much nearer to even, for each thing to remember.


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
    games = options.games or (DEFAULT_GAMES_IF_SLOW if is_slow else _GAMES[rules.dice])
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
