"""What counting costs, and game lengths by style of play: `python benchmarks/balance.py`.

Games that are not counted run the same kernel as ever, so all that they can pay is the Python round it.
"""

import math
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.weights_files import SHIPPED_WEIGHTS
from ludosim.agents.loading.entries import load_entries
from ludosim.arena.fixture import Fixture
from ludosim.arena.lineup import Lineup
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.arena.tally import counter_sums
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.loop import specialising
from ludosim.loop.advance import advance
from ludosim.loop.games import deal, summarise
from ludosim.loop.policy import compiled_policies
from ludosim.loop.scoring import scoring_address

ROUNDS = 15
GAMES = 8_192
LENGTH_GAMES = 20_000
FULL_GAME_WEIGHTS = SHIPPED_WEIGHTS / "playgridia.toml"


def bare_kernels(fixture):
    """The same games, with no code that knows of counters."""
    rules, rulebook = fixture.rules, compiled_rules(fixture.rules)
    policies = compiled_policies([entry.agent.policy(rules) for entry in fixture.lineup.entries])
    games = deal(
        rulebook, openings(rules), np.array(fixture.lineup.seatings, np.uint8), fixture.seed, 0, GAMES
    )
    advance(
        rulebook,
        policies,
        scoring_address(policies),
        games,
        None,
        None,
        np.arange(GAMES),
        fixture.max_rolls,
        2**62,
    )
    summarise(rules, games, 1, 0)


def by_the_runner(fixture):
    runner = GameRunner(fixture, 0, GAMES)
    counter_sums(fixture, runner._counters, runner.play())


def seconds(play, fixture):
    began = time.process_time()
    play(fixture)
    return time.process_time() - began


def print_cost(agent):
    plain = Fixture(Rules(), Lineup.of(load_entries(agent), Rules()), seed=1)
    cases = [(bare_kernels, plain), (by_the_runner, plain), (by_the_runner, replace(plain, counted=True))]
    for _, fixture in cases:
        warm_up(fixture)
    bare, off, on = np.min([[seconds(*case) for case in cases] for _ in range(ROUNDS)], axis=0)
    print(
        f"{agent:10} counters off {off / bare - 1:+.1%}, on {on / bare - 1:+.0%}: {GAMES / on:,.0f} games/s"
    )


def print_lengths(preset):
    print(preset)
    for agent in ("heuristic", FULL_GAME_WEIGHTS, "aggressive", "fast", "random"):
        results = (
            ludosim.match([agent], Rules.preset(preset, players=players), LENGTH_GAMES, seed=1)
            for players in (2, 3, 4)
        )
        print(f"  {Path(agent).name:30}", *(f"{result.stats['median_rolls']:5}" for result in results))


if __name__ == "__main__":
    specialising.WORTH_LOADING = math.inf  # the bare kernel is the general one
    print("Time beyond the bare kernels, for classic on one core")
    print_cost("heuristic")
    print_cost("random")
    print("\nMedian throws with 2, 3 and 4 players")
    for preset in ("playgridia", "playgridia-quick"):
        print_lengths(preset)
