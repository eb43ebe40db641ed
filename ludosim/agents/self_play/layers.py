"""A network's weights in floats, as learning needs them."""

import numpy as np

from ludosim.agents.evaluator.inputs import TABLE_INPUTS
from ludosim.agents.evaluator.network import FIRST_UNITS, SHAPES, Layers
from ludosim.agents.self_play.draws import Draws
from ludosim.engine.vector.units import aligned_copy
from ludosim.engine.vector.upper_layers import FRACTION_BITS
from ludosim.rules.board import CORNERS

_ONE = 1 << FRACTION_BITS
_PROGRESS_SPREAD, _SECOND_SPREAD, _OUTPUT_SPREAD = 0.15, 0.09, 0.1
_BEFORE_ANY_ROUND = -2
_COARSE_STEP = 8
_LARGEST_COARSE = 2**15 - _COARSE_STEP


def fresh_layers(seed: int) -> Layers:
    """Draw weights that already vary smoothly with progress, which one-hot inputs are slow to learn."""
    draws = Draws(seed, _BEFORE_ANY_ROUND)
    layers = Layers(**{name: np.zeros(shape, np.float32) for name, shape in SHAPES.items()})
    for colour in range(CORNERS):
        direction = draws.around_zero(_PROGRESS_SPREAD, FIRST_UNITS)
        inputs = TABLE_INPUTS["progress", colour]
        layers.first[inputs] = np.outer(0.2 + np.arange(len(inputs)) / len(inputs), direction)
        inputs = TABLE_INPUTS["census", colour]
        layers.first[inputs] = np.outer(np.arange(len(inputs)) // 5 * 1.2 - 1, direction)
    layers.second[:] = draws.around_zero(_SECOND_SPREAD, layers.second.shape)
    layers.second_bias[:] = 0.1
    layers.output[:] = draws.around_zero(_OUTPUT_SPREAD, layers.output.shape)
    return layers


def with_every_unit_alive(layers: Layers, seed: int) -> Layers:
    """Give random inputs to each unit whose weights are all zero, since it could never learn otherwise."""
    is_empty = ~layers.first.any(axis=0) & ~layers.second.any(axis=0)
    return layers._replace(first=np.where(is_empty, fresh_layers(seed).first, layers.first))


def in_integers(layers: Layers) -> Layers:
    limits = np.iinfo(np.int16)
    return Layers(*(np.rint(layer * _ONE).clip(limits.min, limits.max).astype(np.int16) for layer in layers))


def coarse(layers: Layers) -> Layers:
    """Round the first layer's integers. That costs no strength, and spares a third of a file or a module."""
    rounded = np.rint(layers.first / _COARSE_STEP) * _COARSE_STEP
    return layers._replace(first=rounded.clip(max=_LARGEST_COARSE).astype(np.int16))


def in_floats(layers: Layers) -> Layers:
    return Layers(*(layer.astype(np.float32) / _ONE for layer in layers))


def on_cache_lines(layers: Layers) -> Layers:
    return Layers(*map(aligned_copy, layers))
