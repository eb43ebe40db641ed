"""A plain verdict for each rule, with the figures behind it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from ludosim.agents.builtin.simple_players import SIMPLE_PLAYERS
from ludosim.report.wording import Findings, Row, counted, listed, quoted, share_of_games
from ludosim.stats.intervals import are_many
from ludosim.studies.balance.wording import (
    MEASURES,
    Verdict,
    change,
    meaning,
    measure_text,
    measure_with_interval,
    players_range,
    scale_of,
)
from ludosim.studies.plan import Tables

MOST_ON_A_PAGE = 100
_BASE_FIGURES = ("order_1_edge", "median_throws", "minutes", "strong_wins", "no_move_share", "comebacks")
_NONE_ENDED = "no game ended"
_NOT_JUDGED = (
    "Not judged: the player loses to a simple one with this rule or without it, so the figures may show its "
    "own faults. A study of at most three rules is played by one that learns them."
)

# How many games did not end, in words, by variant and match. A self-play match has its player's name.
Unfinished = Mapping[tuple[str, str], str]


class RuleVerdict(NamedTuple):
    name: str
    verdict: str
    main: Sequence[Row]  # in each topic, the main difference that matters, and that depends on the players
    rows: Sequence[Row]


def row_names(differences: pd.DataFrame) -> "pd.Series[str]":
    """The variant; and what it is compared with and who played, unless they are the usual ones."""
    other, player = differences["compared_with"], differences["player"]
    against = (" (against " + other + ")").where(other != "base", "")
    return differences["variant"] + against + (", with " + player).where(player != player.iloc[0], "")


def rule_verdicts(tables: Tables) -> list[RuleVerdict]:
    """For each variant and player. A second player's says how far it bears the first one out."""
    found, differences, unfinished = [], tables["differences"], _many_unfinished(tables)
    for _, table in differences.assign(name=row_names(differences)).groupby("variant", sort=False):
        first, *later = (own.to_dict("records") for _, own in table.groupby("player", sort=False))
        for rows in (first, *later):
            found.append(_rule_verdict(rows, () if rows is first else _main_differences(first), unfinished))
    return found


def _rule_verdict(rows: Sequence[Row], to_confirm: Sequence[Row], unfinished: Unfinished) -> RuleVerdict:
    name, player = rows[0]["name"], rows[0]["player"]
    places = {rows[0]["variant"]: "with this rule", rows[0]["compared_with"]: "without it"}
    cut_short = {place: words for each, place in places.items() if (words := unfinished.get((each, player)))}
    opening = f"Within max_rolls, {listed(f'{words} {place}' for place, words in cut_short.items())}."
    if _NONE_ENDED in cut_short.values():
        main = [row for row in rows if row["measure"] == "unfinished" and row["matters"]]
        verdict = f"{opening} So the rule cannot be judged: raise max_rolls, or try another player."
        return RuleVerdict(name, verdict, main, rows)
    verdict = _verdict(rows) + _agreement(to_confirm, rows)
    if cut_short:
        verdict = f"{opening} What follows holds however they would have gone on. {verdict}"
    return RuleVerdict(name, verdict, [*_main_differences(rows), *_disputed(rows)], rows)


def _many_unfinished(tables: Tables) -> Unfinished:
    found = {}
    for row in tables["stats"].to_dict("records"):
        unfinished, games = row["unfinished"], row["games"]
        if are_many(unfinished, games):
            words = f"{share_of_games(unfinished, games)} did not end" if unfinished < games else _NONE_ENDED
            found[row["variant"], row["match"]] = words
    return found


def _main_differences(rows: Sequence[Row]) -> Sequence[Row]:
    """Of the edges, the one furthest from even is chosen: all intervals hold at once, so that is safe."""
    mattering = [row for row in _speaking_for_their_topics(rows) if row["matters"]]
    return _one_for_each_topic(mattering, lambda row: abs(row["value"]))


def _disputed(rows: Sequence[Row]) -> Sequence[Row]:
    disputed = [row for row in rows if row["verdict"] == Verdict.DEPENDS]
    return _one_for_each_topic(disputed, lambda row: row["difference_most"] - row["difference_least"])


def _one_for_each_topic(rows: Sequence[Row], size_of_an_edge: Callable[[Row], float]) -> Sequence[Row]:
    ranked = sorted(rows, key=lambda row: -size_of_an_edge(row) if row["topic"] == "fairness" else 0)
    by_topic = {row["topic"]: row for row in reversed(ranked)}
    return [row for row in rows if by_topic.get(row["topic"]) is row]


def _speaking_for_their_topics(rows: Sequence[Row]) -> Sequence[Row]:
    """Beating a weak player shows little skill, so where there is a better measure, only that counts."""
    if not any(row["measure"] == "skill_edge" for row in rows):
        return rows
    return [row for row in rows if row["topic"] != "skill" or row["measure"] == "skill_edge"]


