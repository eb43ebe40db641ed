"""The vector type's guards, and the cache of compiled kernels."""

import shutil
from pathlib import Path

import numba
import pytest

import ludosim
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


PROBE = """
from ludosim.engine.vector.compiling import kernel
from ludosim.between import answer

@kernel
def probe():
    return answer()
"""
CALLEE = """
from ludosim.engine.vector.compiling import inlined

@inlined
def answer():
    return {}
"""


@pytest.fixture
def probe(tmp_path, new_python):
    """In a copy of the package, a kernel's answer from two imports away, and whether it was cached."""
    package = shutil.copytree(Path(ludosim.__file__).parent, tmp_path / "ludosim")
    (package / "probe.py").write_text(PROBE)
    (package / "between.py").write_text("from ludosim.callee import answer\n")

    def run(answer, cache, lanes=16):
        (package / "callee.py").write_text(CALLEE.format(answer))
        code = "from ludosim.probe import probe; print(probe(), 'hit' if probe.stats.cache_hits else 'miss')"
        return new_python(code, tmp_path, LUDOSIM_CACHE_DIR=cache, LUDOSIM_LANES=lanes)

    return run


@pytest.mark.slow
def test_the_cache_serves_only_the_same_sources_and_width(probe, tmp_path):
    cache = tmp_path / "cache"
    assert probe(1, cache) == "1 miss"
    assert probe(1, cache) == "1 hit"
    assert probe(22, cache) == "22 miss"
    assert probe(22, cache, lanes=32) == "22 miss"
    assert len(list(cache.iterdir())) == 3


@pytest.mark.slow
def test_kernels_run_when_the_cache_cannot_be_written(probe, tmp_path):
    (tmp_path / "a file").touch()  # unlike permissions, this stops root too
    assert probe(1, tmp_path / "a file" / "cache") == "1 miss"
