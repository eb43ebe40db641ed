"""`ludosim.audit_dice`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ludosim.report.display import Displayed, Part
from ludosim.report.wording import printable
from ludosim.rules.rules import FACES
from ludosim.stats.intervals import proportion
from ludosim.studies.dice.checks import SIX, Faces, findings, rate_sure_to_show
from ludosim.studies.dice.output import CONSISTENT, EVERYONE, SUSPICIOUS, TOO_FEW, audit_parts
from ludosim.studies.dice.reading import Throws, read_throws

_FALSE_ALARM = 0.04  # below the 5% that is promised, since a chi-squared test is approximate
_POWER = 0.9
_FEWEST_THROWS = 60


@dataclass(frozen=True, repr=False, eq=False)
class DiceAudit(Displayed):
    """What `ludosim.audit_dice` returns.

    - `verdict` is "consistent", "suspicious" or "too few". Fair dice are suspicious at most 5 times in 100.
    - `throws` is the number of faces that were read.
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

    def _parts(self) -> Iterable[Part]:
        return audit_parts(self)

    def _data(self) -> dict[str, Any]:
        return vars(self) | {"tests": self.tests.to_dict("records"), "faces": self.faces.to_dict("records")}


def audit_dice(throws: Any) -> DiceAudit:
    """Test whether throws look like those of fair dice: their faces, their order, and the waits for a 6.

    `throws` is a file with a record, a bare list of faces or a CSV table. It may also be a `Record`, a list
    of faces, or a dict of such lists by player.

        ludosim.audit_dice({"Ana": [3, 6, 6, 1], "Ben": [2, 2, 5]}).verdict
    """
    groups = _groups(read_throws(throws))
    found = [
        (player, *finding)
        for player, faces, is_in_order in groups
        for finding in findings(faces, is_in_order)
    ]
    tests = pd.DataFrame(
        sorted(found, key=lambda row: row[-1]), columns=["player", "topic", "finding", "p_value"]
    )
    tests["corrected"] = np.minimum(tests["p_value"] * len(tests), 1)  # Bonferroni's
    player, _, worst, _, p_value = tests.iloc[0]
    count = len(groups[0][1])
    verdict = SUSPICIOUS if p_value <= _FALSE_ALARM else CONSISTENT if count >= _FEWEST_THROWS else TOO_FEW
    whose = f"for {printable(player)}, " if len(groups) > 1 and player != EVERYONE else ""
    faces = pd.DataFrame(_counts(player, faces, _FALSE_ALARM / len(tests)) for player, faces, _ in groups)
    return DiceAudit(verdict, count, whose + worst, float(p_value), tests, faces)


def _groups(read: Throws) -> list[tuple[str, Faces, bool]]:
    """All the throws, and each player's if there are several; with whether they are in the order thrown."""
    by_player = defaultdict(list)
    for player, face in read.throws:
        by_player[player].append(face)
    everyone = np.array([throw.face for throw in read.throws])
    if len(by_player) == 1:
        return [(read.throws[0].player or EVERYONE, everyone, True)]
    return [
        (EVERYONE, everyone, read.is_in_order),
        *((name, np.array(own), True) for name, own in by_player.items()),
    ]


def _counts(player: str, faces: Faces, level: float) -> dict[str, Any]:
    return {
        "player": player,
        "throws": len(faces),
        **{f"face_{face}": int((faces == face).sum()) for face in FACES},
        **proportion(int((faces == SIX).sum()), len(faces)).named("six_rate"),
        "hidden_rate": rate_sure_to_show(len(faces), level, _POWER),
    }
