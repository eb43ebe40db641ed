"""The error rates of the audit of dice: `python benchmarks/dice_audit.py`."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

import ludosim
from ludosim.logs.dice.checks import of_counts, of_order, of_runs
from ludosim.report.wording import rate_with_interval
from ludosim.stats.intervals import proportion

AUDITS, LISTS = 4_000, 50_000
LEVELS = (0.05, 0.01, 0.001)
rng = np.random.default_rng(2026)

Die = Callable[[int], list[int]]


def fair(throws: int) -> list[int]:
    return rng.integers(1, 7, throws).tolist()


def loaded(throws: int) -> list[int]:
    return (rng.choice(6, throws, p=[0.15] * 5 + [0.25]) + 1).tolist()


def helped(throws: int) -> list[int]:
    """A sure 6 after ten misses."""
    faces = fair(throws)
    for at in range(10, throws):
        if 6 not in faces[at - 10 : at]:
            faces[at] = 6
    return faces


def helped_in_each_game(throws: int) -> list[int]:
    """The count of misses begins afresh every 60 throws."""
    return [face for _ in range(throws // 60) for face in helped(60)]


def never_three_sixes(throws: int) -> list[int]:
    faces = fair(throws)
    for at in range(2, throws):
        if faces[at - 2 : at + 1] == [6, 6, 6]:
            faces[at] = int(rng.integers(1, 6))
    return faces


CASES: list[tuple[int, list[Die]]] = [
    *((throws, [fair]) for throws in (30, 100, 600, 3_000)),
    (150, [fair] * 4),
    (1_000, [fair] * 4),
    (1_000, [fair] * 3 + [loaded]),
    (600, [helped]),
    (300, [helped]),
    (150, [helped] * 4),
    (600, [helped_in_each_game]),
    (3_000, [never_three_sixes]),
]


def shown(hits: int, trials: int, decimals: int) -> str:
    return rate_with_interval(proportion(hits, trials).named("rate"), "rate", decimals)


def alarms(throws: int, dice: list[Die], audits: int) -> None:
    tables = ({player: die(throws) for player, die in enumerate(dice)} for _ in range(audits))
    hits = sum(ludosim.audit_dice(each).verdict == "suspicious" for each in tables)
    names = " and ".join(dict.fromkeys(die.__name__ for die in dice))
    print(f"{len(dice)} x {throws} throws, {names}: {shown(hits, audits, 1)} suspicious", flush=True)


def validity(throws: int) -> None:
    """A p-value is valid if fair dice give one of at most x no more often than x."""
    p_values = defaultdict(list)
    for _ in range(LISTS):
        faces = rng.integers(1, 7, throws)
        found = [*of_counts(np.bincount(faces, minlength=7)[1:]), *of_order(faces)]
        for test, finding in enumerate([*found, *of_runs(np.array_split(faces, 4))]):
            p_values[test].append(finding.p_value)
    for level in LEVELS:
        most = max(int((np.array(each) <= level).sum()) for each in p_values.values())
        print(f"{throws} throws, the worst of {len(p_values)} tests at {level}: {shown(most, LISTS, 2)}")


if __name__ == "__main__":
    for throws, dice in CASES:
        alarms(throws, dice, AUDITS)
    alarms(60, [fair] * 200, AUDITS // 4)
    for throws in (100, 600, 3_000):
        validity(throws)
