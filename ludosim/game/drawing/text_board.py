"""The board as text, and the words for failed tries, misses and turns left that every picture uses."""

from collections import defaultdict
from collections.abc import Sequence

from ludosim.game.drawing.grid import (
    Cell,
    cell_of,
    grid_of,
    has_danish_symbols,
    protects_only_its_owner,
    symbols_on,
)
from ludosim.game.layout import Layout
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, spelled

_LETTERS = "ABCD"
_CELL_WIDTH = 4


def draw_board(rules: Rules, layout: Layout, places: tuple[int, ...] | None, totals: Sequence[int]) -> str:
    """`totals` has each seat's figure under the rules' `ranking`, or is empty."""
    marks = _empty_board(rules)
    standing: dict[Cell, str] = defaultdict(str)
    for seat, own in enumerate(layout.pieces):
        for progress in own:
            standing[cell_of(rules, seat, progress)] += _LETTERS[seat]
    marks |= {cell: _stack(letters) for cell, letters in standing.items()}
    side = range(grid_of(rules).side)
    rows = ["".join(marks.get((row, column), "").center(_CELL_WIDTH) for column in side) for row in side]
    seats = [f"{_LETTERS[seat]} = seat {seat}: {spelled(own)}" for seat, own in enumerate(layout.pieces)]
    for seat, total in enumerate(totals):
        seats[seat] += f" ({rules.ranking} {total})"
    status = "; ".join([_status(layout, places), *count_words(rules, layout)])
    return "\n".join([*(row.rstrip() for row in rows), "", *seats, status, _key(rules)])


def _key(rules: Rules) -> str:
    keys = ["s start" if rules.safe_starts else "s start (not safe)"]
    if protects_only_its_owner(rules):
        keys = ["s start (safe for its owner)"]
    if Geometry.of(rules).safe_stars:
        keys.append("@ globe (safe)" if has_danish_symbols(rules) else "* star")
    if rules.jumps:
        keys.append(
            "* star (jump)" if has_danish_symbols(rules) else f"> arrow (jump of {rules.jump_length})"
        )
    keys.append("H goal" if rules.home_square == "goal" else ": lane, H home")
    return f"{', '.join(keys)}; 3A is three pieces of A"


def _empty_board(rules: Rules) -> dict[Cell, str]:
    geometry, grid = Geometry.of(rules), grid_of(rules)
    plain = "o" if grid.has_round_spots else "."
    marks = {
        cell: "".join(symbol.value for symbol in symbols_on(rules, square)) or plain
        for square, cell in enumerate(grid.loop)
    }
    for corner, start in enumerate(geometry.starts):
        marks[grid.loop[start]] = "s"
        marks |= {grid.lane_cell(corner, place): ":" for place in geometry.lane}
        marks |= {grid.lane_cell(corner, min(place, geometry.home_cell)): "H" for place in geometry.homes}
    return marks


def _stack(letters: str) -> str:
    """Spell the pieces on one cell. A crowd shows each colour once, and the lines below list them all."""
    colours = "".join(dict.fromkeys(letters))
    if len(letters) > 2 and len(colours) == 1:
        return f"{len(letters)}{colours}"
    return letters if len(letters) <= _CELL_WIDTH else colours


def _status(layout: Layout, places: tuple[int, ...] | None) -> str:
    if places:
        return "Game over. Places: " + ", ".join(map("{} {}".format, _LETTERS, places))
    owed = [f"a bonus of {layout.bonus}"] if layout.bonus else []
    if layout.dice:
        owed.append(spelled(layout.dice))
    return f"{_LETTERS[layout.turn]} to " + (f"play {', then '.join(owed)}" if owed else "throw")


def count_words(rules: Rules, layout: Layout) -> list[str]:
    """Describe the failed tries, the misses and the turns left, leaving out a count that does not apply."""
    words = [f"{layout.tries} of {rules.entry_tries} tries used"] if layout.tries else []
    if layout.misses:
        words.append(f"misses by seat: {', '.join(map(str, layout.misses))} (of {rules.sure_six_after})")
    if (turns_left := layout.turns_left) is not None:
        words.append({0: "no turn left", 1: "last turn"}.get(turns_left, f"{turns_left} turns left in all"))
    return words
