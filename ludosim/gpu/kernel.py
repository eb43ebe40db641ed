"""A function for a GPU's threads, as both the compiler and the driver know it."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_type_hints

ENTRY = "entry"  # the name of every kernel in its PTX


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
