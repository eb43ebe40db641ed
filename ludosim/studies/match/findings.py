"""What a run found, in sentences. A difference is claimed only where the joint bounds are apart."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

import pandas as pd

from ludosim.arena.result_tables import start_words
from ludosim.arena.rows import ADJUSTED
from ludosim.report.parts import Findings
from ludosim.report.wording import (
    UNDEFINED,
    Row,
    capitalised,
    counted,
    listed,
    quoted,
    share_of_games,
    shared_first_words,
)
from ludosim.runs.store.tables import Tables
from ludosim.runs.sweep.columns import agents_swept_by, swept_columns, without_in_labels
from ludosim.stats.intervals import are_many
from ludosim.studies.match.joint_bounds import FEWEST_ADJUSTED_GAMES, has_sound_adjustment, joint_bounds

MOST_LINEUPS = 12
_MOST_NAMED, _MOST_VARIANTS_NAMED, _MOST_SETTINGS = 3, 8, 4
_POINTS = "percentage points"


def match_findings(tables: Tables) -> list[Findings]:
    """Say of each line-up who is ahead, how long games last, and what throwing first is worth."""
    bounds, lineups = joint_bounds(tables), list(dict.fromkeys(tables["stats"]["match"]))
    # Without a heading, a lone line-up's findings would run on from the list of the variants.
    is_headed = len(tables["stats"]) > 1
    found = []
    for lineup in lineups[:MOST_LINEUPS]:
        entries, first_player, lengths = (table[table["match"] == lineup] for table in bounds)
        start = str(lengths["start"].iloc[0]) if "start" in lengths else ""
        sentences = [
            start and start_words(start),
            _without_winner(lengths),
            _adjustment(tables) if entries["agent"].nunique() > 1 else "",
            *_swept_agents(entries),
            _who_is_ahead(entries),
            _shared_first(lengths),
            _length(lengths),
            "" if start else _first_player(first_player),  # The start says who throws first.
        ]
        found.append(Findings(lineup if is_headed else "", list(filter(None, sentences))))
    if left := len(lineups[MOST_LINEUPS:]):
        found.append(Findings(counted(left, "more line-up"), ["See standings.csv and stats.csv."]))
    return found


def _without_winner(stats: pd.DataFrame) -> str:
    many = stats[are_many(stats["no_winner"], stats["games"])]
    if many.empty or stats["no_winner"].equals(stats["games"]):
        return ""
    where = f", in {_which(many['variant'], stats['variant'])}" if len(stats) > 1 else ""
    return (
        f"There was no winner in {share_of_games(many['no_winner'].sum(), many['games'].sum())}{where}. "
        "Each verdict below holds whoever would have won them. The win rates leave them out, and may mislead."
    )


def _adjustment(tables: Tables) -> str:
    if ADJUSTED not in tables["standings"]:
        return ""
    if has_sound_adjustment(tables):
        return "The agents' win rates below have the luck of the dice taken out."
    return (
        "The win rates below are the plain ones. To compare those with the luck taken out, every match "
        f"needs {FEWEST_ADJUSTED_GAMES} games or more, each with a winner."
    )


def _swept_options(entries: pd.DataFrame) -> dict[str, list[str]]:
    """List the swept columns that are options of an agent, by that agent's label."""
    labels, options = list(entries["agent"].unique()), dict[str, list[str]]()
    for column in (column for column in swept_columns(entries) if entries[column].nunique() > 1):
        for label in agents_swept_by(column, labels):
            options.setdefault(label, []).append(column)
    return options if len(labels) > 1 else {}


