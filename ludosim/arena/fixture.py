"""What decides a match's games: the rules, the line-up and the seed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ludosim.agents.contract import Decider, Place, Workers
from ludosim.agents.first_use import Learnable
from ludosim.agents.plugins.clock import is_worker
from ludosim.agents.plugins.user_code import hang_seconds
from ludosim.agents.plugins.worker_pool import in_a_worker
from ludosim.agents.self_play.recipe import NEWEST_VERSION, recipe_for
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import DEFAULT_MAX_ROLLS
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.game.state import State
from ludosim.loop.games import Games, deal
from ludosim.loop.policy import Policies, compiled_policies
from ludosim.plumbing.errors import located
from ludosim.rules.rules import Rules

R = TypeVar("R")

_LUCK_CHUNK = 1024
SQUARES, HOPE, EACH_GAME = "squares", "hope", "each game"


@dataclass(frozen=True)
class Fixture:
    """An endless match. Game `i` depends on these fields and `i` alone."""

    rules: Rules
    lineup: Lineup
    seed: int
    max_rolls: int = DEFAULT_MAX_ROLLS
    counted: bool = False  # the games are the same, but loop/counters.py counts in them too
    further_counts: tuple[str, ...] = field(default=(), kw_only=True)  # of SQUARES, HOPE and EACH_GAME
    luck_adjusted: bool = field(default=False, kw_only=True)  # changes no game, but has their luck added up
    judge_version: int = field(
        default=NEWEST_VERSION, kw_only=True
    )  # of the expectimax that judges that luck
    start: State | None = field(default=None, kw_only=True)  # of every game, if not the usual one
    # Read here, because a worker's environment may be another.
    hang_seconds: float = field(default_factory=hang_seconds, compare=False, repr=False)

    def __post_init__(self) -> None:
        for label, agent in self.lineup.entries:
            with located(label):
                agent.check_suits(self.rules)

    @property
    def chunk_games(self) -> int:
        games = min(entry.agent.chunk_games(self.rules) for entry in self.lineup.entries)
        return min(games, _LUCK_CHUNK // self.rules.dice**3) if self.luck_adjusted else games

    @property
    def seconds_until_hung(self) -> float:
        return self.hang_seconds + (0 if self.rules.turn_seconds == "off" else self.rules.turn_seconds)

    @property
    def workers(self) -> Workers:
        return max(entry.agent.workers for entry in self.lineup.entries)

    @property
    def place(self) -> Place:
        return max(entry.agent.place for entry in self.lineup.entries)

    @property
    def plays_one_at_a_time(self) -> bool:
        """Whether its agents must not be asked by several threads or workers at once."""
        return self.place is Place.CALLER or self.workers is Workers.ONE_PROCESS

    @property
    def needs_a_worker(self) -> bool:
        return self.place is Place.WORKER and not is_worker()

    def in_its_place(self, play: Callable[..., R], *arguments: object) -> R:
        """Call something that plays its games, in the process in which its agents belong."""
        return in_a_worker(play, *arguments) if self.needs_a_worker else play(*arguments)

    @property
    def agent_warnings(self) -> list[str]:
        return [words for entry in self.lineup.entries for words in entry.warnings(self.rules)]

    @property
    def recipes(self) -> list[Learnable[Any]]:
        """Of what its agents learn, and of the network that judges the luck."""
        judge = [recipe_for(self.rules, 0, 1, self.judge_version)] if self.luck_adjusted else []
        return [*judge, *(each for _, agent in self.lineup.entries for each in agent.recipes(self.rules))]

    def unlearned(self) -> "Fixture":
        """It takes as long to play, and needs no learning."""
        entries = tuple(entry._replace(agent=entry.agent.unlearned()) for entry in self.lineup.entries)
        return replace(self, lineup=replace(self.lineup, entries=entries))

    @property
    def is_slow(self) -> bool:
        """Whether any of its agents decides outside the compiled loop."""
        return any(entry.agent.asks(self.rules) for entry in self.lineup.entries)

    @property
    def has_plug_in(self) -> bool:
        return any(entry.agent.is_plug_in for entry in self.lineup.entries)

    def openings(self) -> PackedPositions:
        """By the seat that is dealt the first turn."""
        return self.start._position.repeat(self.rules.players) if self.start else openings(self.rules)

    def deal(self, first_game: int, count: int) -> Games:
        seatings = np.array(self.lineup.seatings, np.uint8)
        games = deal(compiled_rules(self.rules), self.openings(), seatings, self.seed, first_game, count)
        if self.start:
            games["first"] = self.start.turn
        return games

    def compiled_policies(self) -> Policies:
        return compiled_policies([entry.agent.policy(self.rules) for entry in self.lineup.entries])

    def new_deciders(self) -> dict[int, Decider]:
        """By entry, for those that have one."""
        deciders = [entry.agent.decider(self.rules, self.seed) for entry in self.lineup.entries]
        return {entry: decider for entry, decider in enumerate(deciders) if decider}


def describe_fixture(fixture: Fixture) -> dict[str, Any]:
    return {
        "rules": dict(fixture.rules),
        "lineup": fixture.lineup.describe(fixture.rules),
        "agents": {entry.label: entry.agent.identity(fixture.rules) for entry in fixture.lineup.entries},
        "seatings": fixture.lineup.seatings,
        "max_rolls": fixture.max_rolls,
        **({"start": str(fixture.start)} if fixture.start else {}),
    }
