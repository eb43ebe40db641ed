"""What a kind of study must give. Each kind's folder has a kind.py that makes one `Kind`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from ludosim.arena.match import Match
from ludosim.arena.result import MatchResult
from ludosim.report.page_tables import PageTable
from ludosim.report.parts import Findings, Part
from ludosim.runs.config.experiment import Config
from ludosim.runs.config.variants import Variant
from ludosim.runs.plan import AgentLoader, Key, Stages, Tables
from ludosim.runs.store.manifest import Manifest

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

OwnConfig = TypeVar("OwnConfig", bound=Config)


class Chart(NamedTuple):
    plot: Callable[..., "Figure"]  # from the table, and whether a browser will show it
    table: str
    title: str
    caption: str
    more_tables: Sequence[str] = ()  # that the plot takes as keywords
    is_wanted: Callable[["pd.DataFrame"], bool] | None = None  # from the table, unless it always is


class Kind(NamedTuple, Generic[OwnConfig]):
    """A kind says which matches to play, and what to make of their results.

    Saving, resuming, the cluster and `reproduce` know only matches, and so hold for every kind.
    """

    config: type[OwnConfig]  # a subclass of Config, with the kind's own keys
    plan: Callable[[OwnConfig, Mapping[str, Variant], int, AgentLoader], dict[Key, Match]]  # int: the seed
    # It also takes the cores that it may use, or None for all. The tables must include `tidy_tables`.
    tables: Callable[[Mapping[Key, MatchResult], OwnConfig, int | None], Tables]
    parts: Callable[[Tables], Iterable[Part]]  # for the terminal; the rest is for report.html
    title: Callable[[Tables], str]
    findings: Callable[[Tables], list[Findings]]
    method: str  # how sure the findings are
    page_tables: Sequence[PageTable]  # the main one first
    charts: Callable[[], Sequence[Chart]] = tuple  # a function, so that only a page imports matplotlib
    # More files for the run's folder, from its manifest, tables and warnings.
    write_files: Callable[[Path, Manifest, Tables, list[str]], None] | None = None
    links: Sequence[tuple[str, str]] = ()  # from report.html to such files: the file, and the link's words
    # If results decide which matches come next: all the stages, of which `plan` gives the first.
    stages: Callable[[OwnConfig, int, AgentLoader], Stages] | None = None
