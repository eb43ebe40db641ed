"""Throws from whatever `audit_dice` is given."""

from collections.abc import Iterable, Mapping
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ludosim.game.move import Move
from ludosim.game.notes.reading import looks_like_a_game
from ludosim.game.record import Record
from ludosim.game.record_text import MAX_RECORD_BYTES
from ludosim.logs.dice.grammar import (
    ROLES,
    check_titles,
    from_lines,
    from_table,
    wide_tally,
)
from ludosim.logs.dice.logs import faces_alone
from ludosim.logs.dice.throws import (
    NOBODY,
    SIX,
    Die,
    Throws,
    checked_count,
    in_order,
    left_out_words,
    tallied,
)
from ludosim.logs.reading.headings import UNKNOWN, role_among_throws
from ludosim.logs.reading.tables import JSON_LINES, PARQUET
from ludosim.logs.reading.text_table import Choices, Table, checked_choices, read_table, shortlist, split_text
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import read_text, unique_label, whole_number


def read_throws(given: object, columns: object) -> Throws:
    choices = checked_choices(columns, ROLES)
    if isinstance(given, str | PathLike):
        with located(given):
            found = _from_file(Path(given).expanduser(), choices)
    elif isinstance(given, pd.DataFrame):
        is_a_column = any(given.index.names) or given.index.dtype.kind != "i"
        lines = given.to_csv(sep=";", index=is_a_column).splitlines()
        found = from_table(read_table(dict(enumerate(lines, 1))), choices)
    elif choices:
        raise InputError("columns can be chosen only in a file or a DataFrame")
    elif isinstance(given, Record):
        found = _from_record(given)
    elif isinstance(given, Mapping):
        found = _from_mapping(given)
    else:
        found = in_order([(NOBODY, _faces(given))], ["Read a list of throws."], is_joint=True)
    return found


def _from_file(path: Path, choices: Choices) -> Throws:
    """A file that is too large to have been typed is a log, with one row for each throw."""
    if path.suffix.lower() in (*PARQUET, *JSON_LINES) or (
        path.is_file() and path.stat().st_size > MAX_RECORD_BYTES
    ):
        return faces_alone(path, choices)
    return _from_text(read_text(path, MAX_RECORD_BYTES), choices)


def _from_text(text: str, choices: Choices) -> Throws:
    if not choices and (tally := wide_tally(text)):
        return tally
    body, passed_over = split_text(text, lambda heading: role_among_throws(heading) != UNKNOWN, choices)
    headings = body.headings if isinstance(body, Table) else []
    is_a_table = choices or any(role_among_throws(heading) != UNKNOWN for heading in headings)
    # A table may have a column of moves and yet be no game. A game's "players: Ana, User" is no heading.
    if looks_like_a_game(" ".join(headings) if is_a_table else text):
        return _from_record(Record.from_text(text))
    check_titles(passed_over)
    found = from_table(body, choices) if isinstance(body, Table) else from_lines(body)
    if quotes := [f"line {number} ({line[:40]!r})" for number, line in passed_over.items()]:
        found.reading.append(f"Passed over as titles or comments: {shortlist(quotes)}.")
    return found


def _from_record(record: Record) -> Throws:
    names: list[str] = []
    for label in record.agents:
        names.append(unique_label(label, names))
    die = Die.of(record.rules)
    opening = [(names[seat], [face]) for seat, face in record.opening if die.is_fair]
    steps = zip(record.states(), record.steps, strict=False)
    throws = [(state, step) for state, step in steps if not isinstance(step, Move)]
    usual = [(names[state.turn], list(step)) for state, step in throws if all(state._face_weights)]
    also = ", with those for the right to begin" if opening else ""
    reading = [
        f"Read the record of a game: each seat's throws{also}.",
        *left_out_words(len(throws) - len(usual)),
    ]
    return in_order([*opening, *usual], reading, is_joint=True)._replace(die=die, is_a_record=True)


def _from_mapping(given: Mapping[Any, Any]) -> Throws:
    tallies = {NOBODY: given} if all(isinstance(each, Real) for each in given.values()) else given
    if not any(isinstance(each, Mapping) for each in tallies.values()):
        turns = [(str(player), _faces(faces)) for player, faces in given.items()]
        return in_order(turns, ["Read a list of throws for each player."], is_joint=False)
    if not all(isinstance(each, Mapping) for each in tallies.values()):
        raise InputError("give a tally for every player, or a list of faces for every player")
    with located("a tally's faces and counts"):
        counts = [
            (str(player), whole_number(face, 1, SIX), checked_count(count))
            for player, tally in tallies.items()
            for face, count in tally.items()
        ]
    return tallied(counts, ["Read a tally: how often each face came up."])


def _faces(faces: Any) -> list[int]:
    if not isinstance(faces, Iterable):
        raise InputError(
            "throws must be a file, a DataFrame, a Record, a list of faces, a tally or a dict of those by "
            f"player, not {faces!r:.100}"
        )
    with located("each face"):
        return [whole_number(face, 1, SIX) for face in faces]
