"""A plain verdict for each rule, with the figures behind it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

import pandas as pd

from ludosim.report.wording import Row, capitalised, counted, listed, quoted, share_of_games
from ludosim.rules.in_words import changes_in_words, game_in_words
from ludosim.rules.rules import Rules, read_rules
from ludosim.runs.config.variants import BASE
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import are_many
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.wording import (
    HOPE_WORDS,
    Verdict,
    fairness_words,
    figure_text,
    meaning,
    measure_with_interval,
    scale_of,
    terms_in,
)

_SIMPLE_PLAYERS = "fast, aggressive, mixed and racer"  # Their own module imports numba.
_DETECTABLE = {
    "order_1_edge": " pts in an edge",
    "skill_edge": " pts against simple play",
    "throws": "% in length",
}
_NONE_ENDED = "no game ended"

# This says how many games did not end, by variant and match. A self-play match has its player's name.
Unfinished = Mapping[tuple[str, str], str]


class RuleVerdict(NamedTuple):
    """`rows` are all of a rule's differences, and `main` those that matter or depend on the players."""

    name: str
    verdict: str
    main: Sequence[Row]
    rows: Sequence[Row]


def row_names(differences: pd.DataFrame) -> "pd.Series[str]":
    """Name each row by its variant, and by its reference and player where they are not the usual ones."""
    other, player = differences["compared_with"], differences["player"]
    against = (" (against " + other + ")").where(other != "base", "")
    return differences["variant"] + against + (", with " + player).where(player != player.iloc[0], "")


def rule_verdicts(tables: Tables) -> list[RuleVerdict]:
    """Give a verdict for each variant and player. A later player's says how far it bears out the first's."""
    found, differences, unfinished = [], tables["differences"], _many_unfinished(tables)
    rules = _rules_by_variant(tables)
    modes = {(row["variant"], row["player"]): row for row in tables["modes"].to_dict("records")}
    for _, table in differences.assign(name=row_names(differences)).groupby("variant", sort=False):
        first, *later = (own.to_dict("records") for _, own in table.groupby("player", sort=False))
        for rows in (first, *later):
            name, variant, other, player = itemgetter("name", "variant", "compared_with", "player")(rows[0])
            verdict, main = _judged(rows, () if rows is first else _main_differences(first), unfinished)
            # A rule that changes nothing may leave an unfair game unfair.
            if not math.isnan(modes[variant, player]["largest_edge"]):
                verdict += f" {fairness_words(modes[variant, player])}"
            found.append(RuleVerdict(_named(name, rules[other], rules[variant]), verdict, main, rows))
    return found


def _judged(
    rows: Sequence[Row], to_confirm: Sequence[Row], unfinished: Unfinished
) -> tuple[str, Sequence[Row]]:
    """Return the verdict on one player's differences in one variant, and the main ones among them."""
    player = rows[0]["player"]
    places = {rows[0]["variant"]: "with this rule", rows[0]["compared_with"]: "without it"}
    cut_short = {place: words for each, place in places.items() if (words := unfinished.get((each, player)))}
    opening = f"Within max_rolls, {listed(f'{words} {place}' for place, words in cut_short.items())}."
    if _NONE_ENDED in cut_short.values():
        main = [row for row in rows if row["measure"] == "unfinished" and row["matters"]]
        return f"{opening} So the rule cannot be judged: raise max_rolls, or try another player.", main
    caution = f"{opening} What follows holds however they would have gone on. " if cut_short else ""
    return caution + _verdict(rows) + _agreement(to_confirm, rows), _telling(rows)


def _rules_by_variant(tables: Tables) -> dict[str, Rules]:
    variants = tables["measures"].drop_duplicates("variant")
    return dict(zip(variants["variant"], map(read_rules, variants["rules"]), strict=True))


def _named(label: str, base: Rules, rules: Rules) -> str:
    words = changes_in_words(base, rules)
    return f"{capitalised(words)}: {label}" if words else label


