"""Under NUMBA_DISABLE_JIT=1 the engine runs on NumPy, and must play as it does compiled."""

import pytest

from signature import RULES, signature


@pytest.mark.slow
def test_the_engine_plays_the_same_without_the_compiler(new_python):
    code = "from signature import *; print(signature(RULES[1:6:4], games=3, max_rolls=50))"
    uncompiled = new_python(code, NUMBA_DISABLE_JIT=1, PYTHONWARNINGS="error::RuntimeWarning")
    assert uncompiled == signature(RULES[1:6:4], games=3, max_rolls=50)
