"""The README's Python examples run as they are written, one after another."""

import re
from pathlib import Path

import pytest

README = Path(__file__).parents[2] / "README.md"


@pytest.mark.slow
def test_the_python_examples_run(new_python, tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```", README.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks, "the README has no Python example"
    new_python("\n".join(blocks), tmp_path, PYTHONWARNINGS="error::UserWarning")
