"""A learned best response to one bot, and its file.

Among unlike players, a position's chances depend on who is who. So a response has a network for each
*view*: each way in which the responder can sit, as seen from the mover.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.evaluator.evaluator import RESPONSE_KEY, Evaluator, as_npz
from ludosim.agents.evaluator.network import Chances, Layers
from ludosim.engine.packed import MOVER, PackedPositions, flag
from ludosim.engine.rulebook import CompiledRules
from ludosim.plumbing.errors import InputError, located
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules


def views_by_colour(rules: Rules) -> NDArray[np.int64]:
    """Return the view for each colour that the responder may have. Partners have one, as do lone rivals."""
    if rules.teams:
        return np.arange(CORNERS) % 2
    return np.arange(CORNERS).clip(max=1 if rules.players == 2 else CORNERS)


def views_in(rules: Rules, corners: Any, positions: PackedPositions) -> NDArray[np.int64]:
    """Return each position's view, where the responder sits at these corners."""
    colours: NDArray[np.int64] = (corners - flag(positions["flags"], MOVER)) % CORNERS
    return views_by_colour(rules).take(colours)


@dataclass(frozen=True, eq=False)
class Response:
    views: tuple[Evaluator, ...]
    rules: Rules
    against: str  # the bot that it learned to beat
    command: str = ""

    def to_bytes(self) -> bytes:
        layers = Layers(*map(np.stack, zip(*(view.layers for view in self.views), strict=True)))
        arrays = replace(self.views[0], layers=layers, command=self.command).arrays()
        return as_npz(arrays | {RESPONSE_KEY: self.against})

    @classmethod
    def of_arrays(cls, arrays: dict[str, Any], path: Path) -> Self:
        shared = {name: array for name, array in arrays.items() if name != RESPONSE_KEY}
        by_view = zip(*(np.atleast_1d(arrays.get(name, 0)) for name in Layers._fields), strict=False)
        views = [Evaluator.of_arrays(shared | Layers(*layers)._asdict(), path) for layers in by_view]
        with located(path):
            if not (views and (rules := views[0].rules) and len(views) == views_by_colour(rules).max() + 1):
                raise InputError("its arrays are not those of a response from `ludosim train`")
        return cls(tuple(views), rules, str(arrays[RESPONSE_KEY]), views[0].command)


class SeatedResponse(NamedTuple):
    """A response that sits at one corner, which makes it an evaluator like any other."""

    response: Response
    corner: int

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        result = np.empty((len(positions), CORNERS), np.int32)
        views = views_in(self.response.rules, self.corner, positions)
        for view, evaluator in enumerate(self.response.views):
            if len(rows := np.flatnonzero(views == view)):
                result[rows] = evaluator.chances(rulebook, positions.take(rows))
        return result
