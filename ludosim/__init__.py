"""Ludo strategy research: compare agents across rule variants.

The names in `__all__` are the public surface. The modules that hold them are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ludosim.version import VERSION as __version__

if TYPE_CHECKING:
    from ludosim.agents.features import Feature
    from ludosim.arena.match import match
    from ludosim.arena.result import MatchResult
    from ludosim.errors import AgentError, InputError
    from ludosim.game.move import Move
    from ludosim.game.record import Record
    from ludosim.game.state import State
    from ludosim.rules.rules import Rules

__all__ = [
    "AgentError",
    "Feature",
    "InputError",
    "MatchResult",
    "Move",
    "Record",
    "Rules",
    "State",
    "__version__",
    "match",
]

# Imported on first use, so that `ludosim --help` loads neither numba nor pandas.
_HOMES = {
    "AgentError": "errors",
    "Feature": "agents.features",
    "InputError": "errors",
    "MatchResult": "arena.result",
    "Move": "game.move",
    "Record": "game.record",
    "Rules": "rules.rules",
    "State": "game.state",
    "match": "arena.match",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ludosim' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"ludosim.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
