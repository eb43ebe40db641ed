"""What a design shows."""

from collections.abc import Iterator

from ludosim.report.parts import Chart, Column, Detail, Heading, Part, Table
from ludosim.report.wording import capitalised
from ludosim.runs.store.tables import Tables
from ludosim.studies.balance.wording import figure_columns
from ludosim.studies.design.findings import design_findings, design_title, goal_in, wants_in

_USUAL_FIGURES = ("minutes", "throws", "first_edge", "skill", "comebacks", "hopeless_share", "decided_at")
_STYLES_FIGURES = ("minutes", "throws", "first_edge", "captures", "comebacks")


def parts(tables: Tables) -> Iterator[Part]:
    designs, wishes = tables["designs"], tables["wishes"]
    yield Heading(design_title(tables))
    wished = [*(want.measure for want in wants_in(wishes)), goal_in(wishes)]
    mode: dict[str, Column] = {"Mode": lambda row: f"{row['rank']}. {capitalised(row['in_words'])}"}
    figures = {
        "Fits": lambda row: "yes" if row["meets"] else "no",
        **figure_columns([*wished, *_USUAL_FIGURES]),
    }
    finalists = Table(designs, mode, figures, {}, "designs", "The finalists, the best first", sortable=True)
    yield finalists if len(designs) > 1 else Detail(finalists)
    title, figures = "The finalists under other styles of play", figure_columns(_STYLES_FIGURES)
    yield Detail(Table(tables["styles"], {"Style": "style"}, figures, {"Mode": "variant"}, "styles", title))
    yield from design_findings(tables)
    caption = "Each dot is a mode. One may miss a range that you want of a measure that is not shown."
    yield Chart(
        "The trade-off", caption, "ludosim.studies.design.plots:trade_off", [tables["candidates"], wishes]
    )
