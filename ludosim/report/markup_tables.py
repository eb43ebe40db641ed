"""A table of text as LaTeX or Markdown, in which whatever a user named stays text."""

import re
from collections.abc import Callable

from ludosim.report.display import TextTable
from ludosim.report.wording import UNPRINTABLE

# Braces keep [ and * from being read as a part of the line break before them.
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
)
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")


def as_latex(table: TextTable) -> str:
    """A tabular with the rules of the package booktabs."""
    head, *rows = (" & ".join(row) + r" \\" for row in _cells(table, _in_latex))
    columns = "l" * len(table.words) + "r" * len(table.figures)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def as_markdown(table: TextTable) -> str:
    head, *rows = _cells(table, lambda text: _MARKDOWN.sub(r"\\\g<0>", text))
    rule = [":---"] * len(table.words) + ["---:"] * len(table.figures)
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows))


FORMATS = {"latex": as_latex, "markdown": as_markdown}


def _in_latex(text: str) -> str:
    return _MINUS.sub("$-$", text.translate(_LATEX)).replace("--", "-{}-")


def _cells(table: TextTable, escaped: Callable[[str], str]) -> list[list[str]]:
    rows = [*table.words, *table.figures], *table.rows
    return [[escaped(UNPRINTABLE.sub(" ", str(cell))) for cell in row] for row in rows]
