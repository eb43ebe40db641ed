"""Seats a ludopy bot, and shows it each decision in a real `ludopy.Game`."""

import copy
import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from ludosim.agents.ludopy_bots.calls import OBSERVED, BotCall
from ludosim.agents.plugins.python_bot import PythonBot
from ludosim.game.layout import Pieces
from ludosim.game.move import Move, Step
from ludosim.game.piece_numbers import PieceNumbers
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.report.wording import listed
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, changes_between, corners, spelled

# The fields that may differ from the preset `ludopy`. None changes what a move does.
_FREE_FIELDS = ("players", "seating", "first_player", "start_out", "entry_tries", "ranking", "turn_seconds")
_INSTALL = "pip install ludopy==1.5.0"
_ONE_AT_A_TIME = threading.Lock()

History = Sequence[tuple[State, Step]]


def ludopy_package() -> ModuleType:
    try:
        import ludopy
    except ImportError as error:
        raise InputError(f"this agent needs another package: {_INSTALL} ({error})") from None
    return ludopy  # type: ignore[no-any-return]


class LudopyAgent(PythonBot):
    def __init__(self, call: BotCall, player: int) -> None:
        if player not in range(CORNERS):
            raise InputError(f"player must be 0, 1, 2 or 3, not {player}")
        super().__init__(_Seats(call, player))

    def check_suits(self, rules: Rules) -> None:
        its_own = changes_between(rules, Rules.preset("ludopy"))
        if needed := [
            f"{name}={spelled(each)}" for name, each in its_own.items() if name not in _FREE_FIELDS
        ]:
            raise InputError(
                f"a ludopy bot cannot play these rules, since that package always has {listed(needed[:3])}; "
                "use the preset ludopy, as in --rules ludopy"
            )


class _Seats:
    """A bot learns which seats it holds only as it is asked, so each seat catches up with the game then."""

    def __init__(self, call: BotCall, player: int) -> None:
        self._call, self._player = call, player
        self.reset()

    def reset(self) -> None:
        self._history: list[tuple[State, Step]] = []
        self._seats: dict[int, _Seat] = {}

    def observe(self, state: State, step: Step) -> None:
        self._history.append((state, step))

    def choose(self, state: State, rng: np.random.Generator) -> Move:
        with global_luck(int(rng.integers(2**32))):
            if state.turn not in self._seats:
                self._seats[state.turn] = _Seat(self._call, state.rules, state.turn, self._player)
            return self._seats[state.turn].move(state, self._history)


class _Seat:
    """One seat in one game: the user's bot, its ludopy.Game, and the pieces' numbers as it knows them."""

    def __init__(self, call: BotCall, rules: Rules, seat: int, player: int) -> None:
        own_corner = corners(rules)[seat]
        self._players = [(corner - own_corner + player) % CORNERS for corner in corners(rules)]  # by seat
        if 0 not in self._players:
            raise InputError(f"ludopy cannot leave out its player 0, as player={player} would in these seats")
        ghosts = [each for each in range(CORNERS) if each not in self._players]
        self._game = ludopy_package().Game(ghost_players=ghosts)
        self._seat, self._player = seat, player
        self._decide = call.new_bot(self._lasting())
        self._followed = 0, PieceNumbers()  # It is one value, so a time-out cannot leave it half changed.

    def move(self, state: State, history: History) -> Move:
        count, numbers = self._followed[0], copy.copy(self._followed[1])
        for before, step in history[count:]:
            # In ludopy a lone move is asked for too, and the answer says which of equal pieces makes it.
            is_asked = isinstance(step, Move) and before.turn == self._seat and len(before.moves) == 1
            if is_asked:
                self._ask(before, numbers)
            numbers.observe(before, step)
            count += 1
            if is_asked:  # A time-out must not have it asked twice.
                self._followed = count, copy.copy(numbers)
        self._followed = count, numbers
        return self._ask(state, numbers)

    def _ask(self, state: State, numbers: PieceNumbers) -> Move:
        pieces = numbers.pieces(state)
        observation = self._set_up(pieces, state.dice[0])
        observed = dict(zip(OBSERVED, observation, strict=True))
        movable = observed["move_pieces"].tolist()
        piece = self._decide(self._lasting() | observed | {"observation": observation})
        if np.ndim(piece) or piece not in movable:
            raise InputError(f"the ludopy bot chose {piece!r:.200}; return one of move_pieces, {movable}")
        numbers.prefer(int(piece))
        return next(move for move in state.moves if move.source == pieces[self._seat][int(piece)])

    def _set_up(self, pieces: Pieces, face: int) -> Any:
        """Bring the game to this throw, whatever the bot did to it, and return ludopy's own observation."""
        game, players = self._game, self._game.players
        game.reset()
        game.players = players  # A bot may have kept this list.
        for each in players:
            each.set_all_pieces_to_home()
        for player, own in zip(self._players, pieces, strict=True):
            players[player].set_pieces(own)
        game.current_player, game.current_dice = self._player, face
        game.round = 2  # Its first round has other rules.
        game._dice_generator = lambda: None  # This keeps the face that was set.
        try:
            return game.get_observation()[0]
        finally:
            del game._dice_generator

    def _lasting(self) -> dict[str, Any]:
        return {"game": self._game, "players": self._game.players, "player_i": self._player}


@contextmanager
def global_luck(seed: int) -> Iterator[None]:
    """ludopy and its bots draw from the global generators. Seed those, and put them back afterwards."""
    with _ONE_AT_A_TIME:
        of_python, of_numpy = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(of_python)
            np.random.set_state(of_numpy)
