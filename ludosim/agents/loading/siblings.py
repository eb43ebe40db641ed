"""The modules beside a bot's file. Python has one module of a name, but each bot may have its helpers.py."""

import ast
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path

from ludosim.agents.plugins.source import Source
from ludosim.agents.plugins.user_code import NOT_THE_USERS
from ludosim.plumbing.errors import InputError

BOT_MODULE = "ludosim_bot_"  # how the name of a bot's own module begins
_THIS_PACKAGE = "ludosim"  # a bot in the checkout has its source beside it
_bots_modules: set[str] = set()  # by their top-level names
_STARTED = time.time()


class Siblings:
    def __init__(self, bot: Source) -> None:
        self._bot, self._folder = bot, bot.path.parent
        self._late_names: set[str] = set()  # imported only once the file has loaded
        self._sources: dict[Path, Source] = {}

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Surrounds the running of the bot's file. Earlier bots' modules are forgotten, so are read anew."""
        for name in [name for name in sys.modules if _top(name) in _bots_modules]:
            del sys.modules[name]
        known, folder = set(sys.modules), str(self._folder)
        invalidate_caches()
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
            if folder not in sys.path:
                sys.path.append(folder)  # for imports inside functions; last, so that it hides no library
            imported = {name: path for name in set(sys.modules) - known if (path := self._own_file(name))}
            _bots_modules.update(set(map(_top, imported)) - known)
        self._sources = {path: Source.read(path) for path in sorted(imported.values())}
        for source in (self._bot, *self._sources.values()):
            self._add_late_imports(source, all_are_late=False)
        _bots_modules.update(self._late_names - known)

    def _own_file(self, name: str) -> Path | None:
        path = Path(_file_of(sys.modules[name]))
        top = self._folder / _top(name)
        return path if path.is_relative_to(top) or path == top.with_suffix(".py") else None

    def _add_late_imports(self, source: Source, all_are_late: bool) -> None:
        for name in _imported_names(source, all_are_late):
            if name not in {*self._late_names, _THIS_PACKAGE} and (paths := _files_of(name, self._folder)):
                self._late_names.add(name)
                for path in paths:
                    self._sources[path] = Source.read(path)
                    self._add_late_imports(self._sources[path], all_are_late=True)

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of the bot's file and of each module, by its path from the bot's folder."""
        sources = (self._bot, *self._sources.values())
        return {each.path.relative_to(self._folder).as_posix(): each.digest for each in sources}

    def refuse_clashes(self) -> None:
        """A late import gets whichever module of its name Python meets first."""
        for name in sorted(self._late_names):
            for folder in (Path(each).resolve() for each in sys.path):
                if folder != self._folder.resolve() and _files_of(name, folder):
                    raise InputError(
                        f"it imports {name} inside a function, and could get the {name} in {folder} "
                        "instead of its own; move that import to the top of the file"
                    )


def holds_edited_modules() -> bool:
    """Whether a user's module that is not beside a bot, and so is never read anew, has changed on disk."""
    return any(
        os.path.isfile(file) and _STARTED < os.path.getmtime(file) <= time.time()
        for name, module in sys.modules.copy().items()
        if not (file := _file_of(module)).startswith(NOT_THE_USERS)
        and not (name.startswith(BOT_MODULE) or _top(name) in _bots_modules)
    )


def _file_of(module: object) -> str:
    return str(getattr(module, "__dict__", {}).get("__file__") or "")


def _top(name: str) -> str:
    return name.partition(".")[0]


def _files_of(name: str, folder: Path) -> list[Path]:
    """The files of a module or a package. A folder that holds no Python file is neither."""
    if any((folder / name).glob("*.py")):
        return sorted((folder / name).rglob("*.py"))
    return list(folder.glob(f"{name}.py"))


def _imported_names(source: Source, at_any_level: bool) -> Iterator[str]:
    """The modules that a file imports inside its functions, or else anywhere in it."""
    try:
        tree = ast.parse(source.content)
    except (SyntaxError, ValueError):  # a compiled extension, or a file that could never be imported
        return
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    for scope in [tree] if at_any_level else functions:
        for node in ast.walk(scope):
            if isinstance(node, ast.Import):
                yield from (_top(alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield _top(node.module)
