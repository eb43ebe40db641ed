"""A handicap in words, from the one row of the table `handicap`."""

from collections.abc import Iterator

from ludosim.report.parts import Column, Detail, Heading, Paragraph, Part, Table
from ludosim.report.wording import Row, counted, percent, quoted, rate_with_interval
from ludosim.rules.rules import read_rules
from ludosim.runs.store.tables import Tables

EVEN, NOT_EVEN, NOT_KNOWN = "even", "not even", "not known yet"
EVEN_WITHIN = 0.02


def parts(tables: Tables) -> Iterator[Part]:
    row = tables["handicap"].to_dict("records")[0]
    yield from (*handicap_parts(row), *surprises(row))


def surprises(row: Row) -> Iterator[str]:
    if row["given_to"] == row["strong"]:
        yield f"{quoted(row['strong'])} is the weaker of the two, so it gets the head start."


def handicap_parts(row: Row) -> Iterator[Part]:
    strong, within = quoted(row["strong"]), f"within {100 * EVEN_WITHIN:g} points"
    before, after = (rate_with_interval(row, name, 1) for name in ("win_rate_before", "win_rate"))
    yield Heading(_advice(row))
    yield Paragraph(
        f"With no handicap, {strong} wins {before}. Equals would win {percent(row['even_rate'], 1)}."
    )
    if row["start"]:
        yield Paragraph(f"With this one it wins {after}, in {counted(row['games'], 'game')} on fresh dice.")
    yield {
        EVEN: f"That is even, {within}.",
        NOT_EVEN: f"That is not even {within}, but no head start that was tried came clearly nearer.",
        NOT_KNOWN: f"Whether that is even {within} is not known yet; play more games.",
    }[row["verdict"]]
    if row["start"]:
        yield Paragraph(f"To play it, begin in this position, with {strong} in seat 0 and the seats fixed:")
        yield f"  {row['start']}"
    yield "Brackets give 95% intervals."
    names = {"Strong": "strong", "Weak": "weak", "Head start": "head_start"}
    figures: dict[str, Column] = {
        "Games": "games",
        "Strong wins without it": lambda _: before,
        "With it": lambda _: after,
    }
    yield Detail(Table([row], names, figures, name="handicap", title="The handicap"))


def _advice(row: Row) -> str:
    if not row["start"]:
        return (
            f"Give no handicap: in {counted(row['games'], 'game')}, no head start is clearly nearer to even."
        )
    rules = read_rules(row["rules"])
    each = "each seat of " if rules.teams or (row["given_to"] == row["weak"] and rules.players > 2) else ""
    return f"Give {each}{quoted(row['given_to'])} {row['head_start']}."
