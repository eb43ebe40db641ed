"""Whether two sets of rules give the same games. Fields can cancel out in too many ways to list them."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from ludosim.agents.builtin.simple_players import simple_policies
from ludosim.agents.first_use import as_learned
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.game_loop import GameLoop
from ludosim.loop.games import deal, summarise
from ludosim.loop.policy import compiled_policies
from ludosim.rules.rules import RefusedCombination, Rules, changes_between

_SEED = 0
_LOOKS = (64, 8192)  # games; the first is enough to tell most rules apart
_MAX_ROLLS = 1_000


def without_idle_changes(rules: Rules, base: Rules) -> Rules:
    """With the value of `base` in each field where that changes none of thousands of games."""
    for field in changes_between(base, rules):
        with suppress(RefusedCombination):
            simpler = as_learned(rules.replace(**{field: getattr(base, field)}))
            if all(_outcomes(simpler, games) == _outcomes(rules, games) for games in _LOOKS):
                rules = simpler
    return rules


@lru_cache(maxsize=16)
def _outcomes(rules: Rules, count: int) -> bytes:
    """Of games among the simple players, whose styles differ enough to meet every rule."""
    rulebook, policies = compiled_rules(rules), simple_policies()
    seatings = (np.arange(len(policies))[:, None] + np.arange(rules.players)) % len(policies)
    games = deal(rulebook, openings(rules), seatings.astype(np.uint8), _SEED, 0, count)
    GameLoop(rulebook, compiled_policies(policies), games).play(np.arange(count), _MAX_ROLLS, {})
    summaries = summarise(rules, games, 1, 0)
    return b"".join(each.tobytes() for each in (summaries["places"] == 1, games["rolls"], games["captures"]))
