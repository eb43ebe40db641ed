"""Which columns of a table have the throws, the players and the counts of a tally.

A column gets a role by a known heading or by the user's choice. Where a column that is left over could
have had a role, the table is refused.
"""

import re
from collections import Counter
from typing import NamedTuple, NoReturn

from ludosim.errors import InputError
from ludosim.game.log_table import Choices, Table, is_numbers, spelled
from ludosim.report.wording import printable
from ludosim.rules.rules import FACES
from ludosim.shell import shell_line
from ludosim.studies.dice.throws import are_surely_throws, is_face, words_of

ROLES = DICE, PLAYER, COUNT = "dice", "player", "count"
_DICE = re.compile(
    r"(?:(?:die|dice)_?)?(?:die|dice|roll|rolled|throw|face|value|result|pips)s?(?:_value|_result)?(?:_?\d+)?"
)
_PERSON = re.compile(r"(?:player|user)(?:_?name|_?id)?|players|name|who|thrower")
_SEAT = re.compile(r"seat|colou?r")
_COUNT = re.compile(r"counts?|frequency|freq|tally|times|occurrences|observed")
_NO_ROLE = re.compile(
    r"(?:turn|round|game|match|move|row|roll|throw|piece|token|pawn)_?(?:id|no|nr|num|number|index)"
    r"|turn|round|game|match|move|row|piece|token|pawn|#|no|nr|index|date|time|timestamp"
    r"|source|target|from|to|position|square|total|sum"
)
_REMARKS = re.compile(r"(?:note|comment|remark)s?")
_SEAT_NUMBERS = {"0", "1", "2", "3", "4"}
_FEWEST_OF_A_PLAYER = 4  # throws on average, for a column to be able to name players


class Roles(NamedTuple):
    dice: list[int]
    player: int | None
    counts: list[int]
    by_column: list[int]  # those of the dice or the counts, if each is one player's

    @property
    def taken(self) -> set[int]:
        return {*self.dice, *self.counts, *([] if self.player is None else [self.player])}


def is_known(heading: str, choices: Choices) -> bool:
    word = spelled(heading)
    is_chosen = any(word == spelled(each) for headings in choices.values() for each in headings)
    return is_chosen or any(pattern.fullmatch(word) for pattern in (_DICE, _PERSON, _SEAT, _COUNT))


def has_no_role(heading: str) -> bool:
    return bool(_NO_ROLE.fullmatch(spelled(heading)))


def find_roles(table: Table, choices: Choices) -> Roles:
    chosen = {role: table.chosen(headings) for role, headings in choices.items()}
    uses = Counter(column for columns in chosen.values() for column in columns)
    if twice := [column for column, count in uses.items() if count > 1]:
        raise InputError(f"--column gives {table.names(twice)} two roles; keep one")

    def headed(pattern: re.Pattern[str]) -> list[int]:
        return [column for column in table.headed(pattern) if column not in uses and table.filled[column]]

    known = {*uses, *(column for each in (_DICE, _PERSON, _SEAT, _NO_ROLE) for column in headed(each))}
    known |= {column for column in headed(_REMARKS) if not _may_be_dice(table, column)}
    counts = chosen.get(COUNT, headed(_COUNT))
    unknown = table.other_than({*known, *counts})
    players = chosen.get(PLAYER, headed(_PERSON) or headed(_SEAT))
    player = _one_player_column(table, players)
    dice = chosen.get(DICE, headed(_DICE))
    if not dice and not unknown and table.headed(_DICE):
        raise InputError(f"there are no throws under {table.names(table.headed(_DICE))}")
    if not dice:
        if choices.get(DICE) == () or players or counts or not _are_throwers(table, unknown):
            _refuse_no_dice(table, unknown, player)
        return Roles(unknown, None, [], unknown)
    if len({*map(table.headings.cell, players)}) < len(players) and len(dice) > 1:
        raise InputError(
            f"it is unclear which of {table.names(players)} threw which of {table.names(dice)}; "
            "put such tables one below the other"
        )
    if DICE not in choices:
        _refuse_other_dice(table, dice, unknown)
    if COUNT not in choices:
        _refuse_unclear_tally(table, dice, player, counts)
    is_a_seat = player is not None and (not headed(_PERSON) or {*table.filled[player]} <= _SEAT_NUMBERS)
    if PLAYER not in choices and (is_a_seat or not (players or choices)):
        _refuse_other_players(table, dice, players, unknown)
    if counts and len(dice) > 1:
        raise InputError(f"a tally has one column of faces, not {table.names(dice)}; choose it with --column")
    several = counts if len(counts) > 1 else dice if len(choices.get(DICE, ())) > 1 else []
    return Roles(dice, player, counts, several if player is None else [])


