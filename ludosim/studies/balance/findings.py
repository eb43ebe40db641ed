"""What a balance study says behind its verdicts: each topic, the base, its terms and how sure it is."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from ludosim.report.wording import Row, capitalised, counted, listed
from ludosim.rules.in_words import changes_in_words, game_in_words
from ludosim.rules.rules import read_rules
from ludosim.runs.config.variants import BASE
from ludosim.runs.store.tables import Tables
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.verdicts import (
    FOR_SOME,
    RuleVerdict,
    by_topic,
    changes_in,
    many_unfinished,
    meanings,
    rules_by_variant,
    speaking_rows,
)
from ludosim.studies.balance.wording import (
    HOPE_WORDS,
    MEASURES,
    TOPICS,
    Verdict,
    change,
    fairness_words,
    figure_text,
    measure_text,
    measure_with_interval,
    players_range,
    scale_of,
    terms_in,
)

_SIMPLE_PLAYERS = "fast, aggressive, mixed and racer"  # Their own module imports numba.
_DETECTABLE = {
    "order_1_edge": " pts in an edge",
    "skill_edge": " pts against simple play",
    "throws": "% in length",
}
# A topic in which nothing matters gets the first of these that one of its measures has.
_UNCHANGED = {
    Verdict.TOO_WEAK: "cannot be judged, since the player loses to a simpler one",
    Verdict.NOT_KNOWN: "not known yet",
    Verdict.SMALL: "only a small change",
    Verdict.NO_DIFFERENCE: "no difference",
    Verdict.NOT_COMPARABLE: "cannot be compared, since the number of sides differs",
}
# Each term is explained if the study has its measure.
_TERMS = {
    "order_1_edge": "An edge is a win rate less an even share, in percentage points (pts).",
    "long_throws": "A long game is one that only 1 game in 20 outlasts.",
    "skill_edge": f"Simple play is the toughest of four simple bots: {_SIMPLE_PLAYERS}.",
    "forced_share": "A choice is a move picked from two or more, and a forced move is the only legal one.",
    "no_move_share": "A wasted throw is one that allows no move.",
    "comebacks": "A comeback is a win by whoever is last at halfway.",
    "hopeless_share": "A loser is without hope while its chance is under 5%. A game is as good as decided "
    "once the winner's chance stays at 90% or more. Both are shares of the game's throws.",
}


def topic_findings(rule: RuleVerdict, tables: Tables) -> Iterator[str]:
    """Give a line for each topic: what it is, what the rule does to it, and one figure."""
    for topic, rows in by_topic(rule.rows).items():
        changes = changes_in(rows)
        words = f"{_changes_words(changes)}. {_figure(changes[0])}" if changes else f"{_unchanged(rows)}."
        if topic == "fairness":
            words = " ".join([words, *_fairness_of_mode(rows[0], tables["modes"])])
        yield f"{capitalised(topic)} ({TOPICS[topic].explanation}): {words}"


def _changes_words(changes: Sequence[Row]) -> str:
    forms = {
        Verdict.MATTERS: "{}",
        FOR_SOME: "{}, by enough to matter for some players",
        Verdict.DEPENDS: "up or down, depending on the players: {}",
    }
    return "; ".join(form.format(words) for each, form in forms.items() if (words := meanings(changes, each)))


def _figure(row: Row) -> str:
    name = capitalised(MEASURES[row["measure"]].words)
    if not row["matters"]:
        return f"{name}: {players_range(row)}, by player."
    # Games that did not end blur both figures.
    if math.isnan(row["difference_low"] + row["difference_high"]):
        return f"{name}: {change(row)}."
    before, after = (measure_text(row["measure"], row[key]) for key in ("base_value", "value"))
    return f"{name}: from {before} to {after}, or {change(row)}."


def _unchanged(rows: Sequence[Row]) -> str:
    verdicts = {row["verdict"] for row in speaking_rows(rows) or rows}
    return next(words for verdict, words in _UNCHANGED.items() if verdict in verdicts)


def _fairness_of_mode(row: Row, modes: pd.DataFrame) -> Iterator[str]:
    own = modes[(modes["variant"] == row["variant"]) & (modes["player"] == row["player"])]
    for mode in own.dropna(subset="largest_edge").to_dict("records"):
        yield fairness_words(mode, "the game with this rule")


def terms(tables: Tables, with_topics: bool) -> Iterator[str]:
    differences = tables["differences"]
    if with_topics:
        yield from (
            f"{capitalised(each)} is {TOPICS[each].explanation}." for each in differences["topic"].unique()
        )
    measured = set(differences["measure"])
    yield from (words for name, words in _TERMS.items() if name in measured)
    self_play, against_weak = tables["stats"]["match"][:2]
    yield f"Weak play is that of {against_weak.removeprefix(f'{self_play} vs ')}."
    if len(tables["cross_checks"]):
        yield (
            "The players are bots of three styles. A change matters for some players if they clearly differ "
            "on whether it is large enough to matter, and none finds the opposite change."
        )


def base_findings(tables: Tables) -> Iterator[str]:
    base = {row["measure"]: row for row in tables["measures"].drop_duplicates("measure").to_dict("records")}
    figure = {name: measure_with_interval(row) for name, row in base.items()}
    mode = tables["modes"].to_dict("records")[0]
    yield (
        f"The base is {game_in_words(read_rules(mode['rules']))}, played by {mode['player']}. "
        "Brackets hold 95% intervals, where they are wide enough to show."
    )
    if cut_short := many_unfinished(tables).get((BASE, mode["player"])):
        yield f"Within max_rolls, {cut_short}, so only the brackets can be relied on."
    yield f"Fairness: the first to play has an edge of {figure['order_1_edge']} points."
    yield (
        f"Length: a game takes {figure['minutes']} minutes at {Clock.of(mode)}. The median game has "
        f"{figure['median_throws']} throws."
    )
    skill = f"Skill: against weak play, the player wins {figure['strong_wins']}."
    if not math.isnan(mode["skill"]):
        skill += (
            f" Over simple play, {mode['skill_player']} has an edge of {figure_text(mode, 'skill')} points."
        )
    yield skill
    yield f"Agency: of the throws, {figure['no_move_share']} have no move."
    yield f"Drama: whoever is last at halfway wins {figure['comebacks']}."
    yield (
        f"Hope: the {HOPE_WORDS.format_map(figure)}"
        if "decided_at" in figure
        else terms_in(tables)["no_hope"]
    )


def _who_played(tables: Tables) -> str:
    player, checks = tables["measures"]["player"].iloc[0], tables["cross_checks"]
    if checks.empty:
        return f"No other player checked the changes, so they hold for {player}."
    checked = list(checks["topic"].unique())
    unchecked = [topic for topic in tables["differences"]["topic"].unique() if topic not in checked]
    return (
        f"The figures are those of {player}. The changes in {listed(checked)} were checked with "
        f"{listed(checks['player'].unique())}, and those in {listed(unchecked)} were not."
    )


def how_sure(tables: Tables) -> Iterator[str]:
    differences = tables["differences"]
    comparisons = sum(len(tables[name]) for name in ("differences", "interactions", "cross_checks"))
    if differences["player"].nunique() == 1 or len(tables["cross_checks"]):
        yield _who_played(tables)
    yield (
        f"With 95% confidence the intervals of all {comparisons:,} changes hold at once; a change is real "
        "if its interval misses 0."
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
    rules, subject = rules_by_variant(tables), counted(len(variants), "house rule")
    if len(variants) == 1:
        subject = capitalised(changes_in_words(rules[BASE], rules[variants[0]])) or variants[0]
    return f"{subject}, against {game_in_words(rules[BASE])}"
