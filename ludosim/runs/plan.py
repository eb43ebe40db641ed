"""All the matches that a config asks for, checked before any is played."""

import hashlib
import json
import math
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import NamedTuple

from ludosim.agents.builtin.registry import AgentVersions
from ludosim.agents.loading.entries import Entry, load_entries
from ludosim.arena.match import Match
from ludosim.arena.options import MAX_GAMES
from ludosim.arena.result import MatchResult
from ludosim.plumbing.notices import log
from ludosim.runs.config.keys import Config
from ludosim.stats.intervals import Z

MAX_MATCHES = 50_000
_PATIENCE = 10  # times the games that should reach a precision, for rules under which many have no winner


class Key(NamedTuple):
    variant: str
    match: str


# It yields each stage's matches, and is sent their results.
Stages = Generator[dict[Key, Match], Mapping[Key, MatchResult], None]


class AgentLoader(NamedTuple):
    """A kind loads every agent through this, so that a resumed run keeps the versions that it began with."""

    base: Path  # where the config's paths start
    versions: AgentVersions
    jobs: int | None = None  # the cores for an agent that must first learn the rules

    def load(self, given: object) -> tuple[Entry, ...]:
        return load_entries(given, self.base, self.versions)


class Plan(NamedTuple):
    config: Config
    seed: int
    matches: dict[Key, Match]  # of the stages so far
    later_stages: Stages | None
    skipped: dict[str, str]
    agent_versions: AgentVersions

    def tell_of_skipped(self) -> None:
        for label, why in self.skipped.items():
            log.warning(f"skipped {label}: {why}")


def match_seed(seed: int, variant: str, match: str) -> int:
    """Give each match its own dice, as the intervals assume. Stored runs depend on this formula."""
    digest = hashlib.sha256(json.dumps([seed, variant, match]).encode()).digest()
    return int.from_bytes(digest[:8]) % 10**12


def games_for(precision: float) -> int:
    """The games with a winner that give any rate this precision. A rate far from a half needs fewer."""
    return math.ceil((Z / precision) ** 2 / 4) + math.ceil(1 / precision)


def most_games(precision: float) -> int:
    return min(_PATIENCE * games_for(precision), MAX_GAMES)
