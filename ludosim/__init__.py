"""Ludo strategy research: compare agents across rule variants.

The names in `__all__` are the public surface, with the modules `ludosim.plots` and `ludosim.envs`.
All other modules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ludosim import version

__version__ = version.VERSION

if TYPE_CHECKING:
    from ludosim.analysis.position import analyse as analyse
    from ludosim.analysis.review import review as review
    from ludosim.arena.match import match as match
    from ludosim.arena.result import MatchResult as MatchResult
    from ludosim.errors import AgentError as AgentError
    from ludosim.errors import InputError as InputError
    from ludosim.features.encoding import Encoding as Encoding
    from ludosim.features.move_features import Feature as Feature
    from ludosim.game.move import Move as Move
    from ludosim.game.record import Record as Record
    from ludosim.game.state import State as State
    from ludosim.rules.rules import Rules as Rules
    from ludosim.runs.load import Run as Run
    from ludosim.runs.load import load as load
    from ludosim.studies.tournament.api import Tournament as Tournament
    from ludosim.studies.tournament.api import tournament as tournament

# Imported on first use, so that `ludosim --help` loads neither numba nor pandas.
_HOMES = {
    "AgentError": "errors",
    "Encoding": "features.encoding",
    "Feature": "features.move_features",
    "InputError": "errors",
    "MatchResult": "arena.result",
    "Move": "game.move",
    "Record": "game.record",
    "Rules": "rules.rules",
    "Run": "runs.load",
    "State": "game.state",
    "Tournament": "studies.tournament.api",
    "analyse": "analysis.position",
    "load": "runs.load",
    "match": "arena.match",
    "review": "analysis.review",
    "tournament": "studies.tournament.api",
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
