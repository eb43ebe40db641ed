"""Short ways to set up a position and to play from it.

Pieces are given as progress, and each colour counts from its own start. To read a test, convert
the other seats' numbers to those of seat 0:

    ludo, two players       seat 1's p is seat 0's p + 26 or p - 26
    ludo, three or four     seat n's p is seat 0's p + 13n, less 52 if need be
    parchis                 likewise with 34, or with 17n and 68
    mini; german            likewise with 18, or 9n and 36; with 20, or 10n and 40

Every colour's safe squares are 1, 9, 14, 22, 27, 35, 40 and 48 on the ludo board, and
1, 8, 13, 18, 25, 30, 35, 42, 47, 52, 59 and 64 on the parchis board.
With jumps=4,11 the jump squares of the ludo board are 5, 12, 18, 25, 31, 38, 44 and 51.
"""

from ludosim import Rules, State
from ludosim.game.notation import write_notation


def position(*pieces, turn=0, sixes=0, unlocked=None, finished=None, **changes):
    """Classic rules with changes, awaiting a throw. The lists give the numbers of players and pieces."""
    rules = Rules(players=len(pieces), pieces=len(pieces[0]), **changes)
    return State.of(rules, pieces=list(pieces), turn=turn, sixes=sixes, unlocked=unlocked, finished=finished)


def with_details(state, **details):
    """The same position with details that `State.of` does not take, such as `turns_left`."""
    return State.parse(write_notation(state.rules, state._layout()._replace(**details)))


def options(state):
    """The source and target of each legal move."""
    return [(move.source, move.target) for move in state.moves]


def play(state, source, target):
    (move,) = (move for move in state.moves if (move.source, move.target) == (source, target))
    return state.play(move)


def throw_and_move(state, *faces):
    """Throw the dice and play the one legal move."""
    state = state.roll(*faces)
    (move,) = state.moves
    return state.play(move)
