"""Whether the shipped weights suit some rules, by games against the simple players."""

from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ludosim.agents.builtin.simple_players import simple_policies
from ludosim.agents.builtin.weights_files import preset_of_weights, shipped_weights_for
from ludosim.agents.first_use import as_learned
from ludosim.agents.fitting.table import Table, scoring
from ludosim.loop.policy import Policy
from ludosim.rules.rules import Rules

# The work of a match with each simple player. A close look is about 20,000 games of `classic`.
QUICK_LOOK, CLOSE_LOOK = 500_000, 8_000_000
TRIAL_ROUND = 1
# Weights that lead the best simple player by this much seldom have more than a point to gain.
_AMPLE_LEAD = Fraction(3, 100)


class Look(NamedTuple):
    lead: Fraction
    games: int


def least_lead(table: Table, player: Policy, round_number: int, work: int) -> Look:
    """Over the simple players."""
    deals = [table.deals_for(work, player, rival) for rival in simple_policies()]
    return min(
        Look(table.lead(player, rival, round_number, count), table.games_in(count))
        for rival, count in zip(simple_policies(), deals, strict=True)
    )


def tuned_for(rules: Rules) -> Rules:
    """The preset whose weights are shipped for these rules."""
    return as_learned(Rules.preset(preset_of_weights(rules)))


def shipped_weights_suit(rules: Rules) -> bool:
    """If their lead is ample, or is half of what they have under their own preset.

    Some presets leave only a small lead, and rules that play as a preset does must keep its weights.
    """
    lead = _lead_of_shipped(rules)
    return lead >= _AMPLE_LEAD or 2 * lead >= _lead_under_preset(tuned_for(rules))


def _lead_of_shipped(rules: Rules) -> Fraction:
    table, shipped = Table(rules), scoring(shipped_weights_for(rules))
    quick = least_lead(table, shipped, TRIAL_ROUND, QUICK_LOOK)
    # A game's result has a standard deviation of at most a half, so this is three standard errors.
    if quick.lead > _AMPLE_LEAD and 4 * (quick.lead - _AMPLE_LEAD) ** 2 * quick.games >= 9:
        return quick.lead
    return least_lead(table, shipped, TRIAL_ROUND, CLOSE_LOOK).lead


_lead_under_preset = cache(_lead_of_shipped)
