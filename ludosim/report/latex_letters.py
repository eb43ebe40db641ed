"""Letters beyond ASCII, for a LaTeX document that may load no package to set them."""

# ruff: noqa: RUF001 (letters that look like Latin ones are meant here)

import re
import unicodedata

_GREEK_NAMES = """alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi rho sigma varsigma tau upsilon varphi phi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"""
_GREEK = {
    letter: f"\\{name}"
    for letter, name in zip("αβγδεϵζηθϑικλμνξπρσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True)
}
# TeX has no commands for the Greek letters that look like Latin ones.
_GREEK |= {
    greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
} | {"ο": "o"}
_GREEK |= {
    accented: rf"\acute{{{_GREEK[unicodedata.normalize('NFD', accented)[0]]}}}"
    for accented in "άέήίόύώΆΈΉΊΌΎΏ"
}
_LONE_GREEK = re.compile(r"(?<![\u0370-\u03ff])[\u0370-\u03ff](?![\u0370-\u03ff])")

_SIGNS = {"±": r"\pm", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty", "−": "-"}
# LaTeX knows these letters, but its default font encoding lacks them.
_ONLY_IN_T1 = {
    **{"ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "đ": "dj", "Đ": "DJ", "ŋ": "ng", "Ŋ": "NG"},
    **{"«": "guillemotleft", "»": "guillemotright", "„": "quotedblbase"},
    **{"‹": "guilsinglleft", "›": "guilsinglright", "‚": "quotesinglbase"},
}
_COMMANDS = str.maketrans(
    {sign: f"${command}$" for sign, command in _SIGNS.items()}
    | {letter: rf"\UseTextSymbol{{T1}}{{\{name}}}" for letter, name in _ONLY_IN_T1.items()}
    | {
        letter: rf"\UseTextAccent{{T1}}{{\k}}{{{unicodedata.normalize('NFKD', letter)[0]}}}"
        for letter in "ąĄęĘįĮǫǪųŲ˛"
    }
)

_NOT_ALWAYS_KNOWN = re.compile(r"[^\x00-\xff–—‘’“”…]")
# pdflatex looks a letter up as the command u8:LETTER. LuaLaTeX and XeLaTeX never do, so they keep the letter.
_STAND_IN = (
    r"\providecommand{\ludosimstandin}[2]{\ifcsname u8:\detokenize{#1}\endcsname\else"
    r"\expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}\fi}"
)


def as_commands(text: str) -> str:
    """Write signs, a Greek letter that stands alone as a symbol, and some rare Latin letters as commands."""
    return _LONE_GREEK.sub(lambda found: _as_symbol(found[0]) or found[0], text.translate(_COMMANDS))


def with_stand_ins(latex: str) -> str:
    """Begin a fragment with what pdflatex is to print for each letter that the document cannot set."""
    letters = sorted(set(_NOT_ALWAYS_KNOWN.findall(latex)))
    lines = [rf"\ludosimstandin{{{each}}}{{{_as_symbol(each) or _as_code(each)}}}%" for each in letters]
    return "\n".join([f"{_STAND_IN}%", *lines, latex]) if lines else latex


def _as_code(letter: str) -> str:
    """Unlike a transliteration, a code cannot make two names look the same."""
    return f"{{[U+{ord(letter):04X}]}}"


def _as_symbol(letter: str) -> str | None:
    return f"${_GREEK[letter]}$" if letter in _GREEK else None
