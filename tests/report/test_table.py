"""Tables as LaTeX and Markdown."""

import pytest
from markdown_it import MarkdownIt

import ludosim
from ludosim import InputError

NAME = r"[a]_b & 5% $x^2$ ~\ <i>#|*{}--"


def cells(markdown):
    tokens = MarkdownIt().enable("table").parse(markdown)
    assert {child.type for token in tokens for child in token.children or ()} == {"text"}
    return ["".join(child.content for child in token.children) for token in tokens if token.type == "inline"]


def test_a_name_stays_text_in_both_formats():
    result = ludosim.match({NAME: "fast", "two\nlines": "random"}, games=100, seed=1)
    found = cells(ludosim.table(result))
    assert {NAME, "two lines", f"{result.standings['win_rate'][0]:.2%}", "95% interval"} <= set(found)
    latex = ludosim.table(result, "LaTeX").splitlines()
    assert (latex[0], latex[-1]) == (r"\begin{tabular}{lrrrrr}", r"\end{tabular}")
    assert latex[4].split(" & 1 & ")[0] == (
        r"{[}a{]}\_b \& 5\% \$x\textasciicircum{}2\$ \textasciitilde{}\textbackslash{} "
        r"\textless{}i\textgreater{}\#\textbar{}{*}\{\}-{}-"
    )


@pytest.mark.slow
def test_a_run_gives_each_swept_value_a_column(command, tmp_path):
    config = {
        "agents": ["fast", "random"],
        "variants": {"walls": {"pairs": "walls"}},
        "sweep": {"dice": [1, 2]},
    }
    ludosim.run(config, out=tmp_path, games=50)
    found = cells(command("report", tmp_path, "--table", "stats").out)
    assert found[:3] + found[6:9] == ["Variant", "dice", "Games", "base", "1", "50"]


@pytest.mark.slow
def test_a_tournament_and_a_comparison_have_tables():
    assert "Rating" in cells(ludosim.table(ludosim.tournament(["fast", "random"], games=60, seed=1)))
    paired = ludosim.compare("random", "heuristic", against="fast", seed=1)
    assert f"$-${-100 * paired.difference:.2f}" in ludosim.table(paired, "latex")


def test_bad_input_is_refused():
    result = ludosim.match("fast", games=10, seed=1)
    for arguments, words in (
        ((result, "html"), "format: unknown value 'html'"),
        ((result, "latex", "ratings"), "unknown table 'ratings'"),
        ((3,), "has no table"),
    ):
        with pytest.raises(InputError, match=words):
            ludosim.table(*arguments)
