"""What a design shows: its finalists, and a recommendation in plain words."""

import math
from collections.abc import Iterator, Sequence

from ludosim.report.parts import Chart, Column, Detail, Findings, Heading, Lead, Part, Table
from ludosim.report.wording import Row, capitalised, counted, listed, quoted
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import read_rules
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import Estimate, are_many
from ludosim.studies.balance.options import Clock
from ludosim.studies.balance.wording import (
    EDGE,
    FIGURES,
    HEADINGS,
    HOPE_WORDS,
    MEASURES,
    fairness_words,
    figure_columns,
    figure_text,
    figure_words,
    measure_text,
    origin_findings,
    terms_in,
)
from ludosim.studies.design.options import Stage
from ludosim.studies.design.wishes import FAIR_WITHIN, Figures, Want, Wishes, is_in_points, topic_of

_USUAL_FIGURES = ("minutes", "throws", "first_edge", "skill", "comebacks", "hopeless_share", "decided_at")
_STYLES_FIGURES = ("minutes", "throws", "first_edge", "captures", "comebacks")


def parts(tables: Tables) -> Iterator[Part]:
    designs, candidates, wishes = tables["designs"], tables["candidates"], tables["wishes"]
    game = capitalised(game_in_words(read_rules(designs["rules"].iloc[0])))
    yield Heading(f"The best of {len(candidates):,} modes" if len(candidates) > 1 else game)
    mode: dict[str, Column] = {"Mode": _mode_name}
    fits: dict[str, Column] = {"Fits": lambda row: "yes" if row["meets"] else "no"}
    usual = [name for name in _USUAL_FIGURES if "agent" not in designs or topic_of(name) != "hope"]
    figures = fits | figure_columns([*wishes["measure"], *usual])
    finalists = Table(designs, mode, figures, {}, "designs", "The finalists, the best first", sortable=True)
    yield finalists if len(designs) > 1 else Detail(finalists)
    yield Detail(_styles_table(tables))
    yield from design_findings(tables)
    caption = "Each dot is a mode. One may miss a range that you want of a measure that is not shown."
    yield Chart("The trade-off", caption, "ludosim.studies.design.plots:trade_off", [candidates, wishes])


def _mode_name(design: Row) -> str:
    return f"{design['rank']}. {capitalised(design['in_words'])}"


def _styles_table(tables: Tables) -> Table:
    """Other styles measure neither skill nor hope, so a wish of those topics has no column."""
    names = {design["variant"]: _mode_name(design) for design in tables["designs"].to_dict("records")}
    styles = tables["styles"].assign(mode=tables["styles"]["variant"].map(names))
    wished = [name for name in tables["wishes"]["measure"] if topic_of(name) not in ("skill", "hope")]
    figures, title = figure_columns([*wished, *_STYLES_FIGURES]), "The finalists under other styles of play"
    return Table(styles, {"Style": "style"}, figures, {"Mode": "mode"}, "styles", title)


def _figures_in(row: Row) -> Figures:
    return {name: Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]) for name in FIGURES}


def _unit(name: str) -> str:
    return " pts" if MEASURES[FIGURES[name]].unit == EDGE else ""


def _figure(row: Row, name: str) -> str:
    return figure_text(row, name) + _unit(name)


def _range_words(want: Want) -> str:
    scale, unit = (100, _unit(want.measure) or "%") if is_in_points(want.measure) else (1, "")
    low, high = (f"{scale * end:g}" for end in (want.low, want.high))
    if math.isinf(want.low):
        return f"at most {high}{unit}"
    return f"at least {low}{unit}" if math.isinf(want.high) else f"from {low} to {high}{unit}"


def design_findings(tables: Tables) -> Iterator[Findings]:
    designs, wishes = tables["designs"].to_dict("records"), Wishes.of_table(tables["wishes"])
    best = designs[0]
    if not best["meets"]:  # An older folder may have its near misses in another order.
        best = designs[wishes.ranked(dict(enumerate(map(_figures_in, designs))))[0]]
    yield from origin_findings(tables)
    if len(tables["candidates"]) > 1:
        yield Lead("Recommendation", list(_recommendation(tables, best)))
        yield Findings("How that mode plays", list(_description(tables, best)))
    else:
        yield Findings("How it plays", [*_wants_met(tables, best), *_description(tables, best)])
    yield Findings("How sure", list(_how_sure(tables, best)))


def _recommendation(tables: Tables, best: Row) -> Iterator[str]:
    designs, wishes = tables["designs"].to_dict("records"), Wishes.of_table(tables["wishes"])
    modes, goal = {row["rank"]: _figures_in(row) for row in designs}, wishes.goal
    wins = f"has the {'highest' if wishes.direction > 0 else 'lowest'} figure for {figure_words(goal)}"
    if best["meets"]:
        among = "Of the finalists that have all you want" if wishes.wants else "Of the finalists"
        yield f"Choose this: {best['in_words']}. {among}, it {wins}: {_figure(best, goal)}."
        if close := [row["rank"] for row in designs[1:] if row["meets"] and _are_close(best, row, goal)]:
            yield f"These games cannot tell it from {_numbers(close)} in that, so choose among them by taste."
    elif len(as_near := wishes.maybe_nearest(modes)) == 1:
        yield f"Nothing that was found fits. This comes nearest: {best['in_words']}."
    else:
        yield (
            f"Nothing that was found fits. These games cannot tell which of {_numbers(as_near)} comes "
            f"nearest. Of those, this {wins}: {best['in_words']}."
        )
    yield from _wants_met(tables, best)
    # A mode that misses only by its estimates may be the one to choose.
    to_beat = wishes.merit(modes[best["rank"]]) if best["meets"] else -math.inf
    hopeful = [row["rank"] for row in designs if not row["meets"] and wishes.may_be_met(modes[row["rank"]])]
    if hopeful := [rank for rank in hopeful if wishes.merit(modes[rank]) > to_beat]:
        and_win = ", and would then come first" if best["meets"] else ""
        yield f"With more games, {_numbers(hopeful)} may turn out to fit{and_win}."
    elif not best["meets"]:
        yield "Widen a range, or vary more fields."
    yield f"Its rules are: {best['rules']}"


