"""report.html, and the summary that Jupyter shows. Equal runs give equal bytes."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from ludosim.report.data import as_json
from ludosim.report.evidence import Tables
from ludosim.report.findings import Findings, cautions, counted, match_findings
from ludosim.report.sheets import sheet

REPORT = "report.html"
_ROWS_IN_A_SUMMARY = 12

Manifest = Mapping[str, Any]


class Chart(NamedTuple):
    plot: str  # a function of plots.py; by name, so that a summary need not import matplotlib
    table: str
    title: str
    caption: str


class Kind(NamedTuple):
    """All that the page knows of one kind of experiment."""

    findings: Callable[[Tables], list[Findings]]
    charts: tuple[Chart, ...]
    tables: tuple[str, ...]  # the main one first


_KINDS = {
    "match": Kind(
        match_findings,
        (
            Chart(
                "win_rates",
                "standings",
                "Win rates",
                "An agent to the right of the dashed line wins more than its share.",
            ),
            Chart(
                "game_length",
                "stats",
                "Game length",
                "The bands show how much single games vary. Throws are those of all the players together.",
            ),
            Chart(
                "wins_by_order",
                "by_order",
                "Wins by order of play",
                "If the order made no difference, every mark would be near the dashed line.",
            ),
        ),
        ("standings", "stats", "by_order", "by_seat"),
    ),
}


def write_report(folder: Path, manifest: Manifest, tables: Tables) -> Path:
    kind = _KINDS[manifest["kind"]]
    page = _template("page.html").render(
        **_outline(manifest, tables),
        figures=[(chart, _picture(chart, tables)) for chart in kind.charts],
        sheets=[sheet(name, tables[name]) for name in kind.tables],
        manifest=manifest,
        config=as_json(manifest["config"]),
    )
    draft = folder / f".{REPORT}.part"
    try:
        draft.write_text(page, encoding="utf-8", newline="")
        return draft.replace(folder / REPORT)
    finally:
        draft.unlink(missing_ok=True)


def summary_html(manifest: Manifest, tables: Tables) -> str:
    """The findings and the top of the main table, as a fragment that takes the notebook's style."""
    name = _KINDS[manifest["kind"]].tables[0]
    main = sheet(name, tables[name], _ROWS_IN_A_SUMMARY)
    return _template("summary.html").render(**_outline(manifest, tables), sheet=main)


def _outline(manifest: Manifest, tables: Tables) -> dict[str, Any]:
    stats = tables["stats"]
    lineups = stats["match"].unique()
    return {
        "title": lineups[0] if len(lineups) == 1 else counted(len(lineups), "line-up"),
        "facts": [
            counted(stats["games"].sum(), "game"),
            counted(stats["variant"].nunique(), "variant"),
            f"seed {manifest['seed']}",
        ],
        "findings": _KINDS[manifest["kind"]].findings(tables),
        "cautions": cautions(manifest, tables),
    }


def _picture(chart: Chart, tables: Tables) -> str:
    """An SVG as a data address. Its text stays text, so the browser finds fonts that matplotlib lacks."""
    from matplotlib import style

    from ludosim.report import plots

    image = BytesIO()
    fixed = {"svg.fonttype": "none", "svg.hashsalt": "ludosim"}
    with style.context(["default", fixed]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = getattr(plots, chart.plot)(tables[chart.table], for_browser=True)
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()


@cache
def _template(name: str) -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("ludosim.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    ).get_template(name)
