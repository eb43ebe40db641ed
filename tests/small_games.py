"""Games that are solved in a moment, and a cache of their own for the tables."""

import gc
from contextlib import contextmanager

import pytest

from ludosim.agents.solver import files, solution
from ludosim.engine.rulebook import compiled_rules
from ludosim.rules.board import BOARDS, Board

SMALL_BOARD = Board(loop=12, turn_off=11, home=15, stars=(2,))
TINY_BOARD = Board(loop=8, turn_off=7, home=9, stars=())


def forget_the_board():
    """Empty every cache that may hold its squares. One that was missed would spoil later tests."""
    owners = ("rules.", "game.", "engine.rulebook", "loop.steps", "agents.solver.")
    for each in gc.get_objects():
        if type(each) is type(compiled_rules) and each.__module__.removeprefix("ludosim.").startswith(owners):
            each.cache_clear()
    solution._in_memory.clear()


@contextmanager
def own_tables(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "cache_root", lambda: folder)
        patch.setattr(solution, "_in_memory", {})
        yield


@contextmanager
def ludo_played_on(board):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(BOARDS, "ludo", board)
        forget_the_board()
        yield
    forget_the_board()
