"""report.html, and the summary that Jupyter shows. Equal runs give equal bytes."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from ludosim.errors import InputError
from ludosim.report.templating import template
from ludosim.report.wording import Findings, counted
from ludosim.runs import provenance
from ludosim.studies.balance.findings import balance_findings, balance_title
from ludosim.studies.guide.summary import guide_findings
from ludosim.studies.match.findings import cautions, match_findings
from ludosim.studies.page_tables import sheet
from ludosim.studies.plan import Tables
from ludosim.studies.tournament.findings import tournament_findings

REPORT = "report.html"
_ROWS_IN_A_SUMMARY = 12
_MOST_SENTENCES = 30

Manifest = Mapping[str, Any]


class Chart(NamedTuple):
    plot: str  # a function of plots.py; by name, so that a summary need not import matplotlib
    table: str
    title: str
    caption: str


class Kind(NamedTuple):
    """All that the page knows of one kind of experiment."""

    title: Callable[[Tables], str]
    findings: Callable[[Tables], list[Findings]]
    method: str  # how sure the findings are
    charts: tuple[Chart, ...]
    tables: tuple[str, ...]  # the main one first


def _match_title(tables: Tables) -> str:
    lineups = tables["stats"]["match"].unique()
    return str(lineups[0]) if len(lineups) == 1 else counted(len(lineups), "line-up")


_KINDS = {
    "match": Kind(
        _match_title,
        match_findings,
        "The chance that luck alone put any of these differences here is under 5%, however many were looked "
        "for. No clear difference does not mean none: more games may show one.",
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
                "The bands show how much single games vary. All players' throws count.",
            ),
            Chart(
                "wins_by_order",
                "by_order",
                "Wins by order of play",
                "If order did not matter, all would be near the dashed line.",
            ),
        ),
        ("standings", "stats", "by_order", "by_seat"),
    ),
    "tournament": Kind(
        lambda tables: counted(tables["ratings"]["agent"].nunique(), "agent") + " in a tournament",
        lambda tables: [Findings("", tournament_findings(tables)[:_MOST_SENTENCES])],
        "Points are those of the ratings. Agents that are too close to order need not be equal: more games "
        "may part them.",
        (
            Chart(
                "ratings",
                "ratings",
                "Ratings",
                "Higher is stronger. Only gaps within a variant have a meaning.",
            ),
            Chart(
                "win_matrix",
                "win_matrix",
                "Head to head",
                "Of the games that one of the two won, the share that went to the row's agent.",
            ),
        ),
        ("ratings", "win_matrix", "stats"),
    ),
    "balance": Kind(
        balance_title,
        balance_findings,
        "The players are bots, so the figures show what a rule does to competent play, not what people do.",
        (
            Chart(
                "rate_changes",
                "differences",
                "Fairness, skill and comebacks",
                "A change is real if its interval misses 0, and matters beyond the shaded band.",
            ),
            Chart(
                "amount_changes",
                "differences",
                "Length, choices and captures",
                "Each change is a percentage of the figure in the base.",
            ),
        ),
        ("differences", "stats", "by_order", "by_seat"),
    ),
    "guide": Kind(
        lambda tables: "The games behind a strategy guide",
        guide_findings,
        "The whole guide is guide.html, beside this page. Figures in brackets are 95% intervals.",
        (),
        ("standings", "stats"),
    ),
}


def write_report(folder: Path, manifest: Manifest, tables: Tables) -> Path:
    kind = _kind_of(manifest)
    if manifest["kind"] == "guide":
        from ludosim.studies.guide.writing import write_guide

        write_guide(folder, manifest, tables)
    page = template("ludosim.runs", "page.html").render(
        **_outline(manifest, tables),
        figures=[(chart, _picture(chart, tables)) for chart in kind.charts],
        sheets=[sheet(name, tables[name]) for name in kind.tables],
        manifest=manifest,
        method=kind.method,
        agents=provenance.agents(manifest),
        files=provenance.file_hashes(manifest),
        config=provenance.config_as_toml(manifest["config"]),
    )
    draft = folder / f".{REPORT}.part"
    try:
        draft.write_text(page, encoding="utf-8", newline="")
        return draft.replace(folder / REPORT)
    finally:
        draft.unlink(missing_ok=True)


def summary_html(manifest: Manifest, tables: Tables) -> str:
    """The findings and the top of the main table, as a fragment that takes the notebook's style."""
    name = _kind_of(manifest).tables[0]
    main = sheet(name, tables[name], _ROWS_IN_A_SUMMARY)
    return template("ludosim.runs", "summary.html").render(**_outline(manifest, tables), sheet=main)


def _kind_of(manifest: Manifest) -> Kind:
    if manifest["kind"] not in _KINDS:
        raise InputError(f"this ludosim has no report for the kind {manifest['kind']!r}; upgrade it")
    return _KINDS[manifest["kind"]]


def _outline(manifest: Manifest, tables: Tables) -> dict[str, Any]:
    kind, stats = _kind_of(manifest), tables["stats"]
    return {
        "title": kind.title(tables),
        "facts": [
            counted(stats["games"].sum(), "game"),
            counted(stats["variant"].nunique(), "variant"),
            f"seed {manifest['seed']}",
        ],
        "findings": kind.findings(tables),
        "cautions": cautions(manifest, tables),
    }


def _picture(chart: Chart, tables: Tables) -> str:
    """An SVG as a data address. Its text stays text, so the browser finds fonts that matplotlib lacks."""
    from matplotlib import style

    from ludosim.studies.balance import plots as balance
    from ludosim.studies.match import plots as match
    from ludosim.studies.tournament import plots as tournament

    image = BytesIO()
    fixed = {"svg.fonttype": "none", "svg.hashsalt": "ludosim"}
    with style.context(["default", fixed]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = (vars(balance) | vars(match) | vars(tournament))[chart.plot](
            tables[chart.table], for_browser=True
        )
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