def _many_unfinished(tables: Tables) -> Unfinished:
    found = {}
    for row in tables["stats"].to_dict("records"):
        unfinished, games = row["unfinished"], row["games"]
        if are_many(unfinished, games):
            words = f"{share_of_games(unfinished, games)} did not end" if unfinished < games else _NONE_ENDED
            found[row["variant"], row["match"]] = words
    return found


def _telling(rows: Sequence[Row]) -> Sequence[Row]:
    return [row for row in rows if row["matters"] or row["verdict"] == Verdict.DEPENDS]


def _main_differences(rows: Sequence[Row]) -> Sequence[Row]:
    """Pick one difference that matters for each meaning. Of the edges, the furthest from even is picked."""
    mattering = [row for row in rows if row["matters"]]
    edges = [row for row in mattering if row["topic"] == "fairness"]
    furthest = max(edges, key=lambda row: abs(row["value"]), default=None)
    spoken = [row for row in mattering if row["topic"] != "fairness" or row is furthest]
    spoken = [row for row in spoken if not _is_told_by_the_minutes(row, mattering)]
    first_of = {meaning(row): row for row in reversed(spoken)}
    return [row for row in spoken if first_of[meaning(row)] is row]


def _is_told_by_the_minutes(row: Row, mattering: Sequence[Row]) -> bool:
    """In a shorter game, fewer throws go without saying."""
    is_a_length = row["topic"] == "length" and row["measure"] not in ("minutes", "unfinished")
    return is_a_length and any(
        each["measure"] == "minutes" and each["difference"] * row["difference"] > 0 for each in mattering
    )


def _topics(rows: Sequence[Row], verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(row["topic"] for row in rows if row["verdict"] == verdict))


def _verdict(rows: Sequence[Row]) -> str:
    main, disputed = _main_differences(rows), _topics(rows, Verdict.DEPENDS)
    # Beating a weak player shows little skill, so only the edge over simple play speaks for that topic.
    speaking = [row for row in rows if row["topic"] != "skill" or row["measure"] == "skill_edge"]
    changed = {*_topics(speaking, Verdict.MATTERS), *disputed}
    unknown = [topic for topic in _topics(speaking, Verdict.NOT_KNOWN) if topic not in changed]
    sentences = [f"Matters: {', '.join(map(meaning, main))}."] if main else []
    if disputed:
        sentences.append(f"Depends on the players: {', '.join(disputed)}.")
    if sentences:
        if "fairness" not in {*changed, *unknown}:
            sentences.append("As fair as before.")
    elif any(row["real"] for row in rows):
        sentences.append("Only small changes so far." if unknown else "Only small changes.")
    elif any(row["verdict"] != Verdict.TOO_WEAK for row in rows):
        sentences.append("No change was found." if unknown else "No difference.")
    if unknown:
        sentences.append(f"Not known yet: {', '.join(unknown)}.")
    return " ".join([*sentences, *_weak_player_words(rows)])


def _weak_player_words(rows: Sequence[Row]) -> Iterator[str]:
    if topics := _topics(rows, Verdict.TOO_WEAK):
        yield f"{capitalised(listed(topics))} cannot be judged, since the player loses to a simpler one."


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
    """Say whether each combination does more, or less, than its rules do alone."""
    found, rules = [], _rules_by_variant(tables)
    for (variant, player), table in tables["interactions"].groupby(["variant", "player"], sort=False):
        rows = table.to_dict("records")
        name = f"{variant}, with {player}" if player != tables["measures"]["player"].iloc[0] else str(variant)
        verdict = "No interaction that matters was found."
        if main := _main_differences(rows):
            verdict = f"They interact: {', '.join(map(meaning, main))} than their effects alone would give."
        if disputed := _topics(rows, Verdict.DEPENDS):
            verdict += f" Depends on the players: {', '.join(disputed)}."
        verdict = " ".join([verdict, *_weak_player_words(rows)])
        name = f"Together: {_named(name, rules[BASE], rules[str(variant)])}"
        found.append(RuleVerdict(name, verdict, _telling(rows), rows))
    return found


