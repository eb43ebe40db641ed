"""A sweep's columns, curves and findings."""

import math

import pandas as pd
import pytest
from matplotlib.figure import Figure

import ludosim
from ludosim import InputError, plots
from ludosim.runs.sweep.columns import as_numbers
from ludosim.studies.match.findings import match_findings


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    config = {
        "agents": ["heuristic", "rival=mixed"],
        "rules": {"players": 2},
        "sweep": {"rival.epsilon": [1, 0, 0.5], "safe_stars": [True, False]},
    }
    return ludosim.run(config, out=tmp_path_factory.mktemp("run"), games=4000, seed=1)


@pytest.mark.slow
def test_each_swept_value_is_a_typed_column(run, tmp_path):
    assert run.stats["rival.epsilon"].tolist() == [1, 1, 0, 0, 0.5, 0.5]
    assert run.by_seat["safe_stars"].dtype == bool
    config = {
        "kind": "tournament",
        "agents": ["fast", "random"],
        "variants": {"own": {"pieces": 3}},
        "sweep": {"pieces": [2], "entry": [[6], [1]], "turn_limit": ["off", 9]},
    }
    ratings = ludosim.run(config, out=tmp_path, games=8).ratings
    assert [set(ratings[key]) for key in config["sweep"]] == [{2, 3}, {"6", "1"}, {"off", "9"}]


@pytest.mark.slow
def test_the_curve_and_the_findings_follow_the_swept_agent_though_it_loses(run):
    figure = plots.curve(run)
    own = run.standings.query("agent == 'rival' and safe_stars").sort_values("rival.epsilon")
    assert (
        figure.axes[0].lines[0].get_xydata().tolist()
        == own[["rival.epsilon", "win_rate"]].to_numpy().tolist()
    )
    names = [text.get_text() for text in figure.legends[0].get_texts()]
    assert names == ["safe_stars=true", "safe_stars=false", "even share"]
    first, *rest = match_findings(run.tables)[0].sentences
    assert "the win rate of “rival” is higher" in first
    assert "win rate of “heuristic”" not in " ".join(rest)
    assert "Win rate along the sweep" in (run.folder / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_an_option_is_judged_only_among_variants_that_are_otherwise_alike(tmp_path):
    config = {"agents": ["me=heuristic", "random"], "sweep": {"me.epsilon": [0, 0.1], "players": [2, 4]}}
    sentences = match_findings(ludosim.run(config, out=tmp_path, games=4000, seed=1).tables)[0].sentences
    for sentence, own, other in zip(sentences, "24", "42", strict=False):
        assert f"“me” does best in “base, me.epsilon=0, players={own}”" in sentence
        assert f"players={other}" not in sentence


@pytest.mark.slow
@pytest.mark.parametrize("plot", [plots.curve, plots.win_rates, plots.game_length, plots.wins_by_order])
def test_a_plot_draws_in_given_axes_and_leaves_their_figure_alone(run, plot):
    figure = Figure(figsize=(9, 4))
    other, axes = figure.subplots(1, 2)
    place = axes.get_position().bounds
    assert plot(run, ax=axes) is figure
    assert (axes.get_position().bounds, figure.get_size_inches().tolist()) == (place, [9, 4])
    assert (bool(axes.lines), bool(other.lines), figure.legends) == (True, False, [])
    with pytest.raises(InputError, match="ax must be one matplotlib Axes"):
        plot(run, ax=figure)


@pytest.mark.slow
def test_a_curve_needs_numbers(run):
    with pytest.raises(InputError, match="unknown x 'safe_stars'"):
        plots.curve(run, x="safe_stars")
    with pytest.raises(InputError, match="two or more numbers"):
        plots.curve(ludosim.match(["fast", "random"], games=10))


@pytest.mark.parametrize(
    ("names", "found"),
    [
        (["v2/step-0100.pt", "v2/step-2000.pt"], ([100, 2000], "v2/step-*.pt")),
        (["lr0.1.pt", "lr1e-3.pt"], ([0.1, 0.001], "lr*.pt")),
        (["a1-1.pt", "a2-2.pt"], None),
        (["step-1.pt", "final.pt"], None),
        (["off", "9"], None),
    ],
)
def test_file_names_that_differ_in_one_number_are_numbers(names, found):
    numbers = as_numbers(pd.Series(names))
    assert (numbers and (numbers[0].tolist(), numbers[1])) == found


@pytest.mark.parametrize(
    ("column", "values", "numbers"),
    [
        ("turn_limit", ["20", "off", "5"], [20, math.nan, 5]),
        ("bot.bias", ["-1", "auto", "0.5", "none"], [-1, math.nan, 0.5, math.nan]),
        ("bot.model", ["final.pt", "step-2.pt", "step-10.pt"], [math.nan, 2, 10]),
        ("entry", ["1", "6", "1,6"], None),
        ("bot.name", ["007", "008", "off"], None),
    ],
)
def test_a_word_among_numbers_has_no_number(column, values, numbers):
    found = as_numbers(pd.Series(values, name=column))
    assert (found and found.values.tolist()) == (numbers and pytest.approx(numbers, nan_ok=True))


@pytest.mark.parametrize("numbers", [[10, 20, 30], [0.01, 0.1, 10]], ids=["linear", "logarithmic"])
def test_a_word_stands_beside_the_curve_and_no_line_joins_it(numbers):
    values = ["$off$", *map(str, numbers)]
    rolls = pd.Series([400, 100, 200, 300])
    figures = {"mean_rolls": rolls, "mean_rolls_low": rolls - 1, "mean_rolls_high": rolls + 1}
    labels = [f"base, bot.limit={value}" for value in values]
    axes = plots.curve(
        pd.DataFrame({"variant": labels, "match": "bot", "bot.limit": values, **figures})
    ).axes[0]
    joined, apart = (container.lines[0] for container in axes.containers)
    assert joined.get_xydata().tolist() == [[x, y] for x, y in zip(numbers, [100, 200, 300], strict=True)]
    *of_numbers, word = axes.get_xticklabels()
    assert (apart.get_xydata().tolist(), apart.get_linestyle()) == ([[word.get_position()[0], 400]], "None")
    assert (word.get_text(), word.get_parse_math()) == ("$off$", False)
    assert all(
        float(tick.get_text()) == tick.get_position()[0] < word.get_position()[0] for tick in of_numbers
    )


@pytest.mark.slow
@pytest.mark.usefixtures("real_report")
def test_a_page_says_what_its_variants_are_and_has_a_curve_despite_a_word(tmp_path, monkeypatch):
    monkeypatch.setattr("ludosim.runs.report_page._picture", lambda chart: "")
    config = {
        "agents": ["me=mixed", "random"],
        "rules": {"players": 2},
        "variants": {"shaky": {"me": {"epsilon": 0.3}}, "long": {"preset": "german", "turn_limit": "off"}},
        "sweep": {"turn_limit": [20, "off", 40]},
        "matches": [{"agents": ["me=mixed", "fast"]}],
    }
    run = ludosim.run(config, out=tmp_path, games=40, seed=1, jobs=1)
    title, (_, variants), *_ = run._parts()
    assert title.words == "Win rates of me, random and fast, in 7 variants"
    assert variants == [
        "base: classic Ludo (two players).",
        "shaky: classic Ludo (two players), with me.epsilon=0.3.",
        "long: Mensch ärgere dich nicht (two players).",
        "In each variant that does not set it, the sweep sets turn_limit to 20, off and 40.",
    ]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(words in page for words in (*variants, "Win rate along the sweep", "not numbers stand apart"))
    assert plots.curve(run).axes[0].get_xticklabels()[-1].get_text() == "off"
