"""The kind `guide`: its matches, its tables, and the words for what those tables count."""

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
from ludosim.plumbing.options import public_function
from ludosim.report.wording import listed
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides
from ludosim.runs.config.variants import BASE, Variant
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.plan import AgentLoader, Key
from ludosim.runs.run import run_study
from ludosim.runs.store.tables import Tables, terms_table
from ludosim.studies.guide import exact
from ludosim.studies.guide.advice.plan import advice_matches
from ludosim.studies.guide.advice.verdicts import advice_table
from ludosim.studies.guide.examples import choose_order, edge_kept, examples_table
from ludosim.studies.guide.options import GuideOptions
from ludosim.studies.guide.text import SELF_PLAY, as_searcher, other_player_setups
from ludosim.studies.guide.watching import lead_for_a_piece_home, watched_tables
from ludosim.studies.guide.worth import far_squares

DEFAULT_GAMES = 20_000
STRONG = "strong=expectimax:depth=1"
_OPPONENTS = ("random", "mixed")
_OTHER_SETUPS_SHARE = 4  # The other numbers of players get one game in so many.


def guide_matches(
    options: GuideOptions, variants: Mapping[str, Variant], seed: int, agents: AgentLoader
) -> dict[Key, Match]:
    rules, games = variants[BASE].rules, options.games or DEFAULT_GAMES
    strong = as_searcher(agents.load(STRONG)[0].agent)
    learn_all(strong.recipes(rules), agents.jobs)  # Learning at first use would take all the cores.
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
        # Each match has dice of its own, since the intervals take the matches to be independent.
        fixture = Fixture(own_rules, Lineup.of(entries, own_rules), seed ^ number, options.max_rolls)
        matches[Key(variant, name)] = Match(fixture, count)
    claims = [agents.base / path for path in options.claim]
    return matches | advice_matches(rules, seed, options.games, options.max_rolls, claims, agents.versions)


def guide_tables(results: Mapping[Key, MatchResult], options: GuideOptions) -> Tables:
    cores = options.jobs or joblib.cpu_count()
    self_play, duel = results[Key(BASE, SELF_PLAY)], results[Key(BASE, "thumb vs strong")]
    thumb = next(agent for _, agent in duel._fixture.lineup.entries if isinstance(agent, Thumb))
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
        "terms": terms_table(_terms(rules)),
    }


def _rules_of_thumb(thumb: Thumb) -> pd.DataFrame:
    rows = [(name, RULES_OF_THUMB[name].words.format(reach=thumb.reach)) for name in thumb.names]
    rows.append(("", LAST_RESORT.words))
    numbered = [(order, *row) for order, row in enumerate(rows, 1)]
    return pd.DataFrame(numbered, columns=["order", "name", "rule"])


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


def _terms(rules: Rules) -> dict[str, str]:
    far, for_home = far_squares(rules), lead_for_a_piece_home(rules)
    return {
        "origin": "This guide comes from games among bots.",
        "danger": _danger(rules),
        "example": "is a typical case of its rule",
        "home_rate": "get home before the game is decided, without being sent back",
        "capture": f"{_rewards(rules)}against the same move with nobody captured",
        "distance": (
            "One round was played, and the evaluator judged its outcome. "
            f"Far is {far[0]} to {far[-1]} squares away."
        ),
        "sent_back": "its start" if rules.captured_to == "start" else "the yard",
        "lead": f"squares, with {for_home} more for each piece home" if for_home else "squares",
    }


def _danger(rules: Rules) -> str:
    geometry = Geometry.of(rules)
    words = f"a rival is 1 to {longest_throw(rules)} squares behind it"
    starts_are_safe = set(geometry.starts) <= set(geometry.safe_squares)
    if starts_are_safe or is_yard_unused(rules):
        return words
    return f"{words}, or could come out onto its square"


def _rewards(rules: Rules) -> str:
    earned = {
        f"its bonus of {rules.capture_bonus} squares": rules.capture_bonus,
        "its extra throw": rules.capture_rolls_again,
        "the captor's way home": rules.captor_goes_home,
        "the lane that it may open": rules.capture_to_unlock,
    }
    words = listed(reward for reward, is_earned in earned.items() if is_earned)
    return f"with {words}, " if words else ""


KIND = Kind(guide_matches, guide_tables)


@public_function(GuideOptions)
def guide(options: GuideOptions) -> Run:
    """Write a strategy guide for any rules, and return the `Run` that has its figures.

    The guide is guide.html and guide.md in the run's `folder`.

        run = ludosim.guide(ludosim.Rules(players=2), games=1000, seed=1)
        run.advice
    """
    return run_study(options)
