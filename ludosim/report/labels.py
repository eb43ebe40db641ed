"""Users' names as labels in a figure.

A browser finds fonts by itself. matplotlib only falls back on fonts that it is given, and has no public way
to find one by letter. Giving it all the fonts would not do, since one with PostScript outlines keeps every
figure from being saved with TrueType. A letter that no installed font has is shown as its code.
"""

import textwrap
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from ludosim.plumbing.inputs import unique_label

POINTS = 9
_FONT = "DejaVu Sans"  # comes with matplotlib
_MOST_LINES, _MOST_LETTERS_IN_A_LINE = 3, 120
_ROOM_FOR_HINTING = 1.05  # fitting letters to pixels widens some
_NOT_IN_XML = ("Cc", "Cs", "Cn")


def fitted_labels(names: Iterable[object], inches: float, for_browser: bool) -> list[str]:
    """Wrap names to a width in inches. Names that had to be cut short stay distinct."""
    labels: list[str] = []
    for name in names:
        text = "".join(_drawable(letter, for_browser) for letter in str(name))
        labels.append(unique_label(_wrapped(text, inches), labels))
    return labels


def text_style(labels: Iterable[str], for_browser: bool) -> dict[str, Any]:
    """Return the text properties that draw these labels as plain text, in fonts that have their letters."""
    fallbacks = set() if for_browser else set(map(_family_with, "".join(labels)))
    families = [_FONT, *sorted(filter(None, fallbacks - {_FONT})), "sans-serif"]
    return {"fontfamily": families, "fontsize": POINTS, "parse_math": False, "usetex": False}


def width(label: str) -> float:
    """Measure a label in inches. A letter from another font counts as one em wide, as Chinese ones are."""
    font = FontProperties(family=[_FONT], size=POINTS)
    lines = (
        "".join(each if _has(_FONT, each) else "\N{EM DASH}" for each in line) for line in label.split("\n")
    )
    points = max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)
    return points / 72 * _ROOM_FOR_HINTING


def is_in_truetype(text: Text) -> bool:
    """Say whether all of a text's fonts are TrueType. Embedding another kind as such breaks the file."""
    return all(_is_truetype(findfont(FontProperties(family=[family]))) for family in text.get_fontfamily())


def _is_truetype(file: str) -> bool:
    limits = get_font(file).get_sfnt_table("maxp")
    return limits is not None and limits["version"] == (1, 0)  # fonts with PostScript outlines have 0.5


def _wrapped(text: str, inches: float) -> str:
    letters = _MOST_LETTERS_IN_A_LINE
    while True:
        lines = textwrap.wrap(text, letters, break_on_hyphens=False)
        if len(lines) > _MOST_LINES:  # the labels of a sweep differ at the end, so that is kept
            lines[_MOST_LINES - 1 :] = ["…" + text[1 - letters :]]
        label = "\n".join(lines)
        if (needed := width(label)) <= inches:
            return label
        letters = int(max(map(len, lines)) * inches / needed)


def _drawable(letter: str, for_browser: bool) -> str:
    if unicodedata.category(letter) in _NOT_IN_XML:
        return " "
    if for_browser or _family_with(letter):
        return letter
    return letter.encode("ascii", "backslashreplace").decode()


@cache
def _family_with(letter: str) -> str | None:
    """Find an installed font with a letter. Last Resort is left out, since it only draws boxes."""
    plain = {font.name for font in fontManager.ttflist if (font.weight, font.style) == (400, "normal")}
    families = [_FONT, *sorted(name for name in plain if "lastresort" not in name.lower().replace(" ", ""))]
    return next((name for name in families if _has(name, letter)), None)


@cache
def _has(family: str, letter: str) -> bool:
    font = get_font(findfont(FontProperties(family=[family])))
    return font.scalable and font.get_char_index(ord(letter)) > 0
