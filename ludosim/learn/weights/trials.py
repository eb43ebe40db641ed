"""The names by which a balance study calls tuning."""

from ludosim.learn.weights.candidates import Candidate as Setting
from ludosim.learn.weights.candidates import Opponents as Opposition
from ludosim.learn.weights.candidates import win_rate

__all__ = ["Opposition", "Setting", "win_rate"]
