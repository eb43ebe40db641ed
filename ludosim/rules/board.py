"""The geometry of the boards, in progress numbers."""

from dataclasses import dataclass

CORNERS = 4
YARD = 0
START = 1
SHORTEST_ARM, USUAL_ARM, LONGEST_ARM = 3, 6, 8


@dataclass(frozen=True)
class Board:
    loop: int  # squares in the shared loop
    turn_off: int  # the last loop square before the home lane
    home: int
    stars: tuple[int, ...]  # squares past each start

    @property
    def quarter(self) -> int:
        return self.loop // CORNERS

    @property
    def gap(self) -> range:
        """The loop squares between the turn-off and the start, which only a locked colour visits."""
        return range(self.home + 1, self.home + 1 + self.loop - self.turn_off)

    @property
    def highest_progress(self) -> int:
        return self.gap.stop - 1

    def square(self, corner: int, progress: int) -> int | None:
        """Return the loop square, from 0 at corner 0's start, or None in the yard, the lane or home."""
        if progress in self.gap:
            progress -= self.home - self.turn_off
        elif not START <= progress <= self.turn_off:
            return None
        return (corner * self.quarter + progress - START) % self.loop


def cross(arm: int) -> Board:
    """The Ludo board whose arms are so many squares long."""
    return Board(loop=8 * arm + 4, turn_off=8 * arm + 3, home=9 * arm + 3, stars=(arm + 2,))


BOARDS = {
    "ludo": cross(USUAL_ARM),
    "parchis": Board(loop=68, turn_off=64, home=72, stars=(7, 12)),
    "mini": Board(loop=36, turn_off=35, home=39, stars=(4,)),
    "german": Board(loop=40, turn_off=40, home=45, stars=()),
}
