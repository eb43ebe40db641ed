"""Parts as Markdown or LaTeX. A table has all its rows.

tabulate would not do, since it leaves | unescaped in Markdown, and [ and * at the start of a row in LaTeX.
"""

import re
import unicodedata
from collections.abc import Iterable

from ludosim.report.latex_letters import as_commands, with_stand_ins
from ludosim.report.parts import (
    Cells,
    Findings,
    Heading,
    Paragraph,
    Part,
    Picture,
    SummaryPart,
    Table,
    WhereSaved,
    summary_of,
)
from ludosim.report.wording import UNPRINTABLE

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&#~$]")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[\s-]|$)")
# Braces keep [ and * from being read as a part of the line break before them.
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
)
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_OPENING_QUOTE = re.compile(r'(?<![^\s(])"(?=\S)')
_ROWS_ON_A_PAGE = 36  # LaTeX never breaks a tabular, so the rows of a longer one would run off the paper


def _of_a_document(parts: Iterable[Part]) -> list[SummaryPart]:
    return [part for part in summary_of(parts) if part and not isinstance(part, WhereSaved)]


def as_markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join(_markdown(part) for part in _of_a_document(parts)) + "\n"


def in_markdown(text: str) -> str:
    """Escape a text for use within a line."""
    return _MARKDOWN.sub(r"\\\g<0>", UNPRINTABLE.sub(" ", text))


def _markdown(part: SummaryPart) -> str:
    match part:
        case str() if "\n" in part:
            return "\n".join(f"    {line}" for line in part.splitlines())
        case str(words) | Paragraph(words):
            return _LIST_MARK.sub(r"\1\\\2", in_markdown(words).strip())
        case Heading(words):
            return f"### {in_markdown(words)}"
        case Findings(heading, sentences):
            items = (f"- {_markdown(Paragraph(sentence))}" for sentence in sentences)
            return "\n".join([_markdown(Heading(heading or "Findings")), "", *items])
        case Picture(caption, _, text):
            return f"{_markdown(Paragraph(caption))}\n\n{_markdown(text)}"
        case Table():
            cells = part.cells()
            head, *rows = (map(in_markdown, row) for row in (cells.headings, *cells.rows))
            rule = [":---"] * cells.name_columns + ["---:"] * (len(cells.headings) - cells.name_columns)
            title = [_markdown(Heading(part.title)), ""] if part.title else []
            return "\n".join([*title, *(f"| {' | '.join(row)} |" for row in (head, rule, *rows))])


def as_latex(parts: Iterable[Part]) -> str:
    """Tables need the package booktabs."""
    return with_stand_ins("\n\n".join(_latex(part) for part in _of_a_document(parts))) + "\n"


def as_tabular(cells: Cells) -> str:
    return with_stand_ins(_tabular(cells))


def _in_latex(text: str) -> str:
    composed = unicodedata.normalize("NFC", UNPRINTABLE.sub(" ", text))
    escaped = _OPENING_QUOTE.sub("``", composed.translate(_LATEX))
    return as_commands(_MINUS.sub("$-$", escaped).replace("--", "-{}-"))


def _latex(part: SummaryPart) -> str:
    match part:
        case str() if "\n" in part:  # a user's text could close a verbatim block
            lines = (rf"\texttt{{{_in_latex(line).replace(' ', '~')}}} \\" for line in part.splitlines())
            return _set_apart("\n".join([r"\begin{tabular}{l}", *lines, r"\end{tabular}"]))
        case str(words) | Paragraph(words):
            return _in_latex(words)
        case Heading(words) | Findings(words, []):  # LaTeX refuses a list with no items
            return rf"\subsection*{{{_in_latex(words)}}}"
        case Findings(heading, sentences):
            items = (rf"\item {_in_latex(sentence)}" for sentence in sentences)
            return "\n".join(
                [_latex(Heading(heading or "Findings")), r"\begin{itemize}", *items, r"\end{itemize}"]
            )
        case Picture(caption, _, text):
            return f"{_latex(Paragraph(caption))}\n\n{_latex(text)}"
        case Table():
            cells, title = part.cells(), [_latex(Heading(part.title))] if part.title else []
            starts = range(0, len(cells.rows) or 1, _ROWS_ON_A_PAGE)
            pages = (cells._replace(rows=cells.rows[start : start + _ROWS_ON_A_PAGE]) for start in starts)
            return "\n".join([*title, *(_set_apart(_tabular(page)) for page in pages)])


def _tabular(cells: Cells) -> str:
    head, *rows = (" & ".join(map(_in_latex, row)) + r" \\" for row in (cells.headings, *cells.rows))
    columns = ("l" * cells.name_columns).ljust(len(cells.headings), "r")
    body = [r"\toprule", head, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}"])


def _set_apart(tabular: str) -> str:
    """Give a table room above and below, and a smaller size, so that more of its width fits the page."""
    return "\n".join([r"\begin{flushleft}\footnotesize", tabular, r"\end{flushleft}"])
