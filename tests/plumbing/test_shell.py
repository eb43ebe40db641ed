"""Commands are quoted for the user's own shell."""

import pytest

from ludosim.plumbing.shell import shell_line


@pytest.mark.parametrize(
    ("platform", "word", "quoted"),
    [
        ("linux", "my bot.py", "'my bot.py'"),
        ("win32", r"a=C:\bots\a.py", r"a=C:\bots\a.py"),
        ("win32", r"C:\my bots\it's.py", r'''"C:\my bots\it's.py"'''),
        ("win32", "entry=1,6", '"entry=1,6"'),
        ("win32", "a&b", '"a&b"'),
        ("win32", 'a"b\\', r'"a\"b\\"'),
        ("win32", "", '""'),
    ],
)
def test_a_word_is_quoted_as_its_shell_needs(monkeypatch, platform, word, quoted):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        line = shell_line(["ludosim", word])
    assert line == f"ludosim {quoted}"
