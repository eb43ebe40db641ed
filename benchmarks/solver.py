"""The solver, and how far agents are from perfect play: `python benchmarks/solver.py [PART ...]`.

The parts `three_pieces` and `habits` need the table of `ludosim solve --set players=2 --set pieces=3`, and
the part `large` makes it if the cache lacks it. No network was trained or chosen on this seed.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import ludosim
from ludosim import Feature, Positions, Rules
from ludosim.agents.loading.entries import load_entry
from ludosim.agents.solver.files import table_path
from ludosim.learn.solving.sampled import decisions_against_perfect
from ludosim.report.wording import rate_with_interval, with_interval
from ludosim.stats.ratios import Ratio

SEED = 20270104
TWO, THREE, FOUR = (Rules(players=2, pieces=pieces) for pieces in (2, 3, 4))
AGENTS = ["heuristic", "expectimax@2:depth=1", "expectimax@2", "expectimax:depth=1", "expectimax"]
HABITS = {
    "captures": Feature.CAPTURE,
    "brings a piece out": Feature.ENTERS,
    "brings a piece home": Feature.REACHES_HOME,
    "enters the lane": Feature.REACHES_LANE,
    "lands on a safe square": Feature.SAFE_AFTER,
    "leaves a safe square": Feature.SAFE_BEFORE,
    "moves a piece that is in danger": Feature.RISK_BEFORE,
    "moves into danger": Feature.RISK_AFTER,
    "lands 1 to 6 behind a rival": Feature.HIT_WORTH_AFTER,
    "moves the rearmost piece": Feature.REARMOST,
}


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measured_solving(rules, jobs):
    ludosim.solve(rules=rules.replace(pieces=1))  # compiling is not measured
    before, began = peak_megabytes(), time.perf_counter()
    chance = ludosim.solve(rules=rules, jobs=jobs).first_player_win_rate
    seconds, more = time.perf_counter() - began, peak_megabytes() - before
    return f"{rules}, jobs={jobs}: {chance:.6f} in {seconds:.1f} s, with {more:,.0f} MB more memory"


def show_solving(rules, jobs):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        print(process.submit(measured_solving, rules, jobs).result(), flush=True)


def small():
    for rules in (TWO, TWO.replace(pairs="walls"), Rules.preset("parchis", players=2, pieces=2)):
        for kind in (rules.replace(pieces=1), rules):
            table_path(kind).unlink(missing_ok=True)
        show_solving(rules, jobs=None)


def large():
    if table_path(THREE).exists():
        print(f"To time three pieces, first remove {table_path(THREE)}")
    else:
        show_solving(THREE, jobs=None)


def two_pieces():
    print(ludosim.solve(["mixed", *AGENTS], rules=TWO), flush=True)


def three_pieces():
    for rules in (THREE, FOUR):
        print(ludosim.solve([*AGENTS, "expectimax:depth=3"], rules=rules, seed=SEED), flush=True)
    perfect = ludosim.match("perfect", THREE.replace(first_player="host"), 200_000, SEED).by_seat.iloc[0]
    print(f"perfect against itself, throwing first: {rate_with_interval(perfect)}")


def habits(games=10_000):
    """Put perfect play's own decisions to other agents, and count how often each does what it could avoid."""
    decisions = decisions_against_perfect(load_entry("perfect"), THREE, SEED, 0, games)
    batch, rows = Positions(THREE, decisions["position"].copy()), np.arange(len(decisions))
    choices = {agent: batch.choose(agent) for agent in ("perfect", "expectimax", "heuristic")}

    def ratio(tops, bottoms):
        return Ratio.of_counts(
            *(np.bincount(decisions["game"], each).astype(int) for each in (tops, bottoms))
        )

    for agent, actions in choices.items():
        same = ratio(actions == choices["perfect"], np.ones(len(rows))).rate_interval()
        print(f"{agent} makes the move of perfect: {rate_with_interval(same.named('win_rate'))}")
    for habit, feature in HABITS.items():
        does = batch.features[:, :, feature] > 0
        is_open = (does & batch.mask).any(axis=1) & (~does & batch.mask).any(axis=1)
        done = {agent: (does[rows, actions] & is_open).astype(int) for agent, actions in choices.items()}
        share = ratio(done["perfect"], is_open).rate_interval().named("share")
        print(f"{habit}: perfect {rate_with_interval(share, 'share', 1)}")
        for agent in ("expectimax", "heuristic"):
            more = ratio(done[agent] - done["perfect"], is_open).interval().named("more")
            print(f"    {agent}: {with_interval(more, 'more', 1, scale=100, signed=True)} points")


PARTS = {part.__name__: part for part in (small, large, two_pieces, three_pieces, habits)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