def _swept_agents(entries: pd.DataFrame) -> Iterator[str]:
    """Say what each agent's swept options did to it, among variants that are otherwise alike."""
    for label, columns in list(_swept_options(entries).items())[:_MOST_NAMED]:
        own, who = entries[(entries["agent"] == label) & entries["win_rate"].notna()], quoted(label)
        settings = without_in_labels(own, columns)["variant"]
        groups = [(name, rows) for name, rows in own.groupby(settings, sort=False) if len(rows) > 1]
        for name, rows in groups[:_MOST_SETTINGS]:
            changes = _changes(rows, f"the win rate of {who}", ("higher", "lower"), _rate)
            where = f" in {quoted(name)}" if len(groups) > 1 else ""
            words = changes or f"The swept options do not clearly change the win rate of {who}{where}."
            yield " ".join(filter(None, [words, _best_variants(rows, who)]))
        if left := len(groups[_MOST_SETTINGS:]):
            yield f"For {who} under {counted(left, 'more setting')}, see standings.csv."


def _best_variants(own: pd.DataFrame, who: str) -> str:
    """Name the variants in which the agent is not surely worse than in another."""
    best = own[own["high"] >= own["low"].max()]
    if len(best) == len(own):
        return ""
    if len(best) == 1:
        return f"{who} does best in {quoted(best['variant'].item())}."
    return f"{who} does best in one of {_named(best['variant'])}, which the games cannot order."


def _shared_first(stats: pd.DataFrame) -> str:
    if "shared_first" not in stats or (some := stats[stats["shared_first"] > 0]).empty:
        return ""
    where = f", in {_which(some['variant'], stats['variant'])}" if len(stats) > 1 else ""
    return shared_first_words(some["shared_first"].sum(), some["games"].sum(), where)


def _who_is_ahead(entries: pd.DataFrame) -> str:
    if entries["win_rate"].isna().all():
        return "No game had a winner, so nothing can be said of who is ahead."
    entries = entries[entries.duplicated("variant", keep=False)]  # Self-play has no rival.
    if entries.empty:
        return ""
    # Whoever is not surely behind anyone may be the best. A lone contender is surely ahead of all.
    contends = entries["high"] >= entries.groupby("variant")["low"].transform("max")
    best_of_rest = entries["high"].mask(contends).groupby(entries["variant"]).transform("max")
    contenders = entries.assign(least_lead=entries["low"] - best_of_rest)[contends]
    if entries["variant"].nunique() == 1:
        return _ahead_in_one_variant(entries, contenders)
    return _ahead_across_variants(entries, contenders)


def _ahead_in_one_variant(entries: pd.DataFrame, contenders: pd.DataFrame) -> str:
    rows = entries.sort_values("win_rate", ascending=False, kind="stable").to_dict("records")
    if len(contenders) == len(entries):
        gap = max(one["high"] - other["low"] for one, other in permutations(rows, 2))
        verdict = f"No agent is clearly ahead: any true gap is at most {_points(gap, math.ceil)} {_POINTS}."
    elif len(contenders) > 1:
        verdict = f"{_named(contenders['agent'])} are at the top, with no clear gap between them."
    elif are_many(rows[0]["no_winner"], rows[0]["games"]):
        verdict = f"{quoted(rows[0]['agent'])} is ahead by at least {_least_lead(contenders)} {_POINTS}."
    else:
        verdict = (
            f"{quoted(rows[0]['agent'])} is ahead by {_points(rows[0]['value'] - rows[1]['value'])} "
            f"{_POINTS}, and by at least {_least_lead(contenders)} once chance is allowed for."
        )
    rates = listed([f"{_rate(row)} for {quoted(row['agent'])}" for row in rows])
    return f"{verdict} Win rates{_for_each_seat(entries)} are {rates}; an even share is {_even(rows[0])}."


