"""A bot as they are written for ludopy. It moves the piece that is furthest on."""


def act(move_pieces, player_pieces):
    return max(move_pieces, key=player_pieces.item)
