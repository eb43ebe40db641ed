"""What the terminal and report.html say of a guide."""

import math
from collections.abc import Iterator

from ludosim.report.parts import Findings, Heading, Paragraph, Part
from ludosim.report.wording import Row, with_interval
from ludosim.runs.plan import Tables
from ludosim.studies.guide.advice.findings import that_came_up
from ludosim.studies.guide.advice.verdicts import HELPS, HURTS
from ludosim.studies.guide.text import rate, rows


def guide_findings(tables: Tables) -> list[Findings]:
    steps = [f"{each['order']}. {each['rule']}" for each in rows(tables["rules_of_thumb"])]
    edges = list(map(_edge_kept, rows(tables["edge_kept"])))
    heading = "Common advice, for a fallible player: always following it, against"
    return [
        Findings("Rules of thumb, in order", steps + edges),
        Findings(f"{heading} its own judgement", [*_verdicts(tables, "itself")]),
        Findings(f"{heading} never doing so", [*_verdicts(tables, "never")]),
    ]


def _edge_kept(row: Row) -> str:
    if math.isnan(row["thumb_rate"]):
        return f"Against {row['opponent']}, no game had a winner."
    wins = f"Against {row['opponent']} they win {rate(row, 'thumb_rate')}"
    if math.isnan(row["kept"]):
        return f"{wins}; how much of the strong player's edge they keep is not known yet."
    return f"{wins}; of the strong player's edge they keep {rate(row, 'kept')}."


def _verdicts(tables: Tables, against: str) -> Iterator[str]:
    advice = that_came_up(tables["advice"])
    groups = advice[(advice["player"] == "fallible") & (advice["against"] == against)].groupby("verdict")
    for verdict, own in groups:
        yield f"{str(verdict).capitalize()}: {'; '.join(own['advice'])}."
        costs = [
            f"{each['advice']}, {with_interval(each, 'change', 1, scale=100, unit=' points', signed=True)}"
            for each in rows(advice[advice["claim"].isin(own["claim"])], player="strong", against="itself")
            if each["verdict"] == HURTS
        ]
        if verdict == HELPS and costs:
            yield f"But the strong player does worse by these than by its own judgement: {'; '.join(costs)}."


def guide_parts(tables: Tables) -> Iterator[Part]:
    for heading, sentences in guide_findings(tables):
        yield Heading(heading)
        yield from (Paragraph(f"  {sentence}") for sentence in sentences)
        yield ""
    yield "The guide is guide.html in the folder below, and appendix.html has every figure."
