"""What the terminal and report.html say of a guide."""

from collections.abc import Iterator

from ludosim.report.display import Heading, Part
from ludosim.report.wording import Findings
from ludosim.studies.guide.text import rate, rows
from ludosim.studies.plan import Tables


def guide_findings(tables: Tables) -> list[Findings]:
    steps = [f"{each['order']}. {each['rule']}" for each in rows(tables["rules_of_thumb"])]
    edges = [
        f"Against {each['opponent']} they win {rate(each, 'thumb_rate')}; "
        f"of the strong player's edge they keep {rate(each, 'kept')}."
        for each in rows(tables["edge_kept"])
    ]
    heading = "Common advice, for a fallible player: always following it, against"
    return [
        Findings("Rules of thumb, in order", steps + edges),
        Findings(f"{heading} its own judgement", _verdicts(tables, "itself")),
        Findings(f"{heading} never doing so", _verdicts(tables, "never")),
    ]


def _verdicts(tables: Tables, against: str) -> list[str]:
    advice = tables["advice"]
    groups = advice[(advice["player"] == "fallible") & (advice["against"] == against)].groupby("verdict")
    return [f"{str(verdict).capitalize()}: {'; '.join(own['advice'])}." for verdict, own in groups]


def guide_parts(tables: Tables) -> Iterator[Part]:
    for heading, sentences in guide_findings(tables):
        yield Heading(heading)
        yield from (f"  {sentence}" for sentence in sentences)
        yield ""
    yield "The whole guide is in guide.html and guide.md, in the folder below."
