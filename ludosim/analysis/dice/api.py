"""`ludosim.audit_dice`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.analysis.dice.checks import Finding, of_counts, of_order, of_runs, rate_sure_to_show
from ludosim.analysis.dice.output import CONSISTENT, EVERYONE, SUSPICIOUS, TOO_FEW, audit_parts
from ludosim.analysis.dice.reading import read_throws
from ludosim.analysis.dice.throws import Faces, Throws
from ludosim.plumbing.inputs import unique_label
from ludosim.report.display import Displayed, Part
from ludosim.report.wording import printable
from ludosim.rules.rules import FACES
from ludosim.stats.intervals import proportion

_FALSE_ALARM = 0.04  # below the 5% that is promised, since a chi-squared test is approximate
_POWER = 0.9
_FEWEST_THROWS = 60


@dataclass(frozen=True, repr=False, eq=False)
class DiceAudit(Displayed):
    """What `ludosim.audit_dice` returns.

    - `verdict` is "consistent", "suspicious" or "too few". Fair dice are suspicious at most 5 times in 100.
    - `throws` is the number of faces that were read, and `reading` says in sentences what was read as what.
    - `worst` is the most unusual finding, in words. `p_value` is at most how often fair dice give one so
      unusual, allowing for all the tests.
    - `tests` has a row for each, the most unusual first: `player`, `topic`, `finding`, its own `p_value`, and
      the `corrected` one.
    - `faces` has a row for all the throws, and then for each `player`: the `throws`, the counts `face_1` to
      `face_6`, and the `six_rate` with its 95% bounds. `hidden_rate` is the rate of sixes from which a loaded
      die is caught nine times in ten.
    """

    verdict: str
    throws: int
    worst: str
    p_value: float
    tests: pd.DataFrame
    faces: pd.DataFrame
    reading: tuple[str, ...]

    def _parts(self) -> Iterable[Part]:
        return audit_parts(self)

    def _data(self) -> dict[str, Any]:
        return vars(self) | {"tests": self.tests.to_dict("records"), "faces": self.faces.to_dict("records")}


class _Group(NamedTuple):
    player: str
    counts: Faces
    findings: list[Finding]


def audit_dice(throws: Any, *, columns: Mapping[str, str | Sequence[str] | None] | None = None) -> DiceAudit:
    """Test whether throws look like those of fair dice: their faces, their order, and the waits for a 6.

    `throws` is a file with a record, a list of faces, a table or a tally. It may also be a DataFrame, a
    `Record`, a list of faces, a tally such as `{1: 31, 2: 28}`, or a dict of lists or tallies by player.
    `columns` names a table's columns by their roles, `dice`, `player` and `count`, as in
    `{"player": "user_id"}`. A role may have a list of headings, or None for no column.

        ludosim.audit_dice({"Ana": [3, 6, 6, 1], "Ben": [2, 2, 5]}).verdict
    """
    read = read_throws(throws, columns)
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
        yield _Group(unique_label(EVERYONE, read.counts), counts, [*of_counts(counts), *_of_everyone(read)])
    for player, counts in read.counts.items():
        order = of_order(read.own_order[player]) if read.own_order else ()
        yield _Group(player or EVERYONE, counts, [*of_counts(counts), *order])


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
