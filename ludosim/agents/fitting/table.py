"""Games of one side against a rival in all other seats, and the trial of the shipped weights."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from ludosim.agents.builtin.baselines import simple_policies
from ludosim.agents.builtin.weights_files import preset_of_weights, shipped_weights_for
from ludosim.agents.first_use import as_learned
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.first_run import compiling_advance
from ludosim.loop.game_loop import GameLoop
from ludosim.loop.games import deal, summarise
from ludosim.loop.policy import Policy, compiled_policies
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides, has_winner

_SEED = 0  # the same under all rules, so that rules which play alike get the same weights
_FIRST_GAME = 1 << 59  # far beyond the games of any match, so that no match has dice that were fitted to
_DEALS_IN_A_ROUND = 1 << 32
_DEALS_AT_ONCE = 8192
_MAX_ROLLS = 5_000
_COST_OF_DEALING = 30  # in throws of one die
_DEALS_TO_LEARN_THE_COST = 16

# A look is the work of one match. A close look is about 20,000 games of `classic`.
CLOSE_LOOK = 8_000_000
_LOOKS = (CLOSE_LOOK // 16, CLOSE_LOOK // 4, CLOSE_LOOK)
TRIAL_ROUND = 1
# Weights that lead the best simple player by this much seldom have more than a point to gain.
_AMPLE_LEAD = Fraction(3, 100)


def scoring(weights: Mapping[str, float]) -> Policy:
    return Policy(weights, random_ties=False)


class _Played(NamedTuple):
    wins_above_even: Fraction
    throws: int


class Table:
    """Measures leads. A deal is played once from each side on the same dice, so equals lead by exactly 0.

    Each round has dice of its own. `on_batch` is called often, and may raise to stop the play.
    """

    def __init__(self, rules: Rules, on_batch: Callable[[], object] = lambda: None) -> None:
        self._on_batch = on_batch
        self._rules, self._rulebook, self._sides = rules, compiled_rules(rules), Sides.of(rules)
        by_side = 1 - np.eye(self._sides.count, dtype=np.uint8)
        self._seatings = np.array([self._sides.seating(tuple(each)) for each in by_side])
        with compiling_advance(self._rulebook, None, scores=True):
            self._openings = openings(rules)

    def games_in(self, deals: int) -> int:
        return deals * self._sides.count

    def lead(self, player: Policy, rival: Policy, round_number: int, deals: int) -> Fraction:
        """Return the player's share of the wins, less an even share. A game with no winner counts as even."""
        first, ahead = round_number * _DEALS_IN_A_ROUND, Fraction(0)
        for done in range(0, deals, _DEALS_AT_ONCE):
            ahead += self._play(
                player, rival, first + done, min(deals - done, _DEALS_AT_ONCE)
            ).wins_above_even
        return ahead / self.games_in(deals)

    def lead_for(self, work: int, player: Policy, rival: Policy, round_number: int) -> Fraction:
        return self.lead(player, rival, round_number, self.deals_for(work, player, rival))

    def deals_for(self, work: int, player: Policy, rival: Policy) -> int:
        """Count the deals that take so much work, in throws of one die, since games vary in length."""
        throws = self._play(player, rival, 0, _DEALS_TO_LEARN_THE_COST).throws
        cost = throws * self._rules.dice**2 + self.games_in(_DEALS_TO_LEARN_THE_COST) * _COST_OF_DEALING
        return max(work * _DEALS_TO_LEARN_THE_COST // cost, 1)

    def _play(self, player: Policy, rival: Policy, first_deal: int, deals: int) -> _Played:
        self._on_batch()
        first, sides = _FIRST_GAME + first_deal, self._sides
        games = np.concatenate(
            [deal(self._rulebook, self._openings, each[None], _SEED, first, deals) for each in self._seatings]
        )
        loop = GameLoop(self._rulebook, compiled_policies([player, rival]), games)
        loop.play(np.arange(len(games)), _MAX_ROLLS, {})
        places = summarise(self._rules, games, 1, 0)["places"][:, : self._rules.players]
        parts = int(sides.parts_won_by(places, self._seatings.repeat(deals, axis=0) == 0).sum())
        even = Fraction(int(has_winner(places).sum()), sides.count)
        return _Played(Fraction(parts, sides.win_parts) - even, int(games["rolls"].sum()))


def tuned_for(rules: Rules) -> Rules:
    """Return the rules of the preset whose weights are shipped for these rules."""
    return as_learned(Rules.preset(preset_of_weights(rules)))


def shipped_weights_suit(rules: Rules) -> bool:
    """Shipped weights suit if their lead is ample, or half of the lead under their own preset.

    Some presets leave only a small lead, and rules that play as a preset does must keep its weights.
    """
    lead = _lead_of_shipped(rules)
    return lead >= _AMPLE_LEAD or 2 * lead >= _lead_under_preset(tuned_for(rules))


def _lead_of_shipped(rules: Rules) -> Fraction:
    """Measure the lead of the shipped weights over the best simple player."""
    table, shipped = Table(rules), scoring(shipped_weights_for(rules))
    return min(_lead(table, shipped, rival) for rival in simple_policies())


def _lead(table: Table, player: Policy, rival: Policy) -> Fraction:
    """Measure a lead with more and more games, but stop once it is plainly ample."""
    for work in _LOOKS:
        deals = table.deals_for(work, player, rival)
        lead = table.lead(player, rival, TRIAL_ROUND, deals)
        # A game's result has a standard deviation of at most a half, so this is three standard errors.
        if lead > _AMPLE_LEAD and 4 * (lead - _AMPLE_LEAD) ** 2 * table.games_in(deals) >= 9:
            break
    return lead


_lead_under_preset = cache(_lead_of_shipped)
