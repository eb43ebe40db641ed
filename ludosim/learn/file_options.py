"""The file that learning starts from, and where it writes."""

from pathlib import Path
from typing import Annotated, Any, Self

from ludosim.plumbing.inputs import YES_OR_NO, Model


class FileOptions(Model):
    start: Path | None
    out: Path
    force: Annotated[bool, YES_OR_NO]

    @classmethod
    def of(cls, start: Any, out: Any, force: Any = False) -> Self:
        return cls(start=start, out=out, force=force)