def base_summary(tables: Tables) -> str:
    base = {row["measure"]: row for row in tables["measures"].drop_duplicates("measure").to_dict("records")}
    figure = {name: measure_with_interval(row) for name, row in base.items()}
    mode = tables["modes"].to_dict("records")[0]
    words = f"The base is {game_in_words(read_rules(mode['rules']))}, played by {mode['player']}. "
    if cut_short := _many_unfinished(tables).get((BASE, mode["player"])):
        words += f"Within max_rolls, {cut_short}, so only the brackets can be relied on. "
    words += (
        f"The first to play has an edge of {figure['order_1_edge']} points. The median game has "
        f"{figure['median_throws']} throws, and the mean one takes {figure['minutes']} minutes at "
        f"{Clock.of(mode)}. Of the throws, {figure['no_move_share']} have no move. Whoever is last at "
        f"halfway wins {figure['comebacks']}. In {quoted(tables['stats']['match'].iloc[1])} the strong "
        f"player wins {figure['strong_wins']}. "
    )
    if not math.isnan(mode["skill"]):
        words += (
            f"Against the best of the simple players ({_SIMPLE_PLAYERS}), {mode['skill_player']} has an "
            f"edge of {figure_text(mode, 'skill')} points. "
        )
    words += HOPE_WORDS.format_map(figure) if "decided_at" in figure else terms_in(tables)["no_hope"]
    return f"{words} Brackets hold 95% intervals, where they are wide enough to show."


def _who_played(tables: Tables) -> str:
    player, checks = tables["measures"]["player"].iloc[0], tables["cross_checks"]
    if checks.empty:
        return f"No other player checked the changes, so they hold for {player}."
    checked = list(checks["topic"].unique())
    unchecked = [topic for topic in tables["differences"]["topic"].unique() if topic not in checked]
    return (
        f"The changes in {listed(checked)} were checked with {listed(checks['player'].unique())}, and those "
        f"in {listed(unchecked)} were not. Where the players clearly disagree on whether a change matters, "
        "or on its direction, it depends on the players."
    )


def how_sure(tables: Tables) -> Iterator[str]:
    differences = tables["differences"]
    comparisons = sum(len(tables[name]) for name in ("differences", "interactions", "cross_checks"))
    if differences["player"].nunique() == 1 or len(tables["cross_checks"]):
        yield _who_played(tables)
    yield (
        f"With 95% confidence the intervals of all {comparisons:,} changes hold at once; a change is real "
        "if its interval misses 0. An edge is a win rate less an even share, in percentage points (pts)."
    )
    points, percent = (_sizes(differences, name, "threshold").max() for name in ("order_1_edge", "throws"))
    unit = "point" if f"{points:g}" == "1" else "points"
    yield (
        f"A real change matters from {points:g} {unit} in a win rate or in hope, and from {percent:g}% of "
        "the base's figure in anything else; below that it is small."
    )
    for player, own in differences.groupby("player", sort=False):
        sizes = {words: _sizes(own, name, "detectable").dropna() for name, words in _DETECTABLE.items()}
        if seen := [f"{each.median():.2g}{words}" for words, each in sizes.items() if len(each)]:
            yield (
                f"With {player}, the smallest change that this run could have seen (four times in five) is "
                f"about {listed(seen)}. Four times the games would halve that."
            )
    yield "The players are bots, so the figures show what a rule does to competent play, not what people do."


def _sizes(differences: pd.DataFrame, name: str, column: str) -> "pd.Series[float]":
    rows = differences[differences["measure"] == name].to_dict("records")
    return pd.Series([row[column] * scale_of(row)[0] for row in rows])


def balance_title(tables: Tables) -> str:
    variants = tables["differences"]["variant"].unique()
    rules, subject = _rules_by_variant(tables), counted(len(variants), "house rule")
    if len(variants) == 1:
        subject = capitalised(changes_in_words(rules[BASE], rules[variants[0]])) or variants[0]
    return f"{subject}, against {game_in_words(rules[BASE])}"
