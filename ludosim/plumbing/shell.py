"""Commands that a user can paste."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-][\w@+=:./\\-]*")


def shell_line(words: Iterable[str]) -> str:
    """Join words into a command, quoted for this system's shell."""
    return " ".join(map(_quoted_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """cmd.exe knows only double quotes, and both it and PowerShell act on signs such as & outside them."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + subprocess.list2cmdline([f" {word}"]).removeprefix('" ')  # the space forces the quotes
