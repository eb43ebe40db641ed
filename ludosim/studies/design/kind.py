"""The kind `design`, and its tables, which docs/tasks/design-a-mode.md defines."""

from collections.abc import Iterable, Mapping

import pandas as pd

from ludosim.arena.result import MatchResult
from ludosim.plumbing.options import public_function
from ludosim.report.wording import Row
from ludosim.rules.in_words import changes_in_words
from ludosim.runs.common_tables import finite_tables
from ludosim.runs.config.variants import base_rules
from ludosim.runs.kind import Kind
from ludosim.runs.load import Run
from ludosim.runs.plan import Key
from ludosim.runs.run import run_study
from ludosim.runs.store.tables import Tables
from ludosim.stats.intervals import TAIL, UNDEFINED
from ludosim.studies.balance.measures import fairness, mode_figures
from ludosim.studies.balance.skill import player_of
from ludosim.studies.balance.wording import FIGURES, HEADINGS
from ludosim.studies.design.options import DesignOptions, Stage
from ludosim.studies.design.search import design_stages
from ludosim.studies.design.stages import latest_stages
from ludosim.studies.design.wishes import FAIR_WITHIN, Figures, wishes_of


def design_tables(results: Mapping[Key, MatchResult], options: DesignOptions) -> Tables:
    wishes, clock, base = wishes_of(options), options.clock(), base_rules(options)
    measured, names = latest_stages(results), [*HEADINGS, *wishes.measures]
    # The finalists share the risk, so that an interval holds for whichever of them comes out best.
    tail = TAIL / sum(each.stage == Stage.FINAL for each in measured.values())
    designs, styles, candidates = (list[Row]() for _ in range(3))
    for stage in reversed(Stage):
        own_tail = tail if stage == Stage.FINAL else TAIL
        modes = {
            name: each.figures(clock, own_tail) for name, each in measured.items() if each.stage == stage
        }
        for variant in wishes.ranked(modes):
            each, figures = measured[variant], modes[variant]
            identity = {"variant": variant, "rules": str(each.self_play.rules)}
            candidates.append(identity | {"stage": stage.value} | _columns(figures, names))
            for style, result in each.styles.items():
                columns = _columns(mode_figures(result, (), clock, TAIL), names)
                styles.append({"variant": variant, "style": style} | columns)
            if stage == Stage.FINAL:
                row = {
                    "rank": len(designs) + 1,
                    **identity,
                    "in_words": changes_in_words(base, each.self_play.rules) or "the rules as they are",
                    "meets": not wishes.miss(figures),
                    "surely_meets": wishes.surely_met(figures),
                    "fairness": fairness([each.self_play, *each.styles.values()], FAIR_WITHIN, tail),
                    **_columns(figures, [*names, *FIGURES]),
                    "skill_player": each.skill_player(),
                    **({"agent": player_of(each.self_play)} if options.agent else {}),
                }
                designs.append(row | clock._asdict())
    tables = {"designs": designs, "styles": styles, "candidates": candidates}
    return finite_tables(
        {name: pd.DataFrame(rows) for name, rows in tables.items()} | {"wishes": wishes.table()}
    )


def _columns(figures: Figures, names: Iterable[str]) -> dict[str, float]:
    return {
        column: value for name in names for column, value in figures.get(name, UNDEFINED).named(name).items()
    }


KIND = Kind(design_stages, design_tables)


@public_function(DesignOptions)
def design(options: DesignOptions) -> Run:
    """Search the rules for the mode that you want, and return the `Run`. Its `designs` has the best first.

    `vary` and `want` are dicts. A range that you want is such as (7, 9) or "10%..".

        run = ludosim.design("playgridia", vary={"pieces_to_win": [1, 2]}, want={"minutes": (7, 9)}, seed=1)
        run.designs
    """
    return run_study(options)
