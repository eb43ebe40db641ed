"""The notebooks run as they are written, but for the count of games in their first cell."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def code_cells(path):
    size, *cells = (cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code")
    assert size.source.startswith("GAMES = ")
    size.source = "%reset -f\nGAMES = 48"
    for cell in (size, *cells):
        cell.id += path.stem
    return [size, *cells]


@pytest.mark.slow
def test_each_notebook_runs_and_draws_a_picture(tmp_path, monkeypatch):
    """They share one kernel, since starting one costs more than most of their games."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    by_notebook = list(map(code_cells, NOTEBOOKS))
    joined = nbformat.v4.new_notebook()
    joined.cells = [cell for cells in by_notebook for cell in cells]
    NotebookClient(joined, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        {form for cell in cells for out in cell.outputs for form in out.get("data", ())}
        for cells in by_notebook
    ]
    assert ["image/png" in forms for forms in shown] == [True] * 5
