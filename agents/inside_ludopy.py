"""An agent of ludosim in ludopy's own loop, against three players that draw a piece.

python agents/inside_ludopy.py [AGENT] [GAMES]
"""

import sys

import ludopy
import numpy as np
from scipy.stats import binomtest

import ludosim

RULES = ludosim.Rules.preset("ludopy")


def piece_to_move(agent, observation, rng):
    """The agent's answer to an observation of ludopy, whose numbers for the squares are ludosim's too."""
    dice, move_pieces, player_pieces, enemy_pieces, *_ = observation
    if not len(move_pieces):
        return -1
    state = ludosim.State.of(RULES, [player_pieces, *enemy_pieces]).roll(dice)
    return player_pieces.tolist().index(agent.choose(state, rng).source)


def wins(agent, player, rng):
    game = ludopy.Game()
    while game.get_winner_of_game() < 0:
        observation, player_i = game.get_observation()
        if player_i == player:
            game.answer_observation(piece_to_move(agent, observation, rng))
        else:
            game.answer_observation(rng.choice(observation[1]) if len(observation[1]) else -1)
    return game.get_winner_of_game() == player


def main(entry="heuristic", games=200):
    np.random.seed(1)  # ludopy's dice
    agent, rng, games = ludosim.agent(entry), np.random.default_rng(2), int(games)
    won = sum(wins(agent, game % 4, rng) for game in range(games))
    low, high = binomtest(won, games).proportion_ci(method="wilson")
    print(f"{entry} won {won} of {games} games: {won / games:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
