import pytest

from small_games import SMALL_BOARD, ludo_played_on, own_tables


@pytest.fixture(autouse=True)
def own_cache(tmp_path):
    with own_tables(tmp_path):
        yield


@pytest.fixture
def small_board():
    with ludo_played_on(SMALL_BOARD):
        yield
