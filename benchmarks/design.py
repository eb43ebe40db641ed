"""How well `design` searches, and how long it takes: `python benchmarks/design.py`. It takes ten minutes."""

import tempfile
import time

import ludosim
from ludosim import Rules

SEEDS = (1, 2, 3)
FIGURES = ("minutes", "throws", "first_edge", "skill", "comebacks")
EIGHT_MINUTES = {
    "pieces_to_win": [1, 2],
    "start_out": "0..4",
    "finish": ["exact", "any"],
    "captured_to": ["yard", "start"],
    "pairs": ["exposed", "protected", "walls"],
    "safe_stars": [True, False],
}
# Only 12 turns each fit the want. Captures are then commonest with all pieces out and nothing safe.
PLANTED = Rules(turn_limit=12, start_out=4, safe_stars=False, safe_starts=False)
AROUND_THE_PLANTED = {
    "turn_limit": "1..60",
    "start_out": "0..4",
    "safe_stars": [True, False],
    "safe_starts": [True, False],
    "pairs": ["exposed", "protected", "walls"],
}


def design(*given, **options):
    with tempfile.TemporaryDirectory() as folder:
        return ludosim.design(*given, **options, out=folder).tables


def finalists_on_other_dice():
    began = time.perf_counter()
    found = design(
        "playgridia", vary=EIGHT_MINUTES, want={"minutes": "7..9", "first_edge": "-2%..2%"}, seed=1
    )
    print(f"{len(found['candidates'])} candidates in {time.perf_counter() - began:.0f} s")
    held = 0
    for mode in found["designs"].to_dict("records"):
        again = design(mode["rules"], seed=2)["designs"].iloc[0]
        inside = [mode[f"{name}_low"] <= again[name] <= mode[f"{name}_high"] for name in FIGURES]
        held += sum(inside)
        print(f"  {mode['rules']}", *(f"{name} {mode[name]:.3f}/{again[name]:.3f}" for name in FIGURES))
    print(
        f"{held} of {len(FIGURES) * len(found['designs'])} figures on other dice lie in the first intervals"
    )


def planted():
    for seed in SEEDS:
        found = design(vary=AROUND_THE_PLANTED, want={"turns": (46, 50)}, maximise="captures", seed=seed)
        best, screened = found["designs"]["rules"][0], len(found["candidates"])
        print(f"seed {seed}: {screened} of 3,600 screened; {best}; planted: {best == str(PLANTED)}")


if __name__ == "__main__":
    finalists_on_other_dice()
    planted()
