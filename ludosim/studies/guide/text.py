"""The words that the guide's template has for figures. A conclusion needs intervals that allow it."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import pandas as pd

from ludosim.agents.builtin.expectimax import AnyExpectimax
from ludosim.agents.contract import Agent
from ludosim.arena.rows import wins_of_one_side
from ludosim.game.landmarks import landmark_words
from ludosim.report.wording import UNDEFINED, Row, listed, percent, with_interval
from ludosim.rules.board import START
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.rules import Rules
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import are_many
from ludosim.studies.guide.advice.findings import PERCENTAGE_POINTS

SELF_PLAY = "self-play"
STRETCHES = ("first third", "middle third", "last third")  # These are parts of the loop.
_MOST_NAMED = 4
_FEWEST_LANDINGS = 0.01  # A place counts as reached if one player lands there more often in a game.


def players_label(rules: Rules) -> str:
    return "teams" if rules.teams else f"{rules.players} players"


def other_player_setups(rules: Rules) -> dict[str, Rules]:
    """Return the same rules for two players, for four and for teams, by name, without `rules` itself."""
    setups = (
        rules.replace(players=count, teams=teams) for count, teams in ((2, False), (4, False), (4, True))
    )
    return {players_label(each): each for each in setups if each != rules}


def as_searcher(agent: Agent) -> AnyExpectimax:
    assert isinstance(agent, AnyExpectimax), "a guide's strong player searches"
    return agent


def has_no_choice(rules: Rules) -> bool:
    return rules.pieces == 1 and rules.dice == 1


def why_no_entering(rules: Rules) -> str:
    if rules.must_enter:
        return "entering is compulsory"
    if rules.pieces == 1:
        return "a player has one piece"
    if is_yard_unused(rules):
        return "no piece is ever in the yard"
    return "with several dice one throw can do both" if rules.dice > 1 else ""


def shelters(rules: Rules) -> list[str]:
    """Name the ways in which a piece on the loop can be safe."""
    exists = {"on a safe square": Geometry.of(rules).safe_squares, "in a pair": rules.pairs != "exposed"}
    return [shelter for shelter, does in exists.items() if does]


def places_safe_until_full(rules: Rules) -> list[int]:
    """List the rivals' safe starts under barriers, where a piece coming out onto a full start captures."""
    geometry = Geometry.of(rules)
    if rules.pairs != "barriers":
        return []
    starts = (START + start for start in geometry.starts[1:])
    return [place for place in starts if geometry.is_safe[place]]


def rows(table: pd.DataFrame, **keys: object) -> list[Row]:
    return [row for row in table.to_dict("records") if all(row[key] == keys[key] for key in keys)]


def row(table: pd.DataFrame, **keys: object) -> Row | None:
    return next(iter(rows(table, **keys)), None)


def match_rate(tables: Tables, match: str) -> Row:
    """Give the win rate of the first entry, which holds one side. Its bounds allow for undecided games."""
    standing, stats = rows(tables["standings"], match=match)[0], rows(tables["stats"], match=match)[0]
    return wins_of_one_side(standing, stats).rate().named("win_rate")


def self_play_stats(tables: Tables) -> pd.DataFrame:
    """Where many games were unfinished, a mean has no upper bound."""
    stats = tables["stats"][tables["stats"]["match"] == SELF_PLAY]
    cut_short = are_many(stats["unfinished"], stats["games"])
    return stats.assign(
        **{name: stats[name].mask(cut_short) for name in ("mean_rolls_high", "mean_captures_high")}
    )


def with_intervals(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Keep the rows that rest on enough games to have an interval."""
    return table[table[f"{name}_low"].notna()]


def amount(figures: Row | None, name: str, decimals: int = 1, **style: Any) -> str:
    """The guide gives no figure that lacks an interval."""
    if not figures or math.isnan(figures[f"{name}_low"]):
        return UNDEFINED
    return with_interval(figures, name, decimals, **style).replace("-", "\N{MINUS SIGN}")


def rate(figures: Row | None, name: str = "win_rate") -> str:
    return amount(figures, name, scale=100, unit="%")


def points(figures: Row | None, unit: str = PERCENTAGE_POINTS) -> str:
    return amount(figures, "gain", 2, scale=100, unit=unit, signed=True)


def span(risks: "pd.Series[float]") -> str:
    return " to ".join(dict.fromkeys(percent(risk, 1) for risk in (risks.min(), risks.max())))


def runs_of(distances: Iterable[int]) -> str:
    """Write distances as runs, such as "1 to 5 or 7"."""
    runs = [[each for _, each in run] for _, run in groupby(enumerate(distances), lambda at: at[1] - at[0])]
    return " or ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def reached_places(tables: Tables) -> list[int]:
    """List the places on which a player lands more than once in 100 games."""
    squares = tables["squares"]
    return list(squares["progress"][squares["landings"] > _FEWEST_LANDINGS])


def worth_where_reached(tables: Tables) -> pd.DataFrame:
    """Leave out the places that pieces hardly reach, since the evaluator has met next to no piece there."""
    pieces = with_intervals(tables["piece_worth"], "gain")
    return pieces[pieces["progress"].isin(reached_places(tables))]


def has_teamwork(rules: Rules, tables: Tables) -> bool:
    """The figures on teamwork are for a piece halfway round, so pieces must get that far."""
    is_reached = (Geometry.of(rules).turn_off + 1) // 2 in reached_places(tables)
    return is_reached and "teamwork" in tables and not with_intervals(tables["teamwork"], "gain").empty


def squares_named(rules: Rules, squares: Iterable[Row]) -> str:
    return listed(landmark_words(rules, place) for place in sorted(each["progress"] for each in squares))


def by_sign(figures: Row | None, gains: str, loses: str, unsure: str) -> str:
    if figures and figures["gain_low"] > 0:
        return gains
    return loses if figures and figures["gain_high"] < 0 else unsure


def above(one: Row | None, other: Row | None, name: str = "gain") -> bool:
    """Say whether one interval lies wholly above the other, a test that holds under any correlation."""
    return bool(one and other and one[f"{name}_low"] > other[f"{name}_high"])


def highest(table: pd.DataFrame, name: str) -> list[Row]:
    """Return the highest row and those that cannot be told from it, or none if that makes many or all."""
    ranked = sorted(rows(with_intervals(table, name)), key=lambda each: -each[name])
    leaders = [each for each in ranked if not above(ranked[0], each, name)]
    return leaders if len(leaders) <= min(_MOST_NAMED, len(ranked) - 1) else []


def lowest(table: pd.DataFrame, name: str) -> list[Row]:
    ends = {name: name, f"{name}_low": f"{name}_high", f"{name}_high": f"{name}_low"}
    negated = table.assign(**{f"minus_{new}": -table[old] for new, old in ends.items()})
    return highest(negated, f"minus_{name}")