def _verdict(rows: Sequence[Row]) -> str:
    too_weak = {row["topic"] for row in rows if row["verdict"] == Verdict.TOO_WEAK}
    if too_weak - {"skill"}:
        return _NOT_JUDGED
    main, disputed = _main_differences(rows), [row["topic"] for row in _disputed(rows)]
    changed = {*(row["topic"] for row in main), *disputed}
    is_open = (row for row in _speaking_for_their_topics(rows) if row["verdict"] == Verdict.NOT_KNOWN)
    unknown = [topic for topic in dict.fromkeys(row["topic"] for row in is_open) if topic not in changed]
    sentences = [f"Matters: {', '.join(map(meaning, main))}."] if main else []
    if disputed:
        sentences.append(f"Depends on the players: {', '.join(disputed)}.")
    if sentences:
        if "fairness" not in {*changed, *unknown}:
            sentences.append("As fair as before.")
    elif any(row["matters"] for row in rows):
        sentences.append("Only the results of weak play change.")
    elif any(row["real"] for row in rows):
        sentences.append("Only small changes so far." if unknown else "Only small changes.")
    else:
        sentences.append("No change was found." if unknown else "No difference.")
    if unknown:
        sentences.append(f"Not known yet: {', '.join(unknown)}.")
    if too_weak:
        sentences.append("Skill cannot be judged, since the player loses to a simpler one.")
    return " ".join(sentences)


def _agreement(first: Sequence[Row], rows: Sequence[Row]) -> str:
    second = {row["measure"]: row for row in rows}
    by_outcome: dict[str, list[str]] = {"Confirmed": [], "Not borne out": []}
    for found in first:
        row = second[found["measure"]]
        if row["verdict"] not in (Verdict.NOT_KNOWN, Verdict.TOO_WEAK):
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
        if disputed := _disputed(rows):
            verdict += f" Depends on the players: {', '.join(row['topic'] for row in disputed)}."
        if any(row["verdict"] == Verdict.TOO_WEAK and row["topic"] != "skill" for row in rows):
            verdict = _NOT_JUDGED
        found.append(RuleVerdict(name, verdict, [*main, *disputed], rows))
    return found


def base_summary(tables: Tables) -> str:
    base = {row["measure"]: row for row in tables["measures"].drop_duplicates("measure").to_dict("records")}
    edge, median, minutes, wins, idle, comebacks = (
        measure_with_interval(base[name]) for name in _BASE_FIGURES
    )
    pace = 60 * base["minutes"]["value"] / base["throws"]["value"]
    cut_short = _many_unfinished(tables).get((base["throws"]["variant"], base["throws"]["player"]))
    caution = f" Within max_rolls, {cut_short}, so only the brackets can be relied on." if cut_short else ""
    return (
        f"The base is {base['throws']['rules']}, played by {base['throws']['player']}.{caution} The first to "
        f"play has an edge of {edge} points. The median game has {median} throws, and the mean one takes "
        f"{minutes} minutes at {pace:g} seconds a throw. Of the throws, {idle} have no move. Whoever is last "
        f"at halfway wins {comebacks}. In {quoted(tables['stats']['match'].iloc[1])} the strong player wins "
        f"{wins}.{_skill_words(base)} Brackets hold 95% intervals, where they are wide enough to show."
    )


def _skill_words(base: Mapping[str, Row]) -> str:
    if "skill_edge" not in base:
        return ""
    return (
        f" Against the best of the simple players ({listed(SIMPLE_PLAYERS)}), its edge is "
        f"{measure_with_interval(base['skill_edge'])} points."
    )


def _who_played(tables: Tables) -> str:
    player, checks = tables["measures"]["player"].iloc[0], tables.get("cross_checks")
    if checks is None or checks.empty:
        return f"No other player checked the changes, so they hold for {player}."
    return (
        f"The changes were checked with {listed(checks['player'].unique())}. Where the players clearly "
        "disagree on whether a change matters, or on its direction, it depends on the players."
    )


def how_sure(tables: Tables) -> Iterator[str]:
    differences = tables["differences"]
    comparisons = sum(len(tables.get(name, ())) for name in ("differences", "interactions", "cross_checks"))
    if differences["player"].nunique() == 1 or len(tables.get("cross_checks", ())):
        yield _who_played(tables)
    yield (
        f"With 95% confidence the intervals of all {comparisons:,} changes hold at once; a change is real "
        "if its interval misses 0. An edge is a win rate less an even share, in percentage points (pts)."
    )
    points, percent = (_sizes(differences, name, "threshold").max() for name in ("order_1_edge", "throws"))
    unit = "point" if f"{points:g}" == "1" else "points"
    yield (
        f"A real change matters from {points:g} {unit} in a win rate, and from "
        f"{percent:g}% in anything else; below that it is small."
    )
    for player, own in differences.groupby("player", sort=False):
        names = "order_1_edge", skill_measure(own), "throws"
        seen = {name: _sizes(own, name, "detectable") for name in names}
        if all(sizes.notna().any() for sizes in seen.values()):
            edge, skill, length = (f"{sizes.median():.2g}" for sizes in seen.values())
            yield (
                f"With {player}, the smallest change that this run could have seen (four times in five) is "
                f"about {edge} pts in an edge, {skill} pts in skill and {length}% in "
                "length. Four times the games would halve that."
            )


def skill_measure(differences: pd.DataFrame) -> str:
    """A folder from ludosim 0.1.0 has no matches against the simple players."""
    return "skill_edge" if (differences["measure"] == "skill_edge").any() else "strong_wins"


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
        f"{measure_text(name, row['base_value'])}, a change of {change(row)}.{_range_words(row)}"
    )


def _range_words(row: Row) -> str:
    if row["verdict"] == Verdict.DEPENDS:
        return f" That depends on the players: it ranges from {players_range(row)}."
    return f" Over all the players, it ranges from {words}." if (words := players_range(row)) else ""


def balance_title(tables: Tables) -> str:
    variants = tables["differences"]["variant"].unique()
    subject = variants[0] if len(variants) == 1 else counted(len(variants), "house rule")
    return f"{subject} against {tables['measures']['rules'].iloc[0]}"
