"""The kind `skill`: the matches that measure skill, and the figures that follow from them."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS
from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.report.parts import Part
from ludosim.rules.rules import Rules, read_rules
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant, base_rules
from ludosim.runs.kind import Kind
from ludosim.runs.plan import AgentLoader, Key
from ludosim.runs.store.tables import Tables
from ludosim.runs.study import StudyResult, play_study
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate
from ludosim.studies.balance.measures import fixture_to_measure
from ludosim.studies.balance.skill import best_player, contenders, skill_edge, strong_wins
from ludosim.studies.balance.wording import LEARNED
from ludosim.studies.skill.chance import dice_share, games_to_lead
from ludosim.studies.skill.options import SkillOptions
from ludosim.studies.skill.output import CAUTION, skill_parts
from ludosim.studies.tournament.kind import tournament_matches
from ludosim.studies.tournament.tables import tournament_tables

_GAMES_BY_DICE = {1: 40_000, 2: 8_000, 3: 4_000}
_WEAKER = {"random": "random", **SIMPLE_PLAYERS, "heuristic": "heuristic"}
_STRONG, _STRONGEST = "strong", "strongest"
_RATED = "rated"


def skill_matches(
    options: SkillOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    """The ratings' matches have the variant "rated". Every other match has its player as its variant."""
    rules = variants[BASE].rules.replace(play_on=False)
    games = options.games or _GAMES_BY_DICE[rules.dice]
    deeper = {_STRONGEST: "expectimax"} if DEFAULT_DEPTH[rules.dice] > 1 else {}
    entries = {entry.label: entry for entry in agents.load({**_WEAKER, _STRONG: LEARNED, **deeper})}
    matches = tournament_matches([*entries.values()], {_RATED: rules}, seed, games, options.max_rolls)
    players = {LEARNED: games, **contenders(rules, games)}
    for player in agents.load({entry: entry for entry in players}):
        is_contender = player.label != LEARNED
        for label in SIMPLE_PLAYERS if is_contender else _WEAKER:
            key = Key(player.label, label)
            fixture = fixture_to_measure(key, rules, [player, entries[label]], seed, options.max_rolls)
            matches[key] = Match(fixture, players[player.label], is_screening=is_contender)
    return matches


def skill_tables(results: Mapping[Key, MatchResult], options: SkillOptions) -> Tables:
    """The table `skill` has one row, and `ladder` has a row for each player."""
    rules = base_rules(options)
    sides = Sides.of(rules)
    rated = tournament_tables({key: each for key, each in results.items() if key.variant == _RATED})
    against_simple = [
        each for key, each in results.items() if key.variant != _RATED and key.match in SIMPLE_PLAYERS
    ]
    edge, best = skill_edge(against_simple, TAIL), best_player(against_simple)
    rates = {label: strong_wins(results[Key(best, label)], TAIL).value for label in SIMPLE_PLAYERS}
    strongest = _STRONGEST if DEFAULT_DEPTH[rules.dice] > 1 else _STRONG
    gap = rated["win_matrix"].set_index(["agent", "opponent"]).loc[[(strongest, "random")]].iloc[0]
    figures = {
        **edge.named("edge"),
        "best_player": best,
        "best_simple": min(rates, key=rates.__getitem__),
        **_chance(Estimate(*(each + sides.even_rate for each in edge)), sides),
        **Estimate(gap["rating_gap"], gap["rating_gap_low"], gap["rating_gap_high"]).named("rating_spread"),
        "rules": str(rules),
    }
    against = {label: results[Key(LEARNED, label)] for label in _WEAKER}
    return {
        "skill": pd.DataFrame([figures]),
        "ladder": pd.DataFrame(_ladder(rated["ratings"], against, sides)),
    }


def _chance(rate: Estimate, sides: Sides) -> dict[str, float]:
    share, games = dice_share(rate, sides.count), games_to_lead(rate, sides.count)
    figures = share.named("dice_share") | games.named("games_to_lead")
    return {name: value if math.isfinite(value) else math.nan for name, value in figures.items()}


def _ladder(
    ratings: pd.DataFrame, against: Mapping[str, MatchResult], sides: Sides
) -> Iterator[dict[str, Any]]:
    for row in reversed(ratings.to_dict("records")):
        rate = strong_wins(against[row["agent"]], TAIL) if row["agent"] in against else UNDEFINED
        rating = Estimate(row["rating"], row["rating_low"], row["rating_high"]).named("rating")
        yield {"player": row["agent"], **rating, **rate.named("strong_wins"), **_chance(rate, sides)}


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
