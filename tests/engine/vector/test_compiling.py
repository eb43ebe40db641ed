"""The vector type's guards."""

import numba
import pytest

from ludosim.engine.vector import lowering  # noqa: F401 (teaches numba the lanes)
from ludosim.engine.vector.lanes import filled, widened

both_ways = pytest.mark.parametrize("build", [numba.njit, lambda plain: plain], ids=["compiled", "numpy"])


@both_ways
def test_bytes_wrap_round_and_words_hold_more(build):
    assert build(lambda: ((filled(2) + 255)[0], (widened(filled(2)) + 256)[0]))() == (1, 258)


@both_ways
@pytest.mark.parametrize(
    "function",
    [lambda: filled(256)[0], lambda: (filled(1) + 256)[0], lambda: (filled(1) == -1)[0]],
    ids=["filled", "added", "compared"],
)
def test_a_constant_that_does_not_fit_a_lane_is_refused(build, function):
    with pytest.raises(OverflowError, match=r"does not fit|out of bounds"):
        build(function)()
