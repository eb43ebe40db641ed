"""The lengths of ludopy's games in docs/figures.md, and the figures on the order of pieces in write-a-bot.md.

python benchmarks/ludopy_games.py ludopy|preset|order [GAMES]
"""

import sys

import ludopy
import numpy as np
from ludopy.player import GOAL_INDEX

import ludosim
from ludosim.stats.intervals import mean


def ludopy_game(mend_overshoot, mend_round_one):
    """The throws of a game in which player 0 moves its leading piece, and the others draw a piece."""
    game, throws = ludopy.Game(), 0
    if mend_round_one:
        game.round = 2
    while game.get_winner_of_game() < 0:
        (dice, movable, pieces, *_), player = game.get_observation()
        throws += 1
        if not len(movable):
            game.answer_observation(-1)
            continue
        piece = max(movable, key=pieces.item) if player == 0 else movable[np.random.randint(len(movable))]
        game.answer_observation(piece)
        if mend_overshoot and pieces[piece] + dice > GOAL_INDEX:
            game.players[player].pieces[piece] = 2 * GOAL_INDEX - pieces[piece] - dice
    return throws


def lengths_in_ludopy(games):
    np.random.seed(1)
    for name, mended in {
        "ludopy": (False, False),
        "with its overshoot mended": (True, False),
        "and its first round": (True, True),
    }.items():
        throws = np.array([ludopy_game(*mended) for _ in range(games)])
        print("{}: {:.1f} throws ({:.1f} to {:.1f})".format(name, *mean(throws, np.ones(games))), flush=True)


class Leader:
    def choose(self, state, rng):
        return state.moves[-1]


class RandomPiece:
    def choose(self, state, rng):
        moves = {move.source: move for move in state.moves}
        movable = [progress for progress in state.pieces[state.mover] if progress in moves]
        return moves[movable[rng.integers(len(movable))]]


def length_under_the_preset(games):
    stats = ludosim.match([Leader(), RandomPiece()], "ludopy", games, seed=1, rotate=False).stats
    print("{mean_rolls:.1f} throws ({mean_rolls_low:.1f} to {mean_rolls_high:.1f})".format_map(stats))


class FirstListed:
    """It moves the first piece that can move, in the list that `listed` gives."""

    def __init__(self, listed):
        self.listed = listed

    def choose(self, state, rng):
        moves = {move.source: move for move in state.moves}
        return next(moves[progress] for progress in self.listed(state)[state.mover] if progress in moves)


def win_rates_by_order(games):
    numbers = ludosim.PieceNumbers()
    numbered = FirstListed(numbers.pieces)
    numbered.reset, numbered.observe = numbers.reset, numbers.observe
    for name, bot in {"sorted": FirstListed(lambda state: state.pieces), "by number": numbered}.items():
        row = ludosim.match([bot, "random"], "ludopy", games, seed=1).standings.iloc[0]
        print(f"{name}: {row.win_rate:.1%} ({row.win_rate_low:.1%} to {row.win_rate_high:.1%})", flush=True)


if __name__ == "__main__":
    measures = {"ludopy": lengths_in_ludopy, "preset": length_under_the_preset, "order": win_rates_by_order}
    measures[sys.argv[1]](int(sys.argv[2]) if sys.argv[2:] else 5000)
