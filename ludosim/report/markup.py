"""Parts as Markdown or LaTeX. A table has all its rows."""

import re
from collections.abc import Iterable

from ludosim.report.parts import Findings, Heading, Paragraph, Part, SummaryPart, Table, summary_of
from ludosim.report.wording import UNPRINTABLE

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&#~$]")
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[\s-]|$)")
# Braces keep [ and * from being read as a part of the line break before them.
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
)
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")


def as_markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join(_markdown(part) for part in summary_of(parts) if part) + "\n"


def in_markdown(text: str) -> str:
    """The text, escaped for use within a line."""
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
        case Table():
            cells = part.cells()
            head, *rows = (map(in_markdown, row) for row in (cells.headings, *cells.rows))
            rule = [":---"] * cells.name_columns + ["---:"] * (len(cells.headings) - cells.name_columns)
            title = [_markdown(Heading(part.title)), ""] if part.title else []
            return "\n".join([*title, *(f"| {' | '.join(row)} |" for row in (head, rule, *rows))])


def as_latex(parts: Iterable[Part]) -> str:
    """Tables need the package booktabs."""
    return "\n\n".join(_latex(part) for part in summary_of(parts) if part) + "\n"


def _in_latex(text: str) -> str:
    escaped = UNPRINTABLE.sub(" ", text).translate(_LATEX)
    return _MINUS.sub("$-$", escaped).replace("--", "-{}-")


def _latex(part: SummaryPart) -> str:
    match part:
        case str() if "\n" in part:  # a user's text could close a verbatim block
            lines = (rf"\texttt{{{_in_latex(line).replace(' ', '~')}}} \\" for line in part.splitlines())
            return "\n".join([r"\begin{tabular}{l}", *lines, r"\end{tabular}"])
        case str(words) | Paragraph(words):
            return _in_latex(words)
        case Heading(words):
            return rf"\subsection*{{{_in_latex(words)}}}"
        case Findings(heading, sentences):
            items = (rf"\item {_in_latex(sentence)}" for sentence in sentences)
            return "\n".join(
                [_latex(Heading(heading or "Findings")), r"\begin{itemize}", *items, r"\end{itemize}"]
            )
        case Table():
            cells = part.cells()
            head, *rows = (" & ".join(map(_in_latex, row)) + r" \\" for row in (cells.headings, *cells.rows))
            columns = ("l" * cells.name_columns).ljust(len(cells.headings), "r")
            title = [_latex(Heading(part.title))] if part.title else []
            body = [r"\toprule", head, r"\midrule", *rows, r"\bottomrule"]
            return "\n".join([*title, rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}"])
