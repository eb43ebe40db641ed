"""The strong player's chances for a batch of positions."""

import time
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import Expectimax
from ludosim.agents.evaluator.network import Chances
from ludosim.analysis.endings.ending import Ending
from ludosim.arena.device_choice import announce_the_gpu, repays_a_search, try_the_gpu
from ludosim.arena.devices import agent_obstacle
from ludosim.arena.gpu_runner import unlike_the_cpu
from ludosim.arena.luck.estimator import UNIT, BySeat, WinEstimator
from ludosim.arena.options import CPU, GPU
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves, successors
from ludosim.game.layout import seats_to_act
from ludosim.gpu.driver import GpuError, the_gpu
from ludosim.gpu.search import search_values
from ludosim.rules.rules import Rules

_FEWEST_FOR_A_GPU, _CHECKED_POSITIONS = 100_000, 256


def strong_estimator(rules: Rules, depth: int) -> WinEstimator:
    return _estimator(rules, Expectimax(depth=depth))


_estimator = lru_cache(maxsize=8)(WinEstimator)


def best_chances(
    estimator: WinEstimator, positions: PackedPositions, device: str = CPU
) -> NDArray[np.float64]:
    """Return chances by position and seat. As in `analyse`, each due move is searched to the full depth."""
    ending = Ending(estimator)
    if not (is_late := ending.covers(positions) & ~estimator.is_decided(positions)).any():
        return _searched_chances(estimator, positions, device)
    chances = np.empty((len(positions), estimator.rules.players))
    chances[~is_late] = _searched_chances(estimator, positions[~is_late], device)
    late = positions[is_late]
    chances[is_late] = ending.chances(late if estimator.depth == 1 else ending.after_best_moves(late)) / UNIT
    return chances


def _searched_chances(
    estimator: WinEstimator, positions: PackedPositions, device: str
) -> NDArray[np.float64]:
    if estimator.depth == 1:
        return np.asarray(_chances(estimator, positions, device) / UNIT)
    chances, is_moving = np.empty((len(positions), estimator.rules.players)), has_moves(positions)
    chances[~is_moving] = _chances(estimator, positions[~is_moving], device)
    parents, _, children = successors(compiled_rules(estimator.rules), positions)
    after = _chances(estimator, children, device)
    own = after[np.arange(len(after)), seats_to_act(estimator.rules, positions)[parents]]
    last_rows = np.flatnonzero(np.diff(parents, append=len(positions)))
    chances[is_moving] = after[np.lexsort((own, parents))[last_rows]]
    chances /= UNIT
    return chances


def _chances(estimator: WinEstimator, positions: PackedPositions, device: str) -> BySeat:
    is_large = device == GPU or len(positions) >= _FEWEST_FOR_A_GPU
    values = try_the_gpu(device, lambda: _on_the_gpu(estimator, positions, device)) if is_large else None
    return estimator.chances(positions) if values is None else estimator.by_seat(values)


def _on_the_gpu(estimator: WinEstimator, positions: PackedPositions, device: str) -> Chances | None:
    """Search on the GPU once a sample agrees with the CPU. Return None if the GPU would not pay."""
    rules, search, throws = estimator.rules, estimator.search, estimator.depth - 1
    if obstacle := agent_obstacle(Expectimax(depth=estimator.depth), rules):
        if device == GPU:
            raise GpuError(f"expectimax {obstacle}")
        return None
    sample = positions[:: len(positions) // _CHECKED_POSITIONS + 1]
    search.warm_up()
    began = time.perf_counter()
    expected = search.values(sample, throws)
    seconds = (time.perf_counter() - began) * len(positions) / max(len(sample), 1)
    if device != GPU and not repays_a_search(seconds, rules):
        return None
    if not np.array_equal(search_values(rules, search, sample, throws), expected):
        raise unlike_the_cpu()
    announce_the_gpu(the_gpu().name)
    return search_values(rules, search, positions, throws)
