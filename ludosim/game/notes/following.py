"""Following noted deeds through the rules, and filling in what has only one reading."""

from collections.abc import Iterable, Sequence

from ludosim.game.move import Move, Step
from ludosim.game.notes.words import Deed, Face, NotedMove, Remark
from ludosim.game.record_check import WrongRecord, check_throw
from ludosim.game.state import State, earned_places, why_not_thrown
from ludosim.plumbing.errors import InputError
from ludosim.rules.board import START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.values import FACES


class Follower:
    def __init__(self, state: State, names: Sequence[str]) -> None:
        self.state, self._names = state, names
        self.steps: list[Step] = []
        self.timeouts: set[int] = set()
        self.resigned: int | None = None
        self._last_thrower: int | None = None  # it is cleared when a move is played
        self._has_just_thrown = False  # on this line, so that a move which follows spends that throw

    def follow(self, seat: int, deeds: Iterable[Deed]) -> None:
        faces: list[int] = []
        self._has_just_thrown = False
        for deed in deeds:
            if self.resigned is not None:
                raise InputError("a player has resigned, which ends the record; take out what follows")
            if isinstance(deed, Face):
                faces.append(deed.value)
                if len(faces) == self.state.rules.dice:
                    self._throw(seat, tuple(faces))
                    faces = []
            elif faces:
                break
            elif isinstance(deed, NotedMove):
                self._move(seat, deed)
            else:
                self._remark(seat, deed)
        if faces:
            raise InputError(
                f"a throw has {self.state.rules.dice} dice under these rules; give all their faces"
            )

    def play_forced_moves(self) -> None:
        while len(self.state.moves) == 1:
            self._play(self.state.moves[0])

    def _play(self, move: Move) -> None:
        self.steps.append(move)
        self.state, self._last_thrower, self._has_just_thrown = self.state.play(move), None, False

    def _name(self, seat: int) -> str:
        return f"seat {seat} ({self._names[seat]!r:.40})"

    def _choices(self) -> str:
        return " ".join(map(str, self.state.moves))

    def _check_turn(self, seat: int) -> None:
        if self.state.over:
            raise WrongRecord("the game is already over")
        if seat != self.state.turn and not self.state.moves:
            raise WrongRecord(
                f"it is the turn of {self._name(self.state.turn)}; note every throw, with a move or without"
            )

    def _check_no_choice_is_left(self) -> None:
        if self.state.moves:
            raise WrongRecord(
                f"{self._name(self.state.turn)} is due to move, and has a choice; "
                f"note which of {self._choices()} was played"
            )

    def _throw(self, seat: int, faces: tuple[int, ...]) -> None:
        self.play_forced_moves()
        self._check_no_choice_is_left()
        self._check_turn(seat)
        check_throw(self.state, faces)
        self.steps.append(faces)
        self.state, self._last_thrower, self._has_just_thrown = self.state.roll(*faces), seat, True

    def _move(self, seat: int, noted: NotedMove) -> None:
        while len(self.state.moves) == 1 and not (seat == self.state.turn and _fitting(self.state, noted)):
            if seat == self.state.turn and self._is_the_last_move():
                break
            self._play(self.state.moves[0])
        if self._has_just_thrown and not self.state.moves:
            raise WrongRecord("the move is illegal; that throw allows none")
        if seat != self.state.turn:
            self._check_no_choice_is_left()
        self._check_turn(seat)
        if not self.state.moves:
            self._throw(seat, self._left_out_throw(noted))
        if not (moves := _fitting(self.state, noted)):
            raise WrongRecord(f"the move is illegal; {self._name(seat)} has {self._choices()}")
        if len(moves) > 1:
            raise InputError(f"the move could be {' or '.join(map(str, moves))}; write it out")
        self._play(moves[0])
        if noted.late:
            self.timeouts.add(len(self.steps))

    def _is_the_last_move(self) -> bool:
        """Say whether a note must mean the one move that is due, because no later move could follow."""
        after = self.state.play(self.state.moves[0])
        return not after.moves and (after.turn != self.state.turn or self._has_just_thrown)

    def _left_out_throw(self, noted: NotedMove) -> tuple[int, ...]:
        if not (noted.source or noted.target):
            raise InputError("the throw is missing; note it, as in 'rolls 4, moves 4'")
        if self.state.rules.dice > 1:
            raise WrongRecord("a throw is due, and with several dice no move shows it; note its faces")
        faces = [
            face
            for face in FACES
            if not why_not_thrown(self.state, face) and _fitting(self.state.roll(face), noted)
        ]
        if not faces:
            raise WrongRecord(f"the move is illegal; {self._name(self.state.turn)} has no such move")
        if len(faces) > 1:
            raise InputError(f"the throw could be {' or '.join(map(str, faces))}; note it")
        return (faces[0],)

    def _remark(self, seat: int, remark: Remark) -> None:
        if remark is Remark.NO_MOVE:
            self._check_no_move(seat)
        elif remark is Remark.CAPTURES:
            self._capture()
        else:
            self.play_forced_moves()
            if remark is Remark.RESIGNS and not self.state.over:
                self.resigned = seat
            if remark is Remark.WINS and earned_places(self.state)[seat] != 1:
                raise WrongRecord(
                    f"the steps do not make {self._name(seat)} the winner; if another resigned, note that"
                )

    def _check_no_move(self, seat: int) -> None:
        if self._last_thrower != seat:
            raise InputError("the throw is missing, and no move shows what it was; note it")
        if self.state.moves:
            raise WrongRecord(f"{self._name(seat)} can move, and so must: {self._choices()}")

    def _capture(self) -> None:
        if self.steps and isinstance(self.steps[-1], Move) and self.steps[-1].captured:
            return
        captures = [move for move in self.state.moves if move.captured]
        if len(captures) != 1:
            raise WrongRecord(
                "there is more than one capture; write the move out"
                if captures
                else "nothing is captured there"
            )
        self._play(captures[0])


def _distances(state: State, move: Move) -> tuple[int, int]:
    """A move goes by the count that it spends, or by its squares where a 6 moves seven."""
    count = sum(move.dice) or state.bonus
    return count, max(count, move.target - move.source)


def _fitting(state: State, noted: NotedMove) -> list[Move]:
    """List the legal moves that a note may mean. Its target may also be where the piece ends up."""
    homes = Geometry.of(state.rules).homes
    by_word = {"yard": [YARD], "base": [YARD], "start": [START], "home": list(homes)}

    def fits(place: int, word: str | None) -> bool:
        return word is None or place in (by_word.get(word.removeprefix("the ")) or [int(word)])

    moves = [
        move
        for move in state.moves
        if fits(move.source, noted.source)
        and noted.dice in (None, move.dice)
        and (noted.distance is None or noted.distance in _distances(state, move))
    ]
    return [move for move in moves if fits(move.target, noted.target)] or [
        move for move in moves if fits(move.end, noted.target)
    ]
