"""What a kind of study must give in order to be played, and planning a config by it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from ludosim.agents.builtin.registry import AgentVersions, newest_versions
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match
from ludosim.arena.options import draw_seed
from ludosim.arena.result import MatchResult
from ludosim.arena.scheduler import Work
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.options import declared
from ludosim.plumbing.progress import OnProgress
from ludosim.runs.config.keys import Config
from ludosim.runs.config.patterns import with_patterns_expanded
from ludosim.runs.config.variants import BASE, Variant, expand_variants, with_variants_as_changes
from ludosim.runs.kinds import module_of
from ludosim.runs.plan import AgentLoader, Key, Plan, Stages

if TYPE_CHECKING:  # A comparison is often over sooner than pandas is imported.
    from ludosim.runs.store.tables import Tables

OwnConfig = TypeVar("OwnConfig", bound=Config)
Play = Callable[[Sequence[Work], Executor, OnProgress], None]


class Kind(NamedTuple, Generic[OwnConfig]):
    """Which matches to play, and what to make of their results. It is `KIND` in the kind's kind.py.

    Saving, resuming, the cluster and `reproduce` know only matches, and so hold for every kind.
    """

    # From the config, its variants, the seed and a loader. If results decide which matches come next, the
    # function is a generator of `Stages`.
    plan: Callable[[OwnConfig, Mapping[str, Variant], int, AgentLoader], dict[Key, Match] | Stages]
    # The kind's own tables. A folder gets those of common_tables.py too.
    tables: Callable[[Mapping[Key, MatchResult], OwnConfig], "Tables"]
    # How to play a config whose matches stop early, by a rule of the kind's own.
    own_play: Callable[[OwnConfig], Play | None] = lambda _: None
    has_swept_columns: bool = False  # Its tables get a column for each key of a sweep.


def kind_of(config: Config) -> Kind[Any]:
    kind: Kind[Any] = module_of(config.kind, "kind").KIND
    return kind


def own_play(config: Config) -> Play | None:
    return kind_of(config).own_play(config)


def plan_experiment(config: Config, base: Path, versions: AgentVersions | None = None) -> Plan:
    """Paths in the config start from `base`. Bare names of built-ins mean `versions`, or else the newest."""
    seed = draw_seed() if config.seed is None else config.seed
    config = with_patterns_expanded(with_variants_as_changes(config), base)
    variants = expand_variants(config)
    if "variants" not in declared(type(config)) and (options := variants.played[BASE].options):
        raise InputError(
            f"rules: {options[0][0]} is no rule, and the kind {config.kind!r} takes only rules there"
        )
    agents = AgentLoader(base, versions or newest_versions(), config.jobs)
    planned = kind_of(config).plan(config, variants.played, seed, agents)
    matches, later = (planned, None) if isinstance(planned, dict) else (next(planned), planned)
    kept = {
        key: _with_its_judge(match, agents.versions)._replace(
            keep_games=config.keep_games and not match.is_screening
        )
        for key, match in matches.items()
    }
    return Plan(config, seed, kept, later, variants.skipped, agents.versions)


def _with_its_judge(match: Match, versions: AgentVersions) -> Match:
    """A resumed run goes on judging luck by the version of expectimax that it began with."""
    if not match.fixture.luck_adjusted:
        return match
    return match._replace(fixture=replace(match.fixture, judge_version=versions["expectimax"]))
