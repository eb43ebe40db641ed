"""Learning what an agent plays by when it is first needed, and keeping it in memory and in the cache."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

import joblib

from ludosim.plumbing.cache import WAIT_SECONDS, cache_root, one_process_at_a_time, read_cached, write_cached
from ludosim.plumbing.notices import explain_wait
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import text_hash
from ludosim.plumbing.version import BEHAVIOUR_VERSION
from ludosim.rules.fields import Bearing
from ludosim.rules.idle import idle_fields
from ludosim.rules.rules import Rules, fields_that_bear, pieces_needed
from ludosim.rules.values import in_lowest_terms

MAX_LEARNING = 1000  # times as long as usual
_MOST_IN_MEMORY = 128
_GAIN_OF_A_SECOND_THREAD = 1.6

Learned_co = TypeVar("Learned_co", covariant=True)
OnRound = Callable[[float], None]  # is told the share of the whole work that a round has done


class Learnable(Protocol[Learned_co]):
    """A recipe for what an agent learns. It is hashable, and gives the same bits on every machine."""

    @property
    def rules(self) -> Rules:
        """The rules to learn, as `as_learned` returns them."""

    @property
    def is_for_the_win(self) -> bool:
        """Whether it is for the race for the win, and not for a lower place."""

    @property
    def effort(self) -> float:
        """Roughly the seconds that learning takes, or 0 for none. It orders recipes and scales the bar."""

    def cache_key(self) -> object:
        """Return all that decides the result apart from the rules, as values that JSON can hold."""

    def learn(self, on_round: OnRound, second_thread: Executor | None) -> bytes: ...

    def read(self, content: bytes) -> Learned_co:
        """Turn the bytes that `learn` returned into what the agent plays by."""

    def seconds_to_learn(self) -> float:
        """Estimate the seconds that learning takes on one core, from a short try."""


_in_memory: dict[Learnable[Any], Any] = {}
_locks: defaultdict[Learnable[Any], threading.Lock] = defaultdict(threading.Lock)
_guard = threading.Lock()  # guards both dicts


class _Stopped(Exception):
    """Another thread has failed, or was interrupted."""


@lru_cache(maxsize=4096)
def as_learned(rules: Rules) -> Rules:
    """Keep only the fields that bear on the win, so that rules which play alike share a recipe."""
    fields = {name: getattr(rules, name) for name in fields_that_bear(rules, Bearing.OPENING)}
    if pieces_needed(rules) == rules.pieces:
        fields["pieces_to_win"] = "all"
    fields["die_weights"] = in_lowest_terms(rules.die_weights)
    idle = set(idle_fields(Rules(**fields)))
    return Rules(**{name: value for name, value in fields.items() if name not in idle}, play_on=False)


def learned(recipe: Learnable[Learned_co]) -> Learned_co:
    if recipe not in _in_memory:
        learn_all([recipe], jobs=None)
    return _found_or_learned(recipe, lambda: recipe.learn(lambda _: None, None), on_wait=lambda: None)


def still_to_learn(recipes: Iterable[Learnable[Any]]) -> list[Learnable[Any]]:
    wanted = (each for each in dict.fromkeys(recipes) if each.effort and each not in _in_memory)
    return [each for each in wanted if read_cached(_path(each)) is None]


def learn_all(recipes: Iterable[Learnable[Any]], jobs: int | None) -> None:
    """Learn the recipes that are not learned yet, with a progress bar. `jobs` changes no result."""
    if not (missing := still_to_learn(recipes)):
        return
    sets_of_rules = max(len({recipe.rules for recipe in missing if recipe.is_for_the_win}), 1)
    which = "these rules" if sets_of_rules == 1 else f"{sets_of_rules:,} sets of rules"
    done, total, stop = 0.0, sum(recipe.effort for recipe in missing), threading.Event()
    explained: set[str] = set()

    def report(words: str, explanation: str, effort_done: float) -> None:
        nonlocal done
        if stop.is_set():
            raise _Stopped
        with _guard:
            if explanation not in explained:
                explained.add(explanation)
                explain_wait(explanation)
            done += effort_done
            on_progress(done, total, words)

    def on_round(effort: float, share: float) -> None:
        explanation = f"Learning to play {which}. The result is cached for next time."
        report(f"Learning {which}", explanation, effort * share)

    def on_wait() -> None:
        report("Waiting for another run", "Waiting for another run, which is learning the same rules.", 0)

    def learn(recipe: Learnable[Any]) -> bytes:
        on_round(recipe.effort, 0)
        with ThreadPoolExecutor(1) as second_thread:
            helper = second_thread if threads_each == 2 else None
            return recipe.learn(partial(on_round, recipe.effort), helper)

    def find_or_learn(recipe: Learnable[Any]) -> None:
        _found_or_learned(recipe, partial(learn, recipe), on_wait)

    # Two threads gain less than double, so they pay only where cores would otherwise be idle.
    cores = jobs or joblib.cpu_count()
    threads_each = 2 if _large_count(missing) < cores else 1
    with progress_bar() as on_progress, ThreadPoolExecutor(cores // threads_each) as threads:
        try:
            list(threads.map(find_or_learn, sorted(missing, key=lambda recipe: -recipe.effort)))
        finally:
            stop.set()


def _large_count(recipes: list[Learnable[Any]]) -> int:
    """Count the recipes for the win. Those for the lower places are too small to matter."""
    return max(sum(recipe.is_for_the_win for recipe in recipes), 1)


def cores_kept_busy(recipes: list[Learnable[Any]], cores: int) -> float:
    """Estimate how many cores `learn_all` keeps busy with these recipes."""
    count = _large_count(recipes)
    return min(count, cores // 2) * _GAIN_OF_A_SECOND_THREAD if count < cores else cores


def _found_or_learned(
    recipe: Learnable[Learned_co], learn: Callable[[], bytes], on_wait: Callable[[], None]
) -> Learned_co:
    """`on_wait` is called again and again while another thread or process is learning the recipe."""
    with _one_thread_at_a_time(recipe, on_wait):
        found: Learned_co | None = _in_memory.get(recipe)
        if found is None:
            found = recipe.read(_content(recipe, learn, on_wait))
            with _guard:
                if len(_in_memory) == _MOST_IN_MEMORY:
                    del _in_memory[next(iter(_in_memory))]
                _in_memory[recipe] = found
        return found


def _content(recipe: Learnable[Any], learn: Callable[[], bytes], on_wait: Callable[[], None]) -> bytes:
    path = _path(recipe)
    if (content := read_cached(path)) is None:
        with one_process_at_a_time(path, on_wait):
            if (content := read_cached(path)) is None:
                write_cached(path, content := learn())
    return content


def _path(recipe: Learnable[Any]) -> Path:
    key = json.dumps([recipe.rules.model_dump(exclude_defaults=True), BEHAVIOUR_VERSION, recipe.cache_key()])
    return cache_root() / "learned" / text_hash(key.encode())[:24]


@contextmanager
def _one_thread_at_a_time(recipe: Learnable[Any], on_wait: Callable[[], None]) -> Iterator[None]:
    with _guard:
        lock = _locks[recipe]
    while not lock.acquire(timeout=WAIT_SECONDS):
        on_wait()
    try:
        yield
    finally:
        lock.release()
