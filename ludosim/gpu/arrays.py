"""The kinds of array that kernels take. An empty array stands for the type and shape of a row."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import POSITION
from ludosim.loop.games import GAME
from ludosim.rules.board import CORNERS

GAMES, POSITIONS = np.empty(0, GAME), np.empty(0, POSITION)
NUMBERS, COUNT, CHANCES = np.empty(0, np.int64), np.empty(0, np.uint32), np.empty((0, CORNERS), np.int32)

Games: TypeAlias = Annotated[NDArray[Any], GAMES]
Positions: TypeAlias = Annotated[NDArray[Any], POSITIONS]
Numbers: TypeAlias = Annotated[NDArray[np.int64], NUMBERS]
Count: TypeAlias = Annotated[NDArray[np.uint32], COUNT]  # one number, to which threads add
Chances: TypeAlias = Annotated[NDArray[np.int32], CHANCES]
