"""A plain verdict for each rule, from the verdicts on its measures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

import pandas as pd

from ludosim.report.wording import Row, capitalised, listed, share_of_games
from ludosim.rules.in_words import changes_in_words
from ludosim.rules.rules import Rules, read_rules
from ludosim.runs.config.variants import BASE
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import are_many
from ludosim.studies.balance.wording import MEASURES, TOPICS, Fairness, Verdict, meaning

# A stored "depends on the players" is told in these words where no player finds the other direction.
FOR_SOME = "matters for some players"
TELLING = (Verdict.MATTERS, FOR_SOME, Verdict.DEPENDS)  # The surest comes first.
_NONE_ENDED = "no game ended"
_QUESTION = itemgetter("variant", "compared_with", "measure")

# This says how many games did not end, by variant and match. A self-play match has its player's name.
Unfinished = Mapping[tuple[str, str], str]


class RuleVerdict(NamedTuple):
    """`rows` are all of one player's differences under a rule, and `main` those that matter to anyone."""

    name: str
    sentences: Sequence[str]
    main: Sequence[Row]
    rows: Sequence[Row]
    is_judged: bool = True
    not_borne_out: Sequence[str] = ()  # These are the first player's findings that this one does not share.

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences)


def told_rows(tables: Tables, name: str) -> list[Row]:
    """Give the rows of a table of differences as a report tells them, each with its `meaning`."""
    checks = defaultdict(list)
    for check in tables["cross_checks"].to_dict("records"):
        checks[_QUESTION(check)].append(check)
    return [_told(row, checks[_QUESTION(row)]) for row in tables[name].to_dict("records")]


def _told(row: Row, checks: Sequence[Row]) -> Row:
    if row["verdict"] == Verdict.DEPENDS:
        real = [each for each in (row, *checks) if each["difference_low"] > 0 or each["difference_high"] < 0]
        directions = {(each["difference"] > 0, meaning(each)) for each in real}
        if len(directions) == 1 and any(abs(each["difference"]) >= each["threshold"] for each in real):
            return {**row, "verdict": FOR_SOME, "meaning": meaning(real[0])}
        return {**row, "meaning": MEASURES[row["measure"]].words}
    return {**row, "meaning": meaning(row)}


def row_names(differences: pd.DataFrame) -> "pd.Series[str]":
    """Name each row by its variant, and by its reference and player where they are not the usual ones."""
    other, player = differences["compared_with"], differences["player"]
    against = (" (against " + other + ")").where(other != "base", "")
    return differences["variant"] + against + (", with " + player).where(player != player.iloc[0], "")


def rule_verdicts(tables: Tables) -> list[RuleVerdict]:
    """Give a verdict for each variant and player. A later player's says how far it bears out the first's."""
    found, unfinished, rules = [], many_unfinished(tables), rules_by_variant(tables)
    fairness = tables["modes"].set_index(["variant", "player"])["fairness"].to_dict()
    named = {**tables, "differences": tables["differences"].assign(name=row_names(tables["differences"]))}
    for of_variant in _grouped(told_rows(named, "differences"), "variant").values():
        first, *later = _grouped(of_variant, "player").values()
        for rows in (first, *later):
            name, variant, other, player = itemgetter("name", "variant", "compared_with", "player")(rows[0])
            to_confirm = [] if rows is first else [row for row in changes_in(first) if row["matters"]]
            judged = _judged(_named(name, rules[other], rules[variant]), rows, to_confirm, unfinished)
            unfair = _unfair_words(fairness[variant, player], fairness[other, player])
            found.append(judged._replace(sentences=[*judged.sentences, *unfair]))
    return found


