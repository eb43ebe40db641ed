"""A guide's matches, and its tables. The games that it watches follow from the self-play matches."""

from collections.abc import Iterator, Mapping
from typing import Any

import joblib
import pandas as pd

from ludosim.agents.builtin.rules_of_thumb import LAST_RESORT, RULES_OF_THUMB, Thumb
from ludosim.agents.first_use import learn_all
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.arena.rows import wins_of_one_side
from ludosim.features.move_arrays import longest_throw
from ludosim.rules.geometry import Geometry
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.plan import AgentLoader, Key
from ludosim.runs.store.tables import Tables, terms_table
from ludosim.studies.guide import exact
from ludosim.studies.guide.advice.plan import advice_matches
from ludosim.studies.guide.advice.verdicts import advice_table
from ludosim.studies.guide.examples import choose_order, edge_kept, examples_table
from ludosim.studies.guide.options import GuideOptions
from ludosim.studies.guide.terms import terms_of
from ludosim.studies.guide.text import SELF_PLAY, as_searcher, other_player_setups
from ludosim.studies.guide.watching import watched_tables

DEFAULT_GAMES = 20_000
STRONG = "strong=expectimax:depth=1"
_OPPONENTS = ("random", "mixed")
_OTHER_SETUPS_SHARE = 4  # they get one game in so many


def guide_matches(
    config: GuideOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    rules, games = variants[BASE].rules, config.games or DEFAULT_GAMES
    strong = as_searcher(agents.load(STRONG)[0].agent)
    learn_all(strong.recipes(rules), agents.jobs)  # or its first use would take all the cores
    thumb = f"thumb=thumb:order={choose_order(rules, strong)},reach={longest_throw(rules)}"
    planned = [(BASE, rules, [STRONG], games)]
    planned += [
        (*setup, [STRONG], -(-games // _OTHER_SETUPS_SHARE)) for setup in other_player_setups(rules).items()
    ]
    planned += [(BASE, rules, [player, rival], games) for rival in _OPPONENTS for player in (thumb, STRONG)]
    planned += [(BASE, rules, [thumb, STRONG], games)]
    matches = {}
    for number, (variant, own_rules, names, count) in enumerate(planned):
        entries = agents.load(names)
        name = " vs ".join(entry.label for entry in entries) if len(entries) > 1 else SELF_PLAY
        # Each has dice of its own, since the intervals take them to be independent.
        fixture = Fixture(own_rules, Lineup.of(entries, own_rules), seed ^ number, config.max_rolls)
        matches[Key(variant, name)] = Match(fixture, count)
    claims = [agents.base / path for path in config.claim]
    return matches | advice_matches(rules, seed, config.games, config.max_rolls, claims, agents.versions)


def guide_tables(results: Mapping[Key, MatchResult], options: GuideOptions) -> Tables:
    cores = options.jobs or joblib.cpu_count()
    self_play, thumb = results[Key(BASE, SELF_PLAY)], _thumb_in(results[Key(BASE, "thumb vs strong")])
    rules, player = self_play.rules, as_searcher(self_play._fixture.lineup.entries[0].agent)
    self_plays = {key.variant: result for key, result in results.items() if key.match == SELF_PLAY}
    tables = watched_tables(self_plays, cores)
    for name in ("squares", "piece_worth"):
        tables[name].insert(2, "safe", Geometry.of(rules).is_safe[tables[name]["progress"]])
    return {
        "rules_of_thumb": _rules_of_thumb(thumb),
        "examples": examples_table(rules, thumb, player, self_play.stats["games"], self_play.seed, cores),
        "edge_kept": pd.DataFrame(_edges(results)),
        "capture_risk": exact.capture_risk(rules),
        "throws_to_finish": exact.throws_to_finish(rules),
        **tables,
        "advice": advice_table(results, cores),
        "terms": terms_table(terms_of(rules)),
    }


def _thumb_in(played: MatchResult) -> Thumb:
    return next(agent for _, agent in played._fixture.lineup.entries if isinstance(agent, Thumb))


def _rules_of_thumb(thumb: Thumb) -> pd.DataFrame:
    rows = [(name, RULES_OF_THUMB[name].words.format(reach=thumb.reach)) for name in thumb.names]
    rows.append(("", LAST_RESORT.words))
    return pd.DataFrame(
        [(order, *row) for order, row in enumerate(rows, 1)], columns=["order", "name", "rule"]
    )


def _edges(results: Mapping[Key, MatchResult]) -> Iterator[dict[str, Any]]:
    for opponent in _OPPONENTS:
        played = [results[Key(BASE, f"{player} vs {opponent}")] for player in ("thumb", "strong")]
        thumb, strong = (wins_of_one_side(each._rows["standings"][0], each.stats) for each in played)
        yield {
            "opponent": opponent,
            **thumb.rate().named("thumb_rate"),
            **strong.rate().named("strong_rate"),
            **edge_kept(thumb, strong, Sides.of(played[0].rules).even_rate).named("kept"),
        }
