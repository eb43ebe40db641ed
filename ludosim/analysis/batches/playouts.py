"""Playing each position of a batch out many times."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.registry import BUILT_INS
from ludosim.agents.loading.entries import load_entry
from ludosim.arena.device_choice import Job, try_the_gpu
from ludosim.arena.executor import Executor
from ludosim.arena.fixture import Fixture
from ludosim.arena.gpu_runner import batch_games, play_at_once
from ludosim.arena.lineup import Lineup
from ludosim.arena.options import GPU, MAX_SEED, PlayOptions, draw_seed
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.arena.workers import Chunk
from ludosim.engine.packed import PackedPositions
from ludosim.loop.games import Summaries
from ludosim.plumbing.errors import located
from ludosim.plumbing.inputs import whole_number
from ludosim.rules.rules import Rules
from ludosim.rules.sides import Sides

MAX_PLAYOUTS = 10**9  # for each position


def play_out(
    rules: Rules,
    positions: PackedPositions,
    games: int,
    agent: Any,
    seed: int | np.random.Generator | None,
    device: str,
) -> tuple[NDArray[np.float64], list[str]]:
    """Return the shares by position and seat, and warnings. Playout k of row r is game r * games + k."""
    with located("games"):
        games = whole_number(games, 1, MAX_PLAYOUTS)
    device, fixture = PlayOptions(device=device).device, fixture_of(agent, rules, seed)
    sides, total = Sides.of(rules), len(positions) * games
    on_gpu = _takes_the_gpu(fixture, total, device)
    size = batch_games(fixture, keep_summaries=True) if on_gpu else fixture.chunk_games
    parts = np.zeros((len(positions), rules.players), np.int64)
    for start in range(0, total, size):
        rows = np.arange(start, min(start + size, total)) // games
        chunk, starts = (
            Chunk(fixture, start, len(rows), True, total - start - len(rows)),
            positions.take(rows),
        )
        summaries = _on_the_gpu(chunk, starts, device) if on_gpu else None
        if summaries is None:
            summaries = fixture.in_its_place(_on_a_core, chunk, starts)
        won = sides.parts_won(summaries["places"][:, : rules.players])
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        parts[rows[firsts]] += np.add.reduceat(won, firsts)
    decided = parts[:, : sides.count].sum(axis=1) // sides.win_parts
    warnings = fixture.agent_warnings
    if unfinished := total - int(decided.sum()):
        warnings.append(
            f"{unfinished:,} of {total:,} playouts had no winner after {fixture.max_rolls:,} throws, "
            "and are left out of the shares."
        )
    return parts / np.where(decided, decided * sides.win_parts, np.nan)[:, None], warnings


def fixture_of(agent: Any, rules: Rules, seed: int | np.random.Generator | None) -> Fixture:
    """Seat one entry in every seat. Without a seed, one is drawn."""
    seed = (
        int(seed.integers(MAX_SEED)) if isinstance(seed, np.random.Generator) else PlayOptions(seed=seed).seed
    )
    is_plain_name = isinstance(agent, str) and agent in BUILT_INS
    lineup = (_known_lineup if is_plain_name else _lineup)(agent, rules)
    return Fixture(rules, lineup, draw_seed() if seed is None else seed)


def _takes_the_gpu(fixture: Fixture, games: int, device: str) -> bool:
    if device != GPU and games < fixture.chunk_games:
        return False  # a search asks for a few playouts, and must not wait for this choice
    executor = Executor(jobs=1, device=device)
    executor.check_device([fixture])
    return executor.choose_the_gpu([Job(fixture, games)])[0]


def _on_a_core(chunk: Chunk, starts: PackedPositions) -> Summaries:
    return GameRunner(chunk.fixture, chunk.start, chunk.games, starts=starts).play(chunk.games_to_come)


def _on_the_gpu(chunk: Chunk, starts: PackedPositions, device: str) -> Summaries | None:
    return try_the_gpu(device, lambda: play_at_once([chunk], starts=starts)[0].summaries)


def _lineup(agent: Any, rules: Rules) -> Lineup:
    lineup = Lineup.of((load_entry(agent),), rules)
    fixture = Fixture(rules, lineup, seed=0)
    fixture.in_its_place(warm_up, fixture)
    return lineup


_known_lineup = lru_cache(maxsize=64)(_lineup)  # a search asks for a few playouts, thousands of times
