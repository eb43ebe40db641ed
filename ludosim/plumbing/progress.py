"""A progress bar for a terminal or Jupyter, shown only once work proves long, and only until it is done."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_QUIET_SECONDS, _SECONDS_BETWEEN_FRAMES = 0.7, 0.25

# The arguments are the work done, its total if known, and a few words on it.
OnProgress = Callable[[float, float | None, str], None]

_in_use: list[OnProgress] = []


def no_progress(done: float, total: float | None, words: str) -> None:
    pass


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A call within another gets the outer call's bar."""
    if outer := _in_use[:1]:
        yield outer[0]
        return
    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter):
        yield no_progress
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, TimeRemainingColumn(), console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("Starting (the first run compiles the engine)", total=None)
    finished, show = threading.Event(), _show_in_jupyter if console.is_jupyter else _show_in_terminal
    timer = threading.Timer(_QUIET_SECONDS, show, [bar, finished])
    timer.start()
    _in_use.append(
        lambda done, total, words: bar.update(task, completed=done, total=total, description=words)
    )
    try:
        yield _in_use[-1]
    finally:
        _in_use.pop()
        finished.set()
        timer.cancel()
        timer.join()


def _show_in_terminal(bar: Progress, finished: threading.Event) -> None:
    with bar:
        finished.wait()


def _show_in_jupyter(bar: Progress, finished: threading.Event) -> None:
    """rich's own live display would need ipywidgets. An output cannot be removed, so it is emptied."""
    from IPython.display import display

    handle = display(bar, display_id=True)  # type: ignore[no-untyped-call]
    while not finished.wait(_SECONDS_BETWEEN_FRAMES):
        handle.update(bar)
    handle.update({"text/html": "", "text/plain": ""}, raw=True)
