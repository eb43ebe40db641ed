"""Users' names as labels in a figure."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

from ludosim.inputs import unique_label

POINTS = 9
_FONT = "DejaVu Sans"  # comes with matplotlib
_MOST_LINES = 3
_ROOM_FOR_HINTING = 1.05  # fitting letters to pixels widens some
_NOT_IN_XML = ("Cc", "Cs", "Cn")


class Lettering:
    """A browser finds fonts by itself. matplotlib is given one for each letter, or else the letter's code."""

    def __init__(self, for_browser: bool) -> None:
        self._for_browser = for_browser
        self._families = {_FONT: None}

    def labels(self, names: Iterable[object], inches: float) -> list[str]:
        """Wrapped to that width, and still distinct if they had to be cut."""
        labels: list[str] = []
        for name in names:
            labels.append(unique_label(_wrapped("".join(map(self._letter, str(name))), inches), labels))
        return labels

    def style(self) -> dict[str, Any]:
        """Text properties for the labels made so far."""
        families = [*self._families, "sans-serif"]
        return {"fontfamily": families, "fontsize": POINTS, "parse_math": False, "usetex": False}

    def _letter(self, letter: str) -> str:
        if unicodedata.category(letter) in _NOT_IN_XML:
            return " "
        if self._for_browser:
            return letter
        if family := _family_with(letter):
            self._families[family] = None
            return letter
        return letter.encode("ascii", "backslashreplace").decode()


def width(label: str) -> float:
    """In inches."""
    return max(sum(map(_advance, line)) for line in label.split("\n"))


def _wrapped(text: str, inches: float) -> str:
    lines: list[str] = []
    while (fits := _letters_that_fit(text, inches)) < len(text):
        if len(lines) == _MOST_LINES - 1:  # the labels of a sweep differ at the end, so that is kept
            text = "…" + text[-_letters_that_fit(text[::-1], inches - _advance("…")) :]
            break
        end = text.rfind(" ", fits // 3, fits) + 1 or fits
        lines.append(text[:end].rstrip())
        text = text[end:]
    return "\n".join([*lines, text])


def _letters_that_fit(text: str, inches: float) -> int:
    for count, letter in enumerate(text):
        inches -= _advance(letter)
        if inches < 0:
            return count
    return len(text)


@cache
def _advance(letter: str) -> float:
    font = get_font(findfont(_FONT))
    if not font.get_char_index(ord(letter)):
        return POINTS / 72
    font.set_size(POINTS, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 2**16 / 72 * _ROOM_FOR_HINTING


@cache
def _family_with(letter: str) -> str | None:
    """Last Resort has a box for every letter."""
    plain = {font.name for font in fontManager.ttflist if (font.weight, font.style) == (400, "normal")}
    families = [_FONT, *sorted(name for name in plain if "lastresort" not in name.lower().replace(" ", ""))]
    return next((name for name in families if _has(name, letter)), None)


def _has(family: str, letter: str) -> bool:
    font = get_font(findfont(FontProperties(family=[family])))
    return font.scalable and font.get_char_index(ord(letter)) > 0
