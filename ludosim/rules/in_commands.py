"""The rules in the command that made a file, as the file records it."""

import re

from ludosim.plumbing.inputs import read_settings
from ludosim.rules.rules import Rules


def rules_in_command(text: str, command: str) -> Rules | None:
    if found := re.search(rf"ludosim {command} --rules (?P<preset>\S+)(?P<settings>(?: --set \S+)*)", text):
        return Rules.preset(found["preset"], **read_settings(found["settings"].split(" --set ")[1:]))
    return None
