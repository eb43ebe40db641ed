"""`ludosim.skill`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ludosim.agents.builtin.baselines import SIMPLE_PLAYERS
from ludosim.agents.builtin.expectimax import DEFAULT_DEPTH
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS, Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match, MatchOptions, draw_seed, play_matches
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.progress import progress_bar
from ludosim.report.parts import Part
from ludosim.report.result import Result
from ludosim.rules.rules import Rules, as_rules
from ludosim.rules.sides import Sides
from ludosim.runs.plan import Key, match_seed
from ludosim.stats.intervals import TAIL, UNDEFINED, Estimate
from ludosim.studies.balance.rates import strong_wins
from ludosim.studies.balance.skill import best_player, contenders, contenders_games, skill_edge
from ludosim.studies.balance.wording import LEARNED
from ludosim.studies.skill.chance import dice_share, games_to_lead
from ludosim.studies.skill.output import CAUTION, skill_parts
from ludosim.studies.tournament.plan import tournament_matches
from ludosim.studies.tournament.tables import tournament_tables

_GAMES = {1: 40_000, 2: 8_000, 3: 4_000}  # by the number of dice
_WEAKER = {"random": "random", **SIMPLE_PLAYERS, "heuristic": "heuristic"}
_STRONG, _STRONGEST = "strong", "strongest"
_RATED = "rated"


@dataclass(frozen=True, repr=False, eq=False)
class SkillResult(Result):
    """What `ludosim.skill` returns. Each figure has its 95% bounds as `_low` and `_high`, or NaN for none.

    - `edge` is the best player's win rate against the best simple player, less an even share.
    - `best_player` and `best_simple` are those two players.
    - `dice_share` is the share of one game's result between those two that the dice explain.
    - `games_to_lead` is how many games it takes for the best player to have more wins than a given rival
      nine times in ten. It is NaN beyond 100,000.
    - `rating_spread` is the Elo points from `random` to the strongest player.
    - `ladder` has a row for each `player`, the weakest first, with its `rating`, the `strong_wins` against
      it, and the `dice_share` and `games_to_lead` of that pairing.
    - `rules`, `seed` and `warnings` are as in a match.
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
    seed: int
    warnings: tuple[str, ...]

    def _parts(self) -> Iterable[Part]:
        return skill_parts(self)

    def _json(self) -> dict[str, Any]:
        return vars(self) | {
            "ladder": self.ladder.to_dict("records"),
            "rules": str(self.rules),
            "caution": CAUTION,
        }


def skill(
    rules: Rules | str = "classic",
    *,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    device: str = "auto",
    max_rolls: int = DEFAULT_MAX_ROLLS,
) -> SkillResult:
    """Measure how far skill decides a game under some rules, and how far the dice do.

    The strong player, `expectimax:depth=1`, meets each weaker one in `games` games (40,000; fewer with
    several dice). A tournament of as many games rates them all. `expectimax` at depth 2 and with
    `learning=0`, and `heuristic`, meet the simple players too, and the `edge` is that of the best. The other
    arguments are those of `match`.

        ludosim.skill("playgridia", games=2000, seed=1).edge
    """
    rules = as_rules(rules)
    options = MatchOptions(games=games, seed=seed, jobs=jobs, device=device, max_rolls=max_rolls)
    seed, sides = draw_seed() if options.seed is None else options.seed, Sides.of(rules)
    matches = _matches(
        rules.replace(play_on=False), options.games or _GAMES[rules.dice], seed, options.max_rolls
    )
    with progress_bar() as on_progress:
        played = play_matches([*matches.values()], Executor(options.jobs, options.device), on_progress)
    results = dict(zip(matches, played, strict=True))
    rated = tournament_tables({key: each for key, each in results.items() if key.variant == _RATED})
    against = {label: results[Key(LEARNED, label)] for label in _WEAKER}
    against_simple = [
        each for key, each in results.items() if key.variant != _RATED and key.match in SIMPLE_PLAYERS
    ]
    edge, best = skill_edge(against_simple, TAIL), best_player(against_simple)
    rates = {label: strong_wins(results[Key(best, label)], TAIL).value for label in SIMPLE_PLAYERS}
    gaps = rated["win_matrix"].set_index(["agent", "opponent"])[
        ["rating_gap", "rating_gap_low", "rating_gap_high"]
    ]
    spread = Estimate(
        *gaps.loc[[(_STRONGEST if DEFAULT_DEPTH[rules.dice] > 1 else _STRONG, "random")]].iloc[0]
    )
    figures = (
        each._figures._replace(name=each.lineup)
        for key, each in results.items()
        if not matches[key].is_screening
    )
    warn_caller(warnings := result_warnings(figures))
    return SkillResult(
        **edge.named("edge"),
        best_player=best,
        best_simple=min(rates, key=rates.__getitem__),
        **_chance(Estimate(*(each + sides.even_rate for each in edge)), sides),
        **spread.named("rating_spread"),
        ladder=_ladder(rated["ratings"], against, sides),
        rules=rules,
        seed=seed,
        warnings=tuple(warnings),
    )


def _matches(rules: Rules, games: int, seed: int, max_rolls: int) -> dict[Key, Match]:
    deeper = {_STRONGEST: "expectimax"} if DEFAULT_DEPTH[rules.dice] > 1 else {}
    entries = {entry.label: entry for entry in load_entries({**_WEAKER, _STRONG: LEARNED, **deeper})}
    matches = tournament_matches([*entries.values()], {_RATED: rules}, seed, games, max_rolls)
    for player in load_entries({entry: entry for entry in (LEARNED, *contenders(rules))}):
        is_contender, own_games = player.label != LEARNED, contenders_games(player.label, rules, games)
        for label in SIMPLE_PLAYERS if is_contender else _WEAKER:
            key, lineup = Key(player.label, label), Lineup.of((player, entries[label]), rules)
            fixture = Fixture(rules, lineup, match_seed(seed, *key), max_rolls)
            matches[key] = Match(fixture, own_games, is_screening=is_contender)
    return matches


def _chance(rate: Estimate, sides: Sides) -> dict[str, float]:
    figures = dice_share(rate, sides.count).named("dice_share") | games_to_lead(rate, sides.count).named(
        "games_to_lead"
    )
    return {name: value if math.isfinite(value) else math.nan for name, value in figures.items()}


def _ladder(ratings: pd.DataFrame, against: Mapping[str, MatchResult], sides: Sides) -> pd.DataFrame:
    rows = []
    for row in reversed(ratings.to_dict("records")):
        rate = strong_wins(against[row["agent"]], TAIL) if row["agent"] in against else UNDEFINED
        rating = Estimate(row["rating"], row["rating_low"], row["rating_high"])
        rows.append(
            {
                "player": row["agent"],
                **rating.named("rating"),
                **rate.named("strong_wins"),
                **_chance(rate, sides),
            }
        )
    return pd.DataFrame(rows)
