"""Whether the shipped weights suit some rules, by games against the simple players."""

from fractions import Fraction
from functools import cache

from ludosim.agents.builtin.simple_players import simple_policies
from ludosim.agents.builtin.weights_files import preset_of_weights, shipped_weights_for
from ludosim.agents.first_use import as_learned
from ludosim.agents.fitting.table import Table, scoring
from ludosim.loop.policy import Policy
from ludosim.rules.rules import Rules

# The work of a match. A close look is about 20,000 games of `classic`.
CLOSE_LOOK = 8_000_000
_LOOKS = (CLOSE_LOOK // 16, CLOSE_LOOK // 4, CLOSE_LOOK)
TRIAL_ROUND = 1
# Weights that lead the best simple player by this much seldom have more than a point to gain.
_AMPLE_LEAD = Fraction(3, 100)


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
    """Over the best simple player."""
    table, shipped = Table(rules), scoring(shipped_weights_for(rules))
    return min(_lead(table, shipped, rival) for rival in simple_policies())


def _lead(table: Table, player: Policy, rival: Policy) -> Fraction:
    """It looks no closer once the lead is plainly ample."""
    for work in _LOOKS:
        deals = table.deals_for(work, player, rival)
        lead = table.lead(player, rival, TRIAL_ROUND, deals)
        # A game's result has a standard deviation of at most a half, so this is three standard errors.
        if lead > _AMPLE_LEAD and 4 * (lead - _AMPLE_LEAD) ** 2 * table.games_in(deals) >= 9:
            break
    return lead


_lead_under_preset = cache(_lead_of_shipped)
