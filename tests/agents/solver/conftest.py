import pytest

from small_games import SMALL_BOARD, ludo_played_on


@pytest.fixture
def small_board():
    with ludo_played_on(SMALL_BOARD):
        yield
