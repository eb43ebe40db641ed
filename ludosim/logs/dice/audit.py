"""`ludosim.audit_dice`, and its result."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.engine.rulebook import compiled_rules
from ludosim.logs.dice.checks import Finding, of_counts, of_order, of_runs, rate_sure_to_show
from ludosim.logs.dice.logs import with_positions
from ludosim.logs.dice.positions import PositionTests
from ludosim.logs.dice.reading import read_throws
from ludosim.logs.dice.throws import Die, Faces, Throws
from ludosim.logs.options import DiceOptions, ReadGamesOptions, rules_of_a_log
from ludosim.logs.reading.games import Games, games_in_a_log
from ludosim.logs.reading.headings import GAME, SOURCE
from ludosim.logs.reading.tables import is_meant_as_a_log
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, unique_label
from ludosim.plumbing.options import as_path, public_function
from ludosim.report.parts import Column, Heading, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import Row, counted, percent, printable, rate_with_interval
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules
from ludosim.rules.values import FACES
from ludosim.stats.intervals import proportion

_FALSE_ALARM = 0.04  # below the 5% that is promised, since a chi-squared test is approximate
_POWER = 0.9
_FEWEST_THROWS = 60
_EVERYONE = "all"
CONSISTENT, SUSPICIOUS, TOO_FEW = "consistent", "suspicious", "too few"
_HEADLINES = {
    CONSISTENT: "Consistent: these throws look like those of {dice}.",
    SUSPICIOUS: "Suspicious: {dice} seldom give throws like these.",
    TOO_FEW: "Too few: so few throws can hardly tell {dice} from {others}.",
}
_RAREST_NAMED = 1e-9
_SHOWN_PLAYERS = 20
MOST_PLAYERS = 100_000


@dataclass(frozen=True, repr=False, eq=False)
class DiceAudit(Result):
    """What `ludosim.audit_dice` returns.

    - `verdict` is "consistent", "suspicious" or "too few". Fair dice are suspicious at most 5 times in 100.
    - `dice` is "fair dice", or "the rules' dice" if the rules of a record or a log name others. Those then
      take the place of fair dice in all that follows, and `six_chance` is their usual chance of a 6.
    - `throws` is the number of faces that were read, and `reading` says in sentences what was read as what.
    - `worst` is the most unusual finding, in words. `p_value` is at most how often fair dice give one so
      unusual, allowing for all the tests.
    - `tests` has a row for each test, the most unusual first: `player`, `topic`, `finding`, its own
      `p_value`, and the `corrected` one.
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
    dice: str
    six_chance: float
    warnings = ()

    def _parts(self) -> Iterator[Part]:
        are_fair = self.dice == Die().words
        die, others = ("A fair die", "loaded ones") if are_fair else ("The rules' usual die", "others")
        yield Heading(_HEADLINES[self.verdict].format(dice=self.dice, others=others))
        yield Paragraph(" ".join(self.reading))
        everyone, *players = self.faces.to_dict("records")
        figures: dict[str, Column] = {
            "Throws": "throws",
            **{str(face): f"face_{face}" for face in FACES},
            "Sixes (95%)": lambda row: rate_with_interval(row, "six_rate", 1),
        }
        shown = [everyone, *self._most_unusual(players)]
        yield Table(shown, {"Player": lambda row: printable(row["player"])}, figures)
        if len(players) > _SHOWN_PLAYERS:
            yield f"Those are the most unusual of {len(players):,} players; the JSON and `faces` have all."
        yield Paragraph(f"The most unusual of {counted(len(self.tests), 'test')}: {self.worst}.")
        yield Paragraph(_how_unusual(self.p_value, self.dice))
        yield Paragraph(_hidden_bias([everyone, *players], die, self.six_chance))
        if self.verdict == SUSPICIOUS:
            yield Paragraph(
                "That holds only if every throw was noted, from a moment chosen beforehand. A game that was "
                "picked because it felt unfair will look unfair, so note fresh throws and audit those."
            )

    def _most_unusual(self, players: Sequence[Row]) -> Sequence[Row]:
        if len(players) <= _SHOWN_PLAYERS:
            return players
        ranks = {name: rank for rank, name in enumerate(self.tests["player"].unique())}
        return sorted(players, key=lambda row: ranks[row["player"]])[:_SHOWN_PLAYERS]

    def _json(self) -> dict[str, Any]:
        return vars(self) | {"tests": self.tests.to_dict("records"), "faces": self.faces.to_dict("records")}


def _how_unusual(chance: float, dice: str) -> str:
    if chance > 0.5:
        return f"Among so many tests, that is ordinary for {dice}."
    if chance < _RAREST_NAMED:
        often = "less than once in a billion"
    elif chance > 0.1:
        often = f"up to {math.ceil(100 * chance)} times in 100"
    else:
        often = f"at most once in {_one_digit(1 / chance):,}"
    return f"Allowing for all the tests, {dice} give something so unusual {often} such audits."


