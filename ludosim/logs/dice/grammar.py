"""The grammar of a file of throws, as docs/tasks/audit-dice.md states it.

Headings, `columns` and the shape of the lines decide what is read as what. Values can only cause a refusal.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ludosim.logs.dice.throws import NOBODY, Throws, checked_count, in_order, spelled_alike, tallied
from ludosim.logs.reading.headings import COUNT, DICE, NO_ROLE, PLAYER, SEAT, UNKNOWN, role_among_throws
from ludosim.logs.reading.text_table import Choices, Lines, Table, read_table, spelled
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.shell import shell_line
from ludosim.report.wording import counted, printable
from ludosim.rules.values import FACES

ROLES = DICE, PLAYER, COUNT
_TOTAL, _PIECE = re.compile("total|sum"), re.compile("piece|token|pawn")
_FACE = re.compile(r"[1-6]([.,]0+)?([eE][+]?0+)?")
_RUN_OF_FACES = re.compile(r"(?:[1-6]\W{0,3}){7}")  # such a run is longer than any date
_ROWS_TO_SHOW_A_SIX = 12
_LONG = 10  # a line with so many numbers is no row of a table
_MEND = "write lines such as 'Ana: 3 6 1', or put headings on top, such as Player,Piece,Roll or Face,Count"


class _Roles(NamedTuple):
    dice: list[int]
    players: list[int]  # one or none
    counts: list[int]
    are_players: bool  # whether each column of counts, or else of dice, is one player's


def from_table(table: Table, choices: Choices) -> Throws:
    dice, players, counts, are_players = roles = _roles(table, choices)
    names = spelled_alike(table.column(players[0])) if players else [NOBODY] * len(table.rows)
    turns, tallies, last = [], [], len(table.headings) - 1
    for (line, cells), name in zip(table.rows.items(), names, strict=True):
        if cells[last + 1 :]:
            if counts or last != dice[-1] or {cell[:1] for cell in cells[last:-1]} != {"6"}:
                raise InputError(f"line {line} has more cells than there are headings; head every column")
            cells = [*cells[:last], " ".join(cells[last:])]  # the throws that follow a 6
        cell = defaultdict(str, enumerate(cells))
        if players and not name and any(cell[at] for at in dice):
            raise InputError(f"line {line}: the player is missing; name one for every throw")
        owners = {at: table.headings[at] if are_players else name for at in counts or dice}
        if counts:
            tallies += [(owners[at], _face(cell[dice[0]], line), _count(cell[at], line)) for at in counts]
        elif are_players:
            turns += [(owners[at], _faces(cell[at], line)) for at in dice]
        else:
            turns.append((name, [face for at in dice for face in _faces(cell[at], line)]))
    reading = list(_reading(table, roles))
    return tallied(tallies, reading) if counts else in_order(turns, reading, is_joint=not are_players)


def _roles(table: Table, choices: Choices) -> _Roles:
    chosen, headed = table.chosen(choices), defaultdict[str, list[int]](list)
    for column in table.filled_other_than(*chosen.values()):
        headed[role_among_throws(table.headings[column])].append(column)
    dice, counts, unknown = chosen.get(DICE, headed[DICE]), chosen.get(COUNT, headed[COUNT]), headed[UNKNOWN]
    players = chosen.get(PLAYER, headed[PLAYER] or headed[SEAT])
    if not dice and not (DICE in choices or players or counts) and _are_throwers(table, unknown):
        return _Roles(unknown, [], [], are_players=True)
    if not dice:
        raise InputError(
            f"there are no throws under a known heading; say which of [{table.names()}] has them with "
            "`columns` dice=HEADING, once for each column if each is a player's. Add `columns` "
            "player=HEADING for a column of players, and `columns` count=HEADING for the counts of a tally"
        )
    are_players = not players and max(len(counts), len(choices.get(DICE, ()))) > 1

    def unclear(columns: list[int], doubt: str, role: str, mend: str = "") -> InputError:
        choice = shell_line([f"{role}={printable(table.headings[columns[0]]) or 'HEADING'}"])
        mend = mend or f"or give `columns` {role}= if none does"
        return InputError(
            f"{table.names(columns)} may {doubt}; say which, as with `columns` {choice}, {mend}"
        )

    if len(players) > 1:
        raise unclear(players, "name the players", PLAYER, "or put two tables one below the other")
    if counts and len(dice) > 1:
        raise unclear(dice, "have the faces of the tally", DICE, "and name only one")
    if COUNT not in choices and len(dice) == 1:
        rows = list(zip(*map(table.column, players + dice), strict=True))
        if len(counts) > 1 or (counts and len(set(rows)) < len(rows)):
            raise unclear(counts, "count the faces", COUNT)
        if not counts and _may_be_a_tally(rows) and (left_out := table.filled_other_than(dice, players)):
            raise unclear(left_out, "count the faces", COUNT)
        if not counts and (totals := _headed(table, _TOTAL)):
            raise unclear(totals, "count the faces", COUNT)
    if DICE not in choices:
        if len(dice) > 1 and _headed(table, _PIECE):
            mend = "once for each, but first keep only one row for each throw"
            raise unclear(dice, "be repeated for each piece that was moved", DICE, mend)
        others = [column for column in unknown if _has_only_faces(table.column(column), "0", "-")]
        if others or len({spelled(table.headings[column]).rstrip("0123456789_") for column in dice}) > 1:
            raise unclear(dice + others, "have throws", DICE, "once for each that does")
    if unknown and not (PLAYER in choices or headed[PLAYER] or are_players):
        raise unclear(unknown + players, "name the players", PLAYER)
    return _Roles(dice, players, counts, are_players)


def _headed(table: Table, pattern: re.Pattern[str]) -> list[int]:
    return [column for column, heading in enumerate(table.headings) if pattern.match(spelled(heading))]


def _has_only_faces(cells: list[str], *no_throw: str) -> bool:
    return all(_FACE.fullmatch(word) or word in no_throw for cell in cells for word in _words(cell))


def _may_be_a_tally(rows: list[tuple[str, ...]]) -> bool:
    """Rows of a player and a face look like a tally if they list each face once, or begin with 1 to 6."""
    players, first_faces = {row[:-1] for row in rows}, [row[-1] for row in rows[:6]]
    return len(set(rows)) == len(rows) >= 5 * len(players) or first_faces == list("123456")


def _are_throwers(table: Table, unknown: list[int]) -> bool:
    """Say whether each column is one player's throws, as under `Ana,Ben`. Seats and pieces never reach 6."""
    names = {table.headings[column] for column in unknown} - {""}
    if not 0 < min(2, len(table.headings)) <= len(names) == len(unknown) <= max(4, len(table.rows)):
        return False
    for cells in map(table.column, unknown):
        faces = cells[: len(cells) - cells.count("")]  # a gap in mid-column stays, and fails the next test
        if not all(map(_FACE.fullmatch, faces)):
            return False
        if len(cells) >= _ROWS_TO_SHOW_A_SIX and "6" not in "".join(face[0] for face in faces).rstrip("6"):
            return False
    return not _may_be_a_tally([(cell,) for cell in table.column(unknown[0])])


