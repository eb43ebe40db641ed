"""report.html: a run's parts, and what it takes to play it again. Equal runs give equal bytes."""

import hashlib
import warnings
from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeGuard

import tomli_w
from markupsafe import Markup

from ludosim.plumbing.storage import write_whole
from ludosim.report.html import part_as_html, table_as_html
from ludosim.report.parts import Chart, Findings, Lead, Link, SummaryPart, Table, in_full
from ludosim.report.templating import template
from ludosim.report.wording import capitalised, counted
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import Rules
from ludosim.runs.load import REPORT, Run
from ludosim.runs.store.manifest import without_nulls

_MOST_ROWS = 400


def write_report(run: Run) -> Path:
    """Whatever their order in the summary, the page has the words first, then the plots, then the tables."""
    manifest = run._manifest
    if write_files := getattr(run._output, "write_files", None):
        write_files(run)
    title, *parts = in_full(run._own_parts())
    words = [part for part in parts if _is_among_the_words(part)]
    tables = [part for part in parts if isinstance(part, Table) and part.name and len(part.rows)]
    script = template("ludosim.runs", "sort.js").render() if any(each.sortable for each in tables) else ""
    config = {key: value for key, value in manifest.config.items() if value not in ([], {})}
    page = template("ludosim.runs", "page.html").render(
        title=title,
        facts=list(_facts(run)),
        links=[part for part in parts if isinstance(part, Link)],
        warnings=run.warnings,
        leads=[Markup(part_as_html(part)) for part in parts if isinstance(part, Lead)],
        words=[Markup(part_as_html(part)) for part in words],
        headed_findings=sum(isinstance(part, Findings) and bool(part.heading) for part in words),
        charts=[(part, _picture(part)) for part in parts if isinstance(part, Chart)],
        tables=[(table, Markup(table_as_html(table, _MOST_ROWS))) for table in tables],
        script=Markup(script),
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        manifest=manifest,
        agents=sorted({pair for match in manifest.matches for pair in match.agents.items()}),
        files=sorted(
            {pair for match in manifest.matches for own in match.files.values() for pair in own.items()}
        ),
        config=tomli_w.dumps(without_nulls(config)).rstrip(),
    )
    write_whole(run.folder / REPORT, page.encode())
    return run.folder / REPORT


def _facts(run: Run) -> Iterator[str]:
    stats = run.tables["stats"]
    first, *others = (match.rules for match in run._manifest.matches)
    if all(rules == first for rules in others):
        yield capitalised(game_in_words(Rules(**first)))
    yield counted(stats["games"].sum(), "game")
    if "variants" in run._manifest.config and stats["variant"].nunique() > 1:
        yield counted(stats["variant"].nunique(), "variant")


def _is_among_the_words(part: object) -> TypeGuard[SummaryPart]:
    """A table with no name has no CSV file, and stays beside the words that it explains."""
    return not part.name if isinstance(part, Table) else not isinstance(part, Chart | Link | Lead)


def _picture(chart: Chart) -> str:
    """An SVG as a data address. Its text stays text, so the browser finds fonts that matplotlib lacks."""
    from matplotlib import style

    image = BytesIO()
    fixed = {"svg.fonttype": "none", "svg.hashsalt": "ludosim"}
    with style.context(["default", fixed]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = resolve_name(chart.plot)(*chart.arguments, for_browser=True)
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
