"""Playing on a Dask cluster."""

import logging
import os
import pickle
import platform
import socket
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from ludosim.agents.builtin.registry import newest_versions
from ludosim.agents.contract import Place, Workers
from ludosim.agents.loading.python_file import PythonFile
from ludosim.arena.device_choice import Job
from ludosim.arena.devices import gpu_obstacle
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.gpu_runner import batches_of
from ludosim.arena.options import GPU
from ludosim.arena.workers import Chunk, Played, play_chunk, play_in_a_worker
from ludosim.plumbing.errors import AgentError, InputError
from ludosim.plumbing.notices import log
from ludosim.plumbing.version import BEHAVIOUR_VERSION, VERSION
from ludosim.runs.store.agent_files import PackedAgent, shipped_weights

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 20
_PATIENCE_SECONDS = 2  # for a result, before checking that there are workers
_MISSING_CODE = (ImportError, AttributeError)  # from unpickling, where ludosim is absent or older
_TASKS_PER_THREAD = 8  # sent ahead, so that one slow task idles no worker
_TASK_CHUNKS = 16  # a task must dwarf the scheduler's own time for it
_TASK_CHUNKS_FOR_A_GPU = 256


@cache
def behaviour() -> dict[str, object]:
    """All that a worker must share with the client to play the same games."""
    return {
        "version of Python": _minor_version(platform.python_version()),
        "game behaviour": BEHAVIOUR_VERSION,
        **{f"version of {name}": version for name, version in newest_versions().items()},
        **{f"hash of {name}": digest for name, digest in shipped_weights().items()},
    }


def _minor_version(version: str) -> str:
    return ".".join(version.split(".")[:2])


def _play_at_worker(
    wanted: dict[str, object], version: str, payload: bytes | None, device: str
) -> list[Played] | str | None:
    """It checks its worker before every task, since workers may join at any time. A refusal is text."""
    worker, own = f"the worker on {socket.gethostname()} (process {os.getpid()})", behaviour()
    for name, value in wanted.items():
        if own.get(name) != value:
            mend = f"run it with ludosim {version} on the same Python as here"
            return f"{worker} is refused: its {name} is {own.get(name)}, not {value}; {mend}"
    executor = Executor(None, device)
    try:
        executor.check_device([])
        if payload is None:
            return None
        try:
            chunks: list[Chunk] = pickle.loads(payload)
            fixture = chunks[0].fixture
            play = play_chunk if fixture.place is Place.ANY else play_in_a_worker
            play(Chunk(fixture, 0, 0))
        except Exception as error:
            return f"{worker} cannot load an agent: {error}\nInstall there what the agent needs."
        if executor.choose_the_gpu([Job(fixture, sum(chunk.games for chunk in chunks))])[0]:
            return list(executor.play_on_the_gpu(chunks))
    except InputError as error:
        return f"{worker} is refused: {error}"
    return list(map(play, chunks))


class _Task:
    """It runs when it is unpickled, so what is sent is `pickle.loads` and bytes.

    The scheduler then needs no ludosim, and no bytecode travels, which would crash another Python.
    """

    def __init__(self, payload: bytes | None, device: str) -> None:
        self._payload, self._device = payload, device

    def __reduce__(self) -> tuple[Any, ...]:
        return _play_at_worker, (behaviour(), VERSION, self._payload, self._device)


