"""A habit, which is a predicate over moves, and the files that define habits."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import chdir
from functools import lru_cache, partial
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from ludosim.agents.builtin import common_advice
from ludosim.agents.contract import Fault
from ludosim.agents.plugins.source import Source
from ludosim.agents.plugins.user_code import loading, raised
from ludosim.agents.plugins.worker_pool import in_a_worker
from ludosim.agents.signatures import all_parameters
from ludosim.features.move_arrays import Flags, Moves
from ludosim.plumbing.errors import InputError

NOT = "not_"  # before a habit's name: its opposite


class Habit(NamedTuple):
    name: str
    advice: str
    definition: str
    predicate: Callable[[Moves], Any]

    @classmethod
    def of(cls, name: str, predicate: Callable[[Moves], Any]) -> Self:
        advice, _, definition = (inspect.getdoc(predicate) or name.replace("_", " ")).partition("\n")
        return cls(name, advice.strip().removesuffix("."), " ".join(definition.split()), predicate)

    def follows(self, moves: Moves) -> Flags:
        try:
            flags = self.predicate(moves)
        except (Exception, SystemExit) as error:
            words = f"habit {self.name} {raised(error)}"
            if "truth value" in str(error):
                words += "\nJoin arrays with &, | and ~ in place of and, or and not."
            raise Fault(words) from error
        if not (isinstance(flags, np.ndarray) and flags.dtype == bool and flags.shape == (len(moves),)):
            is_array = isinstance(flags, np.ndarray)
            got = f"{flags.dtype} values of the shape {flags.shape}" if is_array else f"{flags!r:.60}"
            raise Fault(
                f"habit {self.name} returned {got}, not True or False for each of {len(moves):,} moves; "
                "return a comparison, such as moves.target > 20"
            )
        return flags


@lru_cache(maxsize=256)
def habits_in(file: Source | None) -> Mapping[str, Habit]:
    """None means the built-in file. A user's file runs only in a worker, and where its habits are used."""
    return in_a_worker(_descriptions, file) if file else _run(None)


def _descriptions(file: Source) -> dict[str, Habit]:
    return {name: each._replace(predicate=partial(_apply, file, name)) for name, each in _run(file).items()}


def _apply(file: Source, name: str, moves: Moves) -> Any:
    return _run(file)[name].predicate(moves)


@lru_cache(maxsize=256)
def _run(file: Source | None) -> Mapping[str, Habit]:
    """Find a file's own functions, unless they begin with an underscore."""
    module = ModuleType("ludosim_habits") if file else common_advice
    if file:
        with loading(), chdir("."):
            file.run_in(module)
    habits = {
        name.lower(): Habit.of(name.lower(), each)
        for name, each in vars(module).items()
        if inspect.isfunction(each) and each.__module__ == module.__name__ and not name.startswith("_")
    }
    if not habits:
        raise InputError(
            "the file holds no claim; define one, as in `def my_claim(moves): return moves.capture`"
        )
    for name, habit in habits.items():
        if len(all_parameters(habit.predicate)) != 1:
            raise InputError(
                f"write it as {name}(moves); if it is no claim, begin its name with an underscore"
            )
        if name.startswith(NOT):
            raise InputError(f"{name}: {NOT} is kept for a habit's opposite; choose another name")
    return habits