def _ahead_across_variants(entries: pd.DataFrame, contenders: pd.DataFrame) -> str:
    sizes, variants = entries["variant"].value_counts(), entries["variant"].drop_duplicates()
    narrowed = contenders[
        contenders.groupby("variant")["agent"].transform("size") < contenders["variant"].map(sizes)
    ]
    if narrowed.empty:
        return f"No agent is clearly ahead in {_any_of(len(sizes))}."
    alone = ~narrowed.duplicated("variant", keep=False)
    leaders = narrowed[alone]["agent"].value_counts(sort=False).nlargest(_MOST_NAMED).index
    tops = narrowed[~alone].groupby("variant", sort=False)["agent"].agg(_named)
    sentences = ["Who is ahead depends on the variant."] if len(leaders) > 1 else []
    sentences += [_leads(narrowed[alone & (narrowed["agent"] == agent)], variants) for agent in leaders]
    sentences += [
        f"{names} are at the top, with no clear gap between them, "
        f"in {_which(tops.index[tops == names], variants)}."
        for names, _ in Counter(tops).most_common(_MOST_NAMED)
    ]
    if len(undecided := entries["variant"][~entries["variant"].isin(narrowed["variant"])].unique()):
        sentences.append(f"No agent is clearly ahead in {_named(undecided)}.")
    if (
        len(leaders)
        and not _swept_options(entries)
        and len(own := entries[entries["agent"] == leaders[0]]) > 1
    ):
        sentences.append(_rate_changes(own, quoted(leaders[0])))
    return " ".join(sentences)


def _leads(led: pd.DataFrame, variants: "pd.Series[str]") -> str:
    is_few = len(led) < min(len(variants), _MOST_NAMED)
    where = _named(led["variant"]) if is_few else _which(led["variant"], variants)
    evens = _span(100 * led["even_rate"], ".3g", "%")
    return (
        f"{quoted(led['agent'].iloc[0])} is ahead in {where}, by at least {_least_lead(led)} {_POINTS} once "
        f"chance is allowed for. There it wins {_span(led['win_rate'], '.1%')} of games"
        f"{_for_each_seat(led)}; an even share is {evens}."
    )


def _least_lead(leaders: pd.DataFrame) -> str:
    return _points(leaders["least_lead"].min(), math.floor)


def _length(lengths: pd.DataFrame) -> str:
    cut = ", counting unfinished games as far as they got" if lengths["unfinished"].any() else ""
    cut_short = are_many(lengths["unfinished"], lengths["games"]).any()
    throws = f"{'at least ' if cut_short else ''}{_span(lengths['value'], ',.0f')} throws"
    average = f"The average game lasts {throws}{cut}."
    if len(lengths) > 1:
        changes = _changes(lengths, "the average game", ("longer", "shorter"), _throws)
        return f"{average} {changes or 'No variant clearly changes that.'}"
    if cut_short:
        return average
    return f"{average} Nine in ten last {lengths['rolls_p05'].item():,} to {lengths['rolls_p95'].item():,}."


def _first_player(first: pd.DataFrame) -> str:
    if first["win_rate"].isna().all():
        return ""
    sure = {"helps": first[first["low"] > 0], "hurts": first[first["high"] < 0]}
    effects = {verb: rows for verb, rows in sure.items() if len(rows)}
    if len(first) == 1:
        row = first.to_dict("records")[0]
        return (
            f"Throwing first {next(iter(effects), 'makes no clear difference')}: the first player wins "
            f"{_rate(row)} of games, where an even share is {_even(row)}."
        )
    if not effects:
        return f"Throwing first makes no clear difference in {_any_of(len(first))}."
    sentences = [
        f"Throwing first {verb} in {_which(rows['variant'], first['variant'])}: "
        f"the first player's win rate is {_span(100 * rows['value'].abs(), '.2f')} {_POINTS} "
        f"{'above' if verb == 'helps' else 'below'} even."
        for verb, rows in effects.items()
    ]
    if sum(map(len, effects.values())) < len(first):
        sentences.append("Elsewhere these games cannot tell.")
    return " ".join([*sentences, _rate_changes(first, "the first player")])


