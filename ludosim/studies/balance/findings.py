"""A plain verdict for each rule, with the figures behind it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from ludosim.report.wording import Findings, Row, counted, quoted
from ludosim.studies.balance.wording import (
    MEASURES,
    Verdict,
    change,
    meaning,
    measure_text,
    measure_with_interval,
    scale_of,
)
from ludosim.studies.plan import Tables

MOST_ON_A_PAGE = 100
_BASE_FIGURES = ("order_1_edge", "median_throws", "minutes", "strong_wins", "no_move_share", "comebacks")


class RuleVerdict(NamedTuple):
    name: str
    verdict: str
    main: Sequence[Row]  # the main difference that matters in each topic
    rows: Sequence[Row]


def row_names(differences: pd.DataFrame) -> "pd.Series[str]":
    """The variant; and what it is compared with and who played, unless they are the usual ones."""
    other, player = differences["compared_with"], differences["player"]
    against = (" (against " + other + ")").where(other != "base", "")
    return differences["variant"] + against + (", with " + player).where(player != player.iloc[0], "")


def rule_verdicts(tables: Tables) -> list[RuleVerdict]:
    """For each variant and player. A second player's says how far it bears the first one out."""
    found, differences = [], tables["differences"]
    for _, table in differences.assign(name=row_names(differences)).groupby("variant", sort=False):
        first, *later = (own.to_dict("records") for _, own in table.groupby("player", sort=False))
        found.append(RuleVerdict(first[0]["name"], _verdict(first), _main_differences(first), first))
        for rows in later:
            verdict = _verdict(rows) + _agreement(_main_differences(first), rows)
            found.append(RuleVerdict(rows[0]["name"], verdict, _main_differences(rows), rows))
    return found


def _main_differences(rows: Sequence[Row]) -> Sequence[Row]:
    """Of the edges, the one furthest from even is chosen: all intervals hold at once, so that is safe."""
    mattering = [row for row in rows if row["matters"]]
    mattering.sort(key=lambda row: -abs(row["value"]) if row["topic"] == "fairness" else 0)
    by_topic = {row["topic"]: row for row in reversed(mattering)}
    return [row for row in rows if by_topic.get(row["topic"]) is row]


def _verdict(rows: Sequence[Row]) -> str:
    main = _main_differences(rows)
    changed = {row["topic"] for row in main}
    open_topics = (row["topic"] for row in rows if row["verdict"] == Verdict.NOT_KNOWN)
    unknown = [topic for topic in dict.fromkeys(open_topics) if topic not in changed]
    if main:
        words = f"Matters: {', '.join(map(meaning, main))}."
        if "fairness" not in {*changed, *unknown}:
            words += " As fair as before."
    elif any(row["real"] for row in rows):
        words = "Only small changes so far." if unknown else "Only small changes."
    else:
        words = "No change was found." if unknown else "No difference."
    return f"{words} Not known yet: {', '.join(unknown)}." if unknown else words


def _agreement(first: Sequence[Row], rows: Sequence[Row]) -> str:
    second = {row["measure"]: row for row in rows}
    by_outcome: dict[str, list[str]] = {"Confirmed": [], "Not borne out": []}
    for found in first:
        row = second[found["measure"]]
        if row["verdict"] != Verdict.NOT_KNOWN:
            agrees = row["real"] and (row["difference"] > 0) == (found["difference"] > 0)
            by_outcome["Confirmed" if agrees else "Not borne out"].append(meaning(found))
    return "".join(f" {outcome}: {', '.join(changes)}." for outcome, changes in by_outcome.items() if changes)


def interaction_verdicts(tables: Tables) -> list[RuleVerdict]:
    """Whether each combination does more, or less, than its rules do alone."""
    found = []
    for (variant, player), table in tables["interactions"].groupby(["variant", "player"], sort=False):
        rows = table.to_dict("records")
        name = f"{variant}, with {player}" if player != tables["measures"]["player"].iloc[0] else str(variant)
        verdict = "No interaction that matters was found."
        if main := _main_differences(rows):
            verdict = f"They interact: {', '.join(map(meaning, main))} than their effects alone would give."
        found.append(RuleVerdict(name, verdict, main, rows))
    return found


def base_summary(tables: Tables) -> str:
    base = {row["measure"]: row for row in tables["measures"].drop_duplicates("measure").to_dict("records")}
    edge, median, minutes, wins, idle, comebacks = (
        measure_with_interval(base[name]) for name in _BASE_FIGURES
    )
    pace = 60 * base["minutes"]["value"] / base["throws"]["value"]
    return (
        f"The base is {base['throws']['rules']}, played by {base['throws']['player']}. The first to play has "
        f"an edge of {edge} points. The median game has {median} throws, and the mean one takes {minutes} "
        f"minutes at {pace:g} seconds a throw. Of the throws, {idle} have no move. Whoever is last at "
        f"halfway wins {comebacks}. In {quoted(tables['stats']['match'].iloc[1])} the strong player wins "
        f"{wins}. Brackets hold 95% intervals, where they are wide enough to show."
    )


def how_sure(tables: Tables) -> Iterator[str]:
    differences = tables["differences"]
    comparisons = len(differences) + len(tables["interactions"])
    yield (
        f"With 95% confidence every ± holds at once, over all {comparisons:,} comparisons; a change that is "
        "larger than its ± is real. An edge is a win rate less an even share, in percentage points (pts)."
    )
    points, percent = (_sizes(differences, name, "threshold").max() for name in ("order_1_edge", "throws"))
    unit = "point" if f"{points:g}" == "1" else "points"
    yield (
        f"A real change matters from {points:g} {unit} in a win rate, and from "
        f"{percent:g}% in anything else; below that it is small."
    )
    for player, own in differences.groupby("player", sort=False):
        seen = {name: _sizes(own, name, "detectable") for name in ("order_1_edge", "strong_wins", "throws")}
        if all(sizes.notna().any() for sizes in seen.values()):
            edge, skill, length = (f"{sizes.median():.2g}" for sizes in seen.values())
            yield (
                f"With {player}, the smallest change that this run could have seen (four times in five) is "
                f"about {edge} pts in an edge, {skill} pts in the strong player's wins and {length}% in "
                "length. Four times the games would halve that."
            )


def _sizes(differences: pd.DataFrame, name: str, column: str) -> "pd.Series[float]":
    rows = differences[differences["measure"] == name].to_dict("records")
    return pd.Series([row[column] * scale_of(row)[0] for row in rows])


def balance_findings(tables: Tables) -> list[Findings]:
    every = rule_verdicts(tables) + [
        each._replace(name=f"Together: {each.name}") for each in interaction_verdicts(tables)
    ]
    found = [Findings(each.name, [each.verdict, *map(_sentence, each.main)]) for each in every]
    if left := len(found[MOST_ON_A_PAGE:]):
        found[MOST_ON_A_PAGE:] = [Findings(counted(left, "more verdict"), ["See the CSV files."])]
    return [
        *found,
        Findings("The base", [base_summary(tables)]),
        Findings("How sure", list(how_sure(tables))),
    ]


def _sentence(row: Row) -> str:
    name = row["measure"]
    return (
        f"{MEASURES[name].words.capitalize()}: {measure_text(name, row['value'])} against "
        f"{measure_text(name, row['base_value'])} ({change(row)})."
    )


def balance_title(tables: Tables) -> str:
    variants = tables["differences"]["variant"].unique()
    subject = variants[0] if len(variants) == 1 else counted(len(variants), "house rule")
    return f"{subject} against {tables['measures']['rules'].iloc[0]}"
