"""The options that tuning and the ladder share."""

from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import BeforeValidator

from ludosim.arena.devices import AUTO, Device
from ludosim.arena.fixture import DEFAULT_MAX_ROLLS
from ludosim.arena.match import GameCount, Jobs, MaxRolls, Seed, draw_seed
from ludosim.plumbing.inputs import Model, split_list


class SearchOptions(Model):
    games: GameCount | None = None
    max_rolls: MaxRolls = DEFAULT_MAX_ROLLS
    seed: Annotated[Seed, BeforeValidator(lambda seed: draw_seed() if seed is None else seed)]
    jobs: Jobs | None = None
    device: Device = AUTO

    @classmethod
    def of(cls, **given: Any) -> Self:
        """From values as a user gives them, which the fields' types do not describe."""
        return cls(**given)

    def flags(self) -> dict[str, object]:
        """Those that a command needs, to find the same weights."""
        return self.model_dump(exclude={"jobs", "device", "seed"}, exclude_defaults=True) | {
            "seed": self.seed
        }


def as_list(given: object) -> list[object]:
    """From text such as "2,4" or "30 %, 50 %", from a Python list or the like, or from one value."""
    if isinstance(given, str):
        return list(split_list(given.replace(" %", "%")))
    return list(given) if isinstance(given, Iterable) else [given]
