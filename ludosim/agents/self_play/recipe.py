"""Which network `expectimax` plays under some rules: a shipped one, or what the nearest learns of them.

Every number here is part of some version's released play.
"""

import io
import time
from concurrent.futures import Executor
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ludosim.agents.builtin.baselines import simple_policies
from ludosim.agents.evaluator.evaluator import Evaluator, as_npz
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.first_use import OnRound, as_learned, learned
from ludosim.agents.self_play.layers import in_floats
from ludosim.agents.self_play.learner import Learner, Method, falling_rate
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop.game_loop import GameLoop
from ludosim.loop.games import deal, summarise
from ludosim.loop.policy import compiled_policies
from ludosim.rules.board import USUAL_ARM
from ludosim.rules.rules import RefusedCombination, Rules, changes_between, pieces_needed

*_, NEWEST_VERSION = VERSIONS = 2, 3


class _Course(NamedTuple):
    throws: int  # not games, which may never end
    method: Method


_SAMPLING = Method(pool_games=1024, lambda_256ths=205, takes_out_luck=False, first_layer_gain=8)
_OF_VERSION_2 = _SAMPLING._replace(sees_the_chase=False)
_COURSES = {  # by version and number of dice
    (2, 1): _Course(7_000_000, _OF_VERSION_2),
    (2, 2): _Course(3_000_000, _OF_VERSION_2),
    (2, 3): _Course(1_000_000, _OF_VERSION_2),
    (3, 1): _Course(2_000_000, _SAMPLING._replace(takes_out_luck=True, first_layer_gain=128)),
    (3, 2): _Course(3_000_000, _SAMPLING),
    (3, 3): _Course(700_000, _SAMPLING),
}
_LOWER_PLACE_SHARE = 5  # a race for a lower place gets one throw in so many
_SEED = 0  # a network depends on its recipe alone
_USUAL_SECONDS = 15
_TIMED_ROUNDS = 4

# How far a difference in a field sets two games apart. Any other field counts 1.
_DISTANCES = {
    "board": 10,
    "arm": 10,
    "teams": 10,
    "turn_limit": 8,
    "players": 6,
    **dict.fromkeys(("repel", "jumps", "captured_to", "capture_to_unlock", "captor_goes_home"), 3),
    **dict.fromkeys(("safe_starts", "home_square", "dice", "ranking"), 3),
}
_DISTANCE_OF_A_SPARE_PIECE = 5
_NEARLY_AS_NEAR = 1
# A network that is nearly right has more to lose by large steps than to gain.
_LEAST_RATE, _RATE_BY_DISTANCE, _MOST_RATE = 0.0006, 0.0007, 0.008

# Fields cancel out in too many ways to list, so games are played to find the changes that do nothing.
_LOOKS = (64, 8192)  # games; the first look tells most rules apart
_MAX_ROLLS = 1_000


def _shipped_rules() -> dict[str, Rules]:
    presets = ("classic", "playgridia", "playgridia-quick", "parchis", "danish", "german", "points")
    families = {name: Rules.preset(name) for name in presets} | {"three-spare": Rules(pieces_to_win=1)}
    return {
        **{
            f"{name}-{count}": rules.replace(players=count)
            for name, rules in families.items()
            for count in (4, 2)
        },
        "classic-3": Rules(players=3),
        "classic-teams": Rules(teams=True),
        "ludopy-4": Rules.preset("ludopy"),
        "two-pieces-2": Rules(players=2, pieces=2),
    }


SHIPPED_RULES = {name: as_learned(rules) for name, rules in _shipped_rules().items()}


