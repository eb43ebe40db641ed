"""An agent's row in the result of `solve`."""

import math
from typing import NamedTuple


class Rates(NamedTuple):
    agent: str
    throwing_first: float
    throwing_second: float
    win_rate: float
    gives_up: float  # how far the win rate lies below a half
    gives_up_low: float
    gives_up_high: float
    against_best_response: float = math.nan
