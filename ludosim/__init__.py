"""Ludo strategy research: compare agents across rule variants.

The names in `__all__` are the public surface, with the modules `ludosim.plots` and `ludosim.envs`.
All other modules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ludosim import version

__version__ = version.VERSION

if TYPE_CHECKING:
    from ludosim.agents.encoding import Encoding as Encoding
    from ludosim.agents.features import Feature as Feature
    from ludosim.arena.analysis.position import analyse as analyse
    from ludosim.arena.analysis.review import review as review
    from ludosim.arena.match import match as match
    from ludosim.arena.result import MatchResult as MatchResult
    from ludosim.errors import AgentError as AgentError
    from ludosim.errors import InputError as InputError
    from ludosim.game.move import Move as Move
    from ludosim.game.record import Record as Record
    from ludosim.game.state import State as State
    from ludosim.rules.rules import Rules as Rules
    from ludosim.studies.loading import Run as Run
    from ludosim.studies.loading import load as load
    from ludosim.studies.tournament import Tournament as Tournament
    from ludosim.studies.tournament import tournament as tournament

# Imported on first use, so that `ludosim --help` loads neither numba nor pandas.
_HOMES = {
    "AgentError": "errors",
    "Encoding": "agents.encoding",
    "Feature": "agents.features",
    "InputError": "errors",
    "MatchResult": "arena.result",
    "Move": "game.move",
    "Record": "game.record",
    "Rules": "rules.rules",
    "Run": "studies.loading",
    "State": "game.state",
    "Tournament": "studies.tournament",
    "analyse": "arena.analysis.position",
    "load": "studies.loading",
    "match": "arena.match",
    "review": "arena.analysis.review",
    "tournament": "studies.tournament",
}
_MODULES = ("envs", "plots")

if not TYPE_CHECKING:
    __all__ = [*_HOMES, "__version__"]

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"ludosim.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'ludosim' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"ludosim.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, *_MODULES]
