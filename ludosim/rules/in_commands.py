"""Rules as a command's flags, and the rules in the command that a file records."""

import re

from ludosim.plumbing.inputs import read_settings
from ludosim.rules.rules import Rules, nearest_preset, spelled


def rule_flags(rules: Rules) -> list[str]:
    preset, changes = nearest_preset(rules)
    settings = [word for name, value in changes.items() for word in ("--set", f"{name}={spelled(value)}")]
    return ["--rules", preset, *settings]


def rules_in_command(text: str, command: str) -> Rules | None:
    if found := re.search(rf"ludosim {command} --rules (?P<preset>\S+)(?P<settings>(?: --set \S+)*)", text):
        return Rules.preset(found["preset"], **read_settings(found["settings"].split(" --set ")[1:]))
    return None
