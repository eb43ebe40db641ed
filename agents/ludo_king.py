"""Seats a strategy of the package ludo-king-engine (`pip install ludo-king-engine==0.1.3`).

    ludosim match agents/ludo_king.py random
    ludosim match agents/ludo_king.py:strategy=killer random

The strategy judges the position with its own code, but is offered ludosim's legal moves. That mends one quirk
of its board, which steps a piece that lands on the turn-off into the lane. The other, stars one square early,
is mended while it decides. It is shown the safe squares and the pieces that the rules have, though it reckons
progress out of four pieces.
"""

import random
import threading
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from ludosim import InputError

try:
    from ludo_engine import STRATEGIES, BoardConstants, CapturedToken, LudoGame, Player, Token, TokenState
    from ludo_engine.models.model import ALL_COLORS, MoveType
except ImportError:
    raise InputError("this agent needs another package: pip install ludo-king-engine==0.1.3") from None

PLAYABLE = sorted(set(STRATEGIES) - {"human", "llm"})  # those two wait for answers from outside
COLOURS = sorted(ALL_COLORS, key=BoardConstants.START_POSITIONS.get)  # by corner
STARTS = set(BoardConstants.START_POSITIONS.values())
STARS = {start + 8 for start in STARTS}
YARD, START, TURN_OFF, HOME = 0, 1, 51, 57
_ONE_AT_A_TIME = threading.Lock()


class LudoKing:
    """A strategy of ludo-king-engine, for the ludo board and one die."""

    def __init__(self, strategy: str = "probabilistic"):
        self.strategy = str(strategy).strip().lower().replace("-", "_")
        if self.strategy not in PLAYABLE:
            raise InputError(f"cannot seat the strategy {strategy!r}; choose from {', '.join(PLAYABLE)}")
        self.reset()

    def reset(self):
        self._minds = {}  # by seat: a strategy, which may remember its moves
        self._tokens = {}  # by seat: each token's progress after the last decision

    def choose(self, state, rng):
        if (state.rules.board, state.rules.arm, state.rules.dice) != ("ludo", 6, 1):
            raise InputError(
                "ludo-king-engine knows only one board and one die; set board=ludo, arm=6, dice=1"
            )
        seat = state.mover
        if seat not in self._minds:
            self._minds[seat], self._tokens[seat] = STRATEGIES[self.strategy](), [YARD] * state.rules.pieces
        tokens = self._tokens[seat] = follow_tokens(self._tokens[seat], state.pieces[seat])
        with _mended_package(state.rules, rng):
            game = Position(state, tokens)
            token = self._minds[seat].decide(game.get_ai_decision_context(state.bonus or state.dice[0]))
        move = game.moves[tokens[token]]
        tokens[token] = move.target
        return move


def follow_tokens(before, pieces):
    """Give the pieces back their token numbers, by which the strategies break ties.

    Forced moves and captures go unseen, so a piece that has moved is taken for the nearest token behind it.
    """
    tokens, moved = [None] * len(before), list(pieces)
    for token in reversed(range(len(before))):  # of equal tokens, the first is the one that moves
        if before[token] in moved:
            tokens[token] = before[token]
            moved.remove(before[token])
    for progress in reversed(moved):
        free = [token for token, placed in enumerate(tokens) if placed is None]
        tokens[max(free, key=lambda token: (before[token] <= progress, before[token]))] = progress
    return tokens


@contextmanager
def _mended_package(rules, rng):
    """The package reads its safe squares and its luck from globals. Set both for one decision only."""
    safe = (STARTS if rules.safe_starts else set()) | (STARS if rules.safe_stars else set())

    def is_safe(position, colour=None):
        return position in safe or BoardConstants.is_home_column_position(position)

    mended = patch.multiple(BoardConstants, is_safe_position=is_safe, get_all_safe_squares=safe.copy)
    with _ONE_AT_A_TIME, mended:
        luck = random.getstate()
        random.seed(int(rng.integers(2**63)))
        try:
            yield
        finally:
            random.setstate(luck)


def place(rules, seat, progress):
    """A piece's state and absolute position in the package's terms."""
    if progress == YARD:
        return TokenState.HOME, -1
    if TURN_OFF < progress <= HOME:
        return TokenState.FINISHED if progress == HOME else TokenState.HOME_COLUMN, 99 + progress - TURN_OFF
    return TokenState.ACTIVE, (rules.square(seat, progress) + 1) % 52


class GuidedToken(Token):
    """A token that goes where ludosim says it goes."""

    target = None

    def can_move(self, dice_value):
        return self.target is not None

    def get_target_position(self, dice_value, player_start_position):
        return self.target


class Position(LudoGame):
    """The package's game, set to a State. A partner is left out, for it would be taken for a rival."""

    def __init__(self, state, own_tokens):
        rules, mover = state.rules, state.mover
        self.colours = [COLOURS[rules.square(seat, START) // 13] for seat in range(rules.players)]
        seats = [seat for seat in range(rules.players) if not (rules.teams and seat == mover ^ 2)]
        # LudoGame.__init__ is skipped: it is slow to build a board that no strategy looks at.
        self.players = [Player(self.colours[seat], index) for index, seat in enumerate(seats)]
        self.current_player_index, self.consecutive_sixes, self.turn_count = (
            seats.index(mover),
            state.sixes,
            0,
        )
        self.state, self.own_tokens = state, own_tokens
        self.moves = {move.source: move for move in state.moves}
        for seat, player in zip(seats, self.players, strict=True):
            pieces = own_tokens if seat == mover else state.pieces[seat]
            player.tokens = [
                GuidedToken(token, player.color, *place(rules, seat, progress))
                for token, progress in enumerate(pieces)
            ]
        for token, progress in zip(self.get_current_player().tokens, own_tokens, strict=True):
            if progress in self.moves:
                token.target = place(rules, mover, self.moves[progress].target)[1]

    def get_valid_moves(self, player, dice_value):
        offers = player.get_possible_moves(dice_value)
        if dice_value != 6 and YARD in self.moves:  # the package recognises an entry only on a 6
            on_six = player.get_possible_moves(6)
            offers = [
                six if six.current_position < 0 else offer for six, offer in zip(on_six, offers, strict=True)
            ]
        return [self._completed(offer, self.moves[self.own_tokens[offer.token_id]]) for offer in offers]

    def _completed(self, offer, move):
        victims = [
            CapturedToken(self.colours[seat], self.state.pieces[seat].index(progress))
            for seat, progress in move.captured
        ]
        kind = MoveType.FINISH if move.target == HOME else offer.move_type
        return replace(offer, move_type=kind, captures_opponent=bool(victims), captured_tokens=victims)