class Cluster(Executor):
    """It checks the present workers at once, so that one at fault is refused before anything is written."""

    def __init__(self, client: Any, address: str, device: str) -> None:
        super().__init__(jobs=1, device=device)
        self._client, self._address = client, address
        self._packed_agents: dict[str, PackedAgent] = {}
        self._check_pythons()
        for worker, answer in client.run(
            pickle.loads, pickle.dumps(_Task(None, device)), on_error="return"
        ).items():
            _unless_refused(answer, f"the worker at {worker}")

    def _check_pythons(self) -> None:
        """Dask itself needs one minor version throughout."""
        found, own = self._client.get_versions(), _minor_version(platform.python_version())
        workers = {f"the worker at {address}": about for address, about in found["workers"].items()}
        for name, about in {"the scheduler": found["scheduler"], **workers}.items():
            if (theirs := _minor_version(about["host"]["python"])) != own:
                raise InputError(
                    f"{name} is refused: it runs Python {theirs}, not {own}; use the same on all"
                )

    def learn(self, fixtures: Iterable[Fixture]) -> None:
        """Each worker learns what it needs, and gets the same bits."""

    def _find_gpu(self) -> None:
        """Each worker finds its own."""

    def choose_the_gpu(self, jobs: Sequence[Job]) -> list[bool]:
        """Unless it is insisted on, each worker chooses for itself."""
        return [self.device == GPU and not gpu_obstacle(job.fixture) for job in jobs]

    def task_games(self, fixture: Fixture, for_the_gpu: bool) -> int:
        if for_the_gpu:
            return fixture.chunk_games * _TASK_CHUNKS_FOR_A_GPU
        return fixture.chunk_games * (1 if fixture.workers is Workers.ONE_PROCESS else _TASK_CHUNKS)

    def play(self, chunks: Iterator[Chunk], workers: Workers) -> Generator[Played, None, None]:
        if workers is Workers.ONE_PROCESS:
            yield from super().play(chunks, workers)
            return
        try:
            for played in self._play_in_order(chunks):
                if played.gpu:
                    self._announce(played.gpu)
                yield played
        except KilledWorker:
            raise AgentError("one chunk killed worker after worker; see their logs for the cause") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise InputError(
                f"lost the scheduler at {self._address}; finished chunks are saved, so run the command again"
            ) from None

    def _play_in_order(self, chunks: Iterator[Chunk]) -> Iterator[Played]:
        """Dask cancels the tasks that are left when their futures are dropped."""
        pending: deque[Any] = deque()
        window = 0
        for sent, batch in enumerate(batches_of(chunks, _most_games_in_a_task, may_waste=False)):
            if not window or sent % window == 0:  # workers come and go
                window = _TASKS_PER_THREAD * max(1, sum(self._client.nthreads().values()))
            payload = _Packer(batch, self._packed_agents).packed()
            pending.append(
                self._client.submit(pickle.loads, pickle.dumps(_Task(payload, self.device)), pure=False)
            )
            while pending and (len(pending) >= window or pending[0].done()):
                yield from self._result(pending.popleft())
        while pending:
            yield from self._result(pending.popleft())

    def _result(self, future: Any) -> Any:
        """Workers may come back, as from a batch queue, so it waits for them, and says so."""
        had_workers = True
        while True:
            try:
                return _unless_refused(future.result(timeout=_PATIENCE_SECONDS))
            except _MISSING_CODE as error:
                return _unless_refused(error)
            except TimeoutError:
                if future.status == "error":
                    raise
            has_workers = bool(self._client.nthreads())
            if had_workers and not has_workers:
                log.warning(
                    f"the cluster has no workers left; waiting for one (`dask worker {self._address}`). "
                    "Finished chunks are saved, so you can also stop with Ctrl-C and resume later"
                )
            had_workers = has_workers


def _most_games_in_a_task(chunk: Chunk) -> int:
    """Chunks are joined only for a GPU."""
    return chunk.fixture.chunk_games * _TASK_CHUNKS_FOR_A_GPU if chunk.for_the_gpu else 0


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """A Python file pickles with its own content, but not with that of the modules beside it."""

    def __init__(self, chunks: list[Chunk], packed_agents: dict[str, PackedAgent]) -> None:
        self._chunks, self._packed_agents, self._buffer = chunks, packed_agents, BytesIO()
        super().__init__(self._buffer)

    def packed(self) -> bytes:
        self.dump(self._chunks)
        return self._buffer.getvalue()

    def reducer_override(self, item: object) -> Any:
        if (
            isinstance(item, PythonFile)
            and len(hashes := item.file_hashes(self._chunks[0].fixture.rules)) > 1
        ):
            if (entry := str(item.given_spec())) not in self._packed_agents:
                self._packed_agents[entry] = PackedAgent(entry, hashes)
            return self._packed_agents[entry].__reduce__()
        return super().reducer_override(item)


def _unless_refused(answer: Any, worker: str = "a worker") -> Any:
    if isinstance(answer, _MISSING_CODE):
        raise InputError(f"{worker} is refused: {answer}; install ludosim {VERSION} on it")
    if isinstance(answer, str):
        raise InputError(answer)
    return answer


@contextmanager
def connected(address: str, device: str) -> Iterator[Cluster]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its tracebacks would bury the one message
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):  # Cluster checks
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"cannot reach a Dask scheduler at {address}; start one with `dask scheduler`, "
            "and give the address that it prints, as tcp://HOST:PORT"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"the scheduler has no workers; start some with `dask worker {address}`"
            ) from None
        yield Cluster(client, address, device)