def _rate_changes(table: pd.DataFrame, who: str) -> str:
    """Where the number of players differs, only the distance from an even share can be compared."""
    if table["even_rate"].nunique() > 1:
        subject, words, as_text = f"the edge of {who} over an even share", ("larger", "smaller"), _edge
    else:
        subject, words, as_text = f"the win rate of {who}", ("higher", "lower"), _rate
    return _changes(table, subject, words, as_text) or f"No variant clearly changes {subject}."


def _changes(table: pd.DataFrame, subject: str, words: tuple[str, str], as_text: Callable[[Row], str]) -> str:
    """Say which variants surely differ from the first, or else name two that differ from each other."""

    def label(row: Any) -> str:
        return f"{quoted(row['variant'])} ({as_text(row)})"

    def where(rows: pd.DataFrame) -> str:
        if len(rows) > _MOST_NAMED:
            return f"{len(rows):,} variants, most of all {label(rows.iloc[0])}"
        return listed([label(row) for row in rows.to_dict("records")])

    base, ordered = table.iloc[0], table.sort_values("value", ascending=False, kind="stable")
    moved = ordered[ordered["low"] > base["high"]], ordered[ordered["high"] < base["low"]][::-1]
    clauses = [f"{word} in {where(rows)}" for word, rows in zip(words, moved, strict=True) if len(rows)]
    if clauses:
        rest = len(table) - 1 - sum(map(len, moved))
        unmoved = f" There is no clear change in {counted(rest, 'other variant')}." if rest else ""
        return f"Compared with {label(base)}, {subject} is {'; and '.join(clauses)}.{unmoved}"
    top, bottom = table.iloc[int(table["low"].argmax())], table.iloc[int(table["high"].argmin())]
    if top["low"] > bottom["high"]:
        return f"{capitalised(subject)} is {words[0]} in {label(top)} than in {label(bottom)}."
    return ""


def _named(names: Any, most: int = _MOST_NAMED) -> str:
    first = [quoted(name) for name in list(names)[:most]]
    return listed([*first, f"{len(names) - len(first):,} more"] if len(names) > len(first) else first)


def _which(some: Any, variants: "pd.Series[str]") -> str:
    """Count and name some of the variants. Where they are many, the rest may be named instead."""
    rest = variants[~variants.isin(some)]
    if rest.empty:
        return "both variants" if len(variants) == 2 else f"all {len(variants):,} variants"
    if len(rest) <= _MOST_VARIANTS_NAMED < len(some):
        names = f"all but {_named(rest, _MOST_VARIANTS_NAMED)}"
    else:
        names = _named(some, _MOST_VARIANTS_NAMED)
    return f"{len(some):,} of the {len(variants):,} variants ({names})"


def _any_of(variants: int) -> str:
    return "either variant" if variants == 2 else f"any of the {variants:,} variants"


def _span(values: "pd.Series[float]", form: str, unit: str = "") -> str:
    return " to ".join(dict.fromkeys(format(value, form) + unit for value in (values.min(), values.max())))


def _for_each_seat(entries: pd.DataFrame) -> str:
    return " (for each seat held)" if entries["seats"].max() > 1 else ""


def _rate(row: Row) -> str:
    if math.isnan(row["win_rate"]):
        return UNDEFINED
    return f"{row['win_rate']:.{_decimals(row['win_rate_high'] - row['win_rate_low'])}%}"


def _even(row: Row) -> str:
    return f"{100 * row['even_rate']:.3g}%"


def _decimals(difference: float) -> int:
    """Count the decimals that a percentage needs to show this difference."""
    return min(max(1, -math.floor(math.log10(100 * abs(difference) or 1))), 4)


def _points(difference: float, rounded: Callable[[float], int] = round) -> str:
    decimals = _decimals(difference)
    return f"{rounded(difference * 10 ** (decimals + 2)) / 10**decimals:.{decimals}f}"


def _edge(row: Row) -> str:
    return f"{_rate(row)} against {_even(row)}"


def _throws(row: Row) -> str:
    return f"{'at least ' if are_many(row['unfinished'], row['games']) else ''}{row['value']:,.1f} throws"
