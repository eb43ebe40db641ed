"""The cache of compiled kernels."""

import errno
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

import ludosim
from ludosim.engine.vector import kernel_cache
from ludosim.engine.vector.compiling import WIDTH, kernel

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


@pytest.mark.slow
def test_the_cache_serves_only_the_same_sources_and_width(tmp_path, new_python):
    package, cache = shutil.copytree(Path(ludosim.__file__).parent, tmp_path / "ludosim"), tmp_path / "cache"
    (package / "probe.py").write_text(PROBE)
    (package / "between.py").write_text("from ludosim.callee import answer\n")

    def probe(answer, lanes=16, line_end="\n"):
        """A kernel's answer from two imports away, and whether it was cached."""
        (package / "callee.py").write_text(CALLEE.format(answer), newline=line_end)
        code = "from ludosim.probe import probe; print(probe(), 'hit' if probe.stats.cache_hits else 'miss')"
        return new_python(code, tmp_path, LUDOSIM_CACHE_DIR=cache, LUDOSIM_LANES=lanes)

    assert probe(1) == "1 miss"
    assert probe(1, line_end="\r\n") == "1 hit"
    assert probe(22) == "22 miss"
    assert probe(22, lanes=32) == "22 miss"
    assert len(list(cache.iterdir())) == 3


def twice(value):
    return value + value


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LUDOSIM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(kernel_cache, "_sources_hash", lambda module: "0" * 16)
    return tmp_path / "cache"


def is_hit(value=3):
    compiled = kernel(twice)
    assert compiled(value) == 2 * value
    return bool(compiled.stats.cache_hits)


@pytest.mark.slow
def test_each_type_of_argument_has_its_own_file(cache):
    assert [is_hit(value) for value in (3, 0.25, np.float32(0.25)) * 2] == [False] * 3 + [True] * 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "damaged", [lambda _: b"", lambda old: old[:-100], lambda old: old[:200] + bytes(200) + old[400:]]
)
def test_a_damaged_file_is_a_miss_and_is_replaced(cache, damaged):
    is_hit()
    (file,) = cache.glob("*/*")
    file.write_bytes(damaged(file.read_bytes()))
    assert [is_hit(), is_hit()] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("fault", [errno.EROFS, errno.ENOSPC])
def test_a_cache_that_cannot_be_written_is_still_read(cache, monkeypatch, fault):
    def refuse(*_, **__):
        raise OSError(fault, os.strerror(fault))

    is_hit()
    for writer in (
        "os.mkdir",
        "os.utime",
        "ludosim.plumbing.cache.write_whole",
    ):  # permissions would not stop root
        monkeypatch.setattr(writer, refuse)
    assert [is_hit(), is_hit(0.5), is_hit(0.5)] == [True, False, False]


def test_kernels_run_where_no_cache_can_be_made(cache):
    cache.touch()
    assert not is_hit()


def test_only_kernels_that_were_not_used_for_a_month_are_removed(cache):
    def age(folder, days):
        folder.mkdir(exist_ok=True)
        os.utime(folder, (time.time() - days * 24 * 3600,) * 2)
        return folder

    is_hit()
    used = age(next(cache.iterdir()), 31)
    kept = {used, age(cache / f"kernels-64-{'a' * 16}", 29), age(cache / "kernels-of-mine", 31)}
    age(cache / f"kernels-64-{'b' * 16}", 31)
    assert is_hit()
    kernel_cache._remove_unused_folders.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel_cache, "_sources_hash", lambda module: "1" * 16)
        assert not is_hit()
        new = kernel_cache.kernel_folder(WIDTH, "any")
    assert set(cache.iterdir()) == kept | {new}
