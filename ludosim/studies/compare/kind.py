"""The kind `compare`, and `ludosim.compare`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from ludosim.arena.fixture import describe_fixture
from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.plumbing.notices import warn_caller
from ludosim.plumbing.options import public_function
from ludosim.plumbing.version import versions
from ludosim.report.parts import Part
from ludosim.runs.kind import Kind
from ludosim.runs.plan import Key
from ludosim.runs.study import StudyResult, play_study
from ludosim.studies.compare.figures import comparison_figures, figures_to_warn_of, opponents_in
from ludosim.studies.compare.options import CompareOptions
from ludosim.studies.compare.output import comparison_parts
from ludosim.studies.compare.plan import comparison_matches
from ludosim.studies.compare.play import play_to_a_verdict

if TYPE_CHECKING:  # A comparison is often over sooner than pandas is imported.
    from ludosim.runs.store.tables import Tables


def _tables(results: Mapping[Key, MatchResult], options: CompareOptions) -> "Tables":
    import pandas as pd

    return {"comparison": pd.DataFrame([comparison_figures([*results.values()], options)])}


KIND = Kind(comparison_matches, _tables, play_to_a_verdict)


@dataclass(frozen=True, repr=False, eq=False)
class ComparisonResult(StudyResult):
    """What `ludosim.compare` returns.

    - `verdict` is "better", "worse", "within the margin" or "undecided".
    - `games` is the number of games that it took.
    - `win_share` is the new agent's share of the games that had a winner. Equal agents win half each.
    - `win_share_low` and `win_share_high` bound the true share. They hold though the test stopped early, and
      whoever would have won the games that had no winner.
    - `confidence` is the level of those bounds: 1 less the larger of `alpha` and `beta`.

    With `against`, `win_share` is the new agent's in its own games, and `old_win_share` with its bounds is
    the old one's. The verdict is on their `difference`, which has the bounds `difference_low` and
    `difference_high`. `games` counts the games of both.

    With `luck_adjusted`, the luck is taken out of the figure that the verdict is on. With either, `saving`
    is the variance of a plain game over that of these games, or NaN where they cannot tell. The test saves
    less than that. A figure that does not apply is None.
    """

    verdict: str
    games: int
    win_share: float
    win_share_low: float
    win_share_high: float
    confidence: float
    _figures: dict[str, Any]
    _setting: dict[str, Any]  # for JSON alone
    old_win_share: float | None = None
    old_win_share_low: float | None = None
    old_win_share_high: float | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    saving: float | None = None

    @property
    def _exit_status(self) -> int:
        return {"worse": 3, "undecided": 4}.get(self.verdict, 0)

    def _own_parts(self) -> Iterable[Part]:
        return comparison_parts(self._figures)

    def _json(self) -> dict[str, Any]:
        folder = self.folder and str(self.folder)
        return (
            self._figures | self._setting | {"seed": self.seed, "warnings": self.warnings, "folder": folder}
        )


@public_function(CompareOptions)
def compare(options: CompareOptions) -> ComparisonResult:
    """Play `new` against `old` until a sequential test says whether `new` is better.

    Each is one agent, given as in `match`. They share the seats evenly. With `against`, the test judges the
    paired difference of their shares of wins.

        result = ludosim.compare("heuristic", "fast", seed=1)
        assert result.verdict == "better"
    """
    played = play_study(options)
    results = [*played.results.values()]
    figures, is_paired = comparison_figures(results, options), len(results) > 1
    setting = describe_fixture(results[0]._fixture) | {"lineup": figures["lineup"], "versions": versions()}
    if is_paired:
        agents = setting["agents"] | describe_fixture(results[1]._fixture)["agents"]
        setting |= {"against": opponents_in(results[0]), "agents": agents}
    warnings = tuple(result_warnings(figures_to_warn_of(each, is_paired) for each in results))
    warn_caller(warnings)
    return ComparisonResult(
        **{each.name: figures[each.name] for each in fields(ComparisonResult) if each.name in figures},
        _figures=figures,
        _setting=setting,
        seed=played.plan.seed,
        warnings=warnings,
        folder=played.folder,
    )