def _flag(table: Table, role: str, column: int) -> str:
    return shell_line(["--column", f"{role}={printable(table.headings.cell(column)) or 'HEADING'}"])


def _one_player_column(table: Table, columns: list[int]) -> int | None:
    """A name and an id will do as one, if they part the rows alike."""
    if not columns:
        return None
    together = {tuple(map(row.cell, columns)) for row in table.rows}
    if any(len(set(names)) < len(together) for names in zip(*together, strict=True)):
        raise InputError(
            f"each of {table.names(columns)} may name the players; "
            f"choose one, as with {_flag(table, PLAYER, columns[0])}"
        )
    return columns[0]


def _words(table: Table, column: int) -> list[str]:
    return [word for cell in table.filled[column] for word in words_of(cell)]


def _are_throwers(table: Table, columns: list[int]) -> bool:
    """Whether headings such as Ana and Ben stand over throws and nothing else."""
    names = {name for column in columns if any(map(str.isalpha, name := table.headings.cell(column)))}
    if not 1 < len(columns) == len(names):
        return False
    if not all(is_face(word) for column in columns for word in _words(table, column)):
        return False
    firsts = ([words_of(row.cell(column)) for row in table.rows] for column in columns)
    return are_surely_throws([[int(words[0][0]) if words else None for words in each] for each in firsts])


def _may_be_dice(table: Table, column: int) -> bool:
    """A 0 or a dash may stand for no throw."""
    numbers = {word for cell in table.filled[column] if is_numbers(cell) for word in words_of(cell)} - {"0"}
    return bool(numbers - {"1"}) and all(map(is_face, numbers))


def _refuse_no_dice(table: Table, unknown: list[int], player: int | None) -> NoReturn:
    mend = "say which has the throws with --column dice=HEADING"
    if player is None:
        mend += ", once for each column if each is a player's, and which names the players with "
        mend += "--column player=HEADING"
    if _could_be_tallied(table):
        mend += "; a tally needs --column count=HEADING too"
    raise InputError(
        f"line {table.headings.line}: none of the headings {table.names()} is known for dice; {mend}"
    )


def _could_be_tallied(table: Table) -> bool:
    return any(_lists_the_faces(table, column, None) for column in range(len(table.headings.cells)))


def _refuse_other_dice(table: Table, dice: list[int], unknown: list[int]) -> None:
    """`Die 1` and `Die 2` are both dice, but `Roll` beside `Result` may number the throws."""
    stems = {spelled(table.headings.cell(column)).rstrip("0123456789_") for column in dice}
    others = [column for column in unknown if _may_be_dice(table, column)]
    if others or len(stems) > 1:
        raise InputError(
            f"each of {table.names(sorted([*dice, *others]))} may have throws; "
            f"name every one that does, each with --column dice=HEADING"
        )


def _lists_the_faces(table: Table, column: int, player: int | None) -> bool:
    """As a tally does: nearly every face, and none twice; or all of them in turn."""
    pairs = [("" if player is None else row.cell(player), row.cell(column)) for row in table.rows]
    faces = [face for _, face in pairs]
    in_turn = faces == [str(face) for face in FACES] * (len(faces) // len(FACES))
    most = max(Counter(name for name, face in pairs if is_face(face)).values(), default=0)
    return in_turn or (len(set(pairs)) == len(pairs) and most >= len(FACES) - 1)


def _refuse_unclear_tally(table: Table, dice: list[int], player: int | None, counts: list[int]) -> None:
    if counts:
        pairs = {(None if player is None else row.cell(player), row.cell(dice[0])) for row in table.rows}
        unclear = counts if len(counts) > 1 or len(pairs) < len(table.rows) else []
    elif len(dice) == 1 and _lists_the_faces(table, dice[0], player):
        others = table.other_than(Roles(dice, player, [], []).taken)
        unclear = [column for column in others if any(map(is_numbers, table.filled[column]))]
    else:
        return
    if unclear:
        raise InputError(
            f"{table.names(unclear)} may say how often each face came up; name each that does, as with "
            f"{_flag(table, COUNT, unclear[0])}, or if each row is one throw, give --column count="
        )


def _refuse_other_players(table: Table, dice: list[int], seats: list[int], unknown: list[int]) -> None:
    """People change seats from game to game, so one loaded die would be spread over all the seats."""
    rows = [row for row in table.rows if any(map(row.cell, dice))]
    throws = sum(len(_words(table, column)) for column in dice)
    names = ((column, {row.cell(column) for row in rows}) for column in unknown)
    others = [at for at, each in names if "" not in each and 1 < len(each) <= throws / _FEWEST_OF_A_PLAYER]
    if others:
        raise InputError(
            f"the players may be named in {table.names([*others, *seats])}; say which has them, as with "
            f"{_flag(table, PLAYER, others[0])}, or give --column player= if none has"
        )
