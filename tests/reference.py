"""The rules of docs/formats/rules.md, written a second time: slowly, plainly and square by square.

The engine is tested against this module, so the two must share nothing. It imports nothing from
ludosim, reads only the plain fields of a `Rules`, and has its own board geometry.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

YARD = 0
START = 1


@dataclass(frozen=True)
class Board:
    quarter: int
    turn_off: int
    home: int
    gap: tuple
    stars: tuple

    @cached_property
    def lap(self):
        """The progress number of each loop square, in order of travel from the start."""
        return (*range(START, self.turn_off + 1), *self.gap)


BOARDS = {
    "ludo": Board(quarter=13, turn_off=51, home=57, gap=(58,), stars=(8,)),
    "parchis": Board(quarter=17, turn_off=64, home=72, gap=(73, 74, 75, 76), stars=(7, 12)),
    "mini": Board(quarter=9, turn_off=35, home=39, gap=(40,), stars=(4,)),
    "german": Board(quarter=10, turn_off=40, home=45, gap=(), stars=()),
}


@cache
def board_of(name, arm, stars):
    board = BOARDS[name]
    if name == "ludo" and arm != 6:
        quarter = 2 * arm + 1
        turn_off = 4 * quarter - 1
        board = Board(quarter, turn_off, home=turn_off + arm, gap=(turn_off + arm + 1,), stars=(arm + 2,))
    return board if stars == "usual" else replace(board, stars=stars)


class Piece(NamedTuple):
    seat: int
    progress: int


@dataclass(frozen=True, order=True)
class Move:
    source: int
    target: int
    dice: tuple
    captured: tuple
    end: int


@dataclass(frozen=True)
class Reference:
    """A moment in a game, with the same face as `ludosim.State`."""

    rules: object
    pieces: tuple
    turn: int
    unlocked: tuple
    misses: tuple
    dice: tuple = ()
    bonus: int = 0
    sixes: int = 0
    over: bool = False
    finished: tuple = ()  # seats, in order of finishing
    throws_again: bool = False
    last_moved: Piece | None = None
    tries: int = 0
    turns_left: int | None = None

    @classmethod
    def start(cls, rules, first=0):
        own = (YARD,) * (rules.pieces - rules.start_out) + (START,) * rules.start_out
        unlocked = (not rules.capture_to_unlock,) * rules.players
        turns = None if rules.turn_limit == "off" else rules.players * rules.turn_limit
        return cls(rules, (own,) * rules.players, first, unlocked, (0,) * rules.players, turns_left=turns)

    # Seats

    @property
    def seats(self):
        return range(self.rules.players)

    @property
    def mover(self):
        """The colour being moved: a finished seat only ever has the turn on its partner's behalf."""
        if self.rules.teams and self.turn in self.finished:
            return self.partner(self.turn)
        return self.turn

    def partner(self, seat):
        return (seat + 2) % 4

    def is_rival(self, seat):
        is_partner = self.rules.teams and seat == self.partner(self.mover)
        return seat != self.mover and not is_partner

    def takes_turns(self, seat):
        return seat not in self.finished or (self.rules.teams and self.rules.partner_moves)

    # The board

    @property
    def board(self):
        return board_of(self.rules.board, self.rules.arm, self.rules.stars)

    def corner(self, seat):
        if self.rules.players == 2 and self.rules.seating == "opposite":
            return 2 * seat
        return seat

    def on_loop(self, progress):
        return progress in self.board.lap

    def square(self, seat, progress):
        """A name that is equal for two pieces just when they share a square; None in the yard or home."""
        if progress in (YARD, self.board.home):
            return None
        if not self.on_loop(progress):
            return ("lane", seat, progress)
        past_first_corner = self.corner(seat) * self.board.quarter + self.board.lap.index(progress)
        return ("loop", past_first_corner % len(self.board.lap))

    def is_safe_for(self, piece):
        """Whether the loop square that a piece is on is safe for its colour."""
        past_a_start = self.board.lap.index(piece.progress) % self.board.quarter
        if past_a_start == 0:
            return self.rules.safe_starts and (self.rules.starts_protect == "all" or piece.progress == START)
        return past_a_start in self.board.stars and self.rules.safe_stars

    def is_home(self, progress):
        if self.rules.home_square == "goal":
            return self.board.turn_off < progress < self.board.home
        return progress == self.board.home

    def is_jump_square(self, progress):
        on_the_way = START <= progress <= self.board.turn_off
        return on_the_way and (progress - START) % self.board.quarter in self.rules.jumps

    @cached_property
    def pieces_by_square(self):
        found = {}
        for seat in self.seats:
            for progress in self.pieces[seat]:
                if square := self.square(seat, progress):
                    found.setdefault(square, []).append(Piece(seat, progress))
        return found

    # One square, named by the progress that the mover would have on it

    def pieces_at(self, progress):
        return self.pieces_by_square.get(self.square(self.mover, progress), [])

    def rivals_at(self, progress):
        return [piece for piece in self.pieces_at(progress) if self.is_rival(piece.seat)]

    def pair_owners_at(self, progress):
        seats = [piece.seat for piece in self.pieces_at(progress)]
        return {seat for seat in seats if seats.count(seat) >= 2}

    def rival_pairs_at(self, progress):
        return [piece for piece in self.rivals_at(progress) if piece.seat in self.pair_owners_at(progress)]

    def has_unsafe_rival_pair(self, progress):
        return not all(map(self.is_safe_for, self.rival_pairs_at(progress)))

    def is_full(self, progress):
        return self.rules.pairs == "barriers" and len(self.pieces_at(progress)) >= 2

    def can_pass(self, progress):
        is_in_the_lane = self.board.turn_off < progress < self.board.home
        if is_in_the_lane and self.pieces_at(progress) and not self.rules.pass_in_lane:
            return False
        match self.rules.pairs:
            case "exposed" | "protected" | "shielded":
                return True
            case "walls":
                return not self.has_unsafe_rival_pair(progress)
            case "blockades":
                return not self.rival_pairs_at(progress)
            case "barriers":
                return not self.pair_owners_at(progress)

    def can_land(self, progress):
        match self.rules.pairs:
            case "exposed" | "shielded":
                return True
            case "protected" | "walls":
                return not self.has_unsafe_rival_pair(progress)
            case "blockades":
                return not self.rival_pairs_at(progress)
            case "barriers":
                return not self.is_full(progress)

    def can_stack(self, source, target):
        others = list(self.pieces[self.mover])
        others.remove(source)
        if target == self.board.home or target not in others or self.rules.stacking == "anywhere":
            return True
        is_free_to = not self.on_loop(target) or self.is_safe_for(Piece(self.mover, target))
        return self.rules.stacking == "safe" and is_free_to

    def sheltered_at(self, progress):
        shielded = self.rival_pairs_at(progress) if self.rules.pairs == "shielded" else []
        return [piece for piece in self.rivals_at(progress) if piece in shielded or self.is_safe_for(piece)]

    def repels(self, progress):
        return self.rules.repel and bool(self.sheltered_at(progress))

    def captured_at(self, progress):
        rivals = [piece for piece in self.rivals_at(progress) if piece not in self.sheltered_at(progress)]
        if not rivals or self.repels(progress):
            return []
        return [furthest(rivals)] if self.rules.captures_per_landing == "one" else rivals

    # Legal moves

    def step_from(self, progress):
        """The next square on the mover's path."""
        board, is_locked = self.board, not self.unlocked[self.mover]
        if progress in board.gap or (is_locked and self.on_loop(progress)):
            return board.lap[(board.lap.index(progress) + 1) % len(board.lap)]
        if progress + 1 == board.home - 1 and self.rules.home_square == "lane_end":
            return board.home
        return progress + 1

    def path(self, source, steps):
        """Every square stepped on, the target last; None if that overshoots home and may not."""
        squares = []
        here = source
        for taken in range(steps):
            if here == self.finishing_square:
                return self.overshot(squares, steps - taken)
            here = self.step_from(here)
            squares.append(here)
        return squares

    def overshot(self, squares, excess):
        if self.rules.finish != "bounce":
            return squares if self.rules.finish == "any" else None
        last_of_lane = self.board.home - (2 if self.rules.home_square == "lane_end" else 1)
        way_back = range(last_of_lane, self.board.turn_off, -1)
        return [*squares, *way_back[:excess]] if excess <= len(way_back) else None

    def landings(self, target):
        if not self.is_jump_square(target):
            return [target]
        if self.rules.jump_length != "next":
            end = self.carried(target, self.rules.jump_length)
            return [target] if end is None else [target, end]
        ahead = filter(self.is_jump_square, range(target + 1, self.board.turn_off + 1))
        return [target, next(ahead, self.board.home)]

    def carried(self, here, steps):
        """Where an arrow leads; None if that is past the finishing square."""
        for _ in range(steps):
            if here == self.finishing_square:
                return None
            here = self.step_from(here)
        return here

    @property
    def finishing_square(self):
        return self.board.home - 1 if self.rules.home_square == "goal" else self.board.home

    def moves_to(self, source, target, dice):
        """The move, if it is allowed there."""
        landings = self.landings(target)
        if not (all(map(self.can_land, landings)) and self.can_stack(source, target)):
            return
        captured = tuple(sorted(piece for landing in landings for piece in self.captured_at(landing)))
        if any(map(self.repels, landings)):
            end = self.sent_back_to
        else:
            end = self.board.home if captured and self.rules.captor_goes_home else landings[-1]
        yield Move(source, target, dice, captured, end)

    @property
    def sent_back_to(self):
        return START if self.rules.captured_to == "start" else YARD

    def advances(self, steps, dice):
        for source in set(self.pieces[self.mover]) - {YARD, self.board.home}:
            path = self.path(source, steps)
            if path and all(map(self.can_pass, path[:-1])):
                yield from self.moves_to(source, path[-1], dice)

    def entries(self):
        if YARD not in self.pieces[self.mover]:
            return
        for face in set(self.dice) & set(self.rules.entry):
            yield from self.moves_to(YARD, START, (face,))
            if self.is_full(START) and self.rivals_at(START) and self.can_stack(YARD, START):
                end = self.board.home if self.rules.captor_goes_home else START
                yield Move(YARD, START, (face,), (furthest(self.rivals_at(START)),), end)

    def ways_to_spend_dice(self):
        most = len(self.dice) if self.rules.combine_dice else 1
        return {dice for count in range(1, most + 1) for dice in combinations(self.dice, count)}

    def steps_for(self, dice):
        if dice == (6,) and self.rules.six_counts_seven and YARD not in self.pieces[self.mover]:
            return 7
        return sum(dice)

    def dice_moves(self):
        yield from self.entries()
        for dice in self.ways_to_spend_dice():
            yield from self.advances(self.steps_for(dice), dice)

    def duties(self):
        if self.rules.clear_start and YARD in self.pieces[self.mover]:
            yield lambda move: move.source == START
        if self.rules.must_enter:
            yield lambda move: move.source == YARD
        if self.rules.pairs == "barriers" and 6 in self.dice and not self.bonus:
            yield lambda move: self.mover in self.pair_owners_at(move.source)
        if self.rules.must_capture:
            yield lambda move: move.captured

    @cached_property
    def moves(self):
        moves = list(self.advances(self.bonus, dice=()) if self.bonus else self.dice_moves())
        for meets_duty in self.duties():
            moves = list(filter(meets_duty, moves)) or moves
        return tuple(sorted(moves))

    # A throw

    @property
    def face_chances(self):
        if self.over or self.moves:
            return None
        weights = list(self.rules.die_weights)
        if self.counts_misses() and self.misses[self.turn] == self.rules.sure_six_after:
            weights = [0, 0, 0, 0, 0, 1]
        elif self.rules.three_sixes == "impossible" and self.sixes == 2:
            weights[5] = 0
        return tuple(weight / sum(weights) for weight in weights)

    def counts_misses(self):
        return self.rules.sure_six_after != "off" and (self.rules.sure_six_when == "always" or self.is_idle())

    def roll(self, *faces):
        chances = self.face_chances
        if not chances or len(faces) != self.rules.dice or not all(chances[face - 1] for face in faces):
            raise ValueError(f"cannot throw {faces} now")
        misses = self.misses[self.turn] + 1 if self.counts_misses() and 6 not in faces else 0
        return replace(self, misses=with_item(self.misses, self.turn, misses)).use_throw(faces)

    def use_throw(self, faces):
        sixes = self.sixes + 1 if 6 in faces else 0
        if sixes == 3 and self.rules.three_sixes != "off":
            return self.punish_third_six().pass_turn()
        dice = tuple(sorted(faces))
        state = replace(self, dice=dice, sixes=sixes, throws_again=self.earns_a_throw(faces))
        if not state.moves and not self.rules.unplayable_six_rolls_again:
            state = replace(state, throws_again=False)
        if self.rules.entry_tries > 1 and self.is_idle() and not state.moves:
            state = state.fail_a_try()
        return state.settle()

    def is_idle(self):
        out = [progress for progress in self.pieces[self.mover] if progress != YARD]
        home = self.board.home
        in_place = range(home - len(out), home) if self.rules.home_square == "goal" else [home] * len(out)
        return YARD in self.pieces[self.mover] and out == list(in_place) and all(map(self.is_home, out))

    def fail_a_try(self):
        tries = min(self.tries + 1, self.rules.entry_tries)
        return replace(self, tries=tries, throws_again=self.throws_again or tries < self.rules.entry_tries)

    def earns_a_throw(self, faces):
        six = 6 in faces
        double = len(set(faces)) < len(faces)
        return (six and self.rules.six_rolls_again) or (double and self.rules.doubles_roll_again)

    def punish_third_six(self):
        piece = self.last_moved
        if self.rules.three_sixes == "send_back" and piece and self.on_loop(piece.progress):
            return self.put(piece, YARD)
        return self

    def settle(self):
        """Drop whatever cannot be spent, until a move or a throw is awaited."""
        if self.moves:
            return self
        if self.bonus:
            return replace(self, bonus=0).settle()
        if self.throws_again:
            return replace(self, dice=(), throws_again=False)
        return self.pass_turn()

    def end_turn(self):
        return replace(self, dice=(), bonus=0, sixes=0, throws_again=False, last_moved=None, tries=0)

    def pass_turn(self):
        seat, used = (self.turn + 1) % self.rules.players, 1
        while not self.takes_turns(seat):
            seat, used = (seat + 1) % self.rules.players, used + 1
        left = None if self.turns_left is None else max(self.turns_left - used, 0)
        return replace(self.end_turn(), turn=seat, turns_left=left, over=left == 0)

    # A move

    def play(self, move):
        if move not in self.moves:
            raise ValueError(f"{move} is not legal")
        state = self.spend(move.dice).put(Piece(self.mover, move.source), move.end)
        state = replace(state, last_moved=Piece(self.mover, move.end))
        if move.captured:
            state = state.capture(move.captured)
        landings = self.landings(move.target)
        if len(landings) == 2 and not any(map(self.repels, landings)):
            state = state.reward(0, self.rules.jump_rolls_again)
        if self.is_home(move.end) and not self.is_home(move.source):
            state = state.reward(self.rules.home_bonus, self.rules.home_rolls_again)
        if state.has_enough_home(self.mover):
            return state.finish(self.mover)
        return state.settle()

    def spend(self, dice):
        left = list(self.dice)
        for face in dice:
            left.remove(face)
        return replace(self, dice=tuple(left), bonus=0)

    def put(self, piece, progress):
        own = list(self.pieces[piece.seat])
        own.remove(piece.progress)
        own.append(progress)
        return replace(self, pieces=with_item(self.pieces, piece.seat, tuple(sorted(own))))

    def capture(self, victims):
        state = replace(self, unlocked=with_item(self.unlocked, self.mover, True))
        for victim in victims:
            state = state.put(victim, self.sent_back_to)
        return state.reward(self.rules.capture_bonus, self.rules.capture_rolls_again)

    def reward(self, bonus, another_throw):
        return replace(self, bonus=max(self.bonus, bonus), throws_again=self.throws_again or another_throw)

    # The end

    def has_enough_home(self, seat):
        needed = self.rules.pieces if self.rules.pieces_to_win == "all" else self.rules.pieces_to_win
        return sum(map(self.is_home, self.pieces[seat])) >= needed

    def finish(self, seat):
        state = replace(self, finished=(*self.finished, seat))
        if state.ends_the_game(seat):
            return replace(state.end_turn(), over=True)
        for progress in self.pieces[seat]:
            if not self.is_home(progress):
                state = state.put(Piece(seat, progress), YARD)
        return state.settle() if state.takes_turns(seat) else state.pass_turn()

    def ends_the_game(self, finisher):
        if self.rules.teams:
            return self.partner(finisher) in self.finished
        return not self.rules.play_on or len(self.finished) == self.rules.players - 1

    def merit(self, seat):
        """What `ranking` orders the unfinished seats by; more is better."""
        board = self.board
        distances = [board.turn_off if progress in board.gap else progress for progress in self.pieces[seat]]
        at_home = sum(map(self.is_home, distances))
        if self.rules.ranking == "distance":
            return sum(distances)
        if self.rules.ranking == "points":
            return sum(each - 1 for each in distances if each != YARD) + at_home * self.rules.home_points
        others = [distance for distance in distances if not self.is_home(distance)]
        return 100 * at_home + (99 * sum(others) // (len(others) * (board.home - 1)) if others else 0)

    def team_merit(self, seat):
        team = seat, self.partner(seat)
        return set(team) <= set(self.finished), sum(map(self.merit, team))

    def place(self, seat):
        """The place that a seat has earned so far, or 0."""
        if self.rules.teams:
            if not self.over:
                return 0
            return 1 if self.team_merit(seat) >= self.team_merit((seat + 1) % 4) else 2
        if seat in self.finished:
            return self.finished.index(seat) + 1
        if not self.over:
            return 0
        rest = [other for other in self.seats if other not in self.finished]
        ahead = [other for other in rest if self.merit(other) > self.merit(seat)]
        return len(self.finished) + len(ahead) + 1

    @property
    def earned_places(self):
        return tuple(self.place(seat) for seat in self.seats)

    @property
    def places(self):
        return self.earned_places if self.over else None


def furthest(pieces):
    return max(pieces, key=lambda piece: piece.progress)


def with_item(items, index, item):
    return (*items[:index], item, *items[index + 1 :])
