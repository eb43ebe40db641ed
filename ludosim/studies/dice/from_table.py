"""Throws from a table with headings."""

from collections.abc import Iterator
from itertools import chain

from ludosim.errors import InputError, located
from ludosim.game.log_table import Choices, Row, Table
from ludosim.report.wording import counted
from ludosim.studies.dice.labels import refuse_numberings
from ludosim.studies.dice.lines import passed_over_words
from ludosim.studies.dice.roles import Roles, find_roles
from ludosim.studies.dice.throws import (
    NOBODY,
    Spellings,
    Throws,
    Turn,
    in_order,
    is_face,
    read_count,
    read_face,
    tallied,
    words_of,
)


def from_table(table: Table, choices: Choices) -> Throws:
    for row in table.above:
        if any(map(is_face, row.cells)) and not row.cells[0].startswith("# "):
            raise InputError(
                f"line {row.line} may have throws, but is above the headings in line {table.headings.line}; "
                "move it below them, or begin it with '# '"
            )
    roles = find_roles(table, choices)
    rows = [row for row in table.rows if not (len(row.cells) == 1 and row.cells[0].startswith("# "))]
    further = _further_columns(table, roles, rows)
    thrown = [row for row in rows if any(map(row.cell, chain(roles.dice, roles.counts, further)))]
    reading = [*_reading(table, roles, bool(further), len(table.rows) - len(thrown))]
    if roles.counts:
        return tallied(_tallies(table, roles, thrown), reading)
    turns = list(_turns(table, roles, thrown))
    if further:
        refuse_numberings(table.headings.line + 1, turns)
    return in_order(turns, reading, is_joint=not roles.by_column)


def _further_columns(table: Table, roles: Roles, rows: list[Row]) -> range:
    """A row may go on beyond the last heading only with more throws, as after a 6."""
    headed = len(table.headings.cells)
    further = range(headed, max((len(row.cells) for row in rows), default=0))
    if further and (roles.counts or roles.by_column or headed - 1 not in roles.dice):
        line = next(row.line for row in rows if len(row.cells) > headed)
        raise InputError(
            f"line {line} has more cells than line {table.headings.line} has headings; head every column"
        )
    return further


def _turns(table: Table, roles: Roles, rows: list[Row]) -> Iterator[Turn]:
    spellings, dice, headed = Spellings(), set(roles.dice), len(table.headings.cells)
    for row in rows:
        if roles.by_column:
            for column in roles.by_column:
                yield Turn(table.headings.cell(column), _faces(table, row, [column]))
            continue
        columns = [column for column in range(len(row.cells)) if column in dice or column >= headed]
        if faces := _faces(table, row, columns):
            yield Turn(spellings.of(_player(row, roles)), faces)


def _faces(table: Table, row: Row, columns: list[int]) -> list[int]:
    faces = []
    for column in columns:
        try:
            faces += [read_face(word, row.line) for word in words_of(row.cell(column))]
        except InputError as error:
            raise InputError(
                f"{error}. If {table.names([column])} is not throws, choose with --column dice=HEADING"
            ) from None
    return faces


def _player(row: Row, roles: Roles) -> str:
    if roles.player is None:
        return NOBODY
    if not (name := row.cell(roles.player)):
        raise InputError(f"line {row.line}: the player is missing; name one for every throw")
    return name


def _tallies(table: Table, roles: Roles, rows: list[Row]) -> Iterator[tuple[str, int, int]]:
    spellings = Spellings()
    for row in rows:
        face = read_face(row.cell(roles.dice[0]), row.line)
        for column in roles.counts:
            name = table.headings.cell(column) if roles.by_column else spellings.of(_player(row, roles))
            with located(table.names([column])):
                yield name, face, read_count(row.cell(column), row.line)


def _reading(table: Table, roles: Roles, has_further: bool, without_throws: int) -> Iterator[str]:
    dice = table.names(roles.dice)
    if roles.counts:
        yield f"Read {dice} as faces, and {table.names(roles.counts)} as how often each came up."
    else:
        yield f"Read {dice}{' and the cells after it' if has_further else ''} as throws."
    if roles.by_column:
        yield f"Each of {table.names(roles.by_column)} is taken for a player."
    elif roles.player is None:
        yield "No column is taken for the players."
    else:
        yield f"Read {table.names([roles.player])} as the players."
    if left_out := table.other_than(roles.taken):
        yield f"Left out {table.names(left_out)}."
    if without_throws:
        yield f"Passed over {counted(without_throws, 'row')} with no throw."
    yield from passed_over_words([(row.line, " ".join(row.cells)) for row in table.above])
