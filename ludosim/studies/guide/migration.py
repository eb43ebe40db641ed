"""Guide folders in format 1, which ludosim 0.1.0 and 0.2.0 wrote."""

import pandas as pd

from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.runs.store.manifest import Manifest
from ludosim.runs.store.tables import terms_table

_EXAMPLE_COLUMNS = ["order", "position", "move", "other_move", "cost", "cost_low", "cost_high", "rollouts"]


def changed_measures(manifest: Manifest) -> str:
    return "the way that a guide values captures, counts danger and chooses examples"


def migrated_tables(manifest: Manifest, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The figures stay as they are, and get the words that say what they counted."""
    self_play = manifest.matches[0]
    rules = Rules(**self_play.rules)
    terms = {
        "origin": (
            f"This guide comes from games among bots, under ludosim {manifest.versions.ludosim}. "
            "A new one would value a capture with its rewards, and show typical examples."
        ),
        "danger": "a rival is 1 to 6 squares behind it",
        "example": (
            "is an extreme case of its rule, among the moves that the earlier rules leave. In most "
            "positions the rule matters far less"
        ),
        "home_rate": "get home before the game is decided, without being sent back",
        "capture": "before any extra throw or bonus",
        "distance": (
            "The evaluator judged each position as it stood, and takes a throw to reach six squares. "
            "Far is 13 to 18 squares away."
        ),
        "sent_back": "its start" if is_yard_unused(rules) else "the yard",
        "lead": "squares",
    }
    if self_play.agents["strong"].startswith("expectimax@1"):
        terms["origin"] += (
            " Its bots had learned only some common rules, and did not see a limit on turns, so under other "
            "rules trust the exact figures and the win rates more than the estimated gains."
        )
    if "examples" not in tables:  # 0.1.0 had no examples.
        terms["home_rate"] = (
            "get home without being sent back, leaving out those still travelling when the game is won"
        )
    return {"examples": pd.DataFrame(columns=_EXAMPLE_COLUMNS), **tables, "terms": terms_table(terms)}
