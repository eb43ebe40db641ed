"""What a kind of study must give. Its folder has a kind.py that makes one `Kind`, and an output.py."""

from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.runs.config.experiment import Config
from ludosim.runs.config.variants import Variant
from ludosim.runs.plan import AgentLoader, Key, Stages
from ludosim.runs.store.tables import Tables

OwnConfig = TypeVar("OwnConfig", bound=Config)


class Kind(NamedTuple, Generic[OwnConfig]):
    """A kind says which matches to play, and what to make of their results.

    Saving, resuming, the cluster and `reproduce` know only matches, and so hold for every kind.
    """

    config: type[OwnConfig]  # a subclass of Config, with the kind's own keys
    plan: Callable[[OwnConfig, Mapping[str, Variant], int, AgentLoader], dict[Key, Match]]  # int: the seed
    # It also takes the cores that it may use, or None for all. The tables must include `tidy_tables`.
    tables: Callable[[Mapping[Key, MatchResult], OwnConfig, int | None], Tables]
    # If results decide which matches come next: all the stages, of which `plan` gives the first.
    stages: Callable[[OwnConfig, int, AgentLoader], Stages] | None = None
