"""Games of the reference with loaded dice, which soon reach the rare rules."""

import math
from itertools import product

from ludosim import State
from reference import Reference

# Captures keep a game going, so the players brawl for a while and then race for home.
BRAWL_STEPS = 120
MAX_STEPS = 500


def makes_a_pair(game, move):
    return move.target != game.board.home and move.target in game.pieces[game.mover]


def brawl_appeal(game, move):
    return 3 * len(move.captured) + 2 * makes_a_pair(game, move) + (move.source == 0)


def race_appeal(game, move):
    if move.captured:
        # A locked colour cannot reach home without a capture.
        return -1 if game.unlocked[game.mover] else 100
    return 50 if move.target == game.board.home else 1 + sum(move.dice)


def any_throw(game, rng):
    """Draw evenly from the faces that can come."""
    faces = [face for face, chance in enumerate(game.face_chances, 1) if chance]
    return tuple(rng.choice(faces) for _ in range(game.rules.dice))


def throws_with_chances(game):
    """Every throw that can come, in every order of its dice, with its chance."""
    chances = {face: chance for face, chance in enumerate(game.face_chances, 1) if chance}
    return {faces: math.prod(map(chances.get, faces)) for faces in product(chances, repeat=game.rules.dice)}


def loaded_throw(game, appeal, rng):
    """Often any throw, but more often the most appealing of a few, or one more 6 in a run."""

    def best_appeal(faces):
        thrown = game.roll(*faces)
        return max((appeal(thrown, move) for move in thrown.moves), default=0)

    if game.sixes and game.face_chances[5] and rng.random() < 0.2:
        return (6, *any_throw(game, rng)[1:])
    if rng.random() < 0.4:
        return any_throw(game, rng)
    return max([any_throw(game, rng) for _ in range(3)], key=best_appeal)


def lively_steps(game, rng):
    """Yield each step, a tuple of faces or a move, with the reference before it and after it."""
    for number in range(MAX_STEPS):
        if game.over:
            return
        before = game
        appeal = brawl_appeal if number < BRAWL_STEPS else race_appeal
        if not game.moves:
            step = loaded_throw(game, appeal, rng)
            game = game.roll(*step)
        else:
            appeals = [appeal(game, move) + 4 * rng.random() for move in game.moves]
            step = game.moves[appeals.index(max(appeals))]
            game = game.play(step)
        yield before, step, game


def lively_states(rules, rng):
    """The same in the engine: each step, with the State before it and after it."""
    state = State.start(rules, first=1)
    for reference, step, _ in lively_steps(Reference.start(rules, first=1), rng):
        before = state
        if reference.moves:
            step = before.moves[reference.moves.index(step)]
        state = before.play(step) if reference.moves else before.roll(*step)
        yield before, step, state


def lively_game(rules, rng):
    """The State after each step."""
    return [after for _, _, after in lively_states(rules, rng)]


def visible(game):
    return {
        "pieces": game.pieces,
        "moves": [(move.source, move.target, move.dice, move.captured, move.end) for move in game.moves],
        "turn": game.turn,
        "mover": None if game.over else game.mover,
        "dice": game.dice,
        "bonus": game.bonus,
        "sixes": game.sixes,
        "tries": game.tries,
        "misses": game.misses,
        "face_chances": game.face_chances,
        "turns_left": game.turns_left,
        "unlocked": game.unlocked,
        "over": game.over,
        "places": game.places,
    }
