"""Weights files: where they may be written, and their text."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ludosim.agents.builtin.heuristic import WEIGHTS_FORMAT
from ludosim.errors import InputError
from ludosim.features.move_features import FEATURE_NAMES
from ludosim.learn.weights.candidates import Candidate
from ludosim.writing import locked_file


@contextmanager
def reserved(paths: Iterable[Path], force: bool) -> Iterator[None]:
    """Find any obstacle before games are played, and keep other commands from writing these files."""
    with ExitStack() as locks:
        for path in paths:
            _check_writable(path, force)
            locks.enter_context(locked_file(path))
        yield


def _check_writable(path: Path, force: bool) -> None:
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder; choose another --out")
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another --out, or add --force to replace it")
    nearest = next(each for each in path.parents if os.path.exists(each))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"cannot write {path}, as {nearest} is no writable folder; choose another --out")
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}, as it is read-only; choose another --out")


def weights_file(candidate: Candidate, comments: Iterable[str]) -> bytes:
    lines = [f"# {_on_one_line(comment)}" for comment in comments]
    lines.append(f"format = {WEIGHTS_FORMAT}")
    if candidate.epsilon:
        lines.append(f"epsilon = {candidate.epsilon}")
    lines += ["", "[weights]"]
    lines += [
        f"{name} = {candidate.weights[name]:z.3f}" for name in FEATURE_NAMES if name in candidate.weights
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _on_one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
