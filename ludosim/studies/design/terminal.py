"""A design in the terminal."""

from collections.abc import Iterator

from ludosim.report.page_tables import text_table
from ludosim.report.parts import Heading, Paragraph, Part
from ludosim.runs.plan import Tables
from ludosim.studies.balance.modes import HEADINGS, figure_text
from ludosim.studies.design.findings import design_findings, design_title, figure_words, goal_in, wants_in

_USUAL_FIGURES = ("minutes", "skill", "first_edge", "comebacks")


def design_parts(tables: Tables) -> Iterator[Part]:
    yield Heading(design_title(tables))
    if len(tables["designs"]) > 1:
        wished = [*(want.measure for want in wants_in(tables["wishes"])), goal_in(tables["wishes"])]
        names = list(dict.fromkeys([*wished, *_USUAL_FIGURES]))[: max(len(wished), len(_USUAL_FIGURES))]
        rows = [
            (
                row["rank"],
                row["variant"],
                "yes" if row["meets"] else "no",
                *(figure_text(row, name) for name in names),
            )
            for row in tables["designs"].to_dict("records")
        ]
        yield text_table(
            ["", "mode", "fits"], [HEADINGS.get(name, figure_words(name)).lower() for name in names], rows
        )
    for heading, sentences in design_findings(tables):
        yield Heading(heading)
        yield from (Paragraph(f"  {sentence}") for sentence in sentences)
        yield ""
