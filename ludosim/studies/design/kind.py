"""The kind `design`, and its tables, which docs/tasks/design-a-mode.md defines."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.plumbing.options import public_function
from ludosim.report.wording import Row
from ludosim.rules.in_words import changes_in_words
from ludosim.rules.rules import Rules
from ludosim.runs.common_tables import finite_tables
from ludosim.runs.config.variants import base_rules
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.plan import Key
from ludosim.runs.run import run_study
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import TAIL, UNDEFINED
from ludosim.studies.balance.measures import fairness
from ludosim.studies.balance.wording import FIGURES, HEADINGS
from ludosim.studies.design.options import DesignOptions, Stage
from ludosim.studies.design.search import design_stages
from ludosim.studies.design.stages import Measured, latest_stages
from ludosim.studies.design.wishes import FAIR_WITHIN, MAXIMISE, MINIMISE, WANT, Figures, Wishes, wishes_of


def design_tables(results: Mapping[Key, MatchResult], options: DesignOptions) -> Tables:
    wishes, clock, measured = wishes_of(options), options.clock(), latest_stages(results)
    finalists = [each for each in measured.values() if each.stage == Stage.FINAL]
    tail = TAIL / len(finalists)  # so that an interval holds for whichever finalist comes out best
    figures = {
        variant: each.figures(clock, tail if each.stage == Stage.FINAL else TAIL)
        for variant, each in measured.items()
    }
    ranked = [
        measured[variant]
        for stage in reversed(Stage)
        for variant in wishes.ranked(
            {name: figures[name] for name in measured if measured[name].stage == stage}
        )
    ]
    names = list(dict.fromkeys([*HEADINGS, *(want.measure for want in wishes.wants), wishes.goal]))
    finalists, base = ranked[: len(finalists)], base_rules(options)
    designs = [
        {"rank": rank, **_identity(each, base), **_verdicts(each, figures[each.variant], wishes, tail)}
        | _columns(figures[each.variant], [*names, *FIGURES])
        | {"skill_player": each.skill_player()}
        | clock._asdict()
        for rank, each in enumerate(finalists, 1)
    ]
    styles = [
        {"variant": each.variant, "style": style} | _columns(each.figures_of(style, clock), names)
        for each in finalists
        for style in each.styles
    ]
    candidates = [
        {"variant": each.variant, "rules": str(each.self_play.rules), "stage": each.stage.value}
        | _columns(figures[each.variant], names)
        for each in ranked
    ]
    tables = {"designs": designs, "styles": styles, "candidates": candidates, "wishes": list(_wishes(wishes))}
    return {
        **finite_tables({name: pd.DataFrame(rows) for name, rows in tables.items()}),
    }


def _identity(measured: Measured, base: Rules) -> Row:
    rules = measured.self_play.rules
    words = changes_in_words(base, rules) or "the rules as they are"
    return {"variant": measured.variant, "rules": str(rules), "in_words": words}


def _verdicts(measured: Measured, figures: Figures, wishes: Wishes, tail: float) -> Row:
    return {
        "meets": not wishes.miss(figures),
        "surely_meets": wishes.surely_met(figures),
        "fairness": fairness([measured.self_play, *measured.styles.values()], FAIR_WITHIN, tail),
    }


def _columns(figures: Figures, names: Iterable[str]) -> dict[str, float]:
    return {
        column: value for name in names for column, value in figures.get(name, UNDEFINED).named(name).items()
    }


def _wishes(wishes: Wishes) -> Iterator[dict[str, Any]]:
    for want in wishes.wants:
        yield {"wish": WANT, **want._asdict()}
    wish = MAXIMISE if wishes.direction > 0 else MINIMISE
    yield {"wish": wish, "measure": wishes.goal, "low": math.nan, "high": math.nan}


KIND = Kind(design_stages, design_tables)


@public_function(DesignOptions)
def design(options: DesignOptions) -> Run:
    """Search the rules for the mode that you want, and return the `Run`. Its `designs` has the best first.

    `vary` and `want` are dicts. A range that you want is such as (7, 9) or "10%..".

        run = ludosim.design("playgridia", vary={"pieces_to_win": [1, 2]}, want={"minutes": (7, 9)}, seed=1)
        run.designs
    """
    return run_study(options)
