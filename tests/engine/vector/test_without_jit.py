"""Under NUMBA_DISABLE_JIT=1 the engine runs on NumPy, and must play as it does compiled."""

import pytest

from signature import RULES, signature


@pytest.mark.slow
def test_the_engine_plays_the_same_without_the_compiler(new_python):
    code = "from signature import *; print(signature(RULES[1:6:4], games=3, max_rolls=50))"
    uncompiled = new_python(code, NUMBA_DISABLE_JIT=1, PYTHONWARNINGS="error::RuntimeWarning")
    assert uncompiled == signature(RULES[1:6:4], games=3, max_rolls=50)


SEARCH_AND_STATE = """
import warnings, ludosim.plumbing.notices
warnings.simplefilter("ignore", ludosim.plumbing.notices.ResultWarning)
rules = ludosim.Rules(players=2, start_out=3)
result = ludosim.match(["expectimax:learning=0"], rules, games=2, seed=1, max_rolls=12, jobs=1)
print(result.stats["signature"], list(result.replay(1).states())[-1].roll(6).moves)
"""


@pytest.mark.slow
def test_so_do_the_search_and_a_state(new_python):
    uncompiled = new_python(SEARCH_AND_STATE, NUMBA_DISABLE_JIT=1, PYTHONWARNINGS="error::RuntimeWarning")
    assert uncompiled == new_python(SEARCH_AND_STATE)
