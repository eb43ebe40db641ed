"""The versions that results are stamped with."""

from typing import Any

VERSION = "0.3.0"

# This goes up only when a seed would give other games: a change to the rules, the dice or the seating order.
BEHAVIOUR_VERSION = 1


def versions() -> dict[str, Any]:
    return {"ludosim": VERSION, "behaviour": BEHAVIOUR_VERSION}
