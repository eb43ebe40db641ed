import subprocess
import sys
from io import BytesIO
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import ludosim
from ludosim import plots

ODD_NAMES = ["<script>", r"$\frac{x$", "_hidden", "W" * 300, "中文 हिन्दी \U00013000", "a\x00\nb"]


@pytest.fixture(scope="module")
def result():
    return ludosim.match(["heuristic", "random"], games=400, seed=1, jobs=1)


def standings(variants, agents=("a", "b")):
    rows = [
        {"variant": variant, "agent": agent, "seats": 1, "even_rate": 0.5, "win_rate": 0.3 + 0.1 * place}
        for variant in variants
        for place, agent in enumerate(agents)
    ]
    return with_interval(pd.DataFrame(rows))


def with_interval(table, name="win_rate", margin=0.01):
    return table.assign(**{f"{name}_low": table[name] - margin, f"{name}_high": table[name] + margin})


def row_names(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]


def intervals(figure):
    bars = [container.lines[2][0] for container in figure.axes[0].containers]
    return np.array([segment[:, 0] for each in bars for segment in each.get_segments()])


def test_the_intervals_and_the_even_rate_are_those_of_the_result(result):
    for figure, table in (
        (plots.win_rates(result), result.standings),
        (plots.wins_by_order(result), result.by_order),
    ):
        assert isinstance(figure, Figure)
        assert intervals(figure) == pytest.approx(table[["win_rate_low", "win_rate_high"]].to_numpy())
        assert set(figure.axes[0].lines[-1].get_xdata()) == {0.25}
    length = [result.stats["mean_rolls_low"], result.stats["mean_rolls_high"]]
    assert intervals(plots.game_length(result))[0] == pytest.approx(length)


def test_series_differ_in_shape_as_well_as_in_colour():
    marks = [each.lines[0] for each in plots.win_rates(standings("xy", "abcdef")).axes[0].containers]
    assert len({mark.get_marker() for mark in marks}) == len({mark.get_color() for mark in marks}) == 6


@pytest.mark.slow
@pytest.mark.parametrize(("variants", "agents"), [(1, 9), (3, 9), (9, 3), (7, 7)])
def test_every_estimate_is_drawn_whatever_the_shape_of_the_run(variants, agents):
    table = standings([f"v{n}" for n in range(variants)], [f"a{n}" for n in range(agents)])
    assert len(intervals(plots.win_rates(table))) == variants * agents


def test_a_huge_sweep_keeps_its_first_row_and_its_extremes_and_says_so():
    table = standings([f"v{n}" for n in range(10_000)], "a")
    table.loc[[4_321, 77], "win_rate"] = 0.9, 0.1
    figure = plots.win_rates(with_interval(table))
    names = row_names(figure)
    assert (names[0], names[1], names[-1]) == ("v0", "v4321", "v77")
    assert figure.texts[0].get_text().startswith(f"{len(names)} of 10,000 rows")


@pytest.mark.slow
def test_odd_names_are_drawn_as_text_inside_the_figure_and_apart():
    """A missing glyph would warn, and so fail, as would a name that is read as a formula."""
    figure = plots.win_rates(standings(ODD_NAMES, ODD_NAMES))
    FigureCanvasAgg(figure).draw()
    legend, axes = figure.legends[0], figure.axes[0]
    assert row_names(figure)[:3] == [text.get_text() for text in legend.get_texts()][:3] == ODD_NAMES[:3]
    boxes = [each.get_window_extent() for each in (*axes.get_yticklabels(), legend, axes)]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_long_names_stay_distinct_when_cut():
    names = row_names(plots.win_rates(standings(["x" * 200 + middle + "x" * 200 for middle in "ab"])))
    assert len(set(names)) == 2


def test_the_win_matrix_puts_the_rows_agent_first():
    strength = {"weak": 0.0, "strong": 0.3, "middling": 0.1}
    rows = [
        {"variant": variant, "agent": a, "opponent": b, "win_rate": 0.5 + sign * (strength[a] - strength[b])}
        for variant, sign in (("base", 1), ("flipped", -1))
        for a, b in permutations(strength, 2)
    ]
    table = with_interval(pd.DataFrame(rows))
    figure = plots.win_matrix(table)
    assert row_names(figure) == ["1. strong", "2. middling", "3. weak"]
    cells = {text.get_position(): text.get_text() for text in figure.axes[0].texts}
    assert cells[2, 0] == "80.0\n79.0\N{EN DASH}81.0"
    assert row_names(plots.win_matrix(table, "flipped"))[0] == "1. weak"
    with pytest.raises(ludosim.InputError, match="flipped"):
        plots.win_matrix(table, "fliped")


@pytest.mark.slow
def test_undefined_rates_leave_their_rows_empty():
    with pytest.warns(UserWarning, match="unfinished|no winner"):
        stalled = ludosim.match(["random", "random"], games=1, seed=1, jobs=1, max_rolls=10)
    for plot in plots.win_rates, plots.game_length, plots.wins_by_order:
        figure = plot(stalled)
        figure.savefig(BytesIO(), format="png")
        assert not any("nan" in text.get_text() for text in figure.axes[0].texts)


def test_the_wrong_table_is_refused_by_name(result):
    with pytest.raises(ludosim.InputError, match="'ratings'"):
        plots.ratings(result)
    with pytest.raises(ludosim.InputError, match="'standings'"):
        plots.win_rates(result.by_order)
    with pytest.raises(ludosim.InputError, match="no rows"):
        plots.win_rates(result.standings.head(0))


def test_a_figure_shows_in_jupyter(result):
    assert plots.win_rates(result)._repr_png_().startswith(b"\x89PNG")


@pytest.mark.slow
def test_plots_do_without_pyplot(result, tmp_path):
    result.standings.to_csv(tmp_path / "standings.csv")
    code = (
        "import sys, pandas, ludosim.plots;"
        "ludosim.plots.win_rates(pandas.read_csv('standings.csv')).savefig('plot.png');"
        "sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0