def _reading(table: Table, roles: _Roles) -> Iterator[str]:
    dice, players, counts, are_players = roles
    if counts:
        yield f"Read {table.names(dice)} as faces, and {table.names(counts)} as how often each came up."
    else:
        goes_on = any(len(cells) > len(table.headings) for cells in table.rows.values())
        yield f"Read {table.names(dice)}{' and the cells after it' if goes_on else ''} as throws."
    if are_players:
        yield f"Each of {table.names(counts or dice)} is taken for a player."
    elif players:
        yield f"Read {table.names(players)} as the players."
    else:
        yield "No column is taken for the players."
    if left_out := table.filled_other_than(dice, players, counts):
        yield f"Left out {table.names(left_out)}."
    if idle := sum(not any(cells) for cells in zip(*map(table.column, dice), strict=True)):
        yield f"Passed over {counted(idle, 'row')} with no throw."


def check_titles(passed_over: Lines) -> None:
    for number, line in passed_over.items():
        if not line.lstrip().startswith("# ") and _RUN_OF_FACES.search(line):
            raise InputError(f"line {number} may have throws; begin it with '# ' if not, or else {_MEND}")


def wide_tally(text: str) -> Throws | None:
    """Read a row of counts for each player, under headings such as `Player,1,2,3,4,5,6`."""
    lines = {at: line for at, line in enumerate(text.splitlines(), 1) if _words(line)}
    top = next((at for at, line in lines.items() if _words(line)[1:] == list("123456")), 0)
    if not top or role_among_throws(_words(lines[top])[0]) not in (PLAYER, SEAT):
        return None
    check_titles({at: line for at, line in lines.items() if at < top})
    table, tally = read_table({at: line for at, line in lines.items() if at >= top}), []
    for name, (line, cells) in zip(spelled_alike(table.column(0)), table.rows.items(), strict=True):
        if len(cells) != len(table.headings):
            raise InputError(f"line {line} needs a name and six counts, one for each face")
        tally += [(name, face, _count(cells[face], line)) for face in FACES]
    return tallied(tally, ["Read a tally with a row for each player, and a column for each face."])


