"""Other Ludo engines on PyPI. Each function plays one game of four random players, to the first finisher."""

import random
from functools import cache


def ludopy_game():
    import ludopy

    game, won = ludopy.Game(), False
    while not won:
        (_, movable, *_), _ = game.get_observation()
        *_, won = game.answer_observation(random.choice(movable) if len(movable) else -1)


def ludo_king_game():
    from ludo_engine import LudoGame, PlayerColor

    game = LudoGame(list(PlayerColor))
    while not game.game_over:
        player, face = game.get_current_player(), game.roll_dice()
        moves = game.get_valid_moves(player, face)
        if not (moves and game.execute_move(player, random.choice(moves).token_id, face).extra_turn):
            game.next_turn()


@cache
def _maedn():
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    return pyspiel.load_game("maedn", {"players": 4}), bots


def open_spiel_game():
    """Its own C++ loop and bots, which are about four times as fast as stepping it from Python."""
    import pyspiel

    game, bots = _maedn()
    pyspiel.evaluate_bots(game.new_initial_state(), bots, random.getrandbits(31))


# By the name to install: the module that it brings, and its game.
PEERS = {
    "ludopy": ("ludopy", ludopy_game),
    "ludo-king-engine": ("ludo_engine", ludo_king_game),
    "open-spiel": ("pyspiel", open_spiel_game),
}
