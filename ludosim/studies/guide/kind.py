"""The kind `guide`, as the runs see it."""

from pathlib import Path

from ludosim.runs.common_tables import STANDINGS, STATS
from ludosim.runs.kind import Kind
from ludosim.runs.plan import Tables
from ludosim.runs.store.manifest import Manifest
from ludosim.studies.guide.config import GuideConfig
from ludosim.studies.guide.plan import guide_matches, guide_tables
from ludosim.studies.guide.summary import guide_findings, guide_parts


def _write_files(folder: Path, manifest: Manifest, tables: Tables, warnings: list[str]) -> None:
    from ludosim.studies.guide.writing import write_guide  # it imports matplotlib

    write_guide(folder, manifest, tables, warnings)


GUIDE = Kind(
    config=GuideConfig,
    plan=guide_matches,
    tables=lambda results, _, jobs: guide_tables(results, jobs),
    parts=guide_parts,
    title=lambda _: "The games behind a strategy guide",
    findings=guide_findings,
    method="Figures in brackets are 95% intervals.",
    page_tables=(STANDINGS, STATS),
    write_files=_write_files,
    links=[("guide.html", "Read the guide"), ("appendix.html", "Its appendix")],
)
