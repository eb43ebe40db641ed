"""The strength figures of docs/figures.md, on a seed that no tuning used.

python benchmarks/heuristic_strength.py field       # the built-in field, under every preset
python benchmarks/heuristic_strength.py ludo-king   # needs ludo-king-engine; takes minutes
python benchmarks/heuristic_strength.py rollout
"""

import argparse
from pathlib import Path

import ludosim
from ludosim import Rules
from ludosim.rules.presets import PRESETS

SEED = 2026
LUDO_KING = {"probabilistic": Path(__file__).parents[1] / "agents" / "ludo_king.py"}

# Agent, opponent, preset, players, games.
PARTS = {
    "field": [
        *(("heuristic", "random", preset, players, 100_000) for preset in PRESETS for players in (2, 3, 4)),
        *(
            ("heuristic", opponent, "classic", players, 100_000)
            for opponent in ("fast", "aggressive", "defensive", "mixed")
            for players in (2, 4)
        ),
        *(
            ("heuristic", "fast", preset, players, 100_000)
            for preset in ("danish", "german", "points")
            for players in (2, 4)
        ),
    ],
    "ludo-king": [
        ("heuristic", LUDO_KING, "playgridia", 2, 12_000),
        ("heuristic", LUDO_KING, "playgridia", 4, 12_000),
    ],
    "rollout": [
        (agent, opponent, "classic", 2, 600)
        for agent in ("rollout:playout_policy=random", "rollout")
        for opponent in ("random", "heuristic")
    ],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=PARTS, default="field")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for agent, opponent, preset, players, games in PARTS[arguments.part]:
        rules = Rules.preset(preset, players=players, play_on=False)
        result = ludosim.match([agent, opponent], rules, games, SEED, arguments.jobs)
        rate = "{win_rate:.2%} ({win_rate_low:.2%} to {win_rate_high:.2%})".format_map(
            result.standings.iloc[0]
        )
        print(f"{rate} of {games:,} games: {result.lineup}; {rules}", flush=True)


if __name__ == "__main__":
    main()
