"""Learning a recipe when it is first needed, and keeping the result in memory and in the cache."""

import io
import json
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import joblib
import numpy as np

from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import Layers
from ludosim.agents.self_play.layers import in_floats
from ludosim.agents.self_play.learner import Learner, falling_rate
from ludosim.agents.self_play.recipe import Recipe, shipped_large
from ludosim.cache import cache_root, read_cached, write_cached
from ludosim.notices import explain_wait
from ludosim.progress import progress_bar
from ludosim.rules.stored import stored_fields
from ludosim.storage import text_hash
from ludosim.version import BEHAVIOUR_VERSION

_SEED = 0  # a network depends on its recipe alone
_POOL_GAMES = 1024
_LAMBDA_256THS = 205
_MOST_IN_MEMORY = 128
_TIMED_ROUNDS = 4
_GAIN_OF_A_SECOND_THREAD = 1.6

_in_memory: dict[Recipe, Evaluator] = {}
_locks: defaultdict[Recipe, threading.Lock] = defaultdict(threading.Lock)
_guard = threading.Lock()  # of those two

OnRound = Callable[[int], None]  # it takes the throws of a round


class _Stopped(Exception):
    """Another thread has failed, or was interrupted."""


def evaluator_of(recipe: Recipe) -> Evaluator:
    if not recipe.throws:
        return shipped_large(recipe.start)
    if recipe not in _in_memory:
        learn_all([recipe], jobs=None)
    return _found_or_learned(recipe, lambda _: None, None)


def still_to_learn(recipes: Iterable[Recipe]) -> list[Recipe]:
    wanted = (each for each in dict.fromkeys(recipes) if each.throws and each not in _in_memory)
    return [each for each in wanted if read_cached(_path(each)) is None]


def learn_all(recipes: Iterable[Recipe], jobs: int | None) -> None:
    """Those that are not learned yet, with a progress bar. `jobs` changes no result."""
    if not (missing := still_to_learn(recipes)):
        return
    sets_of_rules = _sets_of_rules(missing)
    which = "these rules" if sets_of_rules == 1 else f"{sets_of_rules:,} sets of rules"
    explain_wait(f"Learning to play {which}. The result is cached for next time.")
    done, total, stop = 0, sum(recipe.throws for recipe in missing), threading.Event()

    def on_round(throws: int) -> None:
        nonlocal done
        if stop.is_set():
            raise _Stopped
        with _guard:
            done += throws
            on_progress(done, total, f"Learning {which}")

    def learn(recipe: Recipe) -> None:
        with ThreadPoolExecutor(1) as second_thread:
            _found_or_learned(recipe, on_round, second_thread if threads_each == 2 else None)

    # Two threads gain less than double, so they pay only where cores would otherwise be idle.
    cores = jobs or joblib.cpu_count()
    threads_each = 2 if sets_of_rules < cores else 1
    with progress_bar() as on_progress, ThreadPoolExecutor(cores // threads_each) as threads:
        try:
            list(threads.map(learn, sorted(missing, key=lambda recipe: -recipe.throws)))
        finally:
            stop.set()


def _sets_of_rules(recipes: list[Recipe]) -> int:
    """Those for the lower places are small, and are not counted."""
    return max(sum(recipe.is_for_the_win for recipe in recipes), 1)


def cores_kept_busy(recipes: list[Recipe], cores: int) -> float:
    """By `learn_all`."""
    count = _sets_of_rules(recipes)
    return min(count, cores // 2) * _GAIN_OF_A_SECOND_THREAD if count < cores else cores


def seconds_to_learn(recipe: Recipe) -> float:
    """On one core, from a few rounds."""
    learner = _learner(recipe)
    learner.learn(lambda: 0.0, lambda _: True, None)  # it compiles the kernels
    began = time.perf_counter()
    learner.learn(lambda: recipe.rate, lambda _: learner.rounds > _TIMED_ROUNDS, None)
    return (time.perf_counter() - began) * recipe.throws / (_TIMED_ROUNDS * learner.throws_in_a_round)


def _found_or_learned(recipe: Recipe, on_round: OnRound, second_thread: Executor | None) -> Evaluator:
    with _guard:
        lock = _locks[recipe]
    with lock:
        if found := _in_memory.get(recipe):
            return found
        path = _path(recipe)
        layers = _read(path)
        if layers is None:
            with _one_process_at_a_time(path):
                layers = _read(path) or _write(path, _learn(recipe, on_round, second_thread))
        evaluator = Evaluator(
            layers, recipe.rules.board, recipe.rules.players, recipe.rules, name=recipe.name
        )
        with _guard:
            if len(_in_memory) == _MOST_IN_MEMORY:
                del _in_memory[next(iter(_in_memory))]
            _in_memory[recipe] = evaluator
        return evaluator


def _learner(recipe: Recipe) -> Learner:
    layers = in_floats(shipped_large(recipe.start).layers)
    return Learner.start(recipe.rules, _SEED, layers, _POOL_GAMES, _LAMBDA_256THS)


def _learn(recipe: Recipe, on_round: OnRound, second_thread: Executor | None) -> Layers:
    learner = _learner(recipe)
    rounds = -(-recipe.throws // learner.throws_in_a_round)

    def is_enough(_: Evaluator) -> bool:
        on_round(learner.throws_in_a_round)
        return learner.rounds >= rounds

    learner.learn(lambda: falling_rate(recipe.rate, learner.rounds / rounds), is_enough, second_thread)
    return learner.evaluator().layers


def _path(recipe: Recipe) -> Path:
    start, method = shipped_large(recipe.start).sha256, (BEHAVIOUR_VERSION, _POOL_GAMES, _LAMBDA_256THS)
    key = json.dumps([stored_fields(recipe.rules), start, recipe.throws, recipe.rate, method])
    return cache_root() / "learned" / text_hash(key.encode())[:24]


@contextmanager
def _one_process_at_a_time(path: Path) -> Iterator[None]:
    """Workers on one machine would each learn the same. Where the cache cannot be written, they do."""
    import filelock

    with ExitStack() as locked:
        with suppress(OSError, NotImplementedError):
            locked.enter_context(filelock.FileLock(path.with_suffix(".lock")))
        yield


def _read(path: Path) -> Layers | None:
    if (content := read_cached(path)) is None:
        return None
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return Layers(**arrays)


def _write(path: Path, layers: Layers) -> Layers:
    file = io.BytesIO()
    np.savez_compressed(file, **layers._asdict())
    write_cached(path, file.getvalue())
    return layers
