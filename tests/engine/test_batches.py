"""Batches whose lanes are all at different points of different games, against the reference."""

import random
from dataclasses import replace

import numpy as np
import pytest

from lively_games import lively_steps
from ludosim.engine.positions import after_moves, after_throws, settled
from ludosim.engine.rulebook import compiled_rules
from ludosim.game.layout import Layout, pack_layout
from reference import Reference
from rule_strategies import random_rules


def packed(game):
    rules, last = game.rules, game.last_moved
    can_go_back = rules.three_sixes == "send_back" and last and game.on_loop(last.progress)
    layout = Layout(
        pieces=game.pieces,
        turn=game.turn,
        dice=game.dice,
        bonus=game.bonus,
        again=game.throws_again,
        sixes=game.sixes,
        last=last.progress if can_go_back else 0,
        unlocked=tuple(seat for seat in game.seats if game.unlocked[seat]),
        finished=game.finished,
    )
    return pack_layout(rules, layout)


def batch_of(games):
    return np.concatenate([packed(game) for game in games])


def move_in(game, slot):
    """The source and dice of a slot, as ludosim/engine/batch.py defines them."""
    spend, piece = slot // 4 + 1, slot % 4
    padded = sorted([*game.pieces[game.mover], *[game.board.home] * (4 - game.rules.pieces)])
    dice = [face for die, face in enumerate(reversed(game.dice)) if spend >> die & 1]
    return padded[piece], () if game.bonus else tuple(sorted(dice))


def assert_agreement(result, games):
    rulebook = compiled_rules(games[0].rules)
    for position, targets, game in zip(result.positions, result.targets, games, strict=True):
        # A position that is set up by hand learns only from `settled` that it is over.
        expected = settled(rulebook, packed(game)).positions if game.over else packed(game)
        assert position.tobytes() == expected.tobytes(), game
        moves = [(*move_in(game, slot), targets[slot]) for slot in np.flatnonzero(targets)]
        assert sorted(moves) == sorted((move.source, move.dice, move.target) for move in game.moves), game


@pytest.fixture(scope="module", params=range(30))
def steps(request):
    """The steps of two games under random rules, shuffled."""
    rng = random.Random(request.param)
    rules = random_rules(rng)
    steps = [step for first in (0, 1) for step in lively_steps(Reference.start(rules, first), rng)]
    rng.shuffle(steps)
    return steps


@pytest.mark.slow
def test_a_batch_of_throws_agrees_with_the_reference(steps):
    before, throws, after = zip(*(step for step in steps if not step[0].moves), strict=True)
    faces = np.array([(*throw, 0, 0)[:3] for throw in throws], np.uint8)
    assert_agreement(after_throws(compiled_rules(before[0].rules), batch_of(before), faces), after)


@pytest.mark.slow
def test_a_batch_of_moves_agrees_with_the_reference(steps):
    before, moves, after = zip(*(step for step in steps if step[0].moves), strict=True)
    rulebook = compiled_rules(before[0].rules)
    positions, targets = settled(rulebook, batch_of(before))
    slots = [
        next(slot for slot in np.flatnonzero(row) if move_in(game, slot) == (move.source, move.dice))
        for game, move, row in zip(before, moves, targets, strict=True)
    ]
    assert_agreement(after_moves(rulebook, positions, np.array(slots, np.uint8)), after)


@pytest.mark.slow
def test_a_batch_with_dice_that_may_be_useless_settles_as_the_reference_does(steps):
    rng, rules = random.Random(0), steps[0][0].rules

    def with_other_dice(game):
        return replace(game, dice=tuple(sorted(rng.choices(range(1, 7), k=rules.dice))))

    games = [with_other_dice(after) if after.moves else after for _, _, after in steps[:200]]
    expected = [game.settle() if game.dice else game for game in games]
    assert_agreement(settled(compiled_rules(rules), batch_of(games)), expected)
