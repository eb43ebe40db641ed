"""The kind `skill`, and `ludosim.skill`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules, read_rules
from ludosim.runs.kind import Kind
from ludosim.runs.study import StudyResult, play_study
from ludosim.studies.skill.figures import skill_matches, skill_tables
from ludosim.studies.skill.options import SkillOptions
from ludosim.studies.skill.output import CAUTION, skill_parts

KIND = Kind(skill_matches, skill_tables)


@dataclass(frozen=True, repr=False, eq=False)
class SkillResult(StudyResult):
    """What `ludosim.skill` returns. Each figure has its 95% bounds as `_low` and `_high`, or NaN for none.

    - `edge` is the best player's win rate against the best simple player, less an even share.
    - `best_player` and `best_simple` are those two players.
    - `dice_share` is the share of one game's result between those two that the dice explain.
    - `games_to_lead` is how many games it takes for the best player to have more wins than a given rival
      nine times in ten. It is NaN beyond 100,000.
    - `rating_spread` is the Elo points from `random` to the strongest player.
    - `ladder` has a row for each `player`, the weakest first, with its `rating`, the `strong_wins` against
      it, and the `dice_share` and `games_to_lead` of that pairing.
    """

    edge: float
    edge_low: float
    edge_high: float
    best_player: str
    best_simple: str
    dice_share: float
    dice_share_low: float
    dice_share_high: float
    games_to_lead: float
    games_to_lead_low: float
    games_to_lead_high: float
    rating_spread: float
    rating_spread_low: float
    rating_spread_high: float
    ladder: pd.DataFrame
    rules: Rules

    def _own_parts(self) -> Iterable[Part]:
        return skill_parts(self._json(), self.ladder)

    def _json(self) -> dict[str, Any]:
        own = {"ladder": self.ladder.to_dict("records"), "rules": str(self.rules), "caution": CAUTION}
        return super()._json() | own


@public_function(SkillOptions)
def skill(options: SkillOptions) -> SkillResult:
    """Measure how far skill decides a game under some rules, and how far the dice do.

    The strong player, `expectimax:depth=1`, meets each weaker one, and a tournament rates them all.
    `expectimax` at depth 2 and with `learning=0`, and `heuristic`, meet the simple players too. The `edge` is
    that of the best of those four.

        ludosim.skill("playgridia", games=2000, seed=1).edge
    """
    played = play_study(options)
    tables = skill_tables(played.results, options)
    figures: dict[Any, Any] = tables["skill"].to_dict("records")[0]
    figures["rules"] = read_rules(figures["rules"])
    warn_caller(warnings := played.faults())
    return SkillResult(
        **figures, ladder=tables["ladder"], seed=played.plan.seed, warnings=warnings, folder=played.folder
    )
