"""A progress bar on standard error, shown only in a terminal and only once work proves long."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_QUIET_SECONDS = 0.7

# Takes the work done, its total if known, and a few words on it.
OnProgress = Callable[[float, float | None, str], None]


_in_use: list[OnProgress] = []


def no_progress(done: float, total: float | None, words: str) -> None:
    pass


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """Within another, it is that same bar."""
    if outer := _in_use[:1]:
        yield outer[0]
        return
    console = Console(stderr=True)
    if not console.is_terminal or console.is_jupyter:
        yield no_progress
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, TimeRemainingColumn(), console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("Starting (the first run compiles the engine)", total=None)
    show = threading.Timer(_QUIET_SECONDS, bar.start)
    show.start()
    _in_use.append(
        lambda done, total, words: bar.update(task, completed=done, total=total, description=words)
    )
    try:
        yield _in_use[-1]
    finally:
        _in_use.pop()
        show.cancel()
        show.join()
        bar.stop()
