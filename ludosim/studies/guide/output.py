"""What the terminal and report.html say of a guide. writing.py writes the guide itself."""

import math
from collections.abc import Iterator

from ludosim.arena.result_tables import standings_table, stats_table
from ludosim.report.parts import Detail, Excerpt, Findings, Heading, Link, Paragraph, Part
from ludosim.report.wording import Row, rate_with_interval, with_interval
from ludosim.runs.load import Run
from ludosim.runs.store.tables import Tables
from ludosim.studies.guide.advice.findings import AGAINST, HELPS, HURTS, PERCENTAGE_POINTS, that_came_up


def parts(tables: Tables) -> Iterator[Part]:
    yield Heading("The games behind a strategy guide")
    yield Link("guide.html", "Read the guide")
    yield Link("appendix.html", "Its appendix")
    steps = [f"{each['order']}. {each['rule']}" for each in tables["rules_of_thumb"].to_dict("records")]
    yield Findings(
        "Rules of thumb, in order", [*steps, *map(_edge_kept, tables["edge_kept"].to_dict("records"))]
    )
    for against in ("itself", "never"):
        heading = f"Common advice, for a fallible player: always following it, against {AGAINST[against]}"
        yield Findings(heading, list(_verdicts(tables, against)))
    yield Paragraph("Figures in brackets are 95% intervals.")
    yield Excerpt(
        Paragraph("The guide is guide.html in the folder below, and appendix.html has every figure.")
    )
    yield Detail(standings_table(tables["standings"]))
    yield Detail(stats_table(tables["stats"]))


def write_files(run: Run) -> None:
    from ludosim.studies.guide.writing import write_guide  # Importing this loads numba and matplotlib.

    write_guide(run.folder, run._manifest, run.tables, list(run.warnings))


def _edge_kept(row: Row) -> str:
    if math.isnan(row["thumb_rate"]):
        return f"Against {row['opponent']}, no game had a winner."
    wins = f"Against {row['opponent']} they win {rate_with_interval(row, 'thumb_rate', 1)}"
    if math.isnan(row["kept"]) or math.isnan(row["kept_low"]):
        return f"{wins}; how much of the strong player's edge they keep is not known yet."
    return f"{wins}; of the strong player's edge they keep {rate_with_interval(row, 'kept', 1)}."


def _verdicts(tables: Tables, against: str) -> Iterator[str]:
    advice = that_came_up(tables["advice"])
    groups = advice[(advice["player"] == "fallible") & (advice["against"] == against)].groupby("verdict")
    hurts_the_strong = advice.query(f"player == 'strong' and against == 'itself' and verdict == '{HURTS}'")
    for verdict, own in groups:
        yield f"{str(verdict).capitalize()}: {'; '.join(own['advice'])}."
        costs = [
            f"{each['advice']}, "
            + with_interval(each, "change", 1, scale=100, unit=PERCENTAGE_POINTS, signed=True)
            for each in hurts_the_strong[hurts_the_strong["claim"].isin(own["claim"])].to_dict("records")
        ]
        if verdict == HELPS and costs:
            yield f"But the strong player does worse by these than by its own judgement: {'; '.join(costs)}."