def _one_digit(number: float) -> int:
    """Round down to one significant digit."""
    unit = 10 ** int(math.log10(number))
    return int(number // unit * unit)


def _hidden_bias(rows: Sequence[Row], die: str, six_chance: float) -> str:
    fewest = min(rows, key=lambda row: row["throws"])
    whose = f"{printable(fewest['player'])}'s " if len(rows) > 1 else ""
    throws = counted(fewest["throws"], "throw")
    opening = f"{die} gives a 6 in {percent(six_chance, 1)} of throws. In {whose}{throws},"
    if math.isnan(fewest["hidden_rate"]):
        return f"{opening} even a die that always gave a 6 would have passed."
    hidden = percent(fewest["hidden_rate"], 1)
    return f"{opening} one that gave up to {hidden} could have passed. More is caught nine times in ten."


class _Group(NamedTuple):
    player: str
    counts: Faces
    findings: list[Finding]


@public_function(DiceOptions)
def audit_dice(options: DiceOptions) -> DiceAudit:
    """Test whether throws look like those of fair dice: their faces, their order, and the waits for a 6.

    `throws` may also be a DataFrame, a `Record`, a list of faces, a tally such as `{1: 31, 2: 28}`, or a dict
    of lists or tallies by player. `columns` is a dict such as `{"player": "user_id"}`, in which a role may
    have a list of headings, or None for no column. With `rules`, or given `Games`, it also tests whether the
    dice suit the positions, and it takes the dice that the rules name in place of fair ones.

        ludosim.audit_dice({"Ana": [3, 6, 6, 1], "Ben": [2, 2, 5]}).verdict
    """
    read, positions, impossible = _read(options)
    groups = list(_groups(read, positions))
    groups[0].findings.extend(impossible)
    found = [(group.player, *finding) for group in groups for finding in group.findings]
    tests = pd.DataFrame(
        sorted(found, key=lambda row: row[-1]), columns=["player", "topic", "finding", "p_value"]
    )
    tests["corrected"] = np.minimum(tests["p_value"] * len(tests), 1)  # Bonferroni's correction
    player, _, worst, _, p_value = tests.iloc[0]
    count = int(groups[0].counts.sum())
    verdict = SUSPICIOUS if p_value <= _FALSE_ALARM else CONSISTENT if count >= _FEWEST_THROWS else TOO_FEW
    whose = f"for {printable(player)}, " if player != groups[0].player else ""
    faces = pd.DataFrame(_faces_row(group, read.die, _FALSE_ALARM / len(tests)) for group in groups)
    against = read.die.words, read.die.six
    return DiceAudit(
        verdict, count, whose + worst, float(p_value), tests, faces, tuple(read.reading), *against
    )


def _read(options: DiceOptions) -> tuple[Throws, PositionTests | None, list[Finding]]:
    given, has_rules = options.throws, options.rules or options.set
    if has_rules and isinstance(given, Games):
        raise InputError("rules: the games have their own; leave it out")
    if has_rules and _is_a_log(options):
        given = games_in_a_log(_of_a_log(options))
    if isinstance(given, Games):
        read, positions, impossible = with_positions(given)
    else:
        read, positions, impossible = read_throws(given, options.columns), None, []
        read = _under(rules_of_a_log(_of_a_log(options), CORNERS), read) if has_rules else read
    if not read.counts:
        raise InputError("there are no throws; give faces from 1 to 6")
    if len(read.counts) > MOST_PLAYERS:
        raise InputError(
            f"there are more players than the limit of {MOST_PLAYERS:,}; choose another column with "
            "`columns` player=HEADING, or audit a part of the throws"
        )
    return read, positions, impossible


def _of_a_log(options: DiceOptions) -> ReadGamesOptions:
    return ReadGamesOptions(options.throws, **options.keywords_of(ReadGamesOptions))


def _is_a_log(options: DiceOptions) -> bool:
    given = options.throws
    if isinstance(given, pd.DataFrame) or {GAME, SOURCE} & set(map(folded, options.columns or ())):
        return True
    if not isinstance(given, str | PathLike):
        return False
    with located(given):
        return is_meant_as_a_log(as_path(given))


def _under(rules: Rules, bare: Throws) -> Throws:
    """Give the rules' die to throws that come without their games."""
    if bare.is_a_record:
        raise InputError("a record has its own rules; leave out `rules` and `set`")
    if compiled_rules(rules)["dice_vary"].item():
        raise InputError(
            "under these rules the chances depend on the game so far, so throws alone cannot be tested; "
            "give a log of the games"
        )
    words = f"This is no log, so it is tested against the dice of '{rules}', but not against positions."
    return bare._replace(die=Die.of(rules), reading=[*bare.reading, words])


def _groups(read: Throws, positions: PositionTests | None) -> Iterator[_Group]:
    """Group all the throws together, and then by player if there are several players."""
    pooled = list(positions.of_everyone()) if positions else []
    if are_several := len(read.counts) > 1:
        counts = np.sum(list(read.counts.values()), axis=0)
        findings = [*of_counts(counts, read.die), *_of_everyone(read), *pooled]
        yield _Group(unique_label(_EVERYONE, read.counts), counts, findings)
    for player, counts in read.counts.items():
        order = of_order(read.own_order[player], read.die) if read.own_order else ()
        in_positions = positions.of_player(player) if positions and are_several else pooled
        yield _Group(player or _EVERYONE, counts, [*of_counts(counts, read.die), *order, *in_positions])


def _of_everyone(read: Throws) -> Iterator[Finding]:
    if read.joint_order is not None:
        yield from of_order(read.joint_order, read.die)
    if read.own_order:
        for finding in of_runs(list(read.own_order.values()), read.die):
            yield finding._replace(words=f"in the players' own throws, {finding.words}")


def _faces_row(group: _Group, die: Die, level: float) -> dict[str, Any]:
    counts = group.counts.tolist()
    return {
        "player": group.player,
        "throws": sum(counts),
        **{f"face_{face}": count for face, count in zip(FACES, counts, strict=True)},
        **proportion(counts[-1], sum(counts)).named("six_rate"),
        "hidden_rate": rate_sure_to_show(sum(counts), die.six, level, _POWER),
    }