def _grouped(rows: Sequence[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def by_topic(rows: Sequence[Row]) -> dict[str, list[Row]]:
    return _grouped(rows, "topic")


def _judged(name: str, rows: Sequence[Row], to_confirm: Sequence[Row], unfinished: Unfinished) -> RuleVerdict:
    player = rows[0]["player"]
    places = {rows[0]["variant"]: "with this rule", rows[0]["compared_with"]: "without it"}
    cut_short = {place: words for each, place in places.items() if (words := unfinished.get((each, player)))}
    opening = f"Within max_rolls, {listed(f'{words} {place}' for place, words in cut_short.items())}."
    if _NONE_ENDED in cut_short.values():
        main = [row for row in rows if row["measure"] == "unfinished" and row["matters"]]
        words = f"{opening} So the rule cannot be judged: raise max_rolls, or try another player."
        return RuleVerdict(name, [words], main, rows, is_judged=False)
    caution = [f"{opening} What follows holds however they would have gone on."] if cut_short else []
    outcomes = _agreement(to_confirm, rows)
    agreement = [f"{outcome}: {', '.join(changes)}." for outcome, changes in outcomes.items() if changes]
    sentences = [*caution, *_verdict(rows), *agreement]
    return RuleVerdict(name, sentences, _telling(rows), rows, not_borne_out=outcomes["Not borne out"])


def _unfair_words(with_the_rule: str, without_it: str) -> Iterator[str]:
    """A rule that changes nothing may leave an unfair game unfair."""
    if with_the_rule == Fairness.UNFAIR:
        also = ", and so is the game without it" if without_it == Fairness.UNFAIR else ""
        yield f"Judged by itself, the game with this rule is unfair{also}."


def rules_by_variant(tables: Tables) -> dict[str, Rules]:
    variants = tables["measures"].drop_duplicates("variant")
    return dict(zip(variants["variant"], map(read_rules, variants["rules"]), strict=True))


def _named(label: str, base: Rules, rules: Rules) -> str:
    words = changes_in_words(base, rules)
    return f"{capitalised(words)}: {label}" if words else label


def many_unfinished(tables: Tables) -> Unfinished:
    found = {}
    for row in tables["stats"].to_dict("records"):
        unfinished, games = row["unfinished"], row["games"]
        if are_many(unfinished, games):
            words = f"{share_of_games(unfinished, games)} did not end" if unfinished < games else _NONE_ENDED
            found[row["variant"], row["match"]] = words
    return found


def _telling(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["verdict"] in TELLING]


def changes_in(rows: Sequence[Row]) -> list[Row]:
    """Pick the differences that are worth words, topic by topic. In each topic the chief one comes first."""
    picked: dict[str, Row] = {}
    for topic, own in by_topic(_telling(rows)).items():
        ranked = sorted(own, key=_rank)
        for row in ranked[:1] if topic == "fairness" else ranked:
            if not _is_told_by_the_minutes(row, own):
                picked.setdefault(row["meaning"], row)
    return list(picked.values())


def _rank(row: Row) -> tuple[int, float]:
    """The surest comes first, and then the edge that is furthest from even, or the chief measure."""
    surety, chief = TELLING.index(row["verdict"]), TOPICS[row["topic"]].chief_measures
    if row["topic"] == "fairness":
        return surety, -abs(row["value"])
    return surety, chief.index(row["measure"]) if row["measure"] in chief else len(chief)


def _is_told_by_the_minutes(row: Row, telling: Sequence[Row]) -> bool:
    """In a shorter game, fewer throws go without saying, unless they are the surer change."""
    minutes = next((each for each in telling if each["measure"] == "minutes"), None)
    if minutes is None or row["measure"] in ("minutes", "unfinished") or _rank(row) < _rank(minutes):
        return False
    return row["verdict"] == Verdict.DEPENDS or _rises(row) == _rises(minutes)


def _rises(row: Row) -> bool:
    return bool(row["meaning"] == MEASURES[row["measure"]].more)


def chief_changes(rows: Sequence[Row]) -> list[Row]:
    """A verdict names one change in each topic, so that it is short and never at odds with itself."""
    return [own[0] for own in by_topic(changes_in(speaking_rows(rows)) or changes_in(rows)).values()]


def meanings(changes: Sequence[Row], verdict: str) -> str:
    return ", ".join(row["meaning"] for row in changes if row["verdict"] == verdict)


def speaking_rows(rows: Sequence[Row]) -> list[Row]:
    """Beating a weak player shows little skill, so only the edge over simple play speaks for that topic."""
    return [row for row in rows if row["topic"] != "skill" or row["measure"] == "skill_edge"]


def _topics(rows: Sequence[Row], *verdicts: str) -> list[str]:
    return list(dict.fromkeys(row["topic"] for row in rows if row["verdict"] in verdicts))


def unknown_topics(rows: Sequence[Row]) -> list[str]:
    speaking = speaking_rows(rows)
    return [
        topic for topic in _topics(speaking, Verdict.NOT_KNOWN) if topic not in _topics(speaking, *TELLING)
    ]


def _verdict(rows: Sequence[Row]) -> Iterator[str]:
    changes, unknown = chief_changes(rows), unknown_topics(rows)
    if changes:
        openings = ("Matters", "Matters for some players", "Up or down, depending on the players")
        for verdict, opening in zip(TELLING, openings, strict=True):
            if words := meanings(changes, verdict):
                yield f"{opening}: {words}."
        if "fairness" not in {*by_topic(changes), *unknown}:
            yield "As fair as before."
    elif any(row["real"] for row in rows):
        yield "Only small changes so far." if unknown else "Only small changes."
    elif unknown == list(by_topic(speaking_rows(rows))):
        yield "Not known yet. These games show no change, but they could hide one that matters."
        return
    elif any(row["verdict"] != Verdict.TOO_WEAK for row in rows):
        yield "No change was found." if unknown else "No difference."
    if unknown:
        yield f"Not known yet: {', '.join(TOPICS[topic].plainly for topic in unknown)}."
    yield from _weak_player_words(rows)


def _weak_player_words(rows: Sequence[Row]) -> Iterator[str]:
    if topics := _topics(rows, Verdict.TOO_WEAK):
        words = capitalised(listed(TOPICS[topic].plainly for topic in topics))
        yield f"{words} cannot be judged, since the player loses to a simpler one."


def _agreement(first: Sequence[Row], rows: Sequence[Row]) -> dict[str, list[str]]:
    second = {row["measure"]: row for row in rows}
    by_outcome: dict[str, list[str]] = {"Confirmed": [], "Not borne out": []}
    for found in first:
        row = second[found["measure"]]
        if row["verdict"] not in (Verdict.NOT_KNOWN, Verdict.TOO_WEAK):
            agrees = row["real"] and (row["difference"] > 0) == (found["difference"] > 0)
            by_outcome["Confirmed" if agrees else "Not borne out"].append(found["meaning"])
    return by_outcome


def interaction_verdicts(tables: Tables) -> list[RuleVerdict]:
    """Say whether each combination does more, or less, than its rules do alone."""
    found, rules = [], rules_by_variant(tables)
    for variant, of_variant in _grouped(told_rows(tables, "interactions"), "variant").items():
        for player, rows in _grouped(of_variant, "player").items():
            name = f"{variant}, with {player}" if player != tables["measures"]["player"].iloc[0] else variant
            name = f"Together: {_named(name, rules[BASE], rules[variant])}"
            sentences = [*_interaction(chief_changes(rows)), *_weak_player_words(rows)]
            found.append(RuleVerdict(name, sentences, _telling(rows), rows))
    return found


def _interaction(changes: Sequence[Row]) -> Iterator[str]:
    if not changes:
        yield "No interaction that matters was found."
    if words := meanings(changes, Verdict.MATTERS):
        yield f"They interact. Compared with what each does alone: {words}."
    if words := meanings(changes, FOR_SOME):
        yield f"For some players they interact, with {words}."
    if words := meanings(changes, Verdict.DEPENDS):
        yield f"Whether they interact up or down depends on the players: {words}."
