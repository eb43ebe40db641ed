"""The error rates of the audit of dice: `python benchmarks/dice_audit.py`."""

import numpy as np

import ludosim
from ludosim.report.wording import rate_with_interval
from ludosim.stats.intervals import proportion

AUDITS = 4_000
FAIR, LOADED = [1 / 6] * 6, [0.15] * 5 + [0.25]
CASES = [(30, [FAIR]), (100, [FAIR]), (1_000, [FAIR]), (1_000, [FAIR] * 4), (1_000, [FAIR] * 3 + [LOADED])]

if __name__ == "__main__":
    rng = np.random.default_rng(2026)
    for throws, dice in CASES:
        tables = (
            {player: rng.choice(6, throws, p=die) + 1 for player, die in enumerate(dice)}
            for _ in range(AUDITS)
        )
        alarms = sum(ludosim.audit_dice(each).verdict == "suspicious" for each in tables)
        rate = rate_with_interval(proportion(alarms, AUDITS).named("rate"), "rate", 1)
        print(f"{len(dice)} x {throws} throws, {dice.count(LOADED)} loaded: {rate} suspicious")
