"""Common advice, put to the test: plain sentences from the table of one set of rules."""

import math
from collections.abc import Mapping

import pandas as pd

from ludosim.report.parts import Findings
from ludosim.report.wording import Row, rate_with_interval, with_interval, with_margin

HELPS, HURTS, NO_DIFFERENCE, NOT_KNOWN = "helps", "hurts", "no difference", "not known yet"
NEVER_APPLIES = "never applies"
MARGIN = 0.0025  # A change in win rate of no more than this is no difference.

PERCENTAGE_POINTS = " percentage points"  # Plain "points" are what some games are scored in.
AGAINST = {"never": "never doing so", "itself": "its own judgement"}


def that_came_up(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of the claims that either player was seen to have a choice about."""
    seen = table[(table["applies_per_game"] > 0) & (table["verdict"] != NEVER_APPLIES)]
    return table[table["claim"].isin(seen["claim"])]


def never_came_up(table: pd.DataFrame) -> list[str]:
    return list(table.drop(that_came_up(table).index)["advice"].unique())


def advice_findings(table: pd.DataFrame) -> list[Findings]:
    """Word the findings on each claim that came up, in the table's order."""
    findings = []
    for _, claim in that_came_up(table).groupby("claim", sort=False):
        rows = {(row["player"], row["against"]): row for row in claim.to_dict("records")}
        main = rows["fallible", "itself"]
        effects = [_effects(rows, player) for player in ("fallible", "strong")]
        sentences = [*effects, *_how_often(rows["strong", "never"])]
        definition = [f"Definition: {main['definition']}"] if _is_text(main["definition"]) else []
        findings.append(Findings(main["advice"], sentences + definition))
    return findings


def by_merit(table: pd.DataFrame) -> list[tuple[Row, Row]]:
    """Pair the fallible and the strong player's rows against their own judgement, the best advice first."""
    own = that_came_up(table).query("against == 'itself'")
    fallible, strong = (own[own["player"] == each].to_dict("records") for each in ("fallible", "strong"))
    pairs = [pair for pair in zip(fallible, strong, strict=True) if pair[0]["verdict"] != NEVER_APPLIES]
    return sorted(pairs, key=lambda pair: -pair[0]["change"])


def in_brief(row: Row) -> str:
    if row["verdict"] not in (HELPS, HURTS):
        return str(row["verdict"])
    change = with_margin(row, "change", 1, scale=100, signed=True).replace("-", "\N{MINUS SIGN}")
    return f"{row['verdict']}: {change}"


def hurts_someone(table: pd.DataFrame, *claims: str) -> bool:
    return bool((table[table["claim"].isin(claims)]["verdict"] == HURTS).any())


def _is_text(cell: object) -> bool:
    """An empty cell may come back from a CSV file as NaN."""
    return isinstance(cell, str) and bool(cell)


def _effects(rows: Mapping[tuple[str, str], Row], player: str) -> str:
    never, itself = (f"against {words}, {_effect(rows[player, other])}" for other, words in AGAINST.items())
    return f"For the {player} player: {never}; {itself}."


def _effect(row: Row) -> str:
    verdict = f"it {row['verdict']}" if row["verdict"] in (HELPS, HURTS, NEVER_APPLIES) else row["verdict"]
    if row["verdict"] == NEVER_APPLIES:
        return verdict
    words = f"{verdict}: {with_interval(row, 'change', scale=100, unit=PERCENTAGE_POINTS, signed=True)}"
    if row["verdict"] == NO_DIFFERENCE and row["change_low"] * row["change_high"] > 0:
        return f"{words}, real but too small to matter"
    return words


def _how_often(row: Row) -> list[str]:
    if math.isnan(row["strong_agrees"]):
        return ["It applies too seldom to say what the strong player does."]
    applies, agrees = rate_with_interval(row, "applies"), rate_with_interval(row, "strong_agrees")
    sentence = (
        f"It applies to {applies} of the strong player's choices, about {row['applies_per_game']:.2g} a "
        f"game, and that player follows it in {agrees} of them."
    )
    if _is_text(row["exceptions"]):
        return [sentence, f"Among the exceptions, it {row['exceptions']}."]
    return [sentence]
