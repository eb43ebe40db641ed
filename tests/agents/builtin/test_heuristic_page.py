"""docs/formats/heuristic.md is complete: a bot written from it alone plays as `heuristic` does."""

import random
import re
from pathlib import Path

import pytest

import ludosim
from ludosim import Move, State
from ludosim.features.move_features import FEATURE_NAMES
from rule_strategies import build_rarer_rules, build_rules

PAGE = Path(__file__).parents[3] / "docs/formats/heuristic.md"
BOARDS = {  # turn-off, home, squares between starts, stars
    "ludo": (51, 57, 13, [8]),
    "parchis": (64, 72, 17, [7, 12]),
    "mini": (35, 39, 9, [4]),
    "german": (40, 45, 10, []),
}


class PageBot:
    def __init__(self, rules, weights):
        self.rules = rules
        self.weights = {name: round(weight * 1000) for name, weight in weights.items()}
        self.turn_off, self.home, self.quarter, stars = BOARDS[rules.board]
        if rules.board == "ludo":
            arm = rules.arm
            self.turn_off, self.home, self.quarter, stars = 8 * arm + 3, 9 * arm + 3, 2 * arm + 1, [arm + 2]
        stars = stars if rules.stars == "usual" else list(rules.stars)
        self.safe_offsets = [0] * (rules.safe_starts and rules.starts_protect == "all")
        self.safe_offsets += stars * rules.safe_stars
        self.paths = [
            {rules.square(seat, progress): progress for progress in range(1, self.turn_off + 1)}
            for seat in range(rules.players)
        ]

    def choose(self, state):
        def rank(move):
            score = sum(self.weights[name] * value for name, value in self.features(state, move).items())
            return score, self.dice_number(state, move), move.source

        return max(state.moves, key=rank)

    def dice_number(self, state, move):
        worths = list(zip(sorted(state.dice, reverse=True), [1, 2, 4], strict=False))
        spent = [worths.pop([face for face, _ in worths].index(each)) for each in move.dice]
        return sum(worth for _, worth in spent)

    def features(self, state, move):
        own, source, target, end = state.pieces[state.mover], move.source, move.target, move.end
        after = list(own)
        after[own.index(source)] = end
        was_on_loop, is_on_loop = (self.rules.square(state.mover, each) is not None for each in (source, end))
        seven = self.rules.six_counts_seven and move.dice == (6,) and 0 not in own
        steps = 0 if source == 0 else state.bonus or sum(move.dice) + seven
        repelled = self.is_repelled(state, move)
        bounces = self.rules.finish == "bounce" and self.turn_off < target < self.home
        return {
            "enters": source == 0,
            "steps": steps,
            "dice_spent": len(move.dice),
            "progress": self.distance(source),
            "rearmost": 0 < source <= self.turn_off and not any(0 < each < source for each in own),
            "reaches_lane": was_on_loop and not is_on_loop and not repelled,
            "in_lane": self.turn_off < source < self.home,
            "reaches_home": self.is_home(end) and not self.is_home(source),
            "goes_round": source <= self.turn_off and (target > self.home or target < source),
            "capture": bool(move.captured),
            "capture_worth": max((self.distance(progress) for _, progress in move.captured), default=0),
            "victim_standing": max((self.standing(state, seat) for seat, _ in move.captured), default=0),
            "breaks_pair": source != 0 and own.count(source) == 2,
            "makes_pair": end not in (0, self.home) and after.count(end) == 2,
            **{f"{name}_before": value for name, value in self.place(state, own, source).items()},
            **{f"{name}_after": value for name, value in self.place(state, after, end).items()},
            "chasers_left": self.chasers_left(state, move, after),
            "steps_gained": 0 if repelled else self.distance(end) - self.distance(target),
            "steps_lost": self.distance(target) - end if repelled else bounces * (source + steps - target),
            "repelled": repelled,
        }

    def is_home(self, progress):
        return (
            self.turn_off < progress < self.home
            if self.rules.home_square == "goal"
            else progress == self.home
        )

    def is_repelled(self, state, move):
        jump_squares = [
            each for each in range(1, self.turn_off + 1) if (each - 1) % self.quarter in self.rules.jumps
        ]
        landings = (
            [each for each in jump_squares if each >= move.target][:2]
            if move.target in jump_squares
            else [move.target]
        )
        if move.target in jump_squares and self.rules.jump_length != "next":
            landings = [move.target, min(move.target + self.rules.jump_length, self.home)]
        squares = {self.rules.square(state.mover, each) for each in landings} - {None}
        return self.rules.repel and any(
            self.rules.square(seat, progress) in squares and self.is_safe(seat, state.pieces[seat], progress)
            for seat in self.rivals(state)
            for progress in state.pieces[seat]
        )

    def distance(self, progress):
        return self.turn_off if progress > self.home else progress

    def standing(self, state, seat):
        return sum(self.distance(progress) // 4 for progress in state.pieces[seat])

    def is_safe(self, seat, pieces, progress):
        square = self.rules.square(seat, progress)
        in_a_pair = self.rules.pairs != "exposed" and pieces.count(progress) > 1
        on_own_start = self.rules.safe_starts and progress == 1
        return square is not None and (
            square % self.quarter in self.safe_offsets or on_own_start or in_a_pair
        )

    def rivals(self, state):
        partner = (state.mover + 2) % 4 if self.rules.teams else None
        return [seat for seat in range(self.rules.players) if seat not in (state.mover, partner)]

    def passing_rivals(self, state, progress):
        """Each rival that passes the square of the mover's `progress`, with its own number for it."""
        square = self.rules.square(state.mover, progress)
        return [(seat, self.paths[seat][square]) for seat in self.rivals(state) if square in self.paths[seat]]

    def place(self, state, own, progress):
        near = far = hit_worth = 0
        for seat, number in self.passing_rivals(state, progress):
            pieces = state.pieces[seat]
            behind = min((number - each for each in pieces if 0 < each < number), default=99)
            if number == 1 and 0 in pieces:
                behind = 1
            near += behind <= 6
            far += behind > 6 and (behind <= 12 or (0 in pieces and 2 <= number <= 7))
            ahead = [each for each in pieces if number < each <= min(number + 6, self.turn_off)]
            prey = [each for each in ahead if not self.is_safe(seat, pieces, each)]
            hit_worth = max(hit_worth, min(prey, default=0))
        safe = self.is_safe(state.mover, own, progress)
        stake = 0 if safe else self.distance(progress)
        return {"safe": safe, "risk": near * stake, "far_risk": far * stake, "hit_worth": hit_worth}

    def chasers_left(self, state, move, after):
        left = [list(pieces) for pieces in state.pieces]
        for seat, progress in move.captured:
            left[seat].remove(progress)
        return sum(
            each > 0 and 1 <= number - each <= 6
            for progress in after
            if not self.is_safe(state.mover, after, progress)
            for seat, number in self.passing_rivals(state, progress)
            for each in left[seat]
        )


def random_weights(rng):
    """Half the sets have few features, which lets small ones decide and makes ties common."""
    used = FEATURE_NAMES if rng.random() < 0.5 else rng.sample(FEATURE_NAMES, 2)
    return {name: rng.uniform(-1, 1) * rng.choice([0.01, 2, 250]) * (name in used) for name in FEATURE_NAMES}


def decisions(rules, weights, seed):
    """Each position in which the compiled heuristic had a choice, with its move."""
    entry = "heuristic:" + ",".join(f"{name}={weight}" for name, weight in weights.items())
    record = ludosim.match([entry], rules, games=1, seed=seed, jobs=1, max_rolls=400).replay(0)
    state = State.start(rules, record.first)
    for step in record.steps:
        if isinstance(step, Move) and len(state.moves) > 1:
            yield state, step
        state = state.play(step) if isinstance(step, Move) else state.roll(*step)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*(unfinished|no winner)")
def test_a_bot_built_from_the_page_picks_the_same_moves_under_any_rules():
    rng, told_moves_apart = random.Random(1), set()
    for seed, build in enumerate([build_rules] * 70 + [build_rarer_rules] * 130):
        rules, weights = build(rng.choice), random_weights(rng)
        bot = PageBot(rules, weights)
        for state, move in decisions(rules, weights, seed):
            assert bot.choose(state) == move, (state, weights)
            if len(told_moves_apart) < len(FEATURE_NAMES):
                first, last = bot.features(state, state.moves[0]), bot.features(state, state.moves[-1])
                told_moves_apart |= {name for name in first if weights[name] and first[name] != last[name]}
    assert told_moves_apart == set(FEATURE_NAMES)


def test_the_page_lists_the_features_in_the_order_of_their_numbers():
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \|", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    assert [(int(number), name) for number, name in rows] == list(enumerate(FEATURE_NAMES))