class Recipe(NamedTuple):
    version: int
    rules: Rules
    start: str  # the name of a shipped network
    throws: int  # of self-play; 0 leaves that network as it is
    rate: float
    is_for_the_win: bool

    @property
    def name(self) -> str:
        return f"learned from {self.start}" if self.throws else self.start

    @property
    def effort(self) -> float:
        return _USUAL_SECONDS * self.throws / self._course.throws

    @property
    def shipped(self) -> Evaluator:
        return shipped_network(self.start, self.version)

    @property
    def _course(self) -> _Course:
        return _COURSES[self.version, self.rules.dice]

    def cache_key(self) -> object:
        return [self.shipped.sha256, self.throws, self.rate, self._course.method]

    def learn(self, on_round: OnRound, second_thread: Executor | None) -> bytes:
        learner = self._learner()
        rounds = -(-self.throws // learner.throws_in_a_round)

        def is_enough(_: Evaluator) -> bool:
            on_round(1 / rounds)
            return learner.rounds >= rounds

        learner.learn(lambda: falling_rate(self.rate, learner.rounds / rounds), is_enough, second_thread)
        evaluator = learner.evaluator() if self.version == 2 else learner.finished()
        return as_npz(evaluator.layers._asdict())

    def read(self, content: bytes) -> Evaluator:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            layers = Layers(**arrays)
        return Evaluator(layers, self.rules.board, self.rules.players, self.rules, name=self.name)

    def seconds_to_learn(self) -> float:
        learner = self._learner()
        learner.learn(lambda: 0.0, lambda _: True, None)  # a first round compiles the kernels
        began = time.perf_counter()
        learner.learn(lambda: self.rate, lambda _: learner.rounds > _TIMED_ROUNDS, None)
        return (time.perf_counter() - began) * self.throws / (_TIMED_ROUNDS * learner.throws_in_a_round)

    def _learner(self) -> Learner:
        return Learner.start(self.rules, _SEED, in_floats(self.shipped.layers), self._course.method)


def evaluator_of(recipe: Recipe) -> Evaluator:
    return learned(recipe) if recipe.throws else recipe.shipped


@lru_cache(maxsize=4096)
def recipe_for(rules: Rules, placed: int, length: int, version: int = NEWEST_VERSION) -> Recipe:
    """Return the recipe for the race after `placed` seats have finished. `length` multiplies the learning."""
    rules = rules_of_race(rules, placed)
    distances = {
        name: _distance(own, rules)
        for name, own in SHIPPED_RULES.items()
        if (own.players == 2) == (rules.players == 2)
    }
    start = min(distances, key=distances.__getitem__)
    if length and distances[start]:
        # An idle field may be all that makes another network seem further off.
        near = [
            name for name, distance in distances.items() if distance <= distances[start] + _NEARLY_AS_NEAR
        ]
        simpler = {name: _without_idle_changes(rules, SHIPPED_RULES[name]) for name in near}
        start = min(near, key=lambda name: _distance(SHIPPED_RULES[name], simpler[name]))
        rules = simpler[start]
    if SHIPPED_RULES[start] == rules or not length:
        return Recipe(version, rules, start, 0, 0, not placed)
    throws = length * _COURSES[version, rules.dice].throws // (_LOWER_PLACE_SHARE if placed else 1)
    rate = min(_LEAST_RATE + _RATE_BY_DISTANCE * _distance(SHIPPED_RULES[start], rules), _MOST_RATE)
    return Recipe(version, rules, start, throws, rate, not placed)


def rules_of_race(rules: Rules, placed: int) -> Rules:
    return as_learned(rules.replace(players=rules.players - placed, seating="opposite") if placed else rules)


def _distance(one: Rules, other: Rules) -> int:
    changed = changes_between(one, other).keys() - {"pieces_to_win"}
    if "off" not in (one.turn_limit, other.turn_limit) and "turn_limit" in changed:
        changed = changed - {"turn_limit"} | {"the number of turns"}
    if other.arm > USUAL_ARM:  # Only the networks for Parchís know so long a path.
        changed = changed - {"board", "arm"} if one.board == "parchis" else changed | {"the path's length"}
    spare = abs((one.pieces - pieces_needed(one)) - (other.pieces - pieces_needed(other)))
    return sum(_DISTANCES.get(field, 1) for field in changed) + _DISTANCE_OF_A_SPARE_PIECE * spare


def shipped_folder(version: int) -> Path:
    return Path(__file__).parents[1] / "evaluator" / f"shipped-{version}"


@cache
def shipped_network(name: str, version: int = NEWEST_VERSION) -> Evaluator:
    return Evaluator.read(shipped_folder(version) / f"{name}.npz")


def _without_idle_changes(rules: Rules, base: Rules) -> Rules:
    """Reset each field to its value in `base` if that changes none of thousands of games."""
    for field in changes_between(base, rules):
        with suppress(RefusedCombination):
            simpler = as_learned(rules.replace(**{field: getattr(base, field)}))
            if all(_outcomes(simpler, games) == _outcomes(rules, games) for games in _LOOKS):
                rules = simpler
    return rules


@lru_cache(maxsize=16)
def _outcomes(rules: Rules, count: int) -> bytes:
    """Play games among the simple players, whose styles differ enough to meet every rule."""
    rulebook, policies = compiled_rules(rules), simple_policies()
    seatings = (np.arange(len(policies))[:, None] + np.arange(rules.players)) % len(policies)
    games = deal(rulebook, openings(rules), seatings.astype(np.uint8), _SEED, 0, count)
    GameLoop(rulebook, compiled_policies(policies), games).play(np.arange(count), _MAX_ROLLS, {})
    summaries = summarise(rules, games, 1, 0)
    return b"".join(each.tobytes() for each in (summaries["places"] == 1, games["rolls"], games["captures"]))
