"""The answer to "is it skill or chance?", in words."""

import math
from collections.abc import Iterator

import pandas as pd

from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.wording import UNDEFINED, Row, with_interval
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import read_rules
from ludosim.runs.store.tables import Tables
from ludosim.studies.skill.chance import MOST_GAMES

CAUTION = (
    "Each figure depends on who plays. Between equal players the dice decide everything, in any version of "
    "Ludo, and the wider the gap between the players, the less they decide. These players are bots, and "
    "people may be nearer together or further apart. This is no legal verdict: laws define games of skill in "
    "their own ways."
)


def parts(tables: Tables) -> Iterator[Part]:
    return skill_parts(tables["skill"].to_dict("records")[0], tables["ladder"])


def skill_parts(figures: Row, ladder: pd.DataFrame) -> Iterator[Part]:
    yield Heading(f"Skill or chance, in {game_in_words(read_rules(figures['rules']))}")
    columns: dict[str, Column] = {
        "Elo rating": lambda row: with_interval(row, "rating", 0),
        "Strong player wins": lambda row: _percent(row, "strong_wins"),
        "Dice explain": lambda row: _percent(row, "dice_share"),
        "Games to lead": _games,
    }
    yield Table(ladder, {"Player": "player"}, columns, name="ladder")
    yield from map(Paragraph, _sentences(figures))
    yield from ("", Paragraph(CAUTION), "")
    yield "Brackets give 95% intervals."


def _sentences(figures: Row) -> Iterator[str]:
    if math.isnan(figures["edge"]):
        yield "No game against a simple player had a winner, so nothing can be said. Raise max_rolls."
        return
    edge = with_interval(figures, "edge", 1, scale=100, unit=" points", signed=True)
    yield (
        f"The best player is {figures['best_player']}. Against the best simple player, "
        f"{figures['best_simple']}, its edge is {edge}."
    )
    yield f"In one game between those two, the dice explain {_percent(figures, 'dice_share')} of the result."
    if figures["edge_low"] > 0:
        yield f"It takes {_games(figures)} games for the best player to be ahead nine times in ten."
    else:
        yield "These games do not show that the strong player is the better of the two."
    if not math.isnan(figures["rating_spread"]):
        spread = with_interval(figures, "rating_spread", 0, unit=" Elo")
        yield f"From random to the strongest, the ratings spread over {spread}."
    yield (
        "An edge is a win rate less an even share. To be ahead is to have more wins than a given rival. "
        "Strong is expectimax at depth 1, and strongest at depth 2."
    )


def _percent(row: Row, name: str) -> str:
    return with_interval(row, name, 1, scale=100, unit="%").replace(UNDEFINED, "")


def _games(row: Row) -> str:
    if math.isnan(row["games_to_lead"]):
        return "" if math.isnan(row["dice_share"]) else f"over {MOST_GAMES:,}"
    is_sure = row["games_to_lead_low"] == row["games_to_lead_high"]
    return f"{row['games_to_lead']:,.0f}" if is_sure else with_interval(row, "games_to_lead", 0)
