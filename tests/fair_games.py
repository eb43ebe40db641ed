"""Games played with fair dice."""

import hashlib

from ludosim import Record, State
from ludosim.game.fair_dice import FairDice


def dice_number(number):
    return FairDice(hashlib.sha256(str(number).encode()).hexdigest())


def fair_game(rules, number=0):
    dice = dice_number(number)
    first, opening = dice.opening_draw(rules)
    state, steps, throws = State.start(rules, first), [], 0
    while not state.over:
        if state.moves:
            steps.append(max(state.moves, key=lambda move: (len(move.captured), move.target)))
            state = state.play(steps[-1])
        else:
            throws += 1
            steps.append(dice.throw(state, throws))
            state = state.roll(*steps[-1])
    agents = ("you", *["bot"] * (rules.players - 1))
    return Record(rules, first, tuple(steps), state.places, agents, dice.commitment, dice.secret, opening)
