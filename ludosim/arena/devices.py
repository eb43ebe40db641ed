"""Whether games are played on the CPU or on a GPU."""

from typing import Annotated

from ludosim.inputs import choice

AUTO, CPU, GPU = "auto", "cpu", "gpu"

Device = Annotated[str, choice(AUTO, CPU, GPU)]
