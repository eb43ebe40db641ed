"""One list of parts, in each medium."""

import shutil
import subprocess

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import ludosim
from ludosim.report.parts import Chart, Detail, Findings, Heading, Link, Paragraph, Table, optional
from ludosim.report.result import Result

NAME = "1. <b>[red]:smile: *a* #|$"


class Described(Result):
    warnings = ()

    def __init__(self, *parts):
        self.parts = parts

    def _parts(self):
        return self.parts

    def _json(self):
        return {}


def test_a_users_name_stays_text_in_every_part():
    table = Table([{"who": NAME, "wins": 3}], {NAME: "who"}, {"Wins": "wins"}, title=NAME)
    result = Described(Heading(NAME), table, Paragraph(NAME), Findings(NAME, [NAME]), NAME, f"{NAME}\n.")
    result.warnings = (NAME,)
    escaped = NAME.replace("<b>", "&lt;b&gt;")
    assert repr(result).count(NAME) == 10
    assert result.to_html().count(f"{escaped}<") + result.to_html().count(f"{escaped}\n") == 10
    assert "<b>" not in result.to_html()
    assert MarkdownIt().enable("table").render(result.to_markdown()).count(escaped) == 10
    assert result.to_latex().count(r"\textless{}b\textgreater{}{[}red{]}") == 10


@pytest.mark.parametrize("draw", [repr, Result.to_html, Result.to_markdown, Result.to_latex])
def test_a_summary_leaves_out_what_is_for_the_page(draw):
    for_the_page = Detail(Paragraph("more")), Chart("more", "", "no.such:plot", []), Link("more.html", "more")
    assert draw(Described("some", *for_the_page)) == draw(Described("some"))


def test_groups_are_shown_only_if_they_vary_and_are_not_repeated():
    rows = pd.DataFrame({"match": "m", "variant": ["a", "a", "b"], "games": [1, 1, 2000]})
    figures = {"Games": "games", "Luck": optional("luck", str)}
    table = Table(rows, {}, figures, {"Match": "match", "Variant": "variant"}, "stats")
    lines, groups = [["a", "1"], ["", "1"], ["b", "2,000"]], [["a"], ["a"], ["b"]]
    assert table.cells() == (["Variant", "Games"], lines, 1, "", groups)
    assert table.cells(2).note == "The first 2 of 3 rows; the table stats has them all."
    assert table._replace(sortable=True).cells().rows[1] == ["a", "1"]
    assert len(table._replace(name="").cells(2).rows) == 3


def test_figures_that_do_not_fit_the_terminal_go_on_below_with_their_names(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    figures = {f"Figure {number}": lambda _: "12.34% (11.11 to 13.33)" for number in range(5)}
    text = repr(Described(Table([{"agent": "heuristic"}], {"Agent": "agent"}, figures)))
    assert max(map(len, text.splitlines())) <= 80
    assert (text.count("12.34% (11.11 to 13.33)"), text.count("heuristic")) == (5, 3)


def test_latex_has_nothing_that_pdflatex_refuses_or_misreads():
    latex = Described(Findings("Nothing found", []), '"worse" by -1.5 !`').to_latex()
    assert latex == '\\subsection*{Nothing found}\n\n``worse" by $-$1.5 !\\textasciigrave{}\n'


def test_a_greek_symbol_is_set_as_mathematics_and_other_scripts_stay_readable_in_the_source():
    result = Described(Table([{"name": "TD(λ)"}, {"name": "李明"}], {"Name": "name"}))
    assert "TD($\\lambda$) \\\\\n李明 \\\\" in ludosim.table(result, "latex")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_takes_any_letter_in_a_name(tmp_path):
    codes = [*range(0x20, 0x530), *range(0x1E00, 0x2300), ord("李"), ord("🤖")]
    names = ["".join(map(chr, codes[start : start + 32])) for start in range(0, len(codes), 32)]
    result = Described(Table([{"name": name} for name in names], {"Name": "name"}))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    for latex in (result.to_latex(), ludosim.table(result, "latex")):
        (tmp_path / "paper.tex").write_text(preamble + latex + r"\end{document}", "utf-8")
        done = subprocess.run(
            ["pdflatex", "-draftmode", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout[-500:]


def test_a_table_too_long_for_a_page_is_several_in_a_latex_summary_and_one_by_itself():
    result = Described(Table([{"row": f"row {number}"} for number in range(100)], {"Row": "row"}))
    for latex, tabulars in ((result.to_latex(), 3), (ludosim.table(result, "latex"), 1)):
        assert (latex.count(r"\begin{tabular}"), latex.count("Row"), latex.count("row ")) == (
            tabulars,
            tabulars,
            100,
        )
