"""Why a game was skipped, and which rules a log fits better than those that were named."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ludosim.engine.successors import Indices
from ludosim.game.state import State, why_not_thrown
from ludosim.logs.histories import NOBODY, faces_of
from ludosim.logs.reading.cells import NO_FACES, NO_PLACE
from ludosim.logs.reading.checking import MOST_ROWS_OF_A_GAME, Checked, Fault, checked
from ludosim.logs.reading.rows import NO_NAME, Log
from ludosim.plumbing.errors import InputError
from ludosim.report.wording import counted, listed, printable, quoted
from ludosim.rules.fields import Bearing
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, Rules, changes_between, nearest_preset, spelled
from ludosim.rules.values import MAX_MISSES

_TRIED_GAMES, _MOST_CHANGES = 24, 4
_PLAIN_REASONS = {
    Fault.TOO_LONG: f"the game has more rows than the limit of {MOST_ROWS_OF_A_GAME:,}",
    Fault.AFTER_THE_END: "the game is already over",
    Fault.NO_PLAYER: "the player is missing",
    Fault.NO_MOVE_IS_DUE: "the row has no dice, but a throw is due",
    Fault.NO_NUMBER: "the source or the target is not a piece's progress",
}
_SHARE_TO_DOUBT_THE_RULES = 0.1  # of games that are bad
_NO_RULES_FIT = (
    "No small change of the rules fits them. If the board has jumps, set `jumps`. Otherwise check that each "
    "game's rows are in order, and that a source is a piece's progress: 0 in the yard, and 1 on its start."
)


def reason(log: Log, found: Checked, game: int, players: list[int]) -> str:
    """Word the fault of one game of a batch. `players` are the game's, in the order of their first rows."""
    words, seats = _fault_words(log, found, game, players), found.histories.rules.players
    if 1 < (names := len(set(players) - {NOBODY})) < seats:
        return f"the game has {names} names for the rules' {seats} players, and {words}"
    return words


def _fault_words(log: Log, found: Checked, game: int, players: list[int]) -> str:
    fault, rules = Fault(found.faults[game]), found.histories.rules
    if fault in _PLAIN_REASONS:
        return _PLAIN_REASONS[fault]
    throw, name, source, target = log.rows.values[found.rows[game]].item()
    state = State._at(rules, found.ends[game : game + 1])
    match fault:
        case Fault.NO_FACES if throw == NO_FACES:
            return "the dice are not faces from 1 to 6"
        case Fault.NO_FACES:
            return (
                f"the throw has {counted(len(faces_of(throw)), 'face')}, but the rules have dice={rules.dice}"
            )
        case Fault.IMPOSSIBLE_FACE:
            return why_not_thrown(state, faces_of(throw)[0])
        case Fault.TOO_MANY_PLAYERS:
            return f"the game has more players than the rules' players={rules.players}"
        case Fault.OUT_OF_TURN:
            due = found.seated[game, state.turn]
            other = "another player" if due == NO_NAME else _named(log, players[due])
            return f"{_named(log, players[name])} plays, but it is the turn of {other}, in '{_short(state)}'"
    legal = " ".join(map(str, state.moves))
    if fault == Fault.MOVE_LEFT_OPEN:
        return f"no {'source' if source == NO_PLACE else 'target'} says which of {legal} was played"
    ends = [f"{word} {end}" for word, end in (("from", source), ("to", target)) if end != NO_PLACE]
    allowed = f"the legal moves are {legal}" if legal else "the throw allows no move"
    return f"the move {' '.join(ends)} is illegal: {allowed}, in '{_short(state)}'"


def _named(log: Log, player: int) -> str:
    return quoted(printable(log.names[player]))


def _short(state: State) -> str:
    return str(state).partition(": ")[2]


def usual_players(log: Log) -> int:
    """Return the commonest number of players, among the games with several."""
    return int(np.bincount((log.players != NOBODY).sum(axis=1), minlength=3)[2:].argmax()) + 2


def likely_cause(rules: Rules, log: Log, bad_share: float) -> str:
    """Change one field after another, each time the one with which a sample of the games gets furthest."""
    if bad_share < _SHARE_TO_DOUBT_THE_RULES:
        return ""
    sample = np.unique(np.linspace(0, len(log.game_ids) - 1, _TRIED_GAMES).astype(np.int64))
    if (checked(rules, log, sample).faults == Fault.MOVE_LEFT_OPEN).mean() > 0.5 and rules.dice > 1:
        return "With several dice, a move needs its target wherever its piece had a choice of them."
    best, (fitting, rows) = rules, _fit(rules, log, sample)
    bad_at_first = len(sample) - fitting
    for _ in range(_MOST_CHANGES):
        fits = {each: _fit(each, log, sample) for each in dict.fromkeys(_neighbours(best))}
        better = max(fits, key=lambda each: fits[each][1])
        if fits[better][1] <= rows:
            break
        best, (fitting, rows) = better, fits[better]
        if fitting == len(sample):
            break
    if 2 * (len(sample) - fitting) >= bad_at_first:
        return _NO_RULES_FIT if bad_share > 0.5 else ""
    changes = [f"{field}={spelled(value)}" for field, value in changes_between(rules, best).items()]
    is_near = nearest_preset(best)[0] == nearest_preset(rules)[0] or len(changes) <= _MOST_CHANGES
    have = listed(changes) if is_near else f"the rules '{best}'"
    return f"They seem to have {have}: then {fitting} of a sample of {len(sample)} fit."


def _fit(rules: Rules, log: Log, sample: Indices) -> tuple[int, int]:
    """Count the games and the rows that fit."""
    found = checked(rules, log, sample)
    return int((found.faults == Fault.NONE).sum()), int((found.rows - log.rows.starts[sample]).sum())


def _neighbours(rules: Rules) -> Iterator[Rules]:
    """Yield the rules with one change, and then each preset for the same table."""
    changes: list[dict[str, Any]] = [{"arm": arm} for arm in FIELDS["arm"].values if rules.board == "ludo"]
    if rules.sure_six_after != "off":  # The strictest come first, since a laxer rule fits all that they do.
        counts, whens = range(1, MAX_MISSES + 1), FIELDS["sure_six_when"].values
        changes += [{"sure_six_after": count, "sure_six_when": when} for when in whens for count in counts]
    changes += [
        {name: value}
        for name, field in FIELDS.items()
        if field.bearing > Bearing.NONE or name in ("play_on", "first_player")
        if not field.needs or getattr(rules, field.needs.field) in field.needs.values
        for value in field.surveyed
        if value != getattr(rules, name)
    ]
    table = {"players": rules.players, "seating": rules.seating}
    for change in [*changes, *(dict(Rules.preset(preset)) | table for preset in PRESETS)]:
        with suppress(InputError):
            yield rules.replace(**change)
