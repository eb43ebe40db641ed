"""Running a function in a worker process, so that a user's file cannot end, hang or disturb this one.

Workers stay warm between calls. The command line imports this module first, so it must import little.
"""

import atexit
import mmap
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import uuid
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from ludosim.agents.plugins import clock
from ludosim.agents.plugins import worker as inside
from ludosim.agents.plugins.child_process import ChildProcess
from ludosim.plumbing.errors import AgentError
from ludosim.plumbing.storage import explaining_write_errors

T = TypeVar("T")

_MAIN = """import sys
page_file, keyboard, *sys.path[:0] = sys.argv[1:]
del sys.argv[1:]
from ludosim.agents.plugins.worker import serve
serve(page_file, keyboard)"""
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
# glibc would hand a batch's arrays back to the system after each call, which doubles a batch policy's time.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
_SECONDS_TO_REPORT = 1  # for a hung worker, before it is killed
_SECONDS_TO_EXIT = 10  # a bot may save something at exit
_IDLE_SECONDS = 300


class WorkerDied(AgentError):
    """A worker process ended while no plug-in was known to be deciding."""


class Worker:
    """A worker process, which is started when it is needed, and again after it has died."""

    def __init__(self, threads: int | None) -> None:
        self.threads = threads  # the limit for libraries in it, if it shares the cores with other workers
        self.lease, self._calling = threading.Lock(), threading.Lock()
        self.process: ChildProcess | None = None
        self.forgotten: list[bytes] = []
        self.cancel: threading.Event | None = None
        self.last_used = time.monotonic()

    def start(self) -> ChildProcess:
        with explaining_write_errors("a temporary file"):
            self._page_file = tempfile.NamedTemporaryFile(buffering=0)  # noqa: SIM115 (until it answers)
            self._page_file.write(bytes(clock.MOST_NOTES * clock.NOTE_BYTES))
        self._page = memoryview(mmap.mmap(self._page_file.fileno(), 0))
        self._notes: dict[int, tuple[clock.Note, clock.Reporter]] = {}  # those in use, by number
        self._path, self._environment = list[str](), dict(os.environ)
        self._changed_variables: dict[str, str | None] = {}
        keyboard = os.ttyname(0) if sys.platform != "win32" and os.isatty(0) else os.devnull
        path = [str(Path(__file__).parents[3]), *filter(None, map(str, sys.path))]
        limits = dict.fromkeys(_THREAD_VARIABLES if self.threads else (), str(self.threads))
        words = [sys.executable, "-P", "-c", _MAIN, self._page_file.name, keyboard, *path]
        self.process = ChildProcess(
            words, self._keep_the_clock, _KEEP_FREED_MEMORY | limits | self._environment
        )
        return self.process

    def catch_up(self) -> None:
        """Make ready for a new user, whose environment variables may have changed."""
        if self.process and self.process.exit_status(0) is not None:
            self.end()
        if self.process and (now := dict(os.environ)) != self._environment:
            changes = now.items() ^ self._environment.items()
            self._changed_variables |= {name: now.get(name) for name, _ in changes}
            self._environment = now

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        call = cloudpickle.dumps((function, arguments))
        with self._calling:
            try:
                kind, content = self._reply_to(call, self.process or self.start())
            except BaseException:  # after Ctrl-C too, since nobody would read the reply
                self.end()
                raise
        if kind == inside.ERROR:
            raise content[0] from RuntimeError(f"in the worker process:\n{content[1]}")
        return content  # type: ignore[no-any-return]

    def _reply_to(self, call: bytes, process: ChildProcess) -> Any:
        try:
            process.input.write(pickle.dumps(self._request(call)))
            process.input.flush()
            while (reply := pickle.load(process.output))[0] == inside.REPORTER:
                number, reporter = reply[1]
                self._notes[number] = clock.Note(self._page, number), reporter
        except (EOFError, OSError, pickle.UnpicklingError):
            raise self._cause_of_death(process.exit_status()) from None
        self._page_file.close()
        return reply

    def _request(self, call: bytes) -> inside.Request:
        folder, path = os.sep, None if sys.path == self._path else list(sys.path)
        with suppress(FileNotFoundError):  # the working folder may have been removed
            folder = os.getcwd()
        variables, self._changed_variables, self._path = self._changed_variables, {}, path or self._path
        forgotten, self.forgotten = self.forgotten, []
        return inside.Request(call, folder, path, variables, forgotten)

    def _calls_in_hand(self) -> list[tuple[float, clock.Note, clock.Reporter]]:
        """For each call to a plug-in: the seconds since its deadline, its note and its reporter."""
        now, notes = time.monotonic(), list(self._notes.values())
        return [
            (now - deadline, note, reporter) for note, reporter in notes if (deadline := note.deadline[0])
        ]

    def _keep_the_clock(self, process: ChildProcess) -> None:
        """An alarm lets a hung bot say at which line it is. If it cannot, as in C, the worker is killed."""
        late = max((late for late, _, _ in self._calls_in_hand()), default=0)
        is_cancelled = (cancel := self.cancel) and cancel.is_set() and cancel is self.cancel
        if late > _SECONDS_TO_REPORT or is_cancelled or process.exit_status(0) is not None:
            process.kill()
        elif late > 0 and clock.HAS_ALARMS:
            process.send_signal(signal.SIGALRM)
        if time.monotonic() - self.last_used > _IDLE_SECONDS and self.lease.acquire(blocking=False):
            self.end()
            self.lease.release()

    def _cause_of_death(self, status: int | None) -> AgentError:
        how = f"from signal {-status}" if status and status < 0 else f"with the exit status {status}"
        death, calls = f"the worker process died {how}", self._calls_in_hand()
        hangs = [reporter(bytes(note.subject), None) for late, note, reporter in calls if late > 0]
        reports = hangs[:1] or [reporter(bytes(note.subject), death) for _, note, reporter in calls]
        return AgentError("\nor ".join(reports)) if reports else WorkerDied(death)

    def ask_to_leave(self) -> bool:
        """Whether the process is idle, and so can be asked. The bots' exit handlers then run."""
        if not (process := self.process) or self._calling.locked() or not self._page_file.closed:
            return False
        process.send_last_words(pickle.dumps(None))
        return True

    def end(self) -> None:
        """End the process and all that it started."""
        seconds = _SECONDS_TO_EXIT if self.ask_to_leave() else 0
        process, self.process = self.process, None
        if process:
            self._page_file.close()
            process.end(seconds)


