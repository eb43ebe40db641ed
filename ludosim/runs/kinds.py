"""The kinds of study. To add one, give it a folder with a kind.py, and a line here."""

from pathlib import Path
from typing import Any

from ludosim.agents.builtin.registry import AgentVersions, newest_versions
from ludosim.arena.match import draw_seed
from ludosim.runs.config.experiment import Config
from ludosim.runs.config.patterns import with_patterns_expanded
from ludosim.runs.config.variants import expand_variants
from ludosim.runs.kind import Kind
from ludosim.runs.plan import AgentLoader, Plan
from ludosim.studies.balance.kind import BALANCE
from ludosim.studies.design.kind import DESIGN
from ludosim.studies.guide.kind import GUIDE
from ludosim.studies.match.kind import MATCH
from ludosim.studies.tournament.kind import TOURNAMENT

KINDS: dict[str, Kind[Any]] = {
    "match": MATCH,
    "tournament": TOURNAMENT,
    "balance": BALANCE,
    "guide": GUIDE,
    "design": DESIGN,
}


def plan_experiment(
    config: Config, base: Path, versions: AgentVersions | None = None, jobs: int | None = None
) -> Plan:
    """Paths in the config start from `base`. Bare names of built-ins mean `versions`, or else the newest."""
    seed = draw_seed() if config.seed is None else config.seed
    config = with_patterns_expanded(config, base)
    variants = expand_variants(config)
    agents = AgentLoader(base, versions or newest_versions(), jobs)
    matches = KINDS[config.kind].plan(config, variants.played, seed, agents)
    kept = {
        key: match._replace(keep_games=config.keep_games and not match.is_screening)
        for key, match in matches.items()
    }
    return Plan(config, seed, kept, variants.skipped, agents.versions)
