"""Evaluators and checkpoints of formats 1 to 3, whose networks have fewer inputs or units."""

import numpy as np

from ludosim.agents.evaluator.inputs import BASIC_INPUTS, INPUTS_BEFORE_THE_CHASE, TABLE_INPUTS
from ludosim.agents.evaluator.network import FIRST_UNITS, SHAPES, Layers, shapes_for

OLDER_SHAPES = {
    1: shapes_for(inputs=BASIC_INPUTS, first_units=64),
    2: shapes_for(inputs=TABLE_INPUTS["sure_six", 0].start, first_units=FIRST_UNITS),
    3: shapes_for(inputs=INPUTS_BEFORE_THE_CHASE, first_units=FIRST_UNITS),
}


def widened(layers: Layers) -> Layers:
    """Pad a network with zeros for the inputs and units that it lacks, so it judges exactly as before."""
    paddings = (
        [(0, wanted - length) for wanted, length in zip(SHAPES[name], layer.shape, strict=True)]
        for name, layer in layers._asdict().items()
    )
    return Layers(*map(np.pad, layers, paddings))
