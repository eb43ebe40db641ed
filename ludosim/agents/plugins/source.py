"""A plug-in's file, read once so that it can travel to workers by its content."""

import hashlib
import linecache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Self

from ludosim.plumbing.inputs import read_file

MAX_SOURCE_BYTES = 20_000_000


class Source(NamedTuple):
    path: Path  # absolute
    content: bytes

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path.absolute(), read_file(path, MAX_SOURCE_BYTES))

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def run_in(self, module: ModuleType) -> None:
        """A traceback then shows these lines, even where the file has changed or is absent."""
        module.__file__ = path = str(self.path)
        code = compile(self.content, path, "exec", dont_inherit=True)
        linecache.cache[path] = (len(self.content), None, decode_source(self.content).splitlines(True), path)
        exec(code, vars(module))
