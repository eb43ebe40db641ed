"""Finding a handicap: every head start gets a few games, and those nearest to even get more."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ludosim.agents.loading.entries import Entry
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, play_matches
from ludosim.arena.result import MatchResult
from ludosim.game.state import State
from ludosim.plumbing.progress import progress_bar
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.plan import match_seed
from ludosim.stats.intervals import TAIL
from ludosim.studies.balance.rates import strong_wins
from ludosim.studies.handicap.head_starts import HeadStart, head_starts

# In each round: a candidate's share of the games that confirm the choice, and how many candidates go on.
_ROUNDS = ((1 / 100, 48), (1 / 25, 12), (1 / 5, 4), (1, 1))
_FEWEST_GAMES = 20
_PRICE_OF_COMPLEXITY = 0.005  # a head start must be so much nearer to even, for each thing to remember


@dataclass
class Pairing:
    """The first entry has seat 0, or its team, and the second has the rest."""

    entries: tuple[Entry, ...]
    rules: Rules
    seed: int
    max_rolls: int
    executor: Executor

    def play(self, purpose: str, starts: Sequence[State | None], games: int) -> list[MatchResult]:
        """Each purpose has dice of its own. Without a start, the players take turns in the seats."""
        matches = [
            Match(
                Fixture(
                    self.rules,
                    Lineup.of(self.entries, self.rules, rotate=start is None),
                    match_seed(self.seed, purpose, str(start)),
                    self.max_rolls,
                    start=start,
                ),
                games,
            )
            for start in starts
        ]
        with progress_bar() as on_progress:
            return play_matches(matches, self.executor, on_progress)

    def seats_of(self, entry: int) -> list[int]:
        (seating,) = Lineup.of(self.entries, self.rules, rotate=False).seatings
        return [seat for seat, each in enumerate(seating) if each == entry]


def best_head_start(pairing: Pairing, weaker: int, games: int) -> tuple[HeadStart, State]:
    starts = dict(head_starts(pairing.rules, pairing.seats_of(weaker)))
    even, left = Sides.of(pairing.rules).even_rate, list(starts)
    wins, played = dict.fromkeys(starts, 0.0), 0

    def cost(each: HeadStart) -> float:
        gap = abs(wins[each] / played - even)
        return math.inf if math.isnan(gap) else gap + _PRICE_OF_COMPLEXITY * each.complexity

    for number, (share, kept) in enumerate(_ROUNDS):
        if len(left) == 1:
            break
        count = max(round(share * games), _FEWEST_GAMES)
        results = pairing.play(f"round {number}", [starts[each] for each in left], count)
        for each, result in zip(left, results, strict=True):
            wins[each] += count * strong_wins(result, TAIL).value
        played += count
        # The few simple ones are not dropped on the rough figures of the first round.
        simple = [each for each in left if not (number or each.square)]
        left = list(dict.fromkeys([*sorted(left, key=cost)[:kept], *simple]))
    return left[0], starts[left[0]]
