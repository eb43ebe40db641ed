"""Where places lie under one set of rules, as tables. The kernels work these out in engine/squares.py."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.rules import Rules, board_of, corners

OFF_LOOP = -1


class Geometry:
    """A *place* is a progress number. A *square* is one of the loop, counted from 0 at corner 0's start."""

    def __init__(self, rules: Rules) -> None:
        self.board = board = board_of(rules)
        self.corners = corners(rules)  # by seat
        self.home, self.turn_off = board.home, board.turn_off

        # The lane's squares short of home, and the place that is drawn as home.
        self.home_cell = board.home - 1 if rules.home_square == "lane_end" else board.home
        self.lane = range(board.turn_off + 1, self.home_cell)
        gap = board.gap if rules.capture_to_unlock else ()
        self.homes = self.lane if rules.home_square == "goal" else range(board.home, board.home + 1)
        centre = () if rules.home_square == "goal" else self.homes
        self.places = (*range(YARD, self.home_cell), *centre, *gap)  # every place that a piece can have

        self.starts = range(0, board.loop, board.quarter)  # squares, by corner
        stars = [start + star for start in self.starts for star in board.stars]
        self.safe_stars = stars if rules.safe_stars else []
        safe_starts = (
            self.starts[: 1 if rules.starts_protect == "owner" else None] if rules.safe_starts else ()
        )
        self.safe_squares = [*safe_starts, *self.safe_stars]  # for corner 0's colour
        self.jump_squares = [start + jump for start in self.starts for jump in rules.jumps]
        on_the_way = [START + square for square in self.jump_squares if square < board.turn_off]
        self.jumps = dict(pairwise([*on_the_way, board.home]))  # where each jump lands, by place
        if rules.jump_length != "next":
            ends = {place: place + rules.jump_length for place in on_the_way}
            ends = {place: end for place, end in ends.items() if end <= self.home_cell}
            self.jumps = {place: board.home if end == self.home_cell else end for place, end in ends.items()}

        # The arrays below are indexed by place, whether or not these rules let a piece get there.
        every_place = range(board.gap.stop)
        squares = [[board.square(corner, place) for place in every_place] for corner in range(CORNERS)]
        self.square = np.array([[OFF_LOOP if each is None else each for each in row] for row in squares])
        self.on_loop: NDArray[np.bool_] = self.square[0] != OFF_LOOP
        self.is_safe = np.isin(self.square[0], self.safe_squares)
        self.distance = np.array([board.turn_off if place in board.gap else place for place in every_place])

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(rules: Rules) -> "Geometry":
        return Geometry(rules)

    def path(self, source: int, target: int) -> list[int]:
        """List the places that a piece goes through on its way forward, both ends included."""
        if self.on_loop[source] and self.on_loop[target]:  # the piece may go round, through the gap
            lap = [*range(START, self.turn_off + 1), *self.board.gap] * 2
            first = lap.index(source)
            return lap[first : lap.index(target, first) + 1]
        return [place for place in self.places if source <= place <= target]
