"""A function for a GPU's threads and the arrays that it takes, as both compiler and driver know them."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias, get_type_hints

import numpy as np
from numpy.typing import NDArray

from ludosim.engine.packed import POSITION
from ludosim.loop.games import GAME
from ludosim.rules.board import CORNERS

ENTRY = "entry"  # the name of every kernel in its PTX

# An empty array stands for the type and shape of a row.
GAMES, POSITIONS = np.empty(0, GAME), np.empty(0, POSITION)
NUMBERS, COUNT, CHANCES = np.empty(0, np.int64), np.empty(0, np.uint32), np.empty((0, CORNERS), np.int32)

Games: TypeAlias = Annotated[NDArray[Any], GAMES]
Positions: TypeAlias = Annotated[NDArray[Any], POSITIONS]
Numbers: TypeAlias = Annotated[NDArray[np.int64], NUMBERS]
Count: TypeAlias = Annotated[NDArray[np.uint32], COUNT]  # one number, to which threads add
Chances: TypeAlias = Annotated[NDArray[np.int32], CHANCES]


class Kernel(NamedTuple):
    """`function` takes a thread's number and the rulebook, then numbers, arrays and tuples of arrays."""

    function: Callable[..., None]
    without: tuple[str, ...] = ()  # parameters that are None, so that their code is left out

    @property
    def name(self) -> str:
        return "-".join([self.function.__name__, *(("without", *self.without) if self.without else ())])

    def examples(self) -> list[Any]:
        """Return a value of the right type for each parameter that a launch gives."""
        return [
            None if name in self.without else example_of(hint)
            for name, hint in get_type_hints(self.function, include_extras=True).items()
            if name not in ("thread", "rulebook", "return")
        ]


def example_of(hint: Any) -> Any:
    if hint is int:
        return 0
    if hasattr(hint, "_fields"):
        return hint(*map(example_of, get_type_hints(hint, include_extras=True).values()))
    return hint.__metadata__[0]
