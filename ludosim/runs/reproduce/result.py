"""The result of reproducing a run."""

from collections.abc import Iterator
from dataclasses import dataclass

from ludosim.report.parts import Part
from ludosim.report.result import Result

_MOST_LINES = 20


@dataclass(repr=False)
class Reproduction(Result):
    """What `reproduce` returns.

    `identical` says whether the run came out the same. `games` were played again, of the run's `of_games`.
    `differences` has a sentence for each thing that differs, `causes` the likely reasons, and `notes` what
    has changed without making the run differ.
    """

    games: int
    of_games: int
    differences: list[str]
    causes: list[str]
    notes: list[str]
    warnings = ()

    @property
    def identical(self) -> bool:
        """Whether nothing differs."""
        return not self.differences

    def __bool__(self) -> bool:
        """A reproduction that differs is false, or `assert reproduce(folder)` could never fail."""
        return self.identical

    def _parts(self) -> Iterator[Part]:
        word = "identical" if self.identical else "different"
        yield f"The run is {word}: {self.games:,} of its {self.of_games:,} games were played again."
        for heading, lines in (("Differs", self.differences), ("Why", self.causes), ("Note", self.notes)):
            yield from (f"{heading}: {line}" for line in lines[:_MOST_LINES])
            if len(lines) > _MOST_LINES:
                yield f"{heading}: and {len(lines) - _MOST_LINES:,} more; the JSON lists them"

    def _json(self) -> dict[str, object]:
        return {"identical": self.identical, **vars(self)}

    @property
    def _exit_status(self) -> int:
        return 0 if self.identical else 1