_pools: defaultdict[int, list[Worker]] = defaultdict(list)  # by process, so that a fork starts its own


@contextmanager
def taken_worker(threads: int | None = None, cancel: threading.Event | None = None) -> Iterator[Worker]:
    """The oldest warm worker that is free, which most likely has the bots loaded. `cancel` kills it."""
    pool = _pools[os.getpid()]
    suitable = [each for each in pool if each.threads in (None, threads)]
    suitable.sort(key=lambda each: not each.process)
    if not (worker := next((each for each in suitable if each.lease.acquire(blocking=False)), None)):
        worker = Worker(threads)
        worker.lease.acquire()
        pool.append(worker)
    try:
        worker.catch_up()
        worker.cancel = cancel
        yield worker
    finally:
        worker.cancel, worker.last_used = None, time.monotonic()
        if cancel and cancel.is_set():  # The clock may be killing it, which its next user must not meet.
            worker.end()
        worker.lease.release()


def in_a_worker(function: Callable[..., T], *arguments: object) -> T:
    if clock.is_worker():
        return function(*arguments)
    with taken_worker() as worker:
        return worker.call(function, *arguments)


def end_workers_if(is_outdated: Callable[[], bool]) -> None:
    """Ask each free worker, and end those that say yes."""
    for worker in _pools[os.getpid()]:
        if worker.lease.acquire(blocking=False):
            try:
                worker.catch_up()
                if worker.process and worker.call(is_outdated):
                    worker.end()
            finally:
                worker.lease.release()


def start_a_worker() -> None:
    """Start a worker that will soon be needed, so that its imports overlap with this process's own."""
    with taken_worker() as worker:
        _ = worker.process or worker.start()


@atexit.register
def _end_workers() -> None:
    for worker in _pools[os.getpid()]:
        worker.ask_to_leave()  # all at once, since each takes a moment
    for worker in _pools[os.getpid()]:
        worker.end()


_making = threading.RLock()  # loading a file changes sys.path and sys.modules


class Kept(Generic[T]):
    """What `make` returns. Each process makes it at its first use, and keeps it while this object lives."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._key = cloudpickle.dumps(make), uuid.uuid4().bytes
        weakref.finalize(self, _forget, self._key)

    def get(self) -> T:
        with _making:
            if self._key not in inside.kept:
                inside.kept[self._key] = pickle.loads(self._make)()
            return inside.kept[self._key]  # type: ignore[no-any-return]

    def apply(self, method: Callable[..., Any], *arguments: object) -> Any:
        return method(self.get(), *arguments)


def _forget(key: bytes) -> None:
    inside.kept.pop(key, None)
    for worker in _pools[os.getpid()]:
        if worker.process:
            worker.forgotten.append(key)


@contextmanager
def hosted(make: Callable[[], object], needs_a_worker: bool) -> Iterator[Callable[..., Any]]:
    """Gives `call(method, *arguments)` for an object that remembers, and so keeps a worker to itself."""
    if needs_a_worker:
        with taken_worker() as worker:
            yield partial(worker.call, Kept(make).apply)
    else:
        thing = make()
        yield lambda method, *arguments: method(thing, *arguments)
