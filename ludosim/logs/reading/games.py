"""`ludosim.read_games`, and the games that it returns."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from ludosim.game.move import Step
from ludosim.game.record import Record
from ludosim.game.state import State, earned_places
from ludosim.logs.histories import NOBODY, Histories, faces_of
from ludosim.logs.options import ReadGamesOptions, rules_of_a_log
from ludosim.logs.reading.checking import Fault, checked
from ludosim.logs.reading.headings import DICE, GAME, PLAYER, SOURCE
from ludosim.logs.reading.reasons import likely_cause, reason, usual_players
from ludosim.logs.reading.rows import Log
from ludosim.logs.reading.tables import ROLES, LogTable
from ludosim.logs.reading.text_table import checked_choices
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import as_path, public_function
from ludosim.plumbing.progress import OnProgress, progress_bar
from ludosim.report.parts import Column, Paragraph, Part, Table
from ludosim.report.result import Result
from ludosim.report.wording import counted, printable, quoted, share_of_games
from ludosim.rules.rules import Rules

_CHECKED_AT_ONCE, _SHOWN_SKIPPED = 8192, 5
_GAMES_TO_DOUBT_THE_END = 5  # Of fewer, most may well have been abandoned.


class Games(Result, Sequence[Record]):
    """What `ludosim.read_games` returns: a log's good games, in the order of their first rows.

    - `len(games)` counts them, and `games[i]` is a `Record`. A slice gives `Games`.
    - `ids` has each one's id in the log, and `rules` has their rules.
    - `skipped` has a row for each bad game: its id in `game`, the first wrong `row`, and the `reason`. In a
      text file, rows are lines and count from 1. In Parquet and a DataFrame they count from 0.
    """

    def __init__(
        self, begun: Histories, good: Any, ids: list[Any], skipped: pd.DataFrame, reading: str, cause: str
    ) -> None:
        self._begun, self._good, self._all_ids = begun, good, ids  # `begun` has bad games up to their faults
        self._histories, self._reading, self._cause = begun.take(good), reading, cause
        self.rules, self.skipped = begun.rules, skipped
        self.ids = [ids[game] for game in good.tolist()]

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader of figures from these games must know."""
        return tuple(self._doubts())

    def _doubts(self) -> Iterator[str]:
        if not self.skipped.empty:
            game, row, why = self.skipped.iloc[0]
            share = share_of_games(len(self.skipped), len(self._all_ids))
            yield (
                f"Skipped {share} that the rules '{self.rules}' do not fit, such as "
                f"{quoted(printable(str(game)))} at row {row}: {why}. {self._cause}"
            ).rstrip()
        if len(self) >= _GAMES_TO_DOUBT_THE_END and 2 * self._histories.not_won > len(self):
            yield (
                f"Under the rules '{self.rules}', {share_of_games(self._histories.not_won, len(self))} stop "
                "before anyone has won. Unless they were abandoned, the game is won in another way, and "
                "their moves would be misjudged; check pieces, pieces_to_win and turn_limit."
            )

    def __len__(self) -> int:
        return len(self._histories)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Record | Self:
        if isinstance(index, slice):
            part = self._histories.take(index)
            return type(self)(
                part, np.arange(len(part)), self.ids[index], self.skipped[:0], self._reading, ""
            )
        return _record(self._histories, range(len(self))[index])

    def _parts(self) -> Iterator[Part]:
        players = counted(len(np.setdiff1d(self._histories.players, [NOBODY])), "player")
        yield f"{counted(len(self), 'game')} of {players}; {self._histories.not_won:,} not won"
        yield f"Rules: {self.rules}"
        yield Paragraph(self._reading)
        if not self.skipped.empty:
            columns: dict[str, Column] = {
                "Game": "game",
                "Row": lambda row: str(row["row"]),
                "Reason": "reason",
            }
            yield Table(self.skipped[:_SHOWN_SKIPPED], columns, title="The first games that were skipped")

    def _json(self) -> dict[str, Any]:
        skipped = self.skipped.to_dict("records")
        return {"games": len(self), "rules": dict(self.rules), "skipped": skipped, "warnings": self.warnings}


def _record(histories: Histories, game: int) -> Record:
    state = State._at(histories.rules, histories.starts[game : game + 1])
    throws, choices = iter(histories.throws.of_game(game)), iter(histories.choices.of_game(game))
    first, steps = state.turn, list[Step]()
    while True:
        if not state.moves:
            if not (faces := faces_of(next(throws, 0))):
                break
            steps.append(faces)
            state = state.roll(*faces)
            continue
        by_slot = {slot: move for move, slot in state._slots_by_move().items()}
        if not (move := state.moves[0] if len(by_slot) == 1 else by_slot.get(next(choices, -1))):
            break
        steps.append(move)
        state = state.play(move)
    names = tuple("unknown" if each == NOBODY else histories.names[each] for each in histories.players[game])
    return Record(histories.rules, first, tuple(steps), earned_places(state), names)


@public_function(ReadGamesOptions)
def read_games(options: ReadGamesOptions) -> Games:
    """Read a log with a row for each throw, and check every game against the rules.

    docs/formats/logs.md has the format. A bad game is skipped, and an abandoned one is kept as unfinished.

        games = ludosim.read_games("log.csv", "playgridia", columns={"player": "user_id"})
        len(games), games[0], games.skipped
    """
    games = games_in_a_log(options)
    warn_caller(games.warnings)
    return games


def games_in_a_log(options: ReadGamesOptions) -> Games:
    is_a_frame = isinstance(options.log, pd.DataFrame)
    with located("log"):
        source: Path | pd.DataFrame = options.log if is_a_frame else as_path(options.log)
    table = LogTable(source, checked_choices(options.columns, ROLES), needed=(GAME, PLAYER, DICE, SOURCE))
    with progress_bar() as on_progress:
        with located("the table" if is_a_frame else source):
            log = Log.read(table, on_progress)
            if not log.game_ids:
                raise InputError("there are no rows below the headings")
        return _checked_games(rules_of_a_log(options, usual_players(log)), log, table.reading, on_progress)


def _checked_games(rules: Rules, log: Log, reading: str, on_progress: OnProgress) -> Games:
    total, parts = len(log.game_ids), []
    faults: dict[int, tuple[int, str]] = {}  # by game: the place of its wrong row, and the reason
    for first in range(0, total, _CHECKED_AT_ONCE):
        on_progress(first, total, "Checking the games")
        found = checked(rules, log, np.arange(first, min(first + _CHECKED_AT_ONCE, total)))
        parts.append(found.histories)
        for game in np.flatnonzero(found.faults != Fault.NONE).tolist():
            faults[first + game] = (
                found.rows[game],
                reason(log, found, game, log.players[first + game].tolist()),
            )
    if "" in log.game_ids:
        nameless = log.game_ids.index("")
        faults[nameless] = log.rows.starts[nameless], "the row names no game"
    bad = np.array(sorted(faults), np.int64)
    skipped = pd.DataFrame(
        {
            "game": [log.game_ids[game] for game in bad],
            "row": log.row_numbers(bad, np.array([faults[game][0] for game in bad], np.int64)),
            "reason": [faults[game][1] for game in bad],
        }
    )
    on_progress(0, None, "Looking for rules that fit")
    cause = likely_cause(rules, log, len(bad) / total)
    return Games(
        Histories.joined(parts), np.setdiff1d(np.arange(total), bad), log.game_ids, skipped, reading, cause
    )
