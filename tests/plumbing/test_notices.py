"""A wait is explained once to a person who watches, and stays out of a script's output."""

import sys

import pytest

from ludosim.plumbing.notices import explain_wait


@pytest.mark.parametrize(
    ("where", "level", "printed", "logged"),
    [
        ("terminal", "WARNING", "Wait.\n", []),
        ("notebook", "WARNING", "Wait.\n", []),
        ("script", "WARNING", "", []),
        ("terminal", "INFO", "", ["Wait."]),
        ("script", "INFO", "", ["Wait."]),
    ],
)
def test_where_a_wait_is_explained(monkeypatch, capsys, caplog, where, level, printed, logged):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: where == "terminal")
    monkeypatch.setitem(sys.modules, "ipykernel", object())  # A script may import it too.
    if where == "notebook":
        monkeypatch.setattr("builtins.get_ipython", type("ZMQInteractiveShell", (), {}), raising=False)
    with caplog.at_level(level, logger="ludosim"):
        explain_wait("Wait.")
    assert (capsys.readouterr().err, caplog.messages) == (printed, logged)