def from_lines(lines: Lines) -> Throws:
    names = {number: line.rpartition(":")[0].strip('" \t') for number, line in lines.items()}
    rows = {number: _words(line.rpartition(":")[2]) for number, line in lines.items()}
    if not rows:
        raise InputError(f"there are no throws; {_MEND}")
    singles = [words[0] for words in rows.values()] if {*map(len, rows.values())} == {1} else []
    if sorted(names.values()) == list("123456") and not _has_only_faces(singles):
        tally = [(NOBODY, int(names[line]), _count(word, line)) for line, (word,) in rows.items()]
        return tallied(tally, ["Read a tally: how often each face came up."])
    if is_named := any(names.values()):
        for line, name in names.items():
            is_a_label = len(rows) > 1 and role_among_throws(name.rstrip("0123456789 #")) in (
                DICE,
                COUNT,
                NO_ROLE,
            )
            if is_a_label or not re.fullmatch(r"[^\d,;\t][^,;\t]*", name):
                raise InputError(f"line {line} does not begin with a player's name and a colon; {_MEND}")
        lengths = {*map(len, rows.values())}
        if len(lengths) == 1 and 1 < min(lengths) < _LONG and len(rows) > 2 * len({*names.values()}):
            raise InputError(
                "every line has as many numbers, so some may be those of pieces or squares; put headings on "
                "top, such as Player,Roll,Piece or Player,Die 1,Die 2"
            )
    elif len(rows) > 1 and not singles:
        short = [line for line in list(rows)[:-1] if len(rows[line]) < _LONG]
        firsts = [words[0] for words in rows.values() if words]
        may_be_seats = len(rows) >= _ROWS_TO_SHOW_A_SIX and {*firsts} <= {*"01234"}
        if short or may_be_seats or firsts == [str(at + 1) for at in range(len(rows))]:
            raise InputError(
                f"line {min(short or rows)} may have the number of a seat, a piece or a line; {_MEND}. "
                "If every number is a throw, put them all on one line"
            )
    if singles and re.fullmatch(r"[1-6]{4,}", singles[0]):  # the faces are run together, as in 36142
        rows = {line: list(word) for line, (word,) in rows.items()}
    faces = [[_face(word, line) for word in words] for line, words in rows.items()]
    turns = list(zip(spelled_alike(names.values()), faces, strict=True))
    if not is_named:
        return in_order(turns, ["Read every number as a throw, with no players."], is_joint=True)
    reading = ["Read the name that begins a line as a player, and every number after it as a throw."]
    return in_order(turns, reading, is_joint=len(dict(turns)) < len(turns))


def _words(text: str) -> list[str]:
    return [text] if _FACE.fullmatch(text) else re.findall(r'[^\s,;\[\]()"]+', text)


def _faces(text: str, line: int) -> list[int]:
    return [_face(word, line) for word in _words(text)]


def _face(word: str, line: int) -> int:
    if not _FACE.fullmatch(word):
        raise InputError(
            f"line {line}: {word[:40]!r} is not the face of a die; give each die by itself, from 1 to 6"
        )
    return int(word[0])


def _count(text: str, line: int) -> int:
    with located(f"line {line}: the count"):
        if re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
            raise InputError(f"{text!r} may be thousands or a fraction; write it with digits alone")
        return checked_count(re.sub(r"[.,]0+$", "", text))
