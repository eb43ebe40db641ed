"""The figures of docs/figures.md: `python benchmarks/strength.py [PART ...]`.

All parts together take about half an hour on two cores. No evaluator was trained or chosen on this seed.
"""

import sys
import time
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ludosim
from ludosim import Rules
from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.search import Search
from ludosim.agents.self_play.recipe import SHIPPED_RULES
from ludosim.engine.positions import after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import openings
from ludosim.report.wording import rate_with_interval

SEED = 20261225
CLASSIC = Rules(play_on=False)
LUDO_KING = Path(__file__).parents[1] / "agents" / "ludo_king.py"
VARIANTS = [
    *(Rules(players=players, play_on=False) for players in (2, 3)),
    Rules(teams=True),
    *(Rules.preset(name) for name in ("playgridia", "playgridia-quick", "parchis")),
    Rules.preset("playgridia", pairs="blockades"),
    CLASSIC.replace(dice=2),
    CLASSIC.replace(capture_to_unlock=True),
    *(CLASSIC.replace(pieces_to_win=count) for count in (3, 1)),
    Rules.preset("playgridia-quick", teams=True),
    Rules(teams=True, pairs="walls"),
    Rules(teams=True, safe_starts=False),
    *(Rules.preset(name) for name in ("danish", "ludopy", "german", "points")),
]
HOUSE_RULES = [
    CLASSIC.replace(players=players, **changes)
    for changes in ({"pairs": "walls"}, {"safe_starts": False}, {"capture_to_unlock": True})
    for players in (2, 4)
]


def show(agents, rules, games, target=None, name="win_rate", **options):
    result = ludosim.match(agents, rules, games, SEED, **options)
    row = result.standings.iloc[0]
    aim = f"; target {target:.1%}" if target else ""
    print(f"{result.lineup}; {rules}; {games:,} games: {rate_with_interval(row, name)}{aim}", flush=True)


def field():
    show(["expectimax", "random"], CLASSIC, 20_000, 0.825)
    show(["expectimax", "heuristic"], CLASSIC, 20_000, 0.30)


def variants():
    for rules in VARIANTS:
        show(["expectimax", "heuristic"], rules, 4_000)


def ludo_king():
    if not find_spec("ludo_engine"):
        print("For the games against ludo-king-engine: pip install ludo-king-engine")
        return
    for players, target in ((2, 0.68), (4, 0.45)):
        show(["expectimax", LUDO_KING], Rules.preset("playgridia", players=players), 2_000, target, jobs=2)


def versions():
    """The newest version against the one before, under each shipped network's rules and some house rules."""
    agents, adjusted = (
        ["expectimax", "expectimax@2"],
        {"name": "luck_adjusted_win_rate", "luck_adjusted": True},
    )
    for players in (2, 4):
        show(agents, CLASSIC.replace(players=players), 40_000, **adjusted)
    for rules in [
        *(each for name, each in SHIPPED_RULES.items() if name not in ("classic-2", "classic-4")),
        *HOUSE_RULES,
    ]:
        show(agents, rules, 3_000, **adjusted)


def responses():
    for bot, players in (("mixed", 2), ("heuristic", 2), ("mixed", 4)):
        with TemporaryDirectory() as folder:
            print(ludosim.train(rules=CLASSIC.replace(players=players), against=bot, seed=SEED, out=folder))


def calibration(games=60_000):
    """Every seat's stated chance at every throw. A game's are summed, since the game is the sampling unit."""
    rng, search = np.random.default_rng(SEED), Search(CLASSIC, Expectimax().evaluator_for(CLASSIC))
    positions, live = openings(CLASSIC)[np.arange(games) % CLASSIC.players], np.arange(games)
    seats, won = np.arange(CLASSIC.players), np.zeros((games, CLASSIC.players, 1))
    counts, stated = np.zeros((2, games, CLASSIC.players, 10))
    while len(live):
        faces = np.zeros((len(live), 3), np.uint8)
        faces[:, 0] = rng.integers(1, 7, len(live))
        thrown = after_throws(compiled_rules(CLASSIC), positions, faces).positions
        positions, chances = search.finish_throws(thrown)
        over = search.is_won(positions)
        won[live[over], :, 0] = chances[over] / CERTAIN
        positions, live, chances = positions[~over], live[~over], chances[~over] / CERTAIN
        cells = live[:, None], seats, np.minimum(10 * chances, 9).astype(int)
        counts[cells] += 1
        stated[cells] += chances
    totals, errors = counts.sum(axis=(0, 1)), (won * counts - stated).sum(axis=1)
    biases = errors.sum(axis=0) / totals
    margins = 1.96 * np.sqrt(((errors - biases * counts.sum(axis=1)) ** 2).sum(axis=0)) / totals
    for mean, bias, margin in zip(stated.sum(axis=(0, 1)) / totals, biases, margins, strict=True):
        print(f"stated {mean:.1%}, won {mean + bias:.1%}: {100 * bias:+.1f} ±{100 * margin:.1f} points")


def depths():
    for depth, games in ((2, 20_000), (3, 6_000), (4, 1_500)):
        agents = [f"expectimax:depth={depth}", f"expectimax:depth={depth - 1}"]
        show(agents, Rules(players=2), games, name="luck_adjusted_win_rate", luck_adjusted=True)


def speed():
    for depth, games in ((1, 8192), (2, 1364), (3, 113), (4, 18)):
        agent = f"expectimax:depth={depth}"
        ludosim.match([agent], CLASSIC, 1, SEED)
        began = time.process_time()
        ludosim.match([agent], CLASSIC, games, SEED, jobs=1)
        print(
            f"{agent} in all four seats: {games / (time.process_time() - began):,.0f} games a second a core"
        )


PARTS = {
    part.__name__: part
    for part in (field, variants, ludo_king, versions, responses, calibration, depths, speed)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"unknown parts {sorted(unknown)}; choose from {', '.join(PARTS)}")
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
