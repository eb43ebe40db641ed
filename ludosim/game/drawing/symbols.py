"""The symbols on the loop. A star is safe, but a board with jumps has the Danish ones: there a globe is."""

from enum import Enum

from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules


class Symbol(Enum):
    STAR = "*"
    GLOBE = "@"


def symbol_of_safety(rules: Rules) -> Symbol:
    return Symbol.GLOBE if rules.jumps else Symbol.STAR


def symbols_on(rules: Rules, square: int) -> list[Symbol]:
    """For a square that is no start. It has two if it is safe and a jump square too."""
    geometry = Geometry.of(rules)
    safety = [symbol_of_safety(rules)] if square in geometry.safe_stars else []
    return [*safety, Symbol.STAR] if square in geometry.jump_squares else safety


def protects_only_its_owner(rules: Rules) -> bool:
    """Of a start square."""
    return rules.safe_starts and rules.starts_protect == "owner"
