"""`ludosim.audit_dice`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.analysis.dice.checks import Finding, of_counts, of_order, of_runs, rate_sure_to_show
from ludosim.analysis.dice.reading import read_throws
from ludosim.analysis.dice.result import CONSISTENT, SUSPICIOUS, TOO_FEW, DiceAudit
from ludosim.analysis.dice.throws import Faces, Throws
from ludosim.analysis.options import DiceOptions
from ludosim.plumbing.inputs import unique_label
from ludosim.plumbing.options import public_function
from ludosim.report.wording import printable
from ludosim.rules.rules import FACES
from ludosim.stats.intervals import proportion

_FALSE_ALARM = 0.04  # below the 5% that is promised, since a chi-squared test is approximate
_POWER = 0.9
_FEWEST_THROWS = 60
_EVERYONE = "all"


class _Group(NamedTuple):
    player: str
    counts: Faces
    findings: list[Finding]


@public_function(DiceOptions)
def audit_dice(options: DiceOptions) -> DiceAudit:
    """Test whether throws look like those of fair dice: their faces, their order, and the waits for a 6.

    `throws` may also be a DataFrame, a `Record`, a list of faces, a tally such as `{1: 31, 2: 28}`, or a dict
    of lists or tallies by player. `columns` is a dict such as `{"player": "user_id"}`, in which a role may
    have a list of headings, or None for no column.

        ludosim.audit_dice({"Ana": [3, 6, 6, 1], "Ben": [2, 2, 5]}).verdict
    """
    read = read_throws(options.throws, options.columns)
    groups = list(_groups(read))
    found = [(group.player, *finding) for group in groups for finding in group.findings]
    tests = pd.DataFrame(
        sorted(found, key=lambda row: row[-1]), columns=["player", "topic", "finding", "p_value"]
    )
    tests["corrected"] = np.minimum(tests["p_value"] * len(tests), 1)  # Bonferroni's
    player, _, worst, _, p_value = tests.iloc[0]
    count = int(groups[0].counts.sum())
    verdict = SUSPICIOUS if p_value <= _FALSE_ALARM else CONSISTENT if count >= _FEWEST_THROWS else TOO_FEW
    whose = f"for {printable(player)}, " if player != groups[0].player else ""
    faces = pd.DataFrame(_faces_row(group, _FALSE_ALARM / len(tests)) for group in groups)
    return DiceAudit(verdict, count, whose + worst, float(p_value), tests, faces, tuple(read.reading))


def _groups(read: Throws) -> Iterator[_Group]:
    """All the throws, and then each player's if there are several."""
    are_several = len(read.counts) > 1
    if are_several:
        counts = np.sum(list(read.counts.values()), axis=0)
        yield _Group(unique_label(_EVERYONE, read.counts), counts, [*of_counts(counts), *_of_everyone(read)])
    for player, counts in read.counts.items():
        order = of_order(read.own_order[player]) if read.own_order else ()
        yield _Group(player or _EVERYONE, counts, [*of_counts(counts), *order])


def _of_everyone(read: Throws) -> Iterator[Finding]:
    if read.joint_order is not None:
        yield from of_order(read.joint_order)
    if read.own_order:
        for finding in of_runs(list(read.own_order.values())):
            yield finding._replace(words=f"in the players' own throws, {finding.words}")


def _faces_row(group: _Group, level: float) -> dict[str, Any]:
    counts = group.counts.tolist()
    return {
        "player": group.player,
        "throws": sum(counts),
        **{f"face_{face}": count for face, count in zip(FACES, counts, strict=True)},
        **proportion(counts[-1], sum(counts)).named("six_rate"),
        "hidden_rate": rate_sure_to_show(sum(counts), level, _POWER),
    }
