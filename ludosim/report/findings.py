"""What a run found, in sentences. A difference is claimed only where evidence.py's bounds are apart."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from ludosim.report.evidence import KEYS, Tables, weigh

MOST_LINEUPS = 12
_MOST_NAMED = 3
_LONGEST_NAME = 90

Row = Mapping[Any, Any]


class Findings(NamedTuple):
    heading: str
    sentences: list[str]


def match_findings(tables: Tables) -> list[Findings]:
    """For each line-up: who is ahead, how long games last, and what throwing first is worth."""
    evidence, lineups = weigh(tables), list(dict.fromkeys(tables["stats"]["match"]))
    found = []
    for lineup in lineups[:MOST_LINEUPS]:
        entries, first_player, lengths = (table[table["match"] == lineup] for table in evidence)
        sentences = [_who_is_ahead(entries), _length(lengths), _first_player(first_player)]
        found.append(Findings(lineup if len(lineups) > 1 else "", list(filter(None, sentences))))
    if left := len(lineups[MOST_LINEUPS:]):
        found.append(Findings(counted(left, "more line-up"), ["See standings.csv and stats.csv."]))
    return found


def _who_is_ahead(entries: pd.DataFrame) -> str:
    entries = entries[entries.duplicated("variant", keep=False)]  # self-play has no rival
    if entries.empty:
        return ""
    # Whoever is not surely behind anyone may be the best.
    contenders = entries[entries["high"] >= entries.groupby("variant")["low"].transform("max")]
    if entries["variant"].nunique() == 1:
        return _ahead_in_one_variant(entries, contenders)
    return _ahead_across_variants(entries, contenders)


def _ahead_in_one_variant(entries: pd.DataFrame, contenders: pd.DataFrame) -> str:
    if entries["win_rate"].isna().all():
        return "No game had a winner, so nothing can be said of who is ahead."
    rows = entries.sort_values("win_rate", ascending=False, kind="stable").to_dict("records")
    rates = _joined([f"{quoted(row['agent'])} wins {_rate(row)}" for row in rows])
    figures = f"{rates} of games{_for_each_seat(entries)}; equals would each win {_even(rows[0])}."
    if len(contenders) == len(entries):
        gap = max(one["high"] - other["low"] for one in rows for other in rows if one is not other)
        return f"No agent is clearly ahead: {figures} Any true gap is at most {_points(gap, math.ceil)}."
    if len(contenders) > 1:
        return f"{_named(contenders['agent'])} are at the top, with no clear gap between them: {figures}"
    gap = rows[0]["low"] - max(row["high"] for row in rows[1:])
    return (
        f"{quoted(rows[0]['agent'])} is ahead: {figures} Its lead is "
        f"{_points(rows[0]['value'] - rows[1]['value'])}, and at least {_points(gap, math.floor)} "
        "once chance is allowed for."
    )


def _ahead_across_variants(entries: pd.DataFrame, contenders: pd.DataFrame) -> str:
    variants, leaders = entries["variant"].nunique(), contenders.drop_duplicates("variant", keep=False)
    shared = contenders[contenders.duplicated("variant", keep=False)]
    shared = shared[_entries_in_variant(shared, shared) < _entries_in_variant(shared, entries)]
    tops = Counter(shared.groupby("variant", sort=False)["agent"].agg(_named))
    verdicts = [
        f"{names} are at the top, with no clear gap between them, in {_some_of(count, variants)}."
        for names, count in tops.most_common(_MOST_NAMED)
    ]
    if leaders.empty:
        return " ".join(verdicts) or f"No agent is clearly ahead in {_any_of(variants)}."
    most_led = Counter(leaders["agent"]).most_common()
    led = [_leads(leaders[leaders["agent"] == agent], variants) for agent, _ in most_led[:_MOST_NAMED]]
    if len(most_led) > 1:
        led.insert(0, "Who is ahead depends on the variant.")
    undecided = entries["variant"][~entries["variant"].isin([*leaders["variant"], *shared["variant"]])]
    if len(undecided):
        verdicts.append(f"No agent is clearly ahead in {_named(undecided.unique())}.")
    best = entries[entries["agent"] == most_led[0][0]]
    subject = f"the edge of {quoted(most_led[0][0])} over an even share"
    return " ".join([*led, *verdicts, _changes(best, subject, ("larger", "smaller"), _edge)])


def _entries_in_variant(rows: pd.DataFrame, entries: pd.DataFrame) -> "pd.Series[int]":
    return rows["variant"].map(entries["variant"].value_counts())


def _leads(led: pd.DataFrame, variants: int) -> str:
    agent, evens = quoted(led["agent"].iloc[0]), led["even_rate"].drop_duplicates()
    where = _some_of(len(led), variants)
    if len(led) < variants and len(led) <= _MOST_NAMED:
        where += f" ({_named(led['variant'])})"
    return (
        f"{agent} is ahead in {where}, winning {_span(led['win_rate'], '.1%')} of games"
        f"{_for_each_seat(led)}, where equals would each win {_span(evens, '.1%').replace('.0%', '%')}."
    )


def _length(lengths: pd.DataFrame) -> str:
    if len(lengths) > 1:
        span = f"Games last {_span(lengths['value'], ',.0f')} throws on average."
        return f"{span} {_changes(lengths, 'the average game', ('longer', 'shorter'), _throws)}"
    row = lengths.iloc[0]
    return (
        f"A game lasts {row['value']:,.0f} throws on average, "
        f"and nine in ten last {row['rolls_p05']:,} to {row['rolls_p95']:,}."
    )


def _first_player(first: pd.DataFrame) -> str:
    if first["win_rate"].isna().all():
        return ""
    effects = {"helps": first[first["low"] > 0], "hurts": first[first["high"] < 0]}
    if len(first) == 1:
        row = first.to_dict("records")[0]
        effect = next((verb for verb, rows in effects.items() if len(rows)), "makes no clear difference")
        return (
            f"Throwing first {effect}: the first player wins {_rate(row)} of games, "
            f"where an even share is {_even(row)}."
        )
    verdicts = [
        f"Throwing first {verb} in {_some_of(len(rows), len(first))}, by "
        f"{_span(100 * rows['value'].abs(), '.1f')} percentage points against an even share."
        for verb, rows in effects.items()
        if len(rows)
    ]
    if not verdicts:
        return f"Throwing first makes no clear difference in {_any_of(len(first))}."
    return " ".join([*verdicts, _changes(first, "the first player's edge", ("larger", "smaller"), _edge)])


def _changes(table: pd.DataFrame, subject: str, words: tuple[str, str], shown: Callable[[float], str]) -> str:
    """Which variants surely differ from the first; or else any two that differ from each other."""

    def label(row: Any) -> str:
        return f"{quoted(row['variant'])} ({shown(row['value'])})"

    def where(rows: pd.DataFrame) -> str:
        labels = _joined([label(row) for row in rows.head(_MOST_NAMED).to_dict("records")])
        return labels if len(rows) <= _MOST_NAMED else f"{len(rows):,} variants, such as {labels}"

    base, ordered = table.iloc[0], table.sort_values("value", ascending=False, kind="stable")
    moved = ordered[ordered["low"] > base["high"]], ordered[ordered["high"] < base["low"]][::-1]
    clauses = [f"{word} in {where(rows)}" for word, rows in zip(words, moved, strict=True) if len(rows)]
    if clauses:
        rest = len(table) - 1 - sum(map(len, moved))
        unmoved = f" It shows no clear change in {counted(rest, 'other variant')}." if rest else ""
        return f"Compared with {label(base)}, {subject} is {'; and '.join(clauses)}.{unmoved}"
    top, bottom = table.iloc[int(table["low"].argmax())], table.iloc[int(table["high"].argmin())]
    if top["low"] > bottom["high"]:
        return f"{subject[0].upper()}{subject[1:]} is {words[0]} in {label(top)} than in {label(bottom)}."
    return f"No variant clearly changes {subject}." if len(table) > 1 else ""


def cautions(manifest: Mapping[str, Any], tables: Tables) -> list[str]:
    """What a reader of the figures must know."""
    found = _unfinished(tables["stats"]) if "stats" in tables else []
    if "standings" in tables:
        found += _without_a_winner(tables["standings"]) + _late(tables["standings"])
    if not manifest["config"].get("rotate", True):
        found.append(
            "Seats were fixed, so a lead may be the seat's and not the agent's, or the other way round."
        )
    if skipped := manifest.get("skipped"):
        label, why = next(iter(skipped.items()))
        found.append(
            f"The sweep skipped {counted(len(skipped), 'combination')} that the rules refuse, "
            f"such as {quoted(label)}: {why.rstrip('.')}."
        )
    return found


def _unfinished(stats: pd.DataFrame) -> list[str]:
    cut = stats[stats["unfinished"] > 0].sort_values("unfinished", ascending=False, kind="stable")
    if cut.empty:
        return []
    return [
        f"Unfinished games: {cut['unfinished'].sum():,} of the {cut['games'].sum():,} in "
        f"{_named(cut['variant'].unique())} reached the limit on throws, so lengths and captures are "
        "understated there. Raise max_rolls to finish them."
    ]


def _without_a_winner(standings: pd.DataFrame) -> list[str]:
    doubt = standings["win_rate_best"] - standings["win_rate_worst"]
    if not doubt.max() > 0:
        return []
    row = standings.iloc[int(doubt.argmax())]
    lineup = f" of {quoted(row[KEYS[0]])}" if standings[KEYS[0]].nunique() > 1 else ""
    return [
        "Some games had no winner, and the win rates leave them out. That matters most in "
        f"{quoted(row['variant'])}{lineup}: with them, {quoted(row['agent'])} would win "
        f"{row['win_rate_worst']:.2%} at worst and {row['win_rate_best']:.2%} at best."
    ]


def _late(standings: pd.DataFrame) -> list[str]:
    late = standings.groupby("agent", sort=False)["timeouts"].sum()
    return [
        f"Time-outs: {quoted(agent)} was late {counted(times, 'time')}, and a random move was played for it. "
        "Its results depend on the machine's speed."
        for agent, times in late[late > 0].nlargest(MOST_LINEUPS).items()
    ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(name: object) -> str:
    """Labels hold commas, so in a sentence they need quotes. A long one loses its middle."""
    text, half = str(name), _LONGEST_NAME // 2
    return f"“{text}”" if len(text) <= _LONGEST_NAME else f"“{text[:half]}…{text[-half:]}”"


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _named(names: Any) -> str:
    shown = [quoted(name) for name in list(names)[:_MOST_NAMED]]
    return _joined(shown + [f"{len(names) - len(shown):,} more"] * (len(names) > len(shown)))


def _some_of(count: int, variants: int) -> str:
    if count < variants:
        return f"{count:,} of the {variants:,} variants"
    return "both variants" if variants == 2 else f"all {variants:,} variants"


def _any_of(variants: int) -> str:
    return "either variant" if variants == 2 else f"any of the {variants:,} variants"


def _span(values: "pd.Series[float]", form: str) -> str:
    return " to ".join(dict.fromkeys([format(values.min(), form), format(values.max(), form)]))


def _for_each_seat(entries: pd.DataFrame) -> str:
    return " (for each seat held)" if entries["seats"].max() > 1 else ""


def _rate(row: Row) -> str:
    return f"{row['win_rate']:.{_decimals(row['win_rate_high'] - row['win_rate_low'])}%}"


def _even(row: Row) -> str:
    return f"{100 * row['even_rate']:.3g}%"


def _decimals(difference: float) -> int:
    """Enough decimals of a percentage to show this difference."""
    return min(max(1, -math.floor(math.log10(100 * abs(difference) or 1))), 4)


def _points(difference: float, rounded: Callable[[float], int] = round) -> str:
    decimals = _decimals(difference)
    return f"{rounded(difference * 10 ** (decimals + 2)) / 10**decimals:.{decimals}f} percentage points"


def _edge(difference: float) -> str:
    return "no winners" if math.isnan(difference) else f"{100 * difference:+.{_decimals(difference)}f} points"


def _throws(mean: float) -> str:
    return f"{mean:,.1f} throws"