def _are_close(one: Row, other: Row, name: str) -> bool:
    margin = math.hypot(*(each[name] - each[f"{name}_low"] for each in (one, other)))
    return not abs(one[name] - other[name]) > margin


def _numbers(ranks: Sequence[int]) -> str:
    return f"{'number' if len(ranks) == 1 else 'numbers'} {listed(ranks)}"


def _wants_met(tables: Tables, best: Row) -> Iterator[str]:
    for want in Wishes.of_table(tables["wishes"]).wants:
        name = want.measure
        if not want.may_be_met(_figures_in(best)[name]):
            verdict = "which misses it"
        elif want.miss(best[name]):
            verdict = "which misses it, though its interval reaches inside"
        elif want.miss(best[f"{name}_low"]) or want.miss(best[f"{name}_high"]):
            verdict = "which fits, though its interval reaches outside"
        else:
            verdict = "which fits"
        outside = [
            f"{measure_text(FIGURES[name], row[name])}{_unit(name)} with {row['style']}"
            for row in _styles(tables, best)
            if row[f"{name}_high"] < want.low or row[f"{name}_low"] > want.high
        ]
        others = f" Other styles of play fall outside: {listed(outside)}." if outside else ""
        wanted = f"{capitalised(figure_words(name))}: you want {_range_words(want)}"
        yield f"{wanted}, and it has {_figure(best, name)}, {verdict}.{others}"


def _styles(tables: Tables, design: Row) -> list[Row]:
    return [row for row in tables["styles"].to_dict("records") if row["variant"] == design["variant"]]


def _over_styles(tables: Tables, design: Row, name: str) -> str:
    by_style = {row["style"]: row[name] for row in _styles(tables, design) if not math.isnan(row[name])}
    by_style[design.get("agent", "strong play")] = design[name]
    least, most = (pick(by_style, key=by_style.__getitem__) for pick in (min, max))
    low, high = (f"{measure_text(FIGURES[name], by_style[style])} ({style})" for style in (least, most))
    return f"from {low} to {high}"


def _description(tables: Tables, best: Row) -> Iterator[str]:
    if math.isnan(best["unfinished"]) or best["unfinished"] == 1:
        yield "No game ended within max_rolls, so the mode cannot be described."
        return
    if are_many(best["unfinished"], 1):
        unfinished = _figure(best, "unfinished")
        yield f"{unfinished} of its games did not end within max_rolls, so only the bounds can be relied on."
    figure = {name: _figure(best, name) for name in HEADINGS}
    among = f"With {quoted(best['agent'])} in every seat," if "agent" in best else "Among strong players"
    yield (
        f"{among} a game takes {figure['minutes']} minutes, with {figure['throws']} throws. "
        f"Over styles of play, the minutes range {_over_styles(tables, best, 'minutes')}."
    )
    yield (
        f"{fairness_words(best)} Fair means within {100 * FAIR_WITHIN:g} point. The edge of the first to "
        f"play is {figure['first_edge']}; over styles it ranges {_over_styles(tables, best, 'first_edge')}."
    )
    yield (
        f"Its skill is {figure['skill']}: by so much {best['skill_player']} beats an even share against "
        f"the best simple player. {terms_in(tables)['skill_player']} A player makes {figure['choices']} "
        "choices in a game."
    )
    yield f"A game has {figure['captures']} captures. Whoever is last at halfway wins {figure['comebacks']}."
    if "agent" not in best:
        yield f"The {HOPE_WORDS.format_map(figure)}"


def _how_sure(tables: Tables, best: Row) -> Iterator[str]:
    stages = tables["candidates"]["stage"]
    if stages.isin([Stage.SCREENING, Stage.SECOND_SCREENING]).any():
        learned = int(stages.isin([Stage.TRIAL, Stage.FINAL]).sum())
        yield (
            f"{counted(len(stages), 'candidate')} were screened by a player that had not learned their "
            f"rules. The {learned} most promising were tried by one that had. A screening is rough, so a "
            "better mode may have been missed."
        )
    if len(stages) > 1:
        yield "The finalists were measured on fresh dice. A figure's 95% intervals hold for them all at once."
    else:
        yield "± and brackets give 95% intervals."
    yield f"The minutes assume {Clock.of(best)}. Time your own players, and set those."
    if "agent" in best:
        yield f"All but skill comes from the games of {quoted(best['agent'])}, a bot."
    else:
        yield "The players are bots. Strong play is expectimax:depth=1, once it has learned the rules."
