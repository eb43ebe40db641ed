"""The throws of a log, which may have millions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ludosim.engine.dice import USUAL
from ludosim.engine.throws import die_kinds
from ludosim.game.state import CANNOT_BE_THROWN
from ludosim.logs.dice.checks import Finding
from ludosim.logs.dice.positions import PositionTests
from ludosim.logs.dice.throws import SIX, Die, Throws, left_out_words, were_sorted
from ludosim.logs.histories import FACES_OF_CODE, NOBODY, faces_of, replayed
from ludosim.logs.reading.cells import NO_FACES, NO_THROW, PASSED_OVER, CellReader
from ludosim.logs.reading.games import Games
from ludosim.logs.reading.headings import DICE, PLAYER
from ludosim.logs.reading.tables import LogTable
from ludosim.logs.reading.text_table import Choices
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import progress_bar
from ludosim.report.wording import counted

_TO_TELL_IF_SORTED = 1000  # throws


def with_positions(games: Games) -> tuple[Throws, PositionTests, list[Finding]]:
    """A bad game counts up to its fault, since the dice may have had a part in which games are bad.

    A face that the rules' dice cannot show is a finding of its own.
    """
    impossible = games.skipped[[CANNOT_BE_THROWN in reason for reason in games.skipped["reason"]]]
    if 2 * (len(games.skipped) - len(impossible)) > len(games._begun) or not len(games._begun):
        raise InputError(" ".join(["most of the games cannot be followed.", *games.warnings]))
    histories, players, codes, done, left_out = games._begun, [], [], 0, 0
    tests = PositionTests(histories.rules, histories.names)
    with progress_bar() as on_progress:
        for batch in histories.batches():
            throws = replayed(batch)[0]
            tests.add(batch, throws)
            is_usual = die_kinds(histories.rules, throws.positions) == USUAL
            players.append(batch.players[throws.games, throws.seats][is_usual])
            codes.append(throws.played[is_usual])
            left_out += len(is_usual) - len(codes[-1])
            on_progress(done := done + len(batch), len(histories), "Testing the throws")
    reading = [games._reading, f"Followed {counted(len(histories), 'game')} under the rules '{games.rules}'."]
    if len(games.skipped):
        reading.append(f"Of those, {len(games.skipped):,} count only up to a row that the rules do not fit.")
    reading += left_out_words(left_out)
    read = _throws(histories.names, np.concatenate(players), np.concatenate(codes), reading)
    return read._replace(die=Die.of(games.rules)), tests, _of_impossible_throws(impossible)


def _of_impossible_throws(skipped: pd.DataFrame) -> list[Finding]:
    if skipped.empty:
        return []
    _, row, why = skipped.iloc[0]
    return [
        Finding(
            "faces", f"in {counted(len(skipped), 'game')} a throw is impossible, as in row {row}: {why}", 0
        )
    ]


def faces_alone(path: Path, choices: Choices) -> Throws:
    table, players, codes = LogTable(path, choices, needed=(PLAYER, DICE)), [], []
    reader = CellReader(table)
    for cells in map(reader.read, table):
        is_a_throw, rows = (
            cells.throws != NO_THROW,
            cells.first_row + np.flatnonzero(cells.games != PASSED_OVER),
        )
        for fault, words in (
            (cells.throws == NO_FACES, "the dice are not faces from 1 to 6"),
            (is_a_throw & (cells.players == NOBODY), "the player is missing; name one for every throw"),
        ):
            if fault.any():
                raise InputError(f"row {rows[fault.argmax()]}: {words}")
        players.append(cells.players[is_a_throw])
        codes.append(cells.throws[is_a_throw])
    if not codes:
        raise InputError("there are no rows below the headings")
    return _throws(reader.names, np.concatenate(players), np.concatenate(codes), [table.reading])


def _throws(names: Sequence[str], players: NDArray[Any], codes: NDArray[Any], reading: list[str]) -> Throws:
    def faces_in(some: NDArray[Any]) -> NDArray[Any]:
        faces = FACES_OF_CODE.take(some, axis=0)
        return np.extract(faces, faces).astype(np.int8)

    ends = np.cumsum(np.bincount(players, minlength=len(names)))
    by_player = np.split(codes[np.argsort(players, kind="stable")], ends[:-1])
    own = {name: faces_in(each) for name, each in zip(names, by_player, strict=False) if len(each)}
    counts = {name: np.bincount(faces, minlength=SIX + 1)[1:] for name, faces in own.items()}
    if were_sorted([list(faces_of(code)) for code in codes[:_TO_TELL_IF_SORTED]]):
        return Throws(counts, {}, None, [*reading, "The faces were sorted, so their order is not tested."])
    return Throws(counts, own, faces_in(codes), reading)
