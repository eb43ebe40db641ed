"""A module's memory in a form that is short, and that gzip shortens further. static/engine.mjs unpacks it.

Most of the memory is networks, whose rows of small signed numbers are often empty or repeated. So each
distinct row is stored once. Its numbers have their sign moved to the lowest bit, and their low bytes all
come before their high ones, which are mostly 0.
"""

import numpy as np

from ludosim.agents.evaluator.network import FIRST_UNITS

ROW = FIRST_UNITS  # numbers of 16 bits


def packed_memory(contents: bytes) -> dict[str, bytes]:
    """Return two sections: the distinct rows, and which of them stands at each place."""
    size, numbers = 2 * ROW, dict[bytes, int]()
    rows = (contents[at : at + size].ljust(size, b"\0") for at in range(0, len(contents), size))
    order = [numbers.setdefault(row, len(numbers)) for row in rows]
    signed = np.frombuffer(b"".join(numbers), "<i2")
    unsigned = (signed << 1 ^ signed >> 15).astype("<i2")
    return {
        "rows": unsigned.view(np.uint8).reshape(-1, 2).T.tobytes(),
        "order": np.array(order, "<u4").tobytes(),
    }
