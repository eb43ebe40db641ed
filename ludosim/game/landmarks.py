"""A place as a player finds it: by counting from a star or a start, which holds for every colour."""

from ludosim.game.drawing.colours import BY_CORNER
from ludosim.game.drawing.grid import symbol_of_safety
from ludosim.rules.board import CORNERS, START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_STARTS = ("your start", "the next start", "the opposite start", "the last start")


def landmark_words(rules: Rules, place: int, corner: int | None = None) -> str:
    """Return words such as "the second square past the first star". With a `corner`, colours are named."""
    geometry = Geometry.of(rules)
    if place == YARD:
        return "the yard"
    if place == geometry.home:
        return "home"
    if place in geometry.lane:
        return f"the {_ORDINALS[place - geometry.lane.start]} square of the lane"
    own, landmarks = START + int(geometry.square[0, place]), _landmarks(rules, corner)
    nearest = min(landmarks, key=lambda each: abs(each - own))
    if nearest == own:
        return landmarks[own]
    nth = f"{_ORDINALS[abs(own - nearest) - 1]} " if abs(own - nearest) > 1 else ""
    return f"the {nth}square {'past' if own > nearest else 'before'} {landmarks[nearest]}"


def _landmarks(rules: Rules, corner: int | None) -> dict[int, str]:
    """Name the starts, the stars and the turn-off, by place."""
    geometry, symbol = Geometry.of(rules), symbol_of_safety(rules).name.lower()
    names = list(_STARTS)
    if corner is not None:
        colours = BY_CORNER[rules.board]
        names[1:] = (f"{colours[(corner + ahead) % CORNERS].name}'s start" for ahead in range(1, CORNERS))
    starts = {START + square: words for square, words in zip(geometry.starts, names, strict=True)}
    stars = {
        START + square: f"the {nth} {symbol}"
        for square, nth in zip(geometry.safe_stars, _ORDINALS, strict=False)
    }
    return starts | stars | {geometry.turn_off: "the turn into the lane"}
