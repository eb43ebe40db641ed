"""Win rates with the luck of the dice taken out, as a control variate.

A throw's luck has a mean of exactly zero, whatever the agents do and however poor the evaluator is. The sum
of the luck up to the first finisher does too, so taking it from a result leaves the result's mean unchanged.
"""

import math
from collections import defaultdict, deque
from functools import cached_property

import numpy as np

from ludosim.agents.builtin.expectimax import Expectimax, Expectimax2
from ludosim.arena.fixture import EACH_GAME, Fixture
from ludosim.arena.luck.estimator import UNIT, BySeat, WinEstimator, opening_luck, play_for_luck
from ludosim.arena.runner import GameRunner
from ludosim.arena.tally import Tally
from ludosim.engine.packed import PackedPositions
from ludosim.loop.game_loop import Indices, Slots
from ludosim.loop.games import Summaries
from ludosim.rules.sides import Sides
from ludosim.stats.intervals import UNDEFINED, Estimate, Trials, allowing_for_rare_games
from ludosim.stats.ratios import Ratio

_JUDGES = {kind.version: kind(depth=1) for kind in (Expectimax2, Expectimax)}


class LuckRunner(GameRunner):
    """Notes the deciders' answers, so that the games can be gone through again without asking anyone."""

    @cached_property
    def _noted(self) -> defaultdict[int, deque[int]]:
        return defaultdict(deque)

    def _decide(self, entry: int, positions: PackedPositions, games: Indices) -> Slots:
        slots = super()._decide(entry, positions, games)
        for game, slot in zip(games.tolist(), slots.tolist(), strict=True):
            self._noted[game - self._start].append(slot)
        return slots

    def _as_noted(self, positions: PackedPositions, waiting: Indices) -> Slots:
        return np.array([self._noted[index].popleft() for index in waiting.tolist()], np.uint8)

    @cached_property
    def luck(self) -> BySeat:
        """The luck of each game by seat, in units of UNIT. Read it once the games have been played."""
        fixture, games = self._fixture, self._fixture.deal(self._start, len(self._games))
        estimator = WinEstimator(fixture.rules, _JUDGES[fixture.judge_version])
        deciders = dict.fromkeys(self._deciders, self._as_noted)
        luck = play_for_luck(estimator, self._policies, games, deciders, fixture.max_rolls)
        if not fixture.start:  # a given start has no opening draw
            luck += opening_luck(estimator)[games["first"]]
        return luck

    def tally(self, summaries: Summaries) -> Tally:
        tally = super().tally(summaries)
        add_luck(tally, self._fixture, summaries, self.luck)
        return tally


def add_luck(tally: Tally, fixture: Fixture, summaries: Summaries, luck: BySeat) -> None:
    """Give the tally of these games its `luck`: sums by entry and name, in units of UNIT."""
    sides = Sides.of(fixture.rules)
    won = sides.parts_won(summaries["places"][:, : fixture.rules.players])
    results = won * (UNIT // sides.win_parts) - luck
    entries, decided = np.array(fixture.lineup.seatings)[summaries["seating"]], won.any(axis=1)
    for entry in range(len(fixture.lineup.entries)):
        own = (results * (entries == entry)).sum(axis=1).astype(object)  # Their squares pass 64 bits.
        tally.luck[entry, "results"], tally.luck[entry, "squares"] = own.sum(), own @ own
        tally.luck[entry, "cubes"] = (own * own) @ own
        tally.luck[entry, "decided"] = own[decided].sum()
    if EACH_GAME in fixture.further_counts:
        tally.luck_by_game.extend(sides.sum_over_sides(luck, entries == 0).tolist())


def luck_adjusted_rate(
    fixture: Fixture, tally: Tally, entry: int, plain_rate: float, wins: Trials
) -> tuple[Estimate, float]:
    """Return an entry's adjusted win rate, and how many times fewer games it needs than the plain rate.

    Like the plain rate, it is wins for each game with a winner. But the luck of all games is taken out,
    since only that has a mean of zero. The interval is that of a ratio, by the delta method.
    """
    sums, rate, saving = tally.luck, UNDEFINED, math.nan
    decided, win_share = wins.games, wins.rate().value
    if len(fixture.lineup.entries) == 1:
        rate = Estimate(*[plain_rate] * 3)  # an entry that plays itself wins every game
    elif decided:
        results, squares, if_decided = (sums[entry, name] for name in ("results", "squares", "decided"))
        whole = UNIT * fixture.lineup.seats_held(entry)  # what a game with a winner adds below the line
        ratio = Ratio(tally.games, results, whole * decided, squares, whole * if_decided, whole**2 * decided)
        highest_rate = min(Sides.of(fixture.rules).size / fixture.lineup.seats_held(entry), 1)
        skew = _skew(tally, entry) * tally.games / ratio.bottom
        rate = allowing_for_rare_games(ratio.interval(), decided, skew, 0.0, float(highest_rate))
        if ratio.variance and 0 < win_share < 1:
            plain_variance = plain_rate**2 * (1 / win_share - 1) / decided * wins.dispersion
            saving = plain_variance * tally.games / (tally.games - 1) / ratio.variance
    return rate, saving


def _skew(tally: Tally, entry: int) -> float:
    """Divide the third central moment of an entry's results by their variance, exactly in whole numbers."""
    games = tally.games
    results, squares, cubes = (tally.luck[entry, name] for name in ("results", "squares", "cubes"))
    spread = games * squares - results**2
    return (games**2 * cubes - 3 * games * results * squares + 2 * results**3) / (games * spread or math.inf)
