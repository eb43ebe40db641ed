"""The table of a solved game, and its cache."""

import contextlib
import hashlib
import io
import threading
import zipfile
from pathlib import Path

import joblib
import numpy as np
import psutil

from ludosim.agents.evaluator.network import CERTAIN, Chances
from ludosim.agents.solver.graph import WIN, Values, solve_graph
from ludosim.agents.solver.space import MOST_PIECES, Space, position_count
from ludosim.engine.packed import MOVER, PackedPositions, flag
from ludosim.engine.rulebook import CompiledRules
from ludosim.plumbing.cache import cache_root
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.progress import OnProgress, no_progress
from ludosim.plumbing.storage import write_whole
from ludosim.plumbing.version import BEHAVIOUR_VERSION
from ludosim.rules.board import CORNERS
from ludosim.rules.fields import Bearing
from ludosim.rules.rules import Rules, fields_that_bear

TABLE_FORMAT = 1
_BYTES_PER_POSITION = 80  # while solving or measuring an agent: edges, counts, numbers and values
_MOST_POSITIONS = 2**29 - 1  # so that an edge fits 32 bits
_TABLES_IN_MEMORY = 4

_solving = threading.Lock()
_in_memory: dict[Path, "Solution"] = {}


class Solution:
    """The chance of winning under perfect play, in every position that awaits a throw."""

    def __init__(self, rules: Rules, values: Values) -> None:
        self.space, self.values = Space(rules), values

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        own = self.values[self.space.numbers(positions)][:, None] // (WIN // CERTAIN)
        is_mover = np.arange(CORNERS) == flag(positions["flags"], MOVER)[:, None]
        return np.where(is_mover, own, CERTAIN - own)


def check_small(rules: Rules) -> None:
    if rules.players > 2 or rules.pieces > MOST_PIECES:
        raise InputError(
            f"{_size(rules)}, which is too large to solve; set players=2 and pieces=1 or pieces=2"
        )
    if rules.dice > 1:
        raise InputError("only games with one die can be solved; set dice=1")
    if rules.turn_limit != "off":
        raise InputError("a game with a limit on turns cannot be solved; set turn_limit=off")


def check_memory(rules: Rules) -> None:
    free, count = psutil.virtual_memory().available, position_count(rules)
    if count * _BYTES_PER_POSITION > free or count > _MOST_POSITIONS:
        raise InputError(
            f"{_size(rules)}, which is too large for the {free / 1e9:.1f} GB that are free; set pieces=1, "
            "or do without sure_six_after, three_sixes=send_back, capture_to_unlock or adjacent seats"
        )


def _size(rules: Rules) -> str:
    count = position_count(rules)
    return f"this game has {count:,} positions and would take {count * _BYTES_PER_POSITION / 1e9:,.1f} GB"


def table_path(rules: Rules) -> Path:
    """Rules that differ only in what has no bearing on a position's value share a table."""
    bearing = fields_that_bear(rules, Bearing.PLAY)
    fields = rules.model_dump(include=set(bearing), exclude_defaults=True)
    key = hashlib.sha256(repr((TABLE_FORMAT, BEHAVIOUR_VERSION, fields)).encode()).hexdigest()[:16]
    return cache_root() / "solved" / f"{key}.npz"


def solution(rules: Rules, jobs: int | None = None, on_progress: OnProgress = no_progress) -> Solution:
    """Return the solved game from the cache, or else solve it now and cache it."""
    check_small(rules)
    path = table_path(rules)
    with _solving:
        if path not in _in_memory:
            if len(_in_memory) == _TABLES_IN_MEMORY:
                del _in_memory[next(iter(_in_memory))]
            _in_memory[path] = Solution(rules, _read_or_solve(rules, jobs or joblib.cpu_count(), on_progress))
        return _in_memory[path]


def _read_or_solve(rules: Rules, jobs: int, on_progress: OnProgress) -> Values:
    path = table_path(rules)
    # The zip's checksum shows any damage, and a damaged table is simply solved again.
    with (
        contextlib.suppress(OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile),
        path.open("rb") as file,
    ):
        return np.load(file, allow_pickle=False)["values"]  # type: ignore[no-any-return]
    check_memory(rules)
    values: Values = solve_graph(rules, [None], jobs, on_progress)[0]
    content = io.BytesIO()
    np.savez(content, format=TABLE_FORMAT, rules=str(rules), values=values)
    with contextlib.suppress(OSError):  # with no cache, the table still serves this run
        write_whole(path, content.getvalue(), durable=False)
    return values
