"""report.html, and the summary that Jupyter shows. Equal runs give equal bytes."""

import hashlib
import warnings
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.storage import write_whole
from ludosim.report.templating import template
from ludosim.report.wording import counted
from ludosim.runs import provenance
from ludosim.runs.kind import Chart, Kind
from ludosim.runs.kinds import KINDS
from ludosim.runs.load import run_warnings
from ludosim.runs.plan import Tables
from ludosim.runs.store.manifest import Manifest

REPORT = "report.html"
_ROWS_IN_A_SUMMARY = 12


def write_report(folder: Path, manifest: Manifest, tables: Tables) -> Path:
    kind = _kind_of(manifest)
    outline = _outline(manifest, tables)
    if kind.write_files:
        kind.write_files(folder, manifest, tables, outline["warnings"])
    shown = [each.filled(tables) for each in kind.page_tables if len(tables.get(each.name, ()))]
    script = template("ludosim.runs", "sort.js").render() if any(each.sortable for each in shown) else ""
    charts = [each for each in kind.charts() if not each.is_wanted or each.is_wanted(tables[each.table])]
    page = template("ludosim.runs", "page.html").render(
        **outline,
        figures=[(chart, _picture(chart, tables)) for chart in charts],
        tables=shown,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        manifest=manifest,
        links=kind.links,
        agents=provenance.agents(manifest),
        files=provenance.file_hashes(manifest),
        config=provenance.config_as_toml(manifest.config),
    )
    write_whole(folder / REPORT, page.encode())
    return folder / REPORT


def summary_html(manifest: Manifest, tables: Tables) -> str:
    """The findings and the top of the main table, as a fragment that takes the notebook's style."""
    main = _kind_of(manifest).page_tables[0].filled(tables, _ROWS_IN_A_SUMMARY)
    return template("ludosim.runs", "summary.html").render(**_outline(manifest, tables), table=main)


def _kind_of(manifest: Manifest) -> Kind[Any]:
    if manifest.kind not in KINDS:
        raise InputError(f"this ludosim has no report for the kind {manifest.kind!r}; upgrade it")
    return KINDS[manifest.kind]


def _outline(manifest: Manifest, tables: Tables) -> dict[str, Any]:
    kind, stats = _kind_of(manifest), tables["stats"]
    return {
        "title": kind.title(tables),
        "facts": [
            counted(stats["games"].sum(), "game"),
            counted(stats["variant"].nunique(), "variant"),
            f"seed {manifest.seed}",
        ],
        "findings": kind.findings(tables),
        "method": kind.method,
        "warnings": list(run_warnings(manifest, tables)),
    }


def _picture(chart: Chart, tables: Tables) -> str:
    """An SVG as a data address. Its text stays text, so the browser finds fonts that matplotlib lacks."""
    from matplotlib import style

    image = BytesIO()
    fixed = {"svg.fonttype": "none", "svg.hashsalt": "ludosim"}
    with style.context(["default", fixed]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = chart.plot(tables[chart.table], True, **{name: tables[name] for name in chart.more_tables})
        figure.savefig(image, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()
