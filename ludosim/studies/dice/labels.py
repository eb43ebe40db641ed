"""Refusing lines in which a label or a numbering could pass for a player or for throws."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from ludosim.errors import InputError
from ludosim.studies.dice.lines import Line
from ludosim.studies.dice.roles import has_no_role
from ludosim.studies.dice.throws import (
    Turn,
    are_surely_throws,
)

_NARROW = 4  # numbers on a line, up to which lines may be the rows of a table
_ENOUGH_FOR_LABELS = 12  # throws, from which a name with one throw is no player's


def refuse_labels(lines: Sequence[Line], turns: Sequence[Turn]) -> None:
    """Lines such as "Game 1" and "Turn 7: 3" have the form of a player's, and "2" that of a throw."""
    if sum(len(turn.faces) for turn in turns) < _ENOUGH_FOR_LABELS:
        return
    own, first_lines = defaultdict[str, list[int]](list), dict[str, int]()
    for line, turn in zip(lines, turns, strict=True):
        own[turn.player] += turn.faces
        first_lines.setdefault(turn.player, line.number)
    labels = [
        (first_lines[name], name)
        for name, faces in own.items()
        if name and faces and (len(faces) == 1 or _counts_up(faces) or has_no_role(name))
    ]
    labels += [
        (line.number, line.words[0])
        for line, (turn, following) in zip(lines, pairwise(turns), strict=False)
        if not line.name and len(turn.faces) == 1 and len(following.faces) >= _ENOUGH_FOR_LABELS
    ]
    # One name on every line, as in "Player 1 6 3" and "Player 2 4".
    if len(own) == 1 < len(lines) and all(
        each.name and each.words[1:] and not each.has_colon for each in lines
    ):
        labels.append((lines[0].number, f"{lines[0].name} {lines[0].words[0]}"))
    if labels:
        number, label = labels[0]
        raise InputError(
            f"line {number}: {label[:40]!r} may be a label; end a player's name with a colon, "
            "begin a remark with '# ', or write a table with headings such as Turn,Player,Roll"
        )


def refuse_gaps(lines: Sequence[Line]) -> None:
    """A list has no empty cells, so this is a table whose columns may be anything."""
    if any(line.has_colon for line in lines) or len({line.gaps for line in lines}) < 2:
        return
    number = max(lines, key=lambda line: line.gaps).number
    raise InputError(f"line {number} has an empty cell; put headings on top, such as Player,Piece,Roll")


def _counts_up(numbers: list[int]) -> bool:
    """From 1, and perhaps from 1 again."""
    period = max(numbers)
    return period > 1 and numbers == [at % period + 1 for at in range(len(numbers))]


def refuse_numberings(line: int, turns: Sequence[Turn]) -> None:
    """Without headings, nothing else tells a throw from the number of a seat, a piece or a line."""
    rows = [turn.faces for turn in turns if turn.faces]
    players = {turn.player for turn in turns if turn.faces}
    if len(rows) < 2 or max(map(len, rows)) < 2 or len(players) == len(rows):
        return
    is_unclear = _counts_up([row[0] for row in rows])
    if len(rows) > 2 and median(map(len, rows)) <= _NARROW:
        are_headings = median(map(len, rows)) == len(rows[0]) and _counts_up(rows[0])
        is_unclear |= are_headings or not are_surely_throws(_full_columns(rows))
    if is_unclear:
        raise InputError(
            f"line {line} and below: some numbers may be those of seats, pieces or lines; put headings on "
            "top, such as Player,Piece,Roll or Die 1,Die 2, or write lines such as 'Player 1: 3 6 1'"
        )


def _full_columns(rows: Sequence[list[int]]) -> list[list[int | None]]:
    """The few throws that follow a 6 make no column."""
    columns = [[row[at] if at < len(row) else None for row in rows] for at in range(_NARROW)]
    return [column for column in columns if 2 * column.count(None) < len(column)]
