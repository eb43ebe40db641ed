"""The histories of whatever a user gives as games: a log, a match, a run or records."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ludosim.arena.luck.estimator import positions_of
from ludosim.arena.result import MatchResult
from ludosim.game.move import Move
from ludosim.game.record import Record, checked_steps
from ludosim.game.state import State
from ludosim.logs.histories import Histories, Lists, throw_code
from ludosim.logs.matches import histories_of_a_match, histories_of_a_run
from ludosim.logs.options import GamesOptions, ReadGamesOptions
from ludosim.logs.reading.games import Games, games_in_a_log
from ludosim.logs.reading.tables import looks_like_a_log
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.options import as_path
from ludosim.runs.load import Run, load

_WHAT_GAMES_ARE = "a log, what read_games or match returned, a run or its folder, or a list of records"


class Chosen(NamedTuple):
    histories: Histories
    ids: Sequence[Any]  # of each game
    warnings: tuple[str, ...] = ()


def is_a_log(given: object, options: Any) -> bool:
    """A file is a log if `options` say how to read one, or if it looks like one. Otherwise it is a record."""
    if not isinstance(given, str | os.PathLike) or as_path(given).is_dir():
        return isinstance(given, pd.DataFrame)
    with located(given):
        return bool(options.rules or options.set or options.columns) or looks_like_a_log(as_path(given))


def chosen_games(options: GamesOptions, jobs: int | None = None) -> Chosen:
    given = options.games
    if isinstance(given, list | tuple) and len(given) == 1:
        (given,) = given
    if is_a_log(given, options):
        given = games_in_a_log(ReadGamesOptions(given, **options.keywords_of(ReadGamesOptions)))
    elif options.rules or options.set or options.columns:
        raise InputError("`rules`, `set` and `columns` are for one log; other games have their own rules")
    if isinstance(given, str | os.PathLike) and as_path(given).is_dir():
        given = load(given)
    if isinstance(given, Run):
        return _numbered(*histories_of_a_run(given, options.variant, options.first, jobs))
    if options.variant is not None:
        raise InputError("variant: only a run has variants; leave it out")
    if isinstance(given, MatchResult):
        return _numbered(*histories_of_a_match(given, options.first, jobs))
    chosen = _of_a_log(given) if isinstance(given, Games) else _of_records(given)
    return chosen._replace(histories=chosen.histories.take(slice(options.first)))


def _numbered(histories: Histories, warnings: tuple[str, ...]) -> Chosen:
    return Chosen(histories, range(len(histories)), warnings)


def _of_a_log(games: Games) -> Chosen:
    if not len(games):
        raise InputError(" ".join(["there are no games to go by.", *games.warnings]))
    return Chosen(games._histories, games.ids, games.warnings)


def _of_records(given: object) -> Chosen:
    several = [given] if isinstance(given, Record | str | os.PathLike) else given
    if not isinstance(several, Iterable) or not (items := list(several)):
        raise InputError(f"games: give {_WHAT_GAMES_ARE}, not {given!r:.200}")
    records, numbers = list(map(_record, items)), dict[str, int]()
    ids = [number if isinstance(item, Record) else os.fspath(item) for number, item in enumerate(items)]
    parts = []
    for name, record in zip(ids, records, strict=True):
        if record.rules != records[0].rules:
            raise InputError(
                f"games: {name} has the rules '{record.rules}', and {ids[0]} has '{records[0].rules}'; "
                "take the games of one set of rules at a time"
            )
        with located(f"game {name}"):
            parts.append(_history(record, [numbers.setdefault(each, len(numbers)) for each in record.agents]))
    return Chosen(replace(Histories.joined(parts), names=list(numbers)), ids)


def _record(item: object) -> Record:
    if isinstance(item, Record):
        return item
    if not isinstance(item, str | os.PathLike):
        raise InputError(f"games: give {_WHAT_GAMES_ARE}; the list has {item!r:.200}")
    with located(item):
        if Path(item).is_dir() or looks_like_a_log(as_path(item)):
            raise InputError("only records can be given together; give a log or a run folder by itself")
    return Record.load(as_path(item))


def _history(record: Record, players: list[int]) -> Histories:
    throws, choices = [], []
    for state, step in checked_steps(record):
        if not isinstance(step, Move):
            throws.append(throw_code(step))
        elif len(state.moves) > 1:
            choices.append(state._slot_of(step))
    return Histories(
        record.rules,
        (),
        np.array([players], np.int32),
        positions_of([record.start or State.start(record.rules, record.first)]),
        Lists.of(np.array(throws, np.uint16), np.array([len(throws)])),
        Lists.of(np.array(choices, np.uint8), np.array([len(choices)])),
        np.array([record.places], np.uint8),
    )
