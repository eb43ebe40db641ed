"""The progress bar, in a real Jupyter kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

# The long work ends once its words have been drawn, so the test does not depend on the machine's speed.
CELL = """
import threading
from ludosim.plumbing import progress

with progress.progress_bar():
    pass

drawn, publish = threading.Event(), get_ipython().display_pub.publish

def watched(data, **options):
    publish(data, **options)
    if "&lt;b&gt;games" in data["text/html"] and "25%" in data["text/html"]:
        drawn.set()

get_ipython().display_pub.publish = watched
print("before")
with progress.progress_bar() as on_progress:
    on_progress(1, 4, "<b>games")
    assert drawn.wait(60)
"""


@pytest.mark.slow
def test_only_long_work_gets_a_bar_which_is_emptied_at_the_end():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    printed, bar = NotebookClient(notebook).execute().cells[0].outputs
    assert printed.text == "before\n"
    assert not any(bar.data.values())
